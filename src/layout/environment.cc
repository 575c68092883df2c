#include "layout/environment.h"

#include <fmt/format.h>

#include "base/kubernetes/quantity.h"
#include "model/kinds.h"

namespace helio::layout {
namespace {

/// A raylet often tries its own object store a moment too early, and would then sleep for a second. It gives
/// up after 300 tries, so a node with a large store, which may take long to allocate, keeps that pause.
/// The two variables are right only together, so a container that may set one itself gets neither.
void shorten_connection_pause(JsonView container, std::vector<Variable>& variables) {
  constexpr const char* kPause = "RAY_raylet_client_connect_timeout_milliseconds";
  constexpr const char* kAttempts = "RAY_raylet_client_num_connect_attempts";
  constexpr int64_t kMostMemory = int64_t{32} << 30U;
  const auto memory = Quantity::from(container["resources"]["limits"]["memory"]);
  const bool may_set_either = container["env"].item_with("name", kPause).exists() ||
                              container["env"].item_with("name", kAttempts).exists() ||
                              !container["envFrom"].items().empty();
  if (!memory || memory->rounded_up() > kMostMemory || may_set_either) return;
  variables.insert(variables.end(), {{kPause, "100", true}, {kAttempts, "100", true}});
}

}  // namespace

std::vector<Variable> head_location_variables(const HeadAddress& head) {
  const bool is_numeric = head.host.find_first_not_of("0123456789.") == std::string::npos;
  return {{"FQ_RAY_IP", head.host},
          {"RAY_IP", is_numeric ? head.host : head.host.substr(0, head.host.find('.'))}};
}

std::vector<Variable> node_variables(const model::ClusterSpec& spec, const model::GroupSpec& group,
                                     JsonView container, const HeadAddress& head,
                                     const std::string& start_command, std::string_view creator_kind) {
  std::vector<Variable> variables = {
      {"RAY_CLUSTER_NAME", NodeFact::kClusterName},
      {"RAY_CLUSTER_NAMESPACE", NodeFact::kNamespace},
      {"RAY_CLOUD_INSTANCE_ID", NodeFact::kNodeName},
      {"RAY_NODE_TYPE_NAME", NodeFact::kGroupName},
      {"KUBERAY_GEN_RAY_START_CMD", start_command},
      {"RAY_PORT", head.port, true},
      {"RAY_ADDRESS", group.is_head ? "127.0.0.1:" + head.port : head.text(), true},
      // Ray also uses this variable to choose its autoscaler.
      {"RAY_USAGE_STATS_KUBERAY_IN_USE", "1", true},
      {"RAY_DASHBOARD_ENABLE_K8S_DISK_USAGE", "1", true},
  };
  shorten_connection_pause(container, variables);
  if (creator_kind == model::kRayService) {
    // Short timeouts, so that Serve keeps handling requests while the head is down.
    variables.insert(variables.end(), {{"RAY_timeout_ms_task_wait_for_death_info", "0", true},
                                       {"RAY_gcs_server_request_timeout_seconds", "5", true},
                                       {"RAY_SERVE_KV_TIMEOUT_S", "5", true}});
  }
  if (!group.is_head) {
    for (Variable& variable : head_location_variables(head)) variables.push_back(std::move(variable));
    return variables;
  }
  variables.push_back(
      {"RAY_USAGE_STATS_EXTRA_TAGS", fmt::format("kuberay_version=v1.7.0;kuberay_crd={}", creator_kind)});
  if (spec.autoscaling && !spec.autoscaler_version.empty()) {
    variables.push_back({"RAY_enable_autoscaler_v2", spec.autoscaler_version == "v2" ? "true" : "false"});
  }
  // Without autoscaling, autoscaler v2 only reports, and wrongly calls every queued task infeasible.
  if (!spec.autoscaling) variables.push_back({"RAY_enable_autoscaler_v2", "false", true});
  return variables;
}

}  // namespace helio::layout
