#include "plan/cluster/scaling/fallback.h"

#include <algorithm>
#include <span>

#include <fmt/format.h>

#include "base/size.h"
#include "render/pod/pod.h"
#include "render/scheduler.h"

namespace helio::plan {
namespace {

constexpr std::string_view kChoice = "Choice";

std::string condition_of(const model::GroupSpec& group) {
  return std::string(model::kFallingBack) + group.name;
}

size_t place_in(const model::ClusterStatus& status, const model::GroupSpec& group) {
  const model::Condition* chosen = status.conditions.find(condition_of(group));
  if (chosen == nullptr || !chosen->reason.starts_with(kChoice)) return 0;
  return size_or_zero(parse_integer(chosen->reason.substr(kChoice.size())));
}

bool awaits_node(const PodView* pod) { return pod->node.empty() && pod->phase == PodView::Phase::kPending; }

/// Since when one of the replica's hosts has been unschedulable.
std::optional<Time> stuck_since(const Pods& replica) {
  std::optional<Time> since;
  for (const PodView* pod : replica) {
    if (pod->unschedulable) keep_earlier(since, pod->unschedulable->since);
  }
  return since;
}

void give_up(ClusterPass& pass, const Pods& replica, const std::string& why, Draining& draining) {
  // Hosts that have a node go last, and not at all if one of the others has just found one too.
  Pods hosts = replica;
  std::ranges::stable_partition(hosts,
                                [](const PodView* pod) { return static_cast<bool>(pod->unschedulable); });
  const size_t first = pass.plan.actions.size();
  for (const PodView* pod : hosts) {
    if (!pod->unschedulable) {
      draining.retire(*pod, why);
    } else if (!pod->deleting) {
      pass.plan.actions.push_back(
          {Delete{pass.ref_of(*pod), pod->unschedulable->resource_version}, "WorkerPod", "", why});
    }
  }
  for (Action& action : std::span(pass.plan.actions).subspan(first)) action.sequence = hosts.front()->name;
}

}  // namespace

Fallback::Fallback(ClusterPass& pass) : pass_(pass) {
  for (const PodView* pod : pass.pods.workers) {
    if (pod->made_from) ++lent_[*pod->made_from];
    if (!pod->replica_name.empty())
      of_replica_[pod->replica_name] = pass.cluster.spec.find_group(pod->template_group());
  }
}

Fallback::Chain Fallback::chain_of(const model::GroupSpec& group) const {
  Chain chain = {&group};
  const render::Settings& settings = pass_.inputs.settings.render;
  const auto rule = pass_.options.fallback.find(group.name);
  if (rule == pass_.options.fallback.end() || render::is_queued(pass_.cluster.meta.labels, settings) ||
      (group.hosts > 1 && !render::has_index_labels(group, settings)))
    return chain;
  for (const std::string& name : rule->second) chain.push_back(pass_.cluster.spec.find_group(name));
  return chain;
}

int64_t Fallback::own_room(const model::GroupSpec& group) const {
  const auto lent = lent_.find(group.name);
  return lent == lent_.end() ? INT64_MAX
                             : group.max_replicas - ((lent->second + group.hosts - 1) / group.hosts);
}

int64_t Fallback::spare_room(const model::GroupSpec& group) const {
  if (group.suspended) return 0;
  const int64_t own = std::ranges::count(pass_.pods.workers, group.name, &PodView::group);
  return std::min(group.max_replicas, own_room(group)) -
         std::max(group.desired_replicas(), (own + group.hosts - 1) / group.hosts);
}

size_t Fallback::next_place(const Chain& chain, size_t place) const {
  for (++place; place < chain.size(); ++place) {
    if (spare_room(*chain[place]) > 0) return place;
  }
  return 0;
}

void Fallback::choose(const Chain& chain, size_t place) {
  const model::GroupSpec& group = *chain.front();
  if (place == 0) {
    pass_.status.conditions.remove(condition_of(group));
    return;
  }
  pass_.set(condition_of(group), true, fmt::format("{}{}", kChoice, place),
            fmt::format("Replicas of {} were unschedulable for {}, so they are made in {}", group.name,
                        format_duration(pass_.options.fallback_after), chain[place]->name));
}

void Fallback::move_on(const model::GroupSpec& group, const Pods& pods, Draining& draining) {
  const Chain chain = chain_of(group);
  if (chain.size() == 1) return;
  const size_t chosen = place_in(pass_.cluster.status, group);
  const auto refusal = std::ranges::find(pass_.refusals, creation_sequence(group), &Refusal::sequence);
  if (chosen > 0 && refusal != pass_.refusals.end() && refusal->cause == RefusalCause::kQuotaExceeded) {
    choose(chain, next_place(chain, chosen));
    return;
  }
  // Replicas that are still to be made would be made in the new choice, and use up its room.
  const bool is_refused = pass_.cluster.status.conditions.is_true(model::kReplicaFailure);
  if (std::ssize(pods) < std::min(group.desired_replicas(), own_room(group)) * group.hosts && !is_refused)
    return;

  std::vector<Pods> overdue = split_into_replicas(pods);
  std::erase_if(overdue, [&](const Pods& replica) {
    const std::optional<Time> since = stuck_since(replica);
    return !since || !pass_.reached(*since + pass_.options.fallback_after);
  });
  std::ranges::stable_sort(overdue, {}, stuck_since);
  std::optional<size_t> target;
  int64_t room = 0;
  for (const Pods& replica : overdue) {
    const std::string& tried = replica.front()->template_group();
    const auto place =
        static_cast<size_t>(std::ranges::find(chain, tried, &model::GroupSpec::name) - chain.begin());
    const size_t next = next_place(chain, place);
    if (next == place) continue;
    if (!target) room = next == 0 ? INT64_MAX : spare_room(*chain[next]);
    if (next != target.value_or(next) || room-- <= 0) continue;
    target = next;
    choose(chain, next);
    if (next != chosen) return;
    const std::string why = fmt::format("it has been unschedulable for {}, so {} is tried instead",
                                        format_duration(pass_.options.fallback_after), chain[next]->name);
    if (pass_.plan.actions.size() + replica.size() > kMaxActionsPerPass) return;
    give_up(pass_, replica, why, draining);
  }
}

const model::GroupSpec& Fallback::template_for(const NewWorker& worker) {
  const model::GroupSpec& group = *worker.node.group;
  const model::GroupSpec*& known = of_replica_[worker.replica_name];
  if (group.hosts > 1 && known != nullptr) return *known;
  const Chain chain = chain_of(group);
  const size_t place = place_in(pass_.status, group);
  const bool falls_back = place > 0 && place < chain.size() && spare_room(*chain[place]) > 0;
  known = falls_back ? chain[place] : &group;
  if (falls_back) lent_[known->name] += group.hosts;
  return *known;
}

void end_fallbacks(ClusterPass& pass) {
  for (const model::Condition& condition : pass.cluster.status.conditions.all()) {
    if (!condition.type.starts_with(model::kFallingBack)) continue;
    const model::GroupSpec* group =
        pass.cluster.spec.find_group(condition.type.substr(model::kFallingBack.size()));
    const auto is_placed = [&](const PodView* pod) {
      return pod->group == group->name && !awaits_node(pod) && !pod->deleting && !pod->drain_until;
    };
    const auto waits = [&](const PodView* pod) { return pod->group == group->name && awaits_node(pod); };
    if (group == nullptr || pass.cluster.spec.suspended || !pass.options.fallback.contains(group->name) ||
        (std::ranges::count_if(pass.pods.workers, is_placed) >= group->desired_pods() &&
         std::ranges::none_of(pass.pods.workers, waits)))
      pass.status.conditions.remove(condition.type);
  }
}

Trouble fallback_trouble(const ClusterPass& pass, const model::GroupSpec& group, const Pods& pods) {
  const int64_t lent = std::ranges::count_if(
      pass.pods.workers, [&](const PodView* pod) { return *pod->made_from == group.name; });
  if (lent == 0 || std::ssize(pods) >= group.desired_pods() ||
      (std::ssize(pods) + lent) / group.hosts < group.max_replicas)
    return {};
  return {"GroupIsFull",
          "replicas that have fallen back from other groups use up its maxReplicas; raise that"};
}

}  // namespace helio::plan
