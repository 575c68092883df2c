#include "run/local/node_commands.h"

#include <fmt/format.h>

#include "layout/environment.h"
#include "layout/nodes.h"
#include "layout/ports.h"
#include "layout/references.h"
#include "model/kinds.h"
#include "run/local/container_env.h"
#include "run/local/fitness.h"

namespace helio::run::local {
namespace {

constexpr const char* kLoopback = "127.0.0.1";

/// Drops the flags that name a port, a folder or a service that exists only in a Pod.
void drop_pod_only_flags(layout::StartFlags& flags) {
  for (const char* flag : {"port",
                           "dashboard-port",
                           "dashboard-grpc-port",
                           "dashboard-agent-grpc-port",
                           "runtime-env-agent-port",
                           "node-manager-port",
                           "object-manager-port",
                           "worker-port-list",
                           "ray-client-server-port",
                           "redis-password",
                           "redis-username",
                           "redis-shard-ports",
                           "plasma-directory",
                           "temp-dir",
                           "object-spilling-directory",
                           "ray-debugger-external",
                           "enable-resource-isolation",
                           "system-reserved-cpu",
                           "system-reserved-memory",
                           "cgroup-path",
                           "labels-file"}) {
    flags.erase(flag);
  }
}

/// Drops the variables that would point a node at another cluster, or at files in a volume.
void drop_foreign_variables(StringMap& variables) {
  for (const char* name :
       {"RAY_API_SERVER_ADDRESS", "RAY_REDIS_ADDRESS", "RAY_USE_TLS", "RAY_AUTH_MODE", "RAY_AUTH_TOKEN",
        "RAY_AUTH_TOKEN_PATH", "RAY_ENABLE_K8S_TOKEN_AUTH", "RAY_gcs_storage"}) {
    variables.erase(name);
  }
}

void put_first(StringMap& variables, const std::string& name, const std::string& item, char separator) {
  std::string& list = variables[name];
  list = list.empty() ? item : item + separator + list;
}

/// Sets the TPU variables without which Ray would query Google's metadata service.
void describe_tpu(const layout::Node& node, StringMap& variables) {
  variables.emplace("TPU_ACCELERATOR_TYPE", "v4-8");
  variables.emplace("TPU_TOPOLOGY", "2x2x1");
  variables.emplace("TPU_NAME", fmt::format("{}-{}", node.group->name, node.replica));
  variables.emplace("TPU_WORKER_ID", std::to_string(node.host));
}

/// Gives each node its own GPUs, as Kubernetes does for Pods. Otherwise every node would start at GPU 0.
class GpuAllocator {
 public:
  explicit GpuAllocator(int64_t present) : present_(present) {}

  void assign(int64_t wanted, StringMap& variables) {
    constexpr int64_t kMostGpus = 1024;
    if (wanted <= 0) return;
    const bool is_listed = variables.contains(kVisibleGpus);
    Strings visible = split(variables[kVisibleGpus], ',');
    // If we found no GPU, number them anyway: CUDA may see devices that we cannot.
    for (int64_t id = 0; !is_listed && id < (present_ > 0 ? present_ : kMostGpus); ++id)
      visible.push_back(std::to_string(id));
    size_t& next = assigned_[variables[kVisibleGpus]];
    Strings ids;
    // Nodes share GPUs if there are too few. Ray refuses a node that has more GPUs than ids, so pad the list
    // with ids that no device has.
    while (std::ssize(ids) < std::min(wanted, kMostGpus))
      ids.push_back(ids.size() < visible.size() ? visible[next++ % visible.size()]
                                                : fmt::format("absent{}", ids.size()));
    variables[kVisibleGpus] = join(ids, ",");
  }

 private:
  static constexpr const char* kVisibleGpus = "CUDA_VISIBLE_DEVICES";

  int64_t present_;
  std::map<std::string, size_t> assigned_;  ///< By the list that they come from.
};

class Builder {
 public:
  Builder(const Workload& workload, const Site& site)
      : workload_(workload), site_(site), gpus_(site.machine.gpus) {
    cluster_.dashboard_port = site.claim_port(layout::kDashboardPort);
    cluster_.gcs_port = site.claim_port(0);
    // Loopback is shared with every other user of the machine, so tokens are on unless turned off.
    Problems reported_earlier;
    StringMap own = container_env(workload.spec.head, {}, workload.other_objects, reported_earlier);
    own.emplace(model::kAuthModeVariable, workload.spec["authOptions"]["mode"].text());
    cluster_.needs_token = to_lower(own.at(model::kAuthModeVariable)) != "disabled";
    head_ = {.host = kLoopback, .port = std::to_string(cluster_.gcs_port)};
  }

  ClusterCommands build() && {
    for (const layout::Node& node : layout::nodes_of(workload_.spec))
      cluster_.nodes.push_back(command_for(node));
    return std::move(cluster_);
  }

 private:
  [[nodiscard]] std::string free_port() const { return std::to_string(site_.claim_port(0)); }

  [[nodiscard]] std::string name_of(const layout::Node& node) const {
    if (node.group->is_head) return workload_.name + "-head";
    const std::string replica =
        fmt::format("{}-{}-worker-{}", workload_.name, node.group->name, node.replica);
    return node.group->hosts > 1 ? fmt::format("{}-{}", replica, node.host) : replica;
  }

