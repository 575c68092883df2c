#include "render/scheduler.h"

#include <algorithm>
#include <limits>

#include <fmt/format.h>

#include "model/annotations.h"
#include "model/kinds.h"
#include "render/labels.h"
#include "render/object.h"
#include "render/pod/amounts.h"

namespace helio::render {
namespace {

void copy_label(const Gang& gang, const char* from, const char* to, Json& pod) {
  if (const std::string value = lookup(gang.owner.labels, from); !value.empty())
    set_labels(pod, {{to, value}});
}

bool asks_for_gang(const Gang& gang) { return gang.owner.labels.contains(label::kGangScheduling); }

int64_t fewest_pods(const model::GroupSpec& group) {
  return group.suspended ? 0 : group.min_replicas * group.hosts;
}

/// With autoscaling, only `minReplicas` must fit at once. The submitter counts towards `minResources` but not
/// `minMember`, because it starts after the other Pods.
Json sized_pod_group(std::string_view api_version, const std::string& name, const Gang& gang) {
  int64_t members = 0;
  Amounts amounts;
  add_requests(gang.submitter, 1, amounts);
  if (gang.cluster != nullptr && !gang.cluster->suspended) {
    for (const model::GroupSpec* group : gang.cluster->groups()) {
      const int64_t pods = gang.cluster->autoscaling ? fewest_pods(*group) : group->desired_pods();
      members = std::min<int64_t>(members + pods, std::numeric_limits<int32_t>::max());
      add_requests(group->pod_template, pods, amounts);
    }
  }
  Json pod_group = owned_object(api_version, "PodGroup", name, origin_labels(gang.owner), gang.owner);
  value_at(pod_group, {"spec", "minResources"}) = amounts_json(amounts);
  if (members > 0) value_at(pod_group, {"spec", "minMember"}) = members;
  return pod_group;
}

class Volcano final : public Scheduler {
 public:
  void claim(const Gang& gang, std::string_view group, Json& pod) const override {
    value_at(pod, {"spec", "schedulerName"}) = "volcano";
    for (const char* key : {kQueue, kPriorityClass}) copy_label(gang, key, key, pod);
    set_annotations(pod, {{"scheduling.k8s.io/group-name", pod_group_name(gang.owner)},
                          {"volcano.sh/task-spec", std::string(group)}});
  }

  [[nodiscard]] std::optional<Json> pod_group(const Gang& gang) const override {
    if (is_in_a_jobs_gang(gang.owner)) return std::nullopt;
    Json group = sized_pod_group(pod_group_api_version(), pod_group_name(gang.owner), gang);
    StringMap annotations = gang.owner.annotations;
    std::erase_if(annotations, [](const auto& one) {
      return one.first == kLastApplied || one.first.starts_with(annotation::kPrefix);
    });
    set_annotations(group, annotations);
    const StringMap& labels = gang.owner.labels;
    if (labels.contains(kQueue)) value_at(group, {"spec", "queue"}) = labels.at(kQueue);
    if (labels.contains(kPriorityClass))
      value_at(group, {"spec", "priorityClassName"}) = labels.at(kPriorityClass);
    if (labels.contains(kTopologyMode)) {
      value_at(group, {"spec", "networkTopology", "mode"}) = labels.at(kTopologyMode);
      if (const auto tier = parse_integer(lookup(labels, kHighestTier)))
        value_at(group, {"spec", "networkTopology", "highestTierAllowed"}) = *tier;
    }
    value_at(group, {"status", "phase"}) = "Pending";
    return group;
  }

  [[nodiscard]] std::string_view pod_group_api_version() const override {
    return "scheduling.volcano.sh/v1beta1";
  }

  void check(const ObjectMeta& owner, const model::JobSpec* job, Problems& problems) const override {
    if (job != nullptr && job->selects_cluster) {
      problems.error(job->path / "clusterSelector",
                     "cannot be used with Volcano, which schedules a job with its own cluster",
                     "use rayClusterSpec");
    }
    if (owner.labels.contains(kHighestTier) && !parse_integer(owner.labels.at(kHighestTier))) {
      problems.error(FieldPath() / "metadata" / "labels" / kHighestTier, "is not a number");
    }
  }

 private:
  static constexpr const char* kQueue = "volcano.sh/queue-name";
  static constexpr const char* kPriorityClass = "ray.io/priority-class-name";
  static constexpr const char* kTopologyMode = "volcano.sh/network-topology-mode";
  static constexpr const char* kHighestTier = "volcano.sh/network-topology-highest-tier-allowed";

  static bool is_in_a_jobs_gang(const ObjectMeta& owner) {
    return owner.ref.kind == model::kRayCluster && is_made_for(model::kRayJob, owner);
  }

