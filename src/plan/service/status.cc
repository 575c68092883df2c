#include <fmt/format.h>

#include "plan/core/owned_resources.h"
#include "plan/service/policies.h"

namespace helio::plan {
namespace {

constexpr const char* kInitializingTimeout = "InitializingTimeout";

constexpr const char* kNoReplicas = "NoServeReplicas";

bool has_served(const model::Condition* ready) {
  return ready != nullptr &&
         (ready->status == "True" || is_one_of(ready->reason, {"ZeroServeEndpoints", kNoReplicas}));
}

/// Whether the proxies that take requests have no replica to give them to. If unknown, the last verdict
/// stands.
bool lacks_replicas(const ServicePass& pass) {
  const bool did_lack = pass.status.conditions.has_reason(model::kReady, kNoReplicas);
  bool lacks = false;
  for (const Member* member : {&pass.active, &pass.pending}) {
    if (member->cluster == nullptr || !gets_requests(pass, member->status.cluster_name)) continue;
    if (has_replicas_to_answer(*member).value_or(!did_lack)) return false;
    lacks = true;
  }
  return lacks;
}

int64_t count_endpoints(const ServicePass& pass) {
  int64_t endpoints = 0;
  for (const model::RayCluster& cluster : pass.clusters) {
    if (gets_requests(pass, cluster.meta.ref.name)) endpoints += pass.endpoints_of(cluster.meta.ref.name);
  }
  return endpoints;
}

std::string what_holds_up(const ServicePass& pass, const Member& member) {
  if (!pass.inputs.refusals.empty()) return refusal_text(pass.inputs);
  return pass.obstacle.empty() ? member.why_it_cannot_serve() : pass.obstacle;
}

void time_out_if_late(ServicePass& pass, Duration timeout) {
  const model::Condition ready = *pass.status.conditions.find(model::kReady);
  if (!pass.reached(ready.since() + timeout)) return;
  const std::string message = fmt::format(
      "RayService failed to become ready within the configured timeout of {}, and is not tried again. {}",
      format_duration(timeout), ready.message);
  pass.status.active = pass.status.pending = {};
  pass.set(model::kReady, false, kInitializingTimeout, message);
  pass.warn("RayServiceInitializingTimeout", message);
}

std::string failed_applications(const Member& member) {
  std::string text;
  for (const auto& [name, application] : member.status.applications) {
    if (application.state.status == "DEPLOY_FAILED") text += ". The " + model::describe(name, application);
  }
  return text;
}

void track_readiness(ServicePass& pass) {
  pass.status.endpoints = count_endpoints(pass);
  if (pass.status.endpoints > 0 && pass.is_cut_off) {
    pass.set(model::kReady, false, kNoGateway, pass.obstacle);
    return;
  }
  if (pass.status.endpoints > 0 && lacks_replicas(pass)) {
    pass.set(
        model::kReady, false, kNoReplicas,
        "No application has all the replicas that it needs to answer. " + what_holds_up(pass, pass.active));
    return;
  }
  if (pass.status.endpoints > 0) {
    pass.set(model::kReady, true, "NonZeroServeEndpoints",
             "Ready Pods take requests" + failed_applications(pass.active));
    return;
  }
  if (pass.service.spec.cluster.suspended) {
    pass.set(model::kReady, false, "Suspended", "rayClusterConfig.suspend is true");
    return;
  }
  const model::Condition* known = pass.status.conditions.find(model::kReady);

  const bool has_active = !pass.status.active.cluster_name.empty();
  const std::string why = what_holds_up(pass, has_active ? pass.active : pass.pending);
  if (has_served(known) || (has_active && (known == nullptr || known->reason != kInitializing))) {
    pass.set(model::kReady, false, "ZeroServeEndpoints", why);
    return;
  }
  // The timeout counts from when this reason began.
  if (known != nullptr && known->reason != kInitializing) pass.status.conditions.remove(model::kReady);
  pass.set(model::kReady, false, kInitializing, why);
  if (const auto timeout = pass.service.options.initializing_timeout) time_out_if_late(pass, *timeout);
}

void track_upgrade(ServicePass& pass) {
  const model::ServiceStatus& status = pass.status;
  if (pass.service.spec.cluster.suspended) {
    // Deadlines count from these conditions' transition times, so they restart when the service resumes.
    pass.set(model::kUpgradeInProgress, false, "Suspended", "");
    pass.status.conditions.remove(model::kRollbackInProgress);
  } else if (status.active.cluster_name.empty()) {
    const bool is_old = has_served(status.conditions.find(model::kReady));
    pass.set(model::kUpgradeInProgress, is_old ? std::nullopt : std::optional(false),
             is_old ? "NoActiveCluster" : kInitializing, "No cluster is active");
  } else if (status.pending.cluster_name.empty()) {
    const bool is_ignored = pass.active.cluster != nullptr && !pass.active.is_current && !pass.upgrades();
    pass.set(model::kUpgradeInProgress, false, "NoPendingCluster",
             is_ignored ? "The spec needs a new cluster, but upgrades are off" : "");
  } else {
    const bool is_moving = status.pending.traffic && pass.pending.can_serve() && pass.obstacle.empty() &&
                           pass.inputs.refusals.empty();
    pass.set(model::kUpgradeInProgress, true, "BothActivePendingClustersExist",
             is_moving ? fmt::format("RayCluster {} takes {}% of the requests", status.pending.cluster_name,
                                     *status.pending.traffic)
                       : what_holds_up(pass, pass.pending));
  }
}

}  // namespace

void observe_service(ServicePass& pass) {
  track_readiness(pass);
  track_upgrade(pass);
}

void report_progress(ServicePass& pass) {
  model::Conditions& conditions = pass.status.conditions;
  const auto first_true = [&](std::initializer_list<std::string_view> types) -> const model::Condition* {
    for (const std::string_view type : types) {
      if (conditions.is_true(type)) return conditions.find(type);
    }
    return nullptr;
  };
  const bool is_refused =
      conditions.has_reason(model::kReady, "ValidationFailed") || has_timed_out(pass.status);
  conditions.set_from(model::kStalled,
                      is_refused ? conditions.find(model::kReady)
                                 : first_true({model::kServeConfigRefused, model::kUpgradeFailed}),
                      pass.inputs.now);
  conditions.set_from(model::kReconciling,
                      conditions.is_true(model::kStalled)
                          ? nullptr
                          : first_true({model::kUpgradeInProgress, model::kServiceSuspending}),
                      pass.inputs.now);
}

bool has_timed_out(const model::ServiceStatus& status) {
  return status.conditions.has_reason(model::kReady, kInitializingTimeout);
}

}  // namespace helio::plan
