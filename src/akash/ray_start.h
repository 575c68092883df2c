#pragma once

#include <optional>

#include "layout/start_flags.h"

namespace helio::akash {

/// A `ray start` invocation, parsed from a container's script.
struct RayStart {
  bool is_head = false;
  layout::StartFlags flags;
  std::string before;  ///< The part of the script before `ray start`.
  /// True if `ray start` is a simple last command, so that `before` and `flags` fully describe the script.
  bool is_plain = false;
  size_t flags_at = 0;  ///< The offset in the script just after `ray start`.

  static std::optional<RayStart> in(std::string_view script);

  /// The value of a flag, without its quotes.
  [[nodiscard]] std::string flag(std::string_view name) const;
  [[nodiscard]] int64_t number(std::string_view name, int64_t fallback) const;
  /// Returns `script` with its `--address` set to `head`, unless the address is a shell variable.
  [[nodiscard]] std::string joining(const layout::HeadAddress& head, const std::string& script) const;
};

/// A container's command and arguments as one shell script.
struct Script {
  std::string text;
  bool needs_login = false;

  static Script of(const Strings& words);
};

// The lines that an export adds to a script: `wait_for`, `kRaiseFileLimit` and `kRefuseOldRay`.
std::string wait_for(const layout::HeadAddress& head);
inline constexpr std::string_view kRaiseFileLimit =
    "ulimit -n ${RAY_START_ULIMIT_OPEN_FILES:-65536} || true\n";
/// For images whose tag shows no Ray version: exits if Ray is so old that it would ignore the auth token.
inline constexpr std::string_view kRefuseOldRay =
    "if ray --version | grep -Eq ' (1[.]|2[.]([1-4]?[0-9]|5[01])[.])'; then echo This Ray cannot check a "
    "token; exit 1; fi\n";
std::string without_added_lines(std::string_view script, const layout::HeadAddress& head);

/// Wraps `script` in braces if needed, so that an operator can append `ray start` to it.
std::string as_one_command(const std::string& script);
std::string from_one_command(std::string_view command);

inline constexpr const char* kUsualHeadName = "ray-head";

}  // namespace helio::akash