  static std::string pod_group_name(const ObjectMeta& owner) {
    return fmt::format("ray-{}-pg",
                       is_in_a_jobs_gang(owner) ? lookup(owner.labels, label::kOriginName) : owner.ref.name);
  }
};

class YuniKorn final : public Scheduler {
 public:
  void claim(const Gang& gang, std::string_view group, Json& pod) const override {
    value_at(pod, {"spec", "schedulerName"}) = "yunikorn";
    copy_label(gang, "yunikorn.apache.org/app-id", "applicationId", pod);
    copy_label(gang, "yunikorn.apache.org/queue", "queue", pod);
    set_annotations(pod, cluster_annotations(gang));
    if (asks_for_gang(gang))
      set_annotations(pod, {{"yunikorn.apache.org/task-group-name", std::string(group)}});
  }

  [[nodiscard]] StringMap cluster_annotations(const Gang& gang) const override {
    constexpr const char* kTaskGroups = "yunikorn.apache.org/task-groups";
    if (!asks_for_gang(gang) || gang.cluster == nullptr) return {};
    if (std::string given = lookup(gang.owner.annotations, kTaskGroups); !given.empty())
      return {{kTaskGroups, std::move(given)}};
    JsonArray groups;
    for (const model::GroupSpec* group : gang.cluster->groups()) {
      // YuniKorn refuses the whole list if a group has no members.
      if (fewest_pods(*group) > 0)
        groups.emplace_back(task_group(group->name, fewest_pods(*group), group->pod_template));
    }
    if (!gang.submitter.is_null()) groups.emplace_back(task_group(kSubmitterGroup, 1, gang.submitter));
    return {{kTaskGroups, to_json_text(groups)}};
  }

 private:
  static Json task_group(std::string_view name, int64_t members, JsonView pod_template) {
    Amounts amounts;
    add_requests(pod_template, 1, amounts);
    Json group = JsonObject{{"name", name}, {"minMember", members}, {"minResource", amounts_json(amounts)}};
    copy_members(pod_template["spec"], {"nodeSelector", "tolerations", "affinity"}, group);
    return group;
  }
};

/// KAI makes its own PodGroups, from the Pods' owners.
class Kai final : public Scheduler {
 public:
  void claim(const Gang& gang, std::string_view /*group*/, Json& pod) const override {
    value_at(pod, {"spec", "schedulerName"}) = "kai-scheduler";
    copy_label(gang, "kai.scheduler/queue", "kai.scheduler/queue", pod);
  }

  void check(const ObjectMeta& /*owner*/, const model::JobSpec* job, Problems& problems) const override {
    if (job != nullptr && job->mode == model::SubmissionMode::kKubernetesJob) {
      problems.error(job->path / "submissionMode",
                     "K8sJobMode cannot be used with KAI: the submitter starts too late to be in the gang",
                     "use SidecarMode or HTTPMode");
    }
  }
};

class SchedulerPlugins final : public Scheduler {
 public:
  void claim(const Gang& gang, std::string_view /*group*/, Json& pod) const override {
    value_at(pod, {"spec", "schedulerName"}) = "scheduler-plugins-scheduler";
    if (has_pod_group(gang)) set_labels(pod, {{"scheduling.x-k8s.io/pod-group", gang.owner.ref.name}});
  }

  [[nodiscard]] std::optional<Json> pod_group(const Gang& gang) const override {
    if (!has_pod_group(gang)) return std::nullopt;
    return sized_pod_group(pod_group_api_version(), gang.owner.ref.name, gang);
  }

  [[nodiscard]] std::string_view pod_group_api_version() const override {
    return "scheduling.x-k8s.io/v1alpha1";
  }

 private:
  /// Only a RayCluster gets a PodGroup. A RayJob relies on that of its cluster.
  static bool has_pod_group(const Gang& gang) {
    return asks_for_gang(gang) && gang.owner.ref.kind == model::kRayCluster;
  }
};

}  // namespace

const Strings& batch_scheduler_names() {
  static const Strings names = {"volcano", "yunikorn", "kai-scheduler", "scheduler-plugins"};
  return names;
}

const Scheduler& scheduler_named(std::string_view name) {
  static const Volcano volcano;
  static const YuniKorn yunikorn;
  static const Kai kai;
  static const SchedulerPlugins plugins;
  static const Scheduler own;
  static const std::vector<const Scheduler*> all = {&volcano, &yunikorn, &kai, &plugins, &own};
  const Strings& names = batch_scheduler_names();
  return *all.at(static_cast<size_t>(std::ranges::find(names, name) - names.begin()));
}

bool is_queued(const StringMap& labels, const Settings& settings) {
  const auto is_kueues = [](const auto& label) { return label.first.starts_with("kueue.x-k8s.io/"); };
  return !settings.batch_scheduler.empty() || std::ranges::any_of(labels, is_kueues);
}

}  // namespace helio::render
