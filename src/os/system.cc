#include "os/system.h"

#include <sys/resource.h>

#include <algorithm>
#include <array>
#include <random>

#include <openssl/rand.h>

#include "base/error.h"
#include "os/platform.h"

// POSIX leaves it to the program to declare this.
extern "C" char** environ;  // NOLINT(readability-redundant-declaration)

namespace helio::os {
namespace {

bool is_program(const Path& path) {
  std::error_code unreadable;
  return std::filesystem::is_regular_file(path, unreadable) && ::access(path.c_str(), X_OK) == 0;
}

}  // namespace

StringMap environment() {
  StringMap variables;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view text = *entry;
    const size_t equals = text.find('=');
    if (equals != std::string_view::npos) variables.emplace(text.substr(0, equals), text.substr(equals + 1));
  }
  return variables;
}

std::optional<Path> find_program(const std::string& name, std::string_view search_path) {
  if (contains(name, "/"))
    return is_program(name) ? std::optional(std::filesystem::absolute(name)) : std::nullopt;
  for (const auto& folder : split(search_path, ':')) {
    if (const Path path = Path(folder) / name; is_program(path)) return std::filesystem::absolute(path);
  }
  return std::nullopt;
}

std::string host_name() {
  std::array<char, 256> name{};
  return ::gethostname(name.data(), name.size() - 1) == 0 ? name.data() : "unknown";
}

void raise_descriptor_limit() {
  rlimit limit{};
  if (::getrlimit(RLIMIT_NOFILE, &limit) != 0) return;
  limit.rlim_cur = std::min<rlim_t>(limit.rlim_max, descriptor_ceiling());
  ::setrlimit(RLIMIT_NOFILE, &limit);
}

std::string random_bytes(size_t count) {
  std::string bytes(count, '\0');
  if (RAND_bytes(reinterpret_cast<unsigned char*>(bytes.data()), static_cast<int>(count)) != 1) {
    throw Error("the system has no random numbers to give");
  }
  return bytes;
}

double random_fraction() {
  thread_local std::mt19937 generator(std::random_device{}());
  return std::uniform_real_distribution<double>(0, 1)(generator);
}

}  // namespace helio::os
