#include "render/pod/shutdown.h"

#include <algorithm>

#include <fmt/format.h>

#include "model/cluster/options.h"
#include "model/kinds.h"
#include "render/labels.h"
#include "render/object.h"
#include "render/pod/container.h"

namespace helio::render {
namespace {

constexpr int64_t kUsualGraceSeconds = 30;
constexpr int64_t kSecondsToCleanUp = 5;
/// For a node whose work has nowhere to go: a head, or a held Pod that has been released.
constexpr int64_t kMostSecondsForLastRequests = 20;

/// Exits with 0 on SIGTERM, because `ray start` exits with 1 and every removed worker would count as failed.
/// The first trap restores SIGINT, which bash ignores in background jobs and `ray.cancel` needs.
constexpr std::string_view kStartWorker = R"sh((trap - INT QUIT; exec {} ) &
trap '{}kill $!; wait $!; exit 0' TERM; wait $!)sh";

/// Waits while the raylet and the head live. The operator has Ray drain the node, which ends the raylet.
constexpr std::string_view kAwaitDrain =
    R"sh(SECONDS=0; while ((SECONDS < {})) && grep -qsE "^[0-9]+ .raylet. [^Z]" /proc/[0-9]*/stat && timeout 2 bash -c ": </dev/tcp/$FQ_RAY_IP/$RAY_PORT"; do sleep 0.5; done; )sh";

/// The first pause lets a release arrive before an answer is cached. One failed lookup does not end the wait.
/// It uses Python, since slim images have no tool that looks up names.
constexpr std::string_view kAwaitRelease =
    R"sh(held() {{ "$(command -v python || command -v python3)" -Sc 'import socket, sys; sys.exit(sys.argv[2] not in [one[4][0] for one in socket.getaddrinfo(sys.argv[1], None)])' {} "$HELIO_POD_IP"; }}; sleep 2; while held || {{ sleep 1; held; }}; do sleep 1; done)sh";

Duration drain_timeout_of(const model::RayCluster& cluster) {
  return model::ClusterOptions::from(cluster.meta.annotations).drain_timeout;
}

std::string hold_service_name(const model::RayCluster& cluster) {
  return cluster.meta.ref.name + "-hold-svc";
}

bool is_held(const model::RayCluster& cluster, const model::GroupSpec& group) {
  return holds_pods(cluster) && !group.ray_container()["lifecycle"]["preStop"].exists();
}

/// How long Ray may drain the node after SIGTERM.
int64_t seconds_to_drain(const model::RayCluster& cluster, const model::GroupSpec& group) {
  const int64_t grace =
      JsonView(group.pod_template)["spec"]["terminationGracePeriodSeconds"].integer().value_or(
          kUsualGraceSeconds);
  const int64_t seconds = std::max(grace, kSecondsToCleanUp) - kSecondsToCleanUp;
  return group.is_head || is_held(cluster, group) ? std::min(seconds, kMostSecondsForLastRequests) : seconds;
}

}  // namespace

bool holds_pods(const model::RayCluster& cluster) {
  return is_made_for(model::kRayService, cluster.meta) && drain_timeout_of(cluster) > 0s;
}

Json hold_service(const model::RayCluster& cluster) {
  const std::string& name = cluster.meta.ref.name;
  Json service = owned_object("v1", "Service", hold_service_name(cluster), {{label::kHeadlessService, name}},
                              cluster.meta);
  value_at(service, {"spec"}) =
      JsonObject{{"type", "ClusterIP"},
                 {"clusterIP", "None"},
                 {"publishNotReadyAddresses", true},
                 {"selector", JsonObject{{label::kCluster, name}, {label::kHold, "true"}}}};
  return service;
}

std::string worker_command(const model::RayCluster& cluster, const model::GroupSpec& group,
                           const std::string& start) {
  // Before 2.57, Ray ends its tasks as soon as it gets SIGTERM.
  const bool is_old = cluster.spec.runs_ray_at_least(2, 0) && !cluster.spec.runs_ray_at_least(2, 57);
  const bool waits = is_old && !is_held(cluster, group) && drain_timeout_of(cluster) > 0s;
  return fmt::format(kStartWorker, start,
                     waits ? fmt::format(kAwaitDrain, seconds_to_drain(cluster, group)) : "");
}

void prepare_shutdown(const model::RayCluster& cluster, const model::GroupSpec& group,
                      const Settings& settings, Json& pod, Json& pod_spec, Json& ray) {
  add_variables(ray, {{"RAY_GRACEFUL_SHUTDOWN_DRAIN_TIMEOUT_S",
                       std::to_string(seconds_to_drain(cluster, group)), true}});
  if (!is_held(cluster, group)) return;
  set_labels(pod, {{label::kHold, "true"}});
  if (Json& grace = value_at(pod_spec, {"terminationGracePeriodSeconds"}); grace.is_null()) {
    grace = (drain_timeout_of(cluster) / 1s) + kUsualGraceSeconds;
    // The hook also runs when a probe fails, and then nothing releases the Pod.
    for (const char* probe : {"livenessProbe", "startupProbe"}) {
      if (JsonView(ray)[probe].exists() && !JsonView(ray)[probe]["terminationGracePeriodSeconds"].exists())
        value_at(ray, {probe, "terminationGracePeriodSeconds"}) = kUsualGraceSeconds;
    }
  }
  Json address = JsonObject{{"name", "HELIO_POD_IP"}};
  value_at(address, {"valueFrom", "fieldRef", "fieldPath"}) = "status.podIP";
  default_env(ray, address.get_object());
  const std::string host =
      fmt::format("{}.{}.svc.{}.", hold_service_name(cluster), cluster.meta.ref.ns, settings.cluster_domain);
  value_at(ray, {"lifecycle", "preStop", "exec", "command"}) =
      to_json(Strings{"bash", "-c", fmt::format(kAwaitRelease, host)});
}

}  // namespace helio::render
