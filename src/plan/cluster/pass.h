#pragma once

#include <string>

#include "model/cluster/options.h"
#include "plan/cluster/pods.h"

namespace helio::plan {

/// One pass over a RayCluster: what is known, and the status and plan that are being made from it.
struct ClusterPass {
  ClusterPass(const model::RayCluster& stored, const Inputs& given);

  const model::RayCluster& cluster;
  const Inputs& inputs;
  model::ClusterOptions options;
  ClusterPods pods;
  /// What the API server has refused, after anything that is in the way of Pods.
  std::vector<Refusal> refusals;

  model::ClusterStatus status;
  Plan plan;

  bool reached(Time moment) { return plan.reached(moment, inputs.now); }
  void set(std::string_view condition, std::optional<bool> holds, std::string reason,
           std::string_view message) {
    status.conditions.set(condition, holds, std::move(reason), message, inputs.now);
  }

  [[nodiscard]] bool has_room() const;
  /// Unless it is terminating already, or the pass is full.
  void remove(const PodView& pod, const std::string& why);
  /// Those that were cut short. Else each Pod holds its place until Kubernetes collects it, if it does.
  void finish_deletions();
  /// With a `why`, the annotations start a drain.
  void annotate(const PodView& pod, const StringMap& annotations, const std::string& why = "");

  /// Whether the Pod was made from another template than its group has now.
  [[nodiscard]] bool is_outdated(const PodView& pod) const;
  /// Whether the upgrade strategy is Recreate, and the spec has changed since the Pods were made.
  [[nodiscard]] bool must_recreate() const;
  /// False where a new head would run its job again, or would only sit there empty.
  [[nodiscard]] bool may_replace_head() const;
  /// Whether the cluster was made for a job that has run on its head, and that no other head could know.
  [[nodiscard]] bool has_head_of_a_job() const;
  [[nodiscard]] bool head_is_ready() const;

 private:
  [[nodiscard]] ObjectRef ref_of(const PodView& pod) const;

  std::string head_hash_;
  StringMap worker_hashes_;
};

/// The sequence in which a group's Pods are created.
std::string creation_sequence(const model::GroupSpec& group);

}  // namespace helio::plan
