#pragma once

#include <spawn.h>

#include <cstdint>
#include <filesystem>
#include <string>

#include "base/text.h"

/// The Linux-specific code: everything that a port to another kernel would have to rewrite.
namespace helio::os {

struct Machine {
  int64_t cpus = 0;
  int64_t gpus = 0;               ///< NVIDIA GPUs only.
  int64_t free_memory_bytes = 0;  ///< Capped by this process's cgroup limit.
  int64_t free_shared_memory_bytes = 0;
};

Machine inspect_machine();
/// Returns the available memory in bytes, read from the `proc` and `sys` folders under `root`.
int64_t free_memory(const std::filesystem::path& root);

struct Footprint {
  double cpu_seconds = 0;
  int64_t resident_bytes = 0;
  int64_t descriptors = 0;
};

Footprint own_footprint();

/// Makes a statically linked program resolve hosts by `/etc/hosts` and DNS only, because it cannot load the
/// modules that `nsswitch.conf` may name. Call it at startup.
void prepare_host_lookup();

/// Returns the path of this distribution's CA bundle, or "" if there is none.
std::string system_authorities_file();

/// Makes the kernel send TCP keep-alive probes once the connection has been idle for `seconds`.
void set_keep_alive_delay(int socket, int seconds);

/// Makes the child inherit only stdin, stdout and stderr. Call it after adding all other file actions.
void close_other_descriptors(posix_spawn_file_actions_t& actions);

/// A path that starts this very program again, even if its file has been replaced since.
std::string own_program();

/// If `argv[0]` is this, `main` must call `run_as_guard`. It differs from the program's name so that killing
/// the program by name leaves the guard processes alive to clean up.
inline constexpr std::string_view kGuardName = "process-guard";

/// Runs `command` and returns its exit code. When it ends, or stdin closes, kills all descendants of this
/// process, including those that have daemonized.
int run_as_guard(Strings command);
/// Any number of `kMountFlag FOLDER PATH` may come before a guard's command.
inline constexpr const char* kMountFlag = "--mount";

}  // namespace helio::os
