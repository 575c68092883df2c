#include "layout/tpu.h"

#include <fmt/format.h>

namespace helio::layout {
namespace {

constexpr int64_t kFirstProcessPort = 8471;
constexpr int64_t kFirstMegascalePort = 8081;

std::string address_of(TpuHost host, int64_t slice, int64_t index) {
  host.slice = slice;
  host.host = index;
  return host.host_name() + "." + host.domain();
}

}  // namespace

std::string TpuHost::slice_name() const { return fmt::format("{}-{}", group, slice); }
std::string TpuHost::host_name() const { return fmt::format("{}-{}", slice_name(), host); }

std::vector<std::pair<std::string, std::string>> tpu_variables(const TpuHost& host,
                                                               const model::TpuRequest& request,
                                                               int64_t position, bool is_multislice) {
  const bool is_v7x = request.is_v7x();
  const int64_t processes = is_v7x ? std::ssize(request.containers) : 1;
  const int64_t process = is_v7x ? position : 0;
  std::vector<std::pair<std::string, std::string>> variables = {
      {"TPU_WORKER_ID", std::to_string((host.host * processes) + process)}, {"TPU_NAME", host.slice_name()}};
  Strings names;
  Strings addresses;
  for (int64_t peer = 0; peer < host.hosts; ++peer) {
    names.push_back(address_of(host, host.slice, peer));
    for (int64_t port = 0; port < processes; ++port)
      addresses.push_back(fmt::format("{}:{}", names.back(), kFirstProcessPort + port));
  }
  if (host.hosts > 1) variables.emplace_back("TPU_WORKER_HOSTNAMES", join(names, ","));
  if (host.hosts > 1 && is_v7x) {
    variables.emplace_back("TPU_PROCESS_ADDRESSES", join(addresses, ","));
    variables.emplace_back("TPU_PROCESS_PORT", std::to_string(kFirstProcessPort + process));
  }
  if (is_multislice) {
    variables.emplace_back("MEGASCALE_SLICE_ID", std::to_string(host.slice));
    variables.emplace_back("MEGASCALE_COORDINATOR_ADDRESS",
                           address_of(host, 0, 0) + (is_v7x ? fmt::format(":{}", kFirstMegascalePort) : ""));
    variables.emplace_back("MEGASCALE_PORT", std::to_string(kFirstMegascalePort + process));
  }
  return variables;
}

}  // namespace helio::layout
