#pragma once

#include <string_view>

#include "base/json.h"

/// Limiting the size of JSON text is not enough: two bytes of text can take 200 bytes once parsed.
namespace helio {

/// The most values allowed in one file or message. All of KubeRay's CRDs together have about 76,000.
inline constexpr size_t kMaxValues = 250'000;

/// Tracks the nesting depth of JSON text, one character at a time.
class JsonNesting {
 public:
  /// Consumes `c` and returns its depth. A bracket counts as inside the object or array that it delimits.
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

/// Parses JSON from a user's program. Throws Error if it is malformed or has too many values.
Json parse_untrusted_json(std::string_view text);

}  // namespace helio
