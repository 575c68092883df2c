#pragma once

#include <optional>

#include "layout/start_flags.h"

namespace helio::akash {

/// A container's command that has `ray start` in it.
struct RayStart {
  bool is_head = false;
  layout::StartFlags flags;
  std::string before;  ///< What the shell runs first.
  /// Nothing follows it or depends on how it is run, so `before` and `flags` say all.
  bool is_plain = false;
  size_t flags_at = 0;  ///< In the script.

  static std::optional<RayStart> in(std::string_view script);

  /// Without its quotes.
  [[nodiscard]] std::string flag(std::string_view name) const;
  [[nodiscard]] int64_t number(std::string_view name, int64_t fallback) const;
  /// `script` with this `ray start` joining `head`, unless the shell is to say whom it joins.
  [[nodiscard]] std::string joining(const layout::HeadAddress& head, const std::string& script) const;
};

/// What a container's command and arguments amount to, for a shell.
struct Script {
  std::string text;
  bool needs_login = false;

  static Script of(const Strings& words);
};

// The lines that an export adds to a script.
std::string wait_for(const layout::HeadAddress& head);
inline constexpr std::string_view kRaiseFileLimit =
    "ulimit -n ${RAY_START_ULIMIT_OPEN_FILES:-65536} || true\n";
/// For an image whose tag does not tell its Ray: an old one would ignore the token, and let everyone in.
inline constexpr std::string_view kRefuseOldRay =
    "if ray --version | grep -Eq ' (1[.]|2[.]([1-4]?[0-9]|5[01])[.])'; then echo This Ray cannot check a "
    "token; exit 1; fi\n";
std::string without_added_lines(std::string_view script, const layout::HeadAddress& head);

/// As one command, to which an operator can append `ray start`.
std::string as_one_command(const std::string& script);
std::string from_one_command(std::string_view command);

inline constexpr const char* kUsualHeadName = "ray-head";

}  // namespace helio::akash
