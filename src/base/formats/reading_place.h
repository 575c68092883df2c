#pragma once

#include <string>
#include <utility>
#include <vector>

#include "base/problem.h"

namespace helio {

/// The path of the field being parsed, as a stack. Building a FieldPath per field would take quadratic time.
class ReadingPlace {
 public:
  void enter(FieldPath::Step step) { steps_.push_back(std::move(step)); }
  void leave() { steps_.pop_back(); }

  [[nodiscard]] FieldPath path() const {
    FieldPath path;
    for (const FieldPath::Step& step : steps_) {
      path = std::visit([&path](const auto& one) { return path / shortened(one); }, step);
      // Stop at `env_vars`: in malformed YAML a secret value can be parsed as a key, and must not be shown.
      if (step == FieldPath::Step("env_vars")) break;
    }
    return path;
  }

  /// Warns about a duplicate key in the current field. Only the first 100 warnings are kept.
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
