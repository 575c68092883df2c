#pragma once

#include <map>
#include <optional>
#include <vector>

#include "plan/core/plan.h"

namespace helio::plan {

using Pods = std::vector<const PodView*>;

/// When a terminating Pod's kubelet should have reported it gone. After that its node counts as lost.
Time overdue_at(const PodView& pod);

/// The Pods of one incarnation of a cluster.
struct ClusterPods {
  Pods heads;
  Pods workers;  ///< Excludes overdue terminating Pods that may already be replaced.
  /// The head of another cluster of the same name, which the head Service would select too.
  const PodView* foreign_head = nullptr;
  /// By group, a TPU host of another cluster of this name that may still use a host name that we need.
  std::map<std::string_view, const PodView*> foreign_slice_hosts;

  static ClusterPods of(const ObjectMeta& cluster, const Inputs& inputs);
  [[nodiscard]] bool empty() const { return heads.empty() && workers.empty(); }
  /// Null unless there is exactly one.
  [[nodiscard]] const PodView* head() const { return heads.size() == 1 ? heads.front() : nullptr; }
  /// The head's auth settings, for `render::Auth`. Empty unless there is one head, not ended or terminating.
  [[nodiscard]] JsonView head_auth() const;
  [[nodiscard]] std::map<std::string_view, Pods> workers_by_group() const;
};

/// How to reach the head. Nothing unless there is exactly one, and it has an IP and has not ended.
std::optional<Head> reach_head(const model::RayCluster& cluster, const ClusterPods& pods,
                               const Settings& settings);

}  // namespace helio::plan
