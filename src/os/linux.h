#pragma once

#include <spawn.h>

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

/// A static program cannot load the modules that `nsswitch.conf` may name, so it finds hosts by `/etc/hosts`
/// and DNS alone. Call it first.
void prepare_host_lookup();

/// The file in which this distribution keeps the authorities that it trusts, or an empty string.
std::string system_authorities_file();

/// Has the kernel probe a TCP connection once it has been silent for this long.
void set_keep_alive_delay(int socket, int seconds);

/// Makes a child inherit no descriptor but the standard three. It goes last among the actions.
void close_other_descriptors(posix_spawn_file_actions_t& actions);

/// A path that starts this very program again, even if its file has been replaced since.
std::string own_program();

/// The `argv[0]` under which `main` must hand over to `run_as_guard`. It is not this program's name, so that
/// killing that by name leaves the guards to clean up.
inline constexpr std::string_view kGuardName = "process-guard";

/// Runs `command` and returns its exit code. When it ends, or standard input closes, every process below this
/// one is killed, however it detached itself.
int run_as_guard(const Strings& command);

}  // namespace helio::os
