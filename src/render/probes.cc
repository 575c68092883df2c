#include "render/probes.h"

#include <fmt/core.h>

#include "layout/ports.h"
#include "model/ray_version.h"

namespace helio::render {
namespace {

constexpr int kPeriodSeconds = 5;

std::string wget_check(int timeout_seconds, int64_t port, std::string_view path) {
  return fmt::format("wget --tries 1 -T {} -q -O- http://localhost:{}/{} | grep success", timeout_seconds,
                     port, path);
}

JsonObject health_check(const model::ClusterSpec& spec, const model::GroupSpec& group) {
  const int64_t agent_port = layout::port_param(group, "dashboard-agent-listen-port", layout::kAgentPort);
  if (model::ray_version_at_least(spec.ray_version, 2, 53)) {
    return {{"httpGet", JsonObject{{"path", "/api/healthz"}, {"port", agent_port}}}};
  }
  // Older Rays have no one endpoint for both the raylet and the GCS.
  std::string script = wget_check(2, agent_port, "api/local_raylet_healthz");
  if (group.is_head) {
    const int64_t dashboard_port = layout::port_param(group, "dashboard-port", layout::kDashboardPort);
    script += " && " + wget_check(10, dashboard_port, "api/gcs_healthz");
  }
  return {{"exec", JsonObject{{"command", to_json(Strings{"bash", "-c", script})}}}};
}

}  // namespace

void add_probes(Json& container, const model::ClusterSpec& spec, const model::GroupSpec& group) {
  const auto add = [&](std::string_view name, int delay_seconds, int failures) {
    if (JsonView(container)[name].exists()) return;
    JsonObject probe = health_check(spec, group);
    probe["initialDelaySeconds"] = delay_seconds;
    probe["periodSeconds"] = kPeriodSeconds;
    probe["timeoutSeconds"] = group.is_head ? 5 : 2;
    probe["successThreshold"] = 1;
    probe["failureThreshold"] = failures;
    value_at(container, {name}) = std::move(probe);
  };
  add("readinessProbe", 10, 10);
  add("livenessProbe", 30, 120);
}

}  // namespace helio::render
