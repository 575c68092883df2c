#pragma once

#include <string_view>

#include "base/json.h"

/// Two bytes of text can become two hundred of a tree, so a limit on size is not enough.
namespace helio {

/// In one file or message. KubeRay's CRDs, all together, have about 76,000.
inline constexpr size_t kMaxValues = 250'000;

/// Follows the brackets of JSON text.
class JsonNesting {
 public:
  /// Returns how deep `c` lies. A bracket counts as inside of what it opens or closes.
  size_t take(char c) {
    if (in_string_) {
      in_string_ = escaped_ || c != '"';
      escaped_ = !escaped_ && c == '\\';
      return depth_;
    }
    in_string_ = c == '"';
    if (c == '{' || c == '[') return ++depth_;
    return (c == '}' || c == ']') && depth_ > 0 ? depth_-- : depth_;
  }

  [[nodiscard]] size_t depth() const { return depth_; }
  [[nodiscard]] bool is_in_string() const { return in_string_; }

 private:
  size_t depth_ = 0;
  bool in_string_ = false;
  bool escaped_ = false;
};

/// Whether JSON text has more than `kMaxValues`, without parsing it.
bool has_too_many_values(std::string_view json);

/// For what a user's program may have written. Throws Error if it is malformed or has too many values.
Json parse_untrusted_json(std::string_view text);

}  // namespace helio
