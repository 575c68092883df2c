#pragma once

#include <string>

#include "model/cluster/options.h"
#include "plan/cluster/pods.h"
#include "plan/core/pass.h"

namespace helio::plan {

struct ClusterPass : Pass<model::RayCluster> {
  ClusterPass(const model::RayCluster& stored, JsonView stored_json, const Inputs& given);

  const model::RayCluster& cluster = object;
  model::ClusterOptions options;
  ClusterPods pods;
  /// What keeps Pods from being created comes first, and then the API server's other refusals.
  std::vector<Refusal> refusals;

  void stamp_status() { status.last_update_time = inputs.now; }
  void set(std::string_view condition, std::optional<bool> holds, std::string reason,
           std::string_view message) {
    status.conditions.set(condition, holds, std::move(reason), message, inputs.now);
  }

  [[nodiscard]] bool has_room() const;
  /// Deletes the Pod, unless it is terminating already or the pass is full.
  void remove(const PodView& pod, const std::string& why);
  /// Repeats Pod deletions that were interrupted, so that replacements need not wait for garbage collection.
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
