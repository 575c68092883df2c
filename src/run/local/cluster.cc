#include "run/local/cluster.h"

#include <sys/un.h>

#include "base/backoff.h"
#include "base/encoding.h"
#include "embedded/confine_py.h"
#include "embedded/default_worker_py.h"
#include "os/system.h"

namespace helio::run::local {
namespace {

constexpr Duration kRequestTimeout = 30s;
constexpr Duration kStartLimit = 5min;
constexpr Duration kCheckWhileStarting = 50ms;
constexpr Duration kCheckWhileRunning = 2s;
constexpr int kRefusalsBeforeRestart = 3;
constexpr Duration kCalmAfter = 1min;

/// Must be short: Ray adds up to 90 characters for its Unix sockets, whose paths have a small limit.
os::Path parent_folder(const StringMap& environment) {
  constexpr size_t kLongestParent = sizeof(sockaddr_un::sun_path) - 92;
  const std::string preferred = lookup(environment, "TMPDIR");
  return preferred.starts_with('/') && preferred.size() <= kLongestParent ? preferred : "/tmp";
}

net::Endpoint loopback(uint16_t port) {
  return {.url = {.scheme = "http", .host = "127.0.0.1", .port = port}};
}

std::string last_lines(const os::Path& log) {
  constexpr ptrdiff_t kLines = 12;
  const Strings lines = split(os::read_file(log), '\n');
  return "  " + join({lines.end() - std::min(kLines, std::ssize(lines)), lines.end()}, "\n  ");
}

Task<> await_exit(os::GuardedProcess& process, std::string& cause) {
  const int code = co_await process.wait();
  cause = fmt::format("exited with code {}", code);
}

}  // namespace

Cluster::Cluster(const Workload& workload, const os::Path& ray, const StringMap& environment,
                 const os::Console& console)
    : console_(console),
      folder_(parent_folder(environment)),
      site_{.ray = ray,
            .folder = folder_.path(),
            .environment = environment,
            .machine = os::inspect_machine(),
            .claim_port = [this](uint16_t preferred) { return ports_.claim(preferred); }},
      commands_(node_commands(workload, site_)),
      dashboard_{std::make_shared<net::HttpClient>(loopback(commands_.dashboard_port)), {}} {
  create_directory(site_.hook_file().parent_path());
  os::write_private_file(site_.hook_file(), embedded::confine_py);
  os::write_private_file(site_.hook_file().replace_filename("default_worker.py"),
                         embedded::default_worker_py);
  if (!commands_.needs_token) return;
  *dashboard_.token = to_hex(os::random_bytes(32));
  os::write_private_file(site_.token_file(), *dashboard_.token);
}

Task<> Cluster::run() {
  os::TaskGroup supervisors;
  co_await supervisors.run(start_nodes(supervisors));
}

Task<> Cluster::wait_until_ready() {
  while (started_.size() < commands_.nodes.size()) co_await node_started_.wait();
}

Task<> Cluster::start_nodes(os::TaskGroup& supervisors) {
  // One worker per CPU at a time, or none would be ready in time. The first of them load Ray while the head
  // starts, and wait for it in confine.py.
  const auto at_once = static_cast<size_t>(std::max<int64_t>(2, site_.machine.cpus));
  for (size_t launched = 0;;) {
    for (; launched < std::min(commands_.nodes.size(), std::max<size_t>(started_.size(), 1) + at_once);
         ++launched) {
      supervisors.spawn(supervise(commands_.nodes[launched]));
    }
    co_await node_started_.wait();
  }
}

Task<> Cluster::supervise(const NodeCommand& node) {
  for (int recent_restarts = 0;; ++recent_restarts) {
    const Instant launched_at = os::monotonic_now();
    std::string cause;
    {
      os::GuardedProcess process(node.command, log_of(node));
      co_await os::race(await_exit(process, cause), watch_health(node, cause));
    }
    if (&node == &commands_.nodes.front() || !started_.contains(node.name)) {
      throw Error("{} {}. Its last output was:\n{}\nAll logs are in {}", node.name, cause,
                  last_lines(log_of(node)), keep_logs().string());
    }
    if (os::monotonic_now() - launched_at > kCalmAfter) recent_restarts = 0;
    console_.note(fmt::format("{} {}; restarting it", node.name, cause));
    co_await os::sleep_for(doubled(500ms, recent_restarts, 30s));
  }
}

/// Returns when the node is dead although `ray start` runs on, as it does after its raylet is told to stop.
/// A slow answer does not count: the machine may only be busy.
Task<> Cluster::watch_health(const NodeCommand& node, std::string& cause) {
  net::HttpClient agent(loopback(node.agent_port));
  const net::Request request{.target = "/api/local_raylet_healthz", .timeout = kRequestTimeout};
  Instant give_up_at = os::monotonic_now() + kStartLimit;
  bool was_healthy = false;
  int refusals = 0;
  while (was_healthy ? refusals < kRefusalsBeforeRestart : os::monotonic_now() < give_up_at) {
    co_await os::sleep_for(was_healthy ? kCheckWhileRunning : kCheckWhileStarting);
    // A worker's time starts when the head is up.
    if (started_.empty() && &node != &commands_.nodes.front()) give_up_at = os::monotonic_now() + kStartLimit;
    try {
      const net::Response response = co_await agent.send(request);
      refusals = 0;
      if (!response.ok()) continue;
      was_healthy = true;
      if (started_.insert(node.name).second) node_started_.notify();
    } catch (const net::NetworkError& error) {
      if (error.kind() == net::NetworkError::Kind::kNotSent) ++refusals;
    }
  }
  cause =
      was_healthy ? "stopped answering" : fmt::format("was not ready after {} minutes", kStartLimit / 1min);
}

std::string Cluster::dashboard_url() const { return "http://" + dashboard_.http->endpoint().url.authority(); }

std::string Cluster::client_exports() const {
  // The last variable keeps a driver from replacing 127.0.0.1 with an address where nothing listens.
  std::string lines = fmt::format(
      "export RAY_ADDRESS=127.0.0.1:{} RAY_API_SERVER_ADDRESS={} RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER=0\n",
      commands_.gcs_port, dashboard_url());
  if (commands_.needs_token) {
    lines += fmt::format("export RAY_AUTH_MODE=token RAY_AUTH_TOKEN_PATH={}\n",
                         shell_quote(site_.token_file().string()));
  } else {
    lines += "export RAY_AUTH_MODE=disabled\n";
  }
  return lines;
}

std::vector<os::Path> Cluster::node_outputs() const {
  std::vector<os::Path> files;
  files.reserve(commands_.nodes.size());
  for (const NodeCommand& node : commands_.nodes) files.push_back(log_of(node));
  return files;
}

os::Path Cluster::keep_logs() {
  folder_.keep();
  return folder_.path();
}

os::Path Cluster::log_of(const NodeCommand& node) const { return folder_.path() / (node.name + ".log"); }

}  // namespace helio::run::local
