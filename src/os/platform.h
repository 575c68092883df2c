#pragma once

#include <spawn.h>

#include <cstdint>
#include <limits>
#include <string>

/// What differs between kernels. linux.cc and macos.cc each define all of it.
namespace helio::os {

struct Machine {
  int64_t cpus = 0;
  int64_t gpus = 0;               ///< NVIDIA GPUs only.
  int64_t free_memory_bytes = 0;  ///< Capped by this process's cgroup limit.
  int64_t free_shared_memory_bytes = 0;
  /// The largest piece of shared memory that the kernel handles well.
  int64_t largest_shared_mapping_bytes = std::numeric_limits<int64_t>::max();
};

Machine inspect_machine();

struct Footprint {
  double cpu_seconds = 0;
  int64_t resident_bytes = 0;
  int64_t descriptors = 0;
};

Footprint own_footprint();

/// Takes the program's code out of this process's resident memory. What runs again is mapped again from the
/// page cache. Call it once start-up is over, as most code that has run until then never runs again.
void unmap_startup_code();

/// The most open files that the kernel lets a process ask for, whatever its hard limit says.
uint64_t descriptor_ceiling();

/// Makes a statically linked program resolve hosts by `/etc/hosts` and DNS only, because it cannot load the
/// modules that `nsswitch.conf` may name. Call it at startup.
void prepare_host_lookup();

/// Returns the path of this system's CA bundle, or "" if there is none.
std::string system_authorities_file();

/// Makes the kernel send TCP keep-alive probes once the connection has been idle for `seconds`.
void set_keep_alive_delay(int socket, int seconds);

/// Makes the child inherit only stdin, stdout and stderr. Call it after all other actions and flags are set.
void close_other_descriptors(posix_spawn_file_actions_t& actions, posix_spawnattr_t& attributes);

/// A path that starts this program again. On Linux it does so even if the file has been replaced since.
std::string own_program();

/// The name of the program that shows a link in the user's browser.
std::string link_opener();

}  // namespace helio::os