  [[nodiscard]] layout::StartFlags flags_for(const model::GroupSpec& group, uint16_t agent_port) const {
    layout::StartFlags flags = layout::start_flags(workload_.spec, group, head_);
    drop_pod_only_flags(flags);
    // Even where the Pod's GPUs cannot be counted from its spec, this node must not take all of the
    // machine's.
    flags.emplace("num-gpus", "0");
    flags["node-ip-address"] = flags["dashboard-host"] = kLoopback;
    flags["dashboard-agent-listen-port"] = std::to_string(agent_port);
    flags["metrics-export-port"] = free_port();
    flags["min-worker-port"] = flags["max-worker-port"] = "0";
    flags["object-store-memory"] = std::to_string(object_store_bytes(workload_.spec, group, site_.machine));
    if (!group.is_head) {
      flags["address"] = head_.text();
      return flags;
    }
    flags["port"] = head_.port;
    flags["dashboard-port"] = std::to_string(cluster_.dashboard_port);
    flags["include-dashboard"] = "true";
    flags["temp-dir"] = shell_quote((site_.folder / "ray").string());
    return flags;
  }

  [[nodiscard]] StringMap pod_variables(const layout::Node& node, const std::string& start) const {
    const NodeIdentity identity{.cluster = workload_.name, .ns = workload_.ns, .name = name_of(node)};
    Problems reported_earlier;
    StringMap variables = container_env(*node.group, identity, workload_.other_objects, reported_earlier);
    const std::map<layout::NodeFact, std::string> facts = {{layout::NodeFact::kClusterName, identity.cluster},
                                                           {layout::NodeFact::kNamespace, identity.ns},
                                                           {layout::NodeFact::kNodeName, identity.name},
                                                           {layout::NodeFact::kGroupName, node.group->name}};
    for (const auto& variable :
         layout::node_variables(workload_.spec, *node.group, node.group->ray_container(), head_, start,
                                workload_.creator_kind)) {
      if (variable.yields_to_user && variables.contains(variable.name)) continue;
      const auto* fact = std::get_if<layout::NodeFact>(&variable.value);
      variables[variable.name] = fact != nullptr ? facts.at(*fact) : std::get<std::string>(variable.value);
    }
    return variables;
  }

  void confine(bool is_head, StringMap& variables) const {
    drop_foreign_variables(variables);
    variables["RAY_ADDRESS"] = head_.text();
    variables["RAY_PORT"] = head_.port;
    variables["RAY_USAGE_STATS_ENABLED"] = "0";
    // Even with usage statistics off, Ray would send one report to say so.
    variables["RAY_USAGE_STATS_REPORT_URL"] = "off";
    variables["RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"] = "0";
    variables["RAY_START_HOOK"] = site_.hook_file().stem().string() + ".before_start";
    put_first(variables, "PYTHONPATH", site_.hook_file().parent_path(), ':');
    // Python reads no_proxy in preference to NO_PROXY.
    if (!variables.contains("no_proxy") && variables.contains("NO_PROXY"))
      variables["no_proxy"] = variables["NO_PROXY"];
    put_first(variables, "no_proxy", fmt::format("{},localhost", kLoopback), ',');
    if (is_head) {
      variables["AUTOSCALER_METRIC_PORT"] = free_port();
      variables["DASHBOARD_METRIC_PORT"] = free_port();
      // Serve may need uploaded code again at any time, such as for a deployment that had scaled to zero.
      if (workload_.creator_kind == model::kRayService)
        variables["RAY_RUNTIME_ENV_TEMPORARY_REFERENCE_EXPIRATION_S"] = "31536000";
    }
    variables[model::kAuthModeVariable] = cluster_.needs_token ? "token" : "disabled";
    if (cluster_.needs_token) {
      variables.emplace("RAY_AUTH_SKIP_METRICS", "1");
      variables["RAY_AUTH_TOKEN_PATH"] = site_.token_file();
    }
  }

  NodeCommand command_for(const layout::Node& node) {
    const bool is_head = node.group->is_head;
    const uint16_t agent_port = site_.claim_port(0);
    const layout::StartFlags flags = flags_for(*node.group, agent_port);
    StringMap variables = pod_variables(node, layout::start_command(is_head, flags));
    const std::string start =
        layout::expand_references(layout::start_command(is_head, flags, "\"$0\""), variables);
    // The user's own environment stands in for the image's.
    variables.insert(site_.environment.begin(), site_.environment.end());
    confine(is_head, variables);
    gpus_.assign(parse_integer(lookup(flags, "num-gpus")).value_or(0), variables);
    if (contains(lookup(flags, "resources"), "TPU")) describe_tpu(node, variables);

    const std::string script =
        "ulimit -n ${RAY_START_ULIMIT_OPEN_FILES:-65536} 2>/dev/null || ulimit -n hard; exec " + start;
    return {.name = name_of(node),
            .command = {.argv = {"/bin/bash", "-c", script, site_.ray},
                        .environment = std::move(variables),
                        .mounts = workload_.mounts},
            .agent_port = agent_port};
  }

  const Workload& workload_;
  const Site& site_;
  GpuAllocator gpus_;
  ClusterCommands cluster_;
  layout::HeadAddress head_;
};

}  // namespace

ClusterCommands node_commands(const Workload& workload, const Site& site) {
  return Builder(workload, site).build();
}

}  // namespace helio::run::local
