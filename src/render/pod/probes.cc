#include <fmt/format.h>

#include "layout/ports.h"
#include "model/cluster/ray_version.h"
#include "model/kinds.h"
#include "render/object.h"
#include "render/pod/container.h"

namespace helio::render {
namespace {

constexpr int kPeriodSeconds = 5;
/// How long Ray may be unhealthy before its container is restarted.
constexpr int kPatienceSeconds = 600;

/// An HTTP check in pure bash, because slim images have neither wget nor curl.
constexpr std::string_view kCheckEndpoints =
    R"sh(ok() { exec 3<>/dev/tcp/localhost/$1 && printf 'GET %s HTTP/1.0\r\n\r\n' $2 >&3 && read -r _ code _ <&3 && [ "$code" = 200 ]; }; )sh";

JsonObject http_get(int64_t port, std::string_view path) {
  return {{"httpGet", JsonObject{{"path", path}, {"port", port}}}};
}

JsonObject node_check(const model::ClusterSpec& spec, const model::GroupSpec& group) {
  const int64_t agent_port = layout::port_param(group, "dashboard-agent-listen-port", layout::kAgentPort);
  // A mirror's "latest" image may be an old Ray, so use the older endpoints, which work on any version.
  const bool may_be_old = model::is_floating_ray_image(spec.head.ray_container()["image"].text()) &&
                          !model::ray_version_at_least(spec.ray_version, 2, 53);
  if (spec.runs_ray_at_least(2, 53) && !may_be_old) return http_get(agent_port, "/api/healthz");
  if (!group.is_head || to_lower(lookup(group.ray_start_params, "include-dashboard")) == "false")
    return http_get(agent_port, "/api/local_raylet_healthz");
  // Older Ray versions have no single endpoint that checks both the raylet and the GCS.
  const std::string script =
      fmt::format("{}ok {} /api/local_raylet_healthz && ok {} /api/gcs_healthz", kCheckEndpoints, agent_port,
                  layout::port_param(group, "dashboard-port", layout::kDashboardPort));
  return {{"exec", JsonObject{{"command", to_json(Strings{"bash", "-c", script})}}}};
}

/// Checks the Serve proxy. The proxy dies with its raylet, so this checks the node too.
JsonObject proxy_check(const model::RayCluster& cluster, const model::GroupSpec& group) {
  JsonObject check = http_get(layout::serve_port(cluster, group), "/-/healthz");
  if (model::ServeProxy::in_annotations(cluster.meta.annotations).uses_tls)
    value_at(check["httpGet"], {"scheme"}) = "HTTPS";
  return check;
}

}  // namespace

bool is_worker_with_proxy(const model::RayCluster& cluster, const model::GroupSpec& group) {
  return !group.is_head && is_made_for(model::kRayService, cluster.meta) &&
         model::ServeProxy::in_annotations(cluster.meta.annotations).location ==
             model::ServeProxy::Location::kEveryNode;
}

void add_probes(Json& container, const model::RayCluster& cluster, const model::GroupSpec& group) {
  const auto lacks = [&](std::string_view name) { return !JsonView(container)[name].exists(); };
  const auto add = [&](std::string_view name, int period_seconds, int failures, bool with_proxy = false) {
    if (!lacks(name)) return;
    JsonObject probe = with_proxy ? proxy_check(cluster, group) : node_check(cluster.spec, group);
    probe["periodSeconds"] = period_seconds;
    probe["timeoutSeconds"] = group.is_head ? 5 : 2;
    probe["successThreshold"] = 1;
    probe["failureThreshold"] = failures;
    value_at(container, {name}) = std::move(probe);
  };
  // A startup probe gets the Pod ready sooner: the kubelet checks readiness as soon as it passes. But it
  // would block a user's own probe, which may exist because Ray's check does not work in their container.
  if (lacks("readinessProbe") && lacks("livenessProbe")) add("startupProbe", 1, kPatienceSeconds);
  // A RayService worker gets requests while it is ready, so a single failure makes it unready.
  const bool takes_requests = is_worker_with_proxy(cluster, group);
  add("readinessProbe", kPeriodSeconds, takes_requests ? 1 : 10, takes_requests);
  add("livenessProbe", kPeriodSeconds, kPatienceSeconds / kPeriodSeconds);
}

}  // namespace helio::render
