#include "akash/ray_services.h"

#include <algorithm>

#include <fmt/format.h>

#include "akash/sdl/amounts.h"
#include "layout/ports.h"
#include "model/cluster/ray_version.h"

namespace helio::akash {
namespace {

constexpr const char* kRule = "sdl-ray";

int64_t gcs_port(const RayNode& head) { return head.start.number("port", layout::kGcsPort); }

/// The ports through which anyone could run code or control the cluster, with their names.
std::map<int64_t, std::string> dangerous_ports(const RayNode& node) {
  const RayStart& start = node.start;
  std::map<int64_t, std::string> ports = {
      {start.number("dashboard-agent-listen-port", layout::kAgentPort), "the agent's Jobs API"},
      {start.number("dashboard-agent-grpc-port", 0), "the agent"},
      {start.number("runtime-env-agent-port", 0), "the runtime environments' agent"},
      {start.number("node-manager-port", 0), "the node manager"},
      {start.number("object-manager-port", 0), "the object manager"}};
  if (start.is_head) {
    ports[gcs_port(node)] = "the GCS";
    ports[start.number("dashboard-port", layout::kDashboardPort)] = "the dashboard";
    ports[start.number("ray-client-server-port", layout::kClientPort)] = "Ray Client";
  }
  return ports;
}

bool has_auth(const RayNode& node) {
  const std::string version = model::ray_version_of_image(node.service.definition["image"].text());
  return !node.token().empty() && (version.empty() || model::ray_checks_tokens(version));
}

void check_public_ports(const RayNode& node, Problems& problems) {
  const std::map<int64_t, std::string> dangerous = dangerous_ports(node);
  for (const Port& port : node.service.ports()) {
    const auto found = dangerous.find(port.number);
    if (!port.is_public || found == dangerous.end()) continue;
    const bool is_dashboard = found->second == "the dashboard";
    if (!has_auth(node)) {
      problems.warn(
          "exposed-dashboard", port.place.path,
          fmt::format("opens {} to anyone, who can then run code", found->second),
          is_dashboard ? "with Ray 2.52 or later, set RAY_AUTH_MODE=token and RAY_AUTH_TOKEN in every service"
                       : "remove global: true");
    }
    if (is_dashboard && port.is_ingress() &&
        port.place["http_options"]["max_body_size"].value.integer() < 100 * kMiB)
      problems.warn(kRule, port.place["http_options"].path,
                    "lets less through than the 100 MiB of code that Ray takes",
                    "set max_body_size to 104857600");
  }
}

void check_private_ports(const Place& sdl, const RayNode& node, Problems& problems) {
  const std::vector<Port> ports = node.service.ports();
  for (const Port& port : ports) {
    for (const Place& to : port.place["to"].items()) {
      if (to["service"].exists() && !sdl["services"].has(to["service"].text()))
        problems.note(kRule, to["service"].path,
                      fmt::format("{:?} names no service, which is harmless: providers ignore it",
                                  to["service"].text()));
    }
  }
  Strings unlisted;
  for (const char* flag : {"object-manager-port", "node-manager-port", "min-worker-port"}) {
    const int64_t number = node.start.number(flag, 0);
    if (number != 0 && std::ranges::count(ports, number, &Port::number) == 0)
      unlisted.push_back(std::to_string(number));
  }
  if (!unlisted.empty())
    problems.note(kRule, node.service.definition["expose"].path,
                  fmt::format("lacks {}, which is harmless: every port is open among a lease's Pods",
                              join(unlisted, ", ")));
}

void check_start(const RayNode& node, Problems& problems) {
  const FieldPath path = node.command().path;
  if (node.lacks_worker_ports()) {
    problems.warn(
        kRule, path,
        fmt::format("leaves {} for {} CPUs, and one more process gets \"No available ports\"",
                    counted(node.worker_ports(), "worker port"), cpu_text(node.service.millicpus())),
        "remove --min-worker-port and --max-worker-port");
  }
  const std::string& before = node.start.before;
  if (!node.start.is_head && !contains(before, "until ") && !contains(before, "while "))
    problems.warn(kRule, path, "does not wait for the head, and a service that keeps exiting loses its lease",
                  "loop on ray health-check first");
  if (node.start.is_plain && !node.start.flags.contains("block"))
    problems.warn(kRule, path, "ends as soon as Ray has started", "add --block");
}

void check_image(const RayNode& node, const RayNode& first, Problems& problems) {
  const Place image = node.service.definition["image"];
  if (model::is_floating_ray_image(image.text()))
    problems.warn("floating-image", image.path,
                  "may be another build on each node, and Ray refuses mixed versions", "name a release");
  const std::string own = model::ray_version_of_image(image.text());
  const std::string other = model::ray_version_of_image(first.service.definition["image"].text());
  if (!own.empty() && !other.empty() && own != other)
    problems.warn("version-mismatch", image.path,
                  fmt::format("has Ray {}, but {} has {}", own, first.service.name, other),
                  "use one version");
}

void check_volumes(const RayNode& node, Problems& problems) {
  if (!model::is_official_ray_image(node.service.definition["image"].text())) return;
  for (const Volume& volume : node.service.volumes()) {
    if (volume.is_persistent)
      problems.warn(kRule, volume.place.path,
                    "belongs to root, so the user of Ray's image cannot write to it",
                    "use an image that ends with USER root");
  }
}

void check_cost(const RayNode& node, Problems& problems) {
  constexpr double kWholeToken = 1e6;
  const Place amount = node.service.price["amount"];
  if (parse_real(amount.as_written()) >= kWholeToken)
    problems.note(kRule, amount.path,
                  "allows a whole token for each block and replica, which limits nothing");
  const std::vector<Volume> volumes = node.service.volumes();
  int64_t limit = node.service.memory();
  for (const Volume& volume : volumes) limit += volume.is_ram ? volume.bytes : 0;
  const int64_t store = node.start.number("object-store-memory", limit / 10 * 3);
  for (const Volume& volume : volumes) {
    if (volume.is_ram && node.service.mount_of(volume) == "/dev/shm" && store < volume.bytes / 3 * 2)
      problems.note(
          kRule, volume.place["size"].path,
          fmt::format("is paid for on top of the memory, and Ray's object store takes only {:.1f}Gi of it",
                      static_cast<double>(store) / kGiB),
          "shrink it, or pass --object-store-memory");
  }
}

void check_way_to_head(const RayNode& worker, const RayNode& head, Problems& problems) {
  if (worker.service.placement != head.service.placement)
    problems.warn(kRule, worker.service.deployment.path, "is leased apart from the head, and cannot reach it",
                  "use one placement");
  const std::vector<Port> ports = head.service.ports();
  const auto gcs = std::ranges::find_if(
      ports, [&](const Port& port) { return port.is_private && port.number == gcs_port(head); });
  const std::string address = worker.start.flag("address");
  if (gcs == ports.end()) {
    problems.warn(
        kRule, head.service.definition["expose"].path,
        fmt::format("needs port {} with an entry under to that is not global, or {} cannot find it by name",
                    gcs_port(head), worker.service.name));
  } else if (const std::string right = fmt::format("{}:{}", head.service.name, gcs->as);
             address != right && !contains(address, "$")) {
    problems.warn(kRule, worker.command().path, fmt::format("joins {:?}, which is not the head", address),
                  "use --address=" + right);
  }
  if (worker.token() != head.token())
    problems.warn(kRule, worker.service.definition["env"].path,
                  "does not have the head's RAY_AUTH_MODE and RAY_AUTH_TOKEN, and so cannot join");
}

}  // namespace

std::string RayNode::token() const {
  return to_lower(service.variable("RAY_AUTH_MODE")) == "token" ? service.variable("RAY_AUTH_TOKEN") : "";
}

int64_t RayNode::worker_ports() const {
  const auto port = [&](const char* flag, int64_t fallback) {
    return std::clamp<int64_t>(start.number(flag, fallback), 0, UINT16_MAX);
  };
  const int64_t last = port("max-worker-port", 19999);
  return last == 0 ? UINT16_MAX : last - port("min-worker-port", 10002) + 1;
}

bool RayNode::lacks_worker_ports() const {
  // Besides one worker per CPU, blocked tasks, actors without CPUs and drivers each need a port.
  constexpr int64_t kSpare = 20;
  return worker_ports() < (2 * service.millicpus() / 1000) + kSpare;
}

std::vector<RayNode> ray_nodes(const Place& sdl) {
  std::vector<RayNode> nodes;
  for (const Service& service : deployed_services(sdl)) {
    if (std::optional<RayStart> start = RayStart::in(Script::of(service.words()).text))
      nodes.push_back({service, std::move(*start)});
  }
  return nodes;
}

void advise(const Place& sdl, Problems& problems) {
  const std::vector<RayNode> nodes = ray_nodes(sdl);
  const auto head = std::ranges::find_if(nodes, [](const RayNode& node) { return node.start.is_head; });
  for (const RayNode& node : nodes) {
    check_public_ports(node, problems);
    check_private_ports(sdl, node, problems);
    check_start(node, problems);
    check_image(node, head == nodes.end() ? nodes.front() : *head, problems);
    check_volumes(node, problems);
    check_cost(node, problems);
    if (head != nodes.end() && !node.start.is_head) check_way_to_head(node, *head, problems);
  }
}

}  // namespace helio::akash
