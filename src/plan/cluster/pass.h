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
  /// The refused writes, with Pod creations first.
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
  /// Annotates the Pod. A non-empty `why` means that this starts a drain, and records an event.
  void annotate(const PodView& pod, const StringMap& annotations, const std::string& why = "");

  /// Sets one label or annotation of the Pod, also of a terminating one. Null removes it.
  void edit(const PodView& pod, std::string_view part, std::string_view key, Json value);
  /// Whether the group's template has changed since the Pod was created.
  [[nodiscard]] bool is_outdated(const PodView& pod) const;
  /// Whether the upgrade strategy is Recreate, and the spec has changed since the Pods were made.
  [[nodiscard]] bool must_recreate() const;
  /// False if a new head would run its RayJob again or have nothing to run, or if an annotation forbids one.
  [[nodiscard]] bool may_replace_head() const;
  /// Whether the cluster's own RayJob has reached Ray or ended, so that a new head would not know the job.
  [[nodiscard]] bool has_head_of_a_job() const;
  [[nodiscard]] bool head_is_ready() const;
  [[nodiscard]] ObjectRef ref_of(const PodView& pod) const;

 private:
  std::string head_hash_;
  StringMap worker_hashes_;
};

/// The `Action::sequence` in which a group's Pods are created.
std::string creation_sequence(const model::GroupSpec& group);

}  // namespace helio::plan
