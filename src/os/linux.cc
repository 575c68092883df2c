#include "os/linux.h"

#include <link.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <nss.h>
#include <sched.h>
#include <sys/mman.h>

#include <algorithm>
#include <ctime>
#include <span>

#include "base/error.h"
#include "base/text.h"
#include "os/platform.h"

namespace helio::os {
namespace {

namespace fs = std::filesystem;

/// The number after `key` in a file of "key number" lines.
std::optional<int64_t> number_after(const std::string& text, std::string_view key) {
  for (const auto& line : split(text, '\n')) {
    const Strings words = split(line, ' ');
    if (words.size() > 1 && words[0] == key) return parse_integer(words[1]);
  }
  return std::nullopt;
}

int64_t count_gpus() {
  int64_t count = 0;
  std::error_code unreadable;
  for (const auto& device : fs::directory_iterator("/dev", unreadable)) {
    const std::string name = device.path().filename();
    if (name.starts_with("nvidia") && parse_integer(name.substr(std::string_view("nvidia").size()))) ++count;
  }
  return count;
}

}  // namespace

std::string read_if_there(const Path& path) {
  try {
    return read_file(path);
  } catch (const Error&) {
    return {};
  }
}

int64_t free_memory(const Path& root) {
  int64_t free = number_after(read_file(root / "proc/meminfo"), "MemAvailable:").value_or(0) * 1024;
  // Each line is "id:controllers:path", and version 2 names no controllers.
  for (const auto& line : split(read_if_there(root / "proc/self/cgroup"), '\n')) {
    const bool unified = line.starts_with("0::");
    const size_t path_at = line.find(":/");
    if (path_at == std::string::npos || !(unified || contains(line.substr(0, path_at), "memory"))) continue;
    // A limit on any ancestor counts, and inside a container only the topmost folder may exist.
    for (Path group = line.substr(path_at + 1);; group = group.parent_path()) {
      const Path folder = root / (unified ? "sys/fs/cgroup" : "sys/fs/cgroup/memory") / group.relative_path();
      const auto limit =
          parse_integer(trim(read_if_there(folder / (unified ? "memory.max" : "memory.limit_in_bytes"))));
      const auto used = number_after(read_if_there(folder / "memory.stat"), unified ? "anon" : "total_rss");
      if (limit) free = std::min(free, *limit - used.value_or(0));
      if (!group.has_relative_path()) break;
    }
  }
  return free;
}

Machine inspect_machine() {
  cpu_set_t usable{};
  ::sched_getaffinity(0, sizeof usable, &usable);
  std::error_code missing;
  const auto shared = fs::space("/dev/shm", missing);
  return {.cpus = CPU_COUNT(&usable),
          .gpus = count_gpus(),
          .free_memory_bytes = free_memory("/"),
          .free_shared_memory_bytes = missing ? 0 : static_cast<int64_t>(shared.available)};
}

Footprint own_footprint() {
  const Strings pages = split(read_if_there("/proc/self/statm"), ' ');
  std::error_code unreadable;
  return {
      .cpu_seconds = static_cast<double>(std::clock()) / CLOCKS_PER_SEC,
      .resident_bytes = pages.size() < 2 ? 0 : parse_integer(pages[1]).value_or(0) * ::sysconf(_SC_PAGESIZE),
      .descriptors =
          std::distance(fs::directory_iterator("/proc/self/fd", unreadable), fs::directory_iterator())};
}

void unmap_startup_code() {
  const auto unmap = [](dl_phdr_info* program, size_t /*size*/, void* /*data*/) {
    const auto page = static_cast<uintptr_t>(::sysconf(_SC_PAGESIZE));
    for (const auto& segment : std::span(program->dlpi_phdr, program->dlpi_phnum)) {
      if (segment.p_type != PT_LOAD || (segment.p_flags & PF_W) != 0) continue;
      const uintptr_t start = program->dlpi_addr + segment.p_vaddr;
      // NOLINTNEXTLINE(performance-no-int-to-ptr): the loader gives addresses as numbers
      ::madvise(reinterpret_cast<void*>(start - (start % page)), segment.p_memsz, MADV_DONTNEED);
    }
    return 1;  // The first object is the program.
  };
  ::dl_iterate_phdr(unmap, nullptr);
}

uint64_t descriptor_ceiling() { return std::numeric_limits<uint64_t>::max(); }

void prepare_host_lookup() {
#ifdef HELIO_STATIC
  __nss_configure_lookup("hosts", "files dns");
#endif
}

std::string system_authorities_file() {
  for (const char* file : {"/etc/ssl/certs/ca-certificates.crt", "/etc/pki/tls/certs/ca-bundle.crt",
                           "/etc/ssl/ca-bundle.pem", "/etc/ssl/cert.pem"}) {
    if (::access(file, R_OK) == 0) return file;
  }
  return "";
}

void set_keep_alive_delay(int socket, int seconds) {
  ::setsockopt(socket, IPPROTO_TCP, TCP_KEEPIDLE, &seconds, sizeof seconds);
}

void close_other_descriptors(posix_spawn_file_actions_t& actions, posix_spawnattr_t& /*attributes*/) {
  ::posix_spawn_file_actions_addclosefrom_np(&actions, STDERR_FILENO + 1);
}

std::string own_program() { return "/proc/self/exe"; }

std::string link_opener() { return "xdg-open"; }

}  // namespace helio::os
