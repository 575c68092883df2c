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

  /// `path` is the names that lead from the list's folder to a file or a folder. As in Ray, a pattern that
  /// ends in a slash matches what is in a folder, not the folder.
  [[nodiscard]] bool excludes(const Strings& path) const;
  [[nodiscard]] bool has_exceptions() const;
  /// Whether an exception spells out this very name, with no wildcard.
  [[nodiscard]] bool asks_for(const Strings& path) const;

 private:
  struct Pattern {
    Strings parts;
    bool is_exception = false;
  };

  std::vector<Pattern> patterns_;
};

}  // namespace helio::ray
