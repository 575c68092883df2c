#pragma once

#include <string_view>
#include <vector>

#include "base/text.h"

namespace helio::ray {

/// One list of gitignore patterns, in which the last match wins.
class IgnoreRules {
 public:
  explicit IgnoreRules(const Strings& lines);
  static IgnoreRules from_text(std::string_view text);

  /// `path` holds the components of a path relative to the ignore file's folder. As in Ray, a pattern that
  /// ends in a slash matches the folder's content, not the folder itself.
  [[nodiscard]] bool excludes(const Strings& path) const;
  [[nodiscard]] bool has_exceptions() const;
  /// Whether a `!` pattern matches `path` and gives its last component literally, without wildcards.
  [[nodiscard]] bool asks_for(const Strings& path) const;

 private:
  struct Pattern {
    Strings parts;
    bool is_exception = false;
  };

  std::vector<Pattern> patterns_;
};

}  // namespace helio::ray
