#include <libproc.h>
#include <mach-o/dyld.h>
#include <mach/mach.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/sysctl.h>
#include <unistd.h>

#include <array>
#include <ctime>
#include <filesystem>

#include <climits>

#include "base/error.h"
#include "os/platform.h"

namespace helio::os {
namespace {

namespace fs = std::filesystem;

/// As Activity Monitor counts it: macOS keeps little memory free, and gives up its file cache on demand.
int64_t available_memory() {
  vm_statistics64_data_t pages{};
  mach_msg_type_number_t size = HOST_VM_INFO64_COUNT;
  if (::host_statistics64(::mach_host_self(), HOST_VM_INFO64, reinterpret_cast<host_info64_t>(&pages),
                          &size) != KERN_SUCCESS) {
    throw Error("cannot tell how much memory is free");
  }
  const int64_t used = int64_t{pages.internal_page_count} - pages.purgeable_count + pages.wire_count +
                       pages.compressor_page_count;
  return (::sysconf(_SC_PHYS_PAGES) - used) * ::sysconf(_SC_PAGESIZE);
}

}  // namespace

Machine inspect_machine() {
  // There is no /dev/shm, so Ray maps files in /tmp. It refuses an object store above this size.
  constexpr int64_t kLargestMapping = int64_t{2} << 30U;
  return {.cpus = ::sysconf(_SC_NPROCESSORS_ONLN),
          .gpus = 0,
          .free_memory_bytes = available_memory(),
          .free_shared_memory_bytes = static_cast<int64_t>(fs::space("/tmp").available),
          .largest_shared_mapping_bytes = kLargestMapping};
}

Footprint own_footprint() {
  proc_taskinfo task{};
  ::proc_pidinfo(::getpid(), PROC_PIDTASKINFO, 0, &task, sizeof task);
  std::error_code unreadable;
  return {
      .cpu_seconds = static_cast<double>(std::clock()) / CLOCKS_PER_SEC,
      .resident_bytes = static_cast<int64_t>(task.pti_resident_size),
      .descriptors = std::distance(fs::directory_iterator("/dev/fd", unreadable), fs::directory_iterator())};
}

void unmap_startup_code() {}

uint64_t descriptor_ceiling() {
  int most = OPEN_MAX;
  size_t size = sizeof most;
  ::sysctlbyname("kern.maxfilesperproc", &most, &size, nullptr, 0);
  return static_cast<uint64_t>(most);
}

void prepare_host_lookup() {}

std::string system_authorities_file() { return "/etc/ssl/cert.pem"; }

void set_keep_alive_delay(int socket, int seconds) {
  ::setsockopt(socket, IPPROTO_TCP, TCP_KEEPALIVE, &seconds, sizeof seconds);
}

void close_other_descriptors(posix_spawn_file_actions_t& actions, posix_spawnattr_t& attributes) {
  int16_t flags = 0;
  ::posix_spawnattr_getflags(&attributes, &flags);
  ::posix_spawnattr_setflags(&attributes, static_cast<int16_t>(flags | POSIX_SPAWN_CLOEXEC_DEFAULT));
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO})
    ::posix_spawn_file_actions_addinherit_np(&actions, stream);
}

std::string own_program() {
  std::array<char, PATH_MAX> path{};
  uint32_t size = PATH_MAX;
  if (::_NSGetExecutablePath(path.data(), &size) != 0) throw Error("cannot find this program's own file");
  return fs::absolute(path.data());
}

std::string link_opener() { return "open"; }

}  // namespace helio::os
