#include <algorithm>

#include <fmt/format.h>

#include "model/annotations.h"
#include "plan/service/policies.h"

namespace helio::plan {
namespace {

constexpr int64_t kAll = 100;
/// Time for a Gateway's proxies to apply a route, before the replicas that they used are stopped.
constexpr Duration kTimeForRouteToSpread = 5s;
/// How late a step of a rollback may be while the old cluster answers nothing.
constexpr Duration kTimeForOldClusterToReturn = 5min;
/// How late a rollback step may be otherwise. The same as a Deployment's default progress deadline.
constexpr Duration kTimeForRollbackStep = 10min;

void give_up_at_deadline(ServicePass& pass) {
  model::Conditions& conditions = pass.status.conditions;
  const std::optional<Duration> deadline = pass.service.options.upgrade_deadline;
  const model::Condition* upgrade = conditions.find(model::kUpgradeInProgress);
  if (!deadline || pass.active.cluster == nullptr || pass.active.is_current || pass.has_given_up() ||
      !conditions.is_true(model::kUpgradeInProgress))
    return;
  // An outdated pending cluster is replaced anyway, and its successor gets the full deadline.
  if ((pass.pending.cluster != nullptr && !pass.pending.is_current) ||
      !pass.reached(upgrade->since() + *deadline))
    return;
  const std::string why = pass.pending.can_serve() ? upgrade->message : pass.pending.why_it_cannot_serve();
  const std::string message =
      fmt::format("The upgrade did not finish within {}, so {} goes on serving until the spec is edited. {}",
                  format_duration(*deadline), pass.status.active.cluster_name, why);
  pass.set(model::kUpgradeFailed, true, "UpgradeDeadlineExceeded", message);
  pass.warn("UpgradeDeadlineExceeded", message);
}

/// The serve Service's selector records the switch: once it moves, the status follows, whatever the spec is.
void switch_at_once(ServicePass& pass) {
  const model::RayCluster* pending = pass.pending.cluster;
  if (pending != nullptr && selected_cluster(pass) == pending->meta.ref.name) {
    pass.promote_pending();
  } else if (pending != nullptr && pass.wants_pending() && pass.pending.can_serve()) {
    send_requests_to(pass, *pending);
    if (!pass.obstacle.empty() || !pass.inputs.refusals.empty()) give_up_at_deadline(pass);
  } else {
    if (pass.active.cluster != nullptr) send_requests_to(pass, *pass.active.cluster);
    give_up_at_deadline(pass);
    choose_pending_cluster(pass);
  }
}

void move_traffic(Member& from, Member& to, int64_t share) {
  to.status.traffic = share;
  from.status.traffic = kAll - share;
  to.status.traffic_moved_at = from.status.traffic_moved_at = std::nullopt;
}

/// Records on the old cluster which applications are still deploying, so a rollback does not wait for them:
/// they may be the very reason for the upgrade. Returns true once that is stored.
bool prepare_for_rollback(ServicePass& pass) {
  JsonArray unfinished;
  for (const auto& [name, application] : pass.active.status.applications) {
    if (application.state.status == "DEPLOYING") unfinished.emplace_back(name);
  }
  const ObjectMeta& meta = pass.active.cluster->meta;
  const std::string text = unfinished.empty() ? "" : to_json_text(unfinished);
  if (lookup(meta.annotations, annotation::kUnfinishedApplications) == text) return true;
  pass.annotate(meta.ref, annotation::kUnfinishedApplications, text.empty() ? Json() : Json(text));
  return false;
}

/// Why the old cluster cannot take more requests back, if it cannot. Applications that were deploying before
/// the upgrade are ignored, unless the spec now matches the old cluster.
std::optional<std::string> rollback_obstacle(const Member& old) {
  if (!old.has_config || old.endpoints == 0) return old.why_it_cannot_serve();
  const std::string excused =
      old.is_current ? "" : lookup(old.cluster->meta.annotations, annotation::kUnfinishedApplications);
  for (const auto& [name, application] : old.status.applications) {
    if (application.state.status == "DEPLOYING" &&
        excused.find(to_json_text(Json(name))) == std::string::npos)
      return "The " + model::describe(name, application);
  }
  return std::nullopt;
}

bool can_take_more(const ServicePass& pass, const Member& member) {
  return &member == &pass.pending ? member.can_serve() : !rollback_obstacle(member);
}

/// One step of an upgrade or, in reverse, of a rollback: add capacity, move the traffic that it can take,
/// then remove the freed capacity. Each step is stored in the status before it is carried out.
void take_step(ServicePass& pass, Member& from, Member& to) {
  model::UpgradeSteps steps = pass.service.spec.steps;
  if (from.must_move) {
    // Its head will not last through small steps.
    steps.capacity = steps.traffic = kAll;
    steps.interval = std::min(steps.interval, kTimeForRouteToSpread);
  }
  const int64_t capacity = to.status.capacity.value_or(0);
  const int64_t traffic = to.status.traffic.value_or(0);
  if (traffic > 0 && !to.status.traffic_moved_at) {
    // Start the interval only now that the route is in effect, which may be long after the status write.
    to.status.traffic_moved_at = from.status.traffic_moved_at = pass.inputs.now;
    return;
  }
  // Times are stored to the second.
  const Time moved_at = to.status.traffic_moved_at ? *to.status.traffic_moved_at + 999ms : Time();
  if (traffic < capacity) {
    if (!can_take_more(pass, to) || !pass.reached(moved_at + steps.interval)) return;
    if (traffic == 0 && &to == &pass.pending && !prepare_for_rollback(pass)) return;
    move_traffic(from, to, std::min(traffic + steps.traffic, capacity));
  } else if (from.status.capacity > kAll - traffic) {
    if (pass.reached(moved_at + std::min(steps.interval, kTimeForRouteToSpread)))
      from.status.capacity = kAll - traffic;
  } else if (to.has_config && (from.has_config || from.endpoints == 0 || !from.serve_trouble.empty())) {
    to.status.capacity = std::min(kAll, capacity + steps.capacity);
  }
}

bool is_rollback_overdue(ServicePass& pass, Duration extra = 0s) {
  const Member& old = pass.active;
  const Time last_step = std::max(pass.status.conditions.find(model::kRollbackInProgress)->since(),
                                  old.status.traffic_moved_at.value_or(Time()));
  const Duration patience =
      old.endpoints == 0 ? kTimeForOldClusterToReturn
                         : std::max(kTimeForRollbackStep, pass.service.options.upgrade_deadline.value_or(0s));
  return (old.status.traffic != kAll || extra > 0s) &&
         pass.reached(last_step + pass.service.spec.steps.interval + patience + extra);
}

void return_all_requests(ServicePass& pass) {
  pass.active.status.capacity = kAll;
  move_traffic(pass.pending, pass.active, kAll);
}

/// Ends an overdue rollback by sending all requests to one cluster; deleting the other frees capacity for it.
/// If the new cluster is the one kept, a later upgrade replaces it to match the spec.
void end_rollback(ServicePass& pass, const std::string& why) {
  if (pass.active.endpoints > 0 && !pass.pending.can_serve()) {
    pass.warn("RollbackForced", "A step is overdue, so all requests go back at once. " + why);
    return_all_requests(pass);
  } else {
    pass.warn("RollbackImpossible", why);
    pass.status.conditions.remove(model::kUpgradeFailed);
    pass.promote_pending();
  }
}

void roll_back(ServicePass& pass, const Split& split) {
  if (pass.active.status.traffic == kAll &&
      (split.is_written || !gets_requests(pass, pass.status.pending.cluster_name))) {
    pass.active.status.capacity = kAll;
    choose_pending_cluster(pass);
    return;
  }
  std::string message = "Moving the requests back to " + pass.status.active.cluster_name;
  if (const std::optional<std::string> obstacle = rollback_obstacle(pass.active)) message += ". " + *obstacle;
  if (split.is_written && !split.is_in_effect)
    message += ". Waiting for the Gateway's controller to accept the route";
  const auto report = [&] {
    pass.set(model::kRollbackInProgress, true,
             pass.has_given_up() ? "UpgradeDeadlineExceeded" : "DesiredClusterSpecChanged", message);
  };
  report();
  const std::optional<int64_t> traffic = pass.active.status.traffic;
  // While the Gateway ignores its route, deleting either cluster drops its share of requests, so wait longer.
  constexpr Duration kTimeForTheGateway = 1h;
  if ((split.is_in_effect || pass.active.endpoints == 0) && is_rollback_overdue(pass)) {
    end_rollback(pass, message);
  } else if (!split.is_in_effect && is_rollback_overdue(pass, kTimeForTheGateway)) {
    pass.warn("RollbackForced",
              "The Gateway has not followed its route for over an hour, so the new cluster goes");
    return_all_requests(pass);
    choose_pending_cluster(pass);
  } else if (pass.pending.endpoints == 0 && pass.active.endpoints > 0 && traffic != kAll) {
    // The new cluster has no endpoints, so moving back in steps would only lose more requests.
    return_all_requests(pass);
  } else if (split.is_in_effect) {
    take_step(pass, pass.pending, pass.active);
    if (pass.active.status.traffic == traffic) return;
    // The next step's time counts from when the condition began.
    pass.status.conditions.remove(model::kRollbackInProgress);
    report();
  }
}

void switch_in_steps(ServicePass& pass) {
  if (pass.active.cluster == nullptr) {
    const bool is_all_that_is_left =
        pass.pending.endpoints > 0 && gets_requests(pass, pass.status.pending.cluster_name);
    if (is_all_that_is_left)
      pass.warn("RollbackImpossible", "The active cluster has gone during the upgrade");
    if (is_all_that_is_left || (pass.wants_pending() && pass.pending.can_serve())) {
      pass.promote_pending();
    } else {
      choose_pending_cluster(pass);
    }
    return;
  }
  const Split split = split_requests(pass, *pass.active.cluster);
  if (pass.pending.status.traffic != kAll) give_up_at_deadline(pass);
  if (pass.pending.cluster == nullptr) {
    choose_pending_cluster(pass);
  } else if (!pass.wants_pending()) {
    roll_back(pass, split);
  } else {
    pass.status.conditions.remove(model::kRollbackInProgress);
    if (pass.pending.status.traffic == kAll && pass.active.status.capacity == 0 && split.is_written) {
      pass.promote_pending();
    } else if (split.is_in_effect) {
      take_step(pass, pass.active, pass.pending);
    } else if (pass.obstacle.empty()) {
      pass.obstacle = "Waiting for the Gateway's controller to accept the Gateway and its HTTPRoute";
    }
  }
}

}  // namespace

void assign_shares(ServicePass& pass) {
  for (auto [member, other] :
       {std::pair(&pass.active, &pass.pending), std::pair(&pass.pending, &pass.active)}) {
    model::ServingStatus& status = member->status;
    const int64_t usual = member == &pass.active || other->cluster == nullptr ? kAll : 0;
    if (!pass.service.spec.is_incremental() || status.cluster_name.empty()) {
      status.capacity = status.traffic = std::nullopt;
      status.traffic_moved_at.reset();
    } else if (member->cluster == nullptr || other->cluster == nullptr) {
      status.capacity = status.traffic = usual;
    } else {
      status.capacity = status.capacity.value_or(usual);
      status.traffic = status.traffic.value_or(usual);
    }
  }
}

void advance_upgrade(ServicePass& pass) {
  if (pass.service.spec.is_incremental()) {
    switch_in_steps(pass);
  } else {
    pass.status.conditions.remove(model::kRollbackInProgress);
    switch_at_once(pass);
  }
}

}  // namespace helio::plan
