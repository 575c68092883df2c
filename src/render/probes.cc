#include "render/probes.h"

#include <fmt/core.h>

#include "layout/ports.h"
#include "model/kinds.h"
#include "model/ray_version.h"
#include "render/object.h"

namespace helio::render {
namespace {

constexpr int kPeriodSeconds = 5;
/// How long Ray may be unhealthy before its container is restarted.
constexpr int kPatienceSeconds = 600;

std::string wget_check(int timeout_seconds, int64_t port, std::string_view path) {
  return fmt::format("wget --tries 1 -T {} -q -O- http://localhost:{}/{} | grep success", timeout_seconds,
                     port, path);
}

JsonObject health_check(const model::ClusterSpec& spec, const model::GroupSpec& group, bool with_proxy) {
  const int64_t agent_port = layout::port_param(group, "dashboard-agent-listen-port", layout::kAgentPort);
  if (!with_proxy && model::ray_version_at_least(spec.ray_version, 2, 53)) {
    return {{"httpGet", JsonObject{{"path", "/api/healthz"}, {"port", agent_port}}}};
  }
  // Older Rays have no one endpoint for both the raylet and the GCS.
  std::string script = wget_check(2, agent_port, "api/local_raylet_healthz");
  if (group.is_head) {
    const int64_t dashboard_port = layout::port_param(group, "dashboard-port", layout::kDashboardPort);
    script += " && " + wget_check(10, dashboard_port, "api/gcs_healthz");
  }
  if (with_proxy) script += " && " + wget_check(10, layout::serve_port(group), "-/healthz");
  return {{"exec", JsonObject{{"command", to_json(Strings{"bash", "-c", script})}}}};
}

}  // namespace

void add_probes(Json& container, const model::RayCluster& cluster, const model::GroupSpec& group) {
  const auto lacks = [&](std::string_view name) { return !JsonView(container)[name].exists(); };
  const auto add = [&](std::string_view name, int period_seconds, int failures, bool with_proxy = false) {
    if (!lacks(name)) return;
    JsonObject probe = health_check(cluster.spec, group, with_proxy);
    probe["periodSeconds"] = period_seconds;
    probe["timeoutSeconds"] = group.is_head ? 5 : 2;
    probe["successThreshold"] = 1;
    probe["failureThreshold"] = failures;
    value_at(container, {name}) = std::move(probe);
  };
  // The kubelet checks readiness as soon as this one passes. It would hold up a probe of the user's, though,
  // who may have written it because Ray's own check does not suit their container.
  if (lacks("readinessProbe") && lacks("livenessProbe")) add("startupProbe", 1, kPatienceSeconds);
  // A worker of a service gets requests for as long as it is ready.
  const bool takes_requests = !group.is_head && is_made_for(model::kRayService, cluster.meta);
  add("readinessProbe", kPeriodSeconds, takes_requests ? 1 : 10, takes_requests);
  add("livenessProbe", kPeriodSeconds, kPatienceSeconds / kPeriodSeconds);
}

}  // namespace helio::render
