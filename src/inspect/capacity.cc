#include "inspect/capacity.h"

#include <fmt/format.h>

#include "model/annotations.h"
#include "model/cluster/options.h"
#include "plan/core/observed.h"
#include "render/labels.h"

namespace helio::inspect {
namespace {

std::vector<plan::PodView> ray_pods_of(const Evidence& evidence) {
  std::vector<plan::PodView> pods;
  for (const JsonView pod : evidence.pods) {
    if (plan::PodView view = plan::PodView::of(pod); (view.is_head || view.is_worker) && !view.deleting)
      pods.push_back(std::move(view));
  }
  return pods;
}

/// False if the head, or a worker that has a node, is in trouble.
bool only_workers_lack_nodes(const std::vector<plan::PodView>& pods) {
  const auto lacks_node = [](const plan::PodView& pod) { return pod.is_worker && pod.unschedulable; };
  return std::ranges::any_of(pods, lacks_node) &&
         std::ranges::all_of(pods, [&](const plan::PodView& pod) { return lacks_node(pod) || !pod.trouble; });
}

/// Nothing if the Pod's group has no fallback.
std::optional<Diagnosis> fallback_of(const plan::PodView& pod, Diagnosis found,
                                     const model::ClusterOptions& options, Time short_since, Time now) {
  // The operator acts within a moment, so a Pod that is later than this has nowhere to go.
  constexpr Duration kTimeToAct = 30s;
  const auto rule = options.fallback.find(pod.group);
  if (rule == options.fallback.end()) return std::nullopt;
  const Duration left = pod.unschedulable->since + options.fallback_after - now;
  if (left < -kTimeToAct) {
    found.cause += fmt::format(". It has not fallen back to {}", join(rule->second, " or "));
    found.next_step =
        "Raise the maxReplicas of a group that it may fall back to, as they have no room. " + found.next_step;
    return found;
  }
  found.cause += fmt::format(
      ". Replicas of {0} try {0}, {1} in turn, each for {2}; this one is at {3}, and moves on in {4}",
      pod.group, join(rule->second, ", "), format_duration(options.fallback_after), pod.template_group(),
      format_age(std::max(left, 0ms)));
  if (now > short_since + options.fallback_after * (std::ssize(rule->second) + 1) + kTimeToAct) {
    found.cause += ". None of these groups has had room for a whole round";
    return found;
  }
  return Diagnosis{Diagnosis::Outlook::kWaiting, "FallingBack", found.cause, "Wait."};
}

}  // namespace

std::optional<Diagnosis> with_capacity_options(std::optional<Diagnosis> found,
                                               const model::RayCluster& cluster, const Evidence& evidence) {
  const std::vector<plan::PodView> pods = found ? ray_pods_of(evidence) : std::vector<plan::PodView>();
  if (!found || !only_workers_lack_nodes(pods)) return found;
  const plan::PodView& pod = *std::ranges::find_if(
      pods, [](const plan::PodView& one) { return static_cast<bool>(one.unschedulable); });
  const auto options = model::ClusterOptions::from(cluster.meta.annotations);
  const model::Condition* ready = cluster.status.conditions.find(model::kReady);
  const Time short_since = ready != nullptr && ready->status == "False" ? ready->since() : evidence.now;
  if (std::ranges::all_of(pods, [&](const plan::PodView& one) {
        return !one.unschedulable || options.fallback.contains(one.group);
      }))
    found = fallback_of(pod, *found, options, short_since, evidence.now).value_or(*found);

  const model::GroupSpec* group = cluster.spec.find_group(pod.group);
  if (group == nullptr || JsonView(evidence.object)["status"]["jobDeploymentStatus"].text() != "Initializing")
    return found;
  if (model::RayJob::from(evidence.object).options.starts_at_minimum) {
    found->cause += fmt::format(". The job starts once each group has its minReplicas, which is {} for {}",
                                group->min_replicas, group->name);
  } else if (group->min_replicas < group->desired_replicas()) {
    found->next_step += fmt::format(" To start the job with fewer workers, annotate it with {}=minReplicas.",
                                    annotation::kStartAt);
  }
  return found;
}

Diagnosis unless_started_at_minimum(Diagnosis found, const model::RayJob& job, const Evidence& evidence) {
  const std::vector<plan::PodView> pods = ray_pods_of(evidence);
  std::map<std::string, int64_t> placed;
  for (const JsonView pod : evidence.pods) {
    if (pod["spec"]["nodeName"].exists() && !pod["metadata"]["deletionTimestamp"].exists())
      placed[pod["metadata"]["labels"][render::label::kGroup].text()] += evidence.count_like(pod);
  }
  const auto has_minimum = [&](const model::GroupSpec& group) {
    return group.suspended || placed[group.name] >= group.min_replicas * group.hosts;
  };
  if (!job.options.starts_at_minimum || !only_workers_lack_nodes(pods) ||
      !std::ranges::all_of(model::RayCluster::from(evidence.cluster).spec.workers, has_minimum))
    return found;
  return {Diagnosis::Outlook::kWell, "RunningWithFewerWorkers",
          "The job is running, as it starts at minReplicas. More workers join when they can. " + found.cause,
          found.next_step};
}

std::vector<Strings> stand_in_rows(const Evidence& evidence) {
  std::map<std::pair<std::string, std::string>, int64_t> counts;
  for (const JsonView pod : evidence.pods) {
    if (const JsonView mark = pod["metadata"]["annotations"][annotation::kStandsIn]; mark.exists())
      counts[cut_at('=', mark.text())] += evidence.count_like(pod);
  }
  std::vector<Strings> rows;
  rows.reserve(counts.size());
  for (const auto& [groups, count] : counts)
    rows.push_back(
        {groups.first, fmt::format("{} made in {} instead", counted(count, "Pod"), groups.second)});
  return rows;
}

}  // namespace helio::inspect
