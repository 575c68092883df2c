#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/problem.h"
#include "base/text.h"
#include "base/time.h"

namespace helio::model {

/// Our options are annotations and not fields, so that a manifest stays valid under KubeRay's CRDs.
inline constexpr std::string_view kOwnAnnotationPrefix = "heliostat.dev/";

FieldPath annotation_path(std::string_view key);

/// Reads options. A value that cannot be read is reported, and counts as absent.
class AnnotationReader {
 public:
  AnnotationReader(const StringMap& annotations, Problems& problems)
      : annotations_(annotations), problems_(problems) {}

  std::optional<std::string> text(const char* key);
  /// The first of `choices` if it is absent.
  std::string choice(const char* key, const Strings& choices);
  std::optional<Duration> duration(const char* key, Duration least);
  std::optional<int64_t> count(const char* key);

  void refuse(const char* key, std::string fix);
  void warn_of_needless(const char* key, bool is_used, std::string_view needed);
  /// Of the keys that have been read.
  void warn_of_misspellings();

 private:
  const StringMap& annotations_;
  Problems& problems_;
  Strings known_;
};

}  // namespace helio::model
