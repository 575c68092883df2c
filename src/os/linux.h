#pragma once

#include <cstdint>
#include <filesystem>
#include <string>

#include "base/text.h"

/// Everything that would be written differently for another kernel.
namespace helio::os {

struct Machine {
  int64_t cpus = 0;
  int64_t gpus = 0;               ///< NVIDIA's.
  int64_t free_memory_bytes = 0;  ///< Within this process's control group, if that is tighter.
  int64_t free_shared_memory_bytes = 0;
};

Machine inspect_machine();
/// As the `proc` and `sys` folders under `root` tell it.
int64_t free_memory(const std::filesystem::path& root);

struct Footprint {
  double cpu_seconds = 0;
  int64_t resident_bytes = 0;
  int64_t descriptors = 0;
};

Footprint own_footprint();

/// A path that starts this very program again, even if its file has been replaced since.
std::string own_program();

/// The `argv[0]` under which `main` must hand over to `run_as_guard`. It is not this program's name, so that
/// killing that by name leaves the guards to clean up.
inline constexpr std::string_view kGuardName = "process-guard";

/// Runs `command` and returns its exit code. When it ends, or standard input closes, every process below this
/// one is killed, however it detached itself.
int run_as_guard(const Strings& command);

}  // namespace helio::os
