#pragma once

#include <csignal>
#include <string_view>

#include "base/text.h"

/// The guard: a small process between helio and a command, which ends all that the command started.
namespace helio::os {

/// If `argv[0]` is this, `main` must call `run_as_guard`. It differs from the program's name so that killing
/// the program by name leaves the guard processes alive to clean up.
inline constexpr std::string_view kGuardName = "process-guard";

/// Runs `command` and returns its exit code. When it ends, or stdin closes, kills all descendants of this
/// process, including those that have daemonized.
int run_as_guard(Strings command);

/// Any number of `kMountFlag FOLDER PATH` may come before a guard's command, if `can_mount_folders()`.
inline constexpr const char* kMountFlag = "--mount";
/// Whether this kernel can show a folder at another path to some processes only.
bool can_mount_folders();

/// For the guard's forked child. Replaces the process with `command`.
[[noreturn]] void become_guarded_command(const Strings& command, const sigset_t& signal_mask);

}  // namespace helio::os
