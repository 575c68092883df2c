#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/problem.h"
#include "base/text.h"
#include "base/time.h"
#include "model/annotations.h"

namespace helio::model {

FieldPath annotation_path(std::string_view key);

/// Reads options as `annotation::options()` describes them. A bad value is reported, and gives the default.
class AnnotationReader {
 public:
  AnnotationReader(const StringMap& annotations, Problems& problems)
      : annotations_(annotations), problems_(problems) {}

  [[nodiscard]] bool has(const char* key) const { return annotations_.contains(key); }
  std::string text(const char* key);
  std::string choice(const char* key);
  std::optional<Duration> duration(const char* key);
  std::optional<int64_t> count(const char* key);

  void refuse(const char* key, std::string fix);
  void warn_of_needless(const char* key, bool is_used, std::string_view needed);
  /// Warns of annotations that resemble one of the keys that have been read.
  void warn_of_misspellings();

 private:
  const StringMap& annotations_;
  Problems& problems_;
  Strings known_;
};

}  // namespace helio::model
