#pragma once

#include <string>
#include <utility>
#include <vector>

#include "base/problem.h"

namespace helio {

/// The field that a reader is in. A FieldPath for each would make reading a deep document quadratic.
class ReadingPlace {
 public:
  void enter(FieldPath::Step step) { steps_.push_back(std::move(step)); }
  void leave() { steps_.pop_back(); }

  [[nodiscard]] FieldPath path() const {
    FieldPath path;
    for (const FieldPath::Step& step : steps_) {
      path = std::visit([&path](const auto& one) { return path / shortened(one); }, step);
      // In broken text a secret may be taken for a name.
      if (step == FieldPath::Step("env_vars")) break;
    }
    return path;
  }

  /// Of a key in the present field. A file may repeat keys without end, so only the first are noted.
  void warn_of_key(std::string_view key, std::string cause, std::string fix, Problems& warnings) {
    constexpr size_t kMaxWarnings = 100;
    if (warnings_given_++ < kMaxWarnings)
      warnings.warn("duplicate-key", path() / shortened(key), std::move(cause), std::move(fix));
  }

 private:
  static size_t shortened(size_t index) { return index; }
  static std::string_view shortened(std::string_view key) {
    constexpr size_t kLongestKey = 1024;
    return key.substr(0, kLongestKey);
  }

  std::vector<FieldPath::Step> steps_;
  size_t warnings_given_ = 0;
};

}  // namespace helio
