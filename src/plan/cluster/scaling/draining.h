#pragma once

#include "plan/cluster/pass.h"

namespace helio::plan {

/// Lets Ray move work off workers before they are deleted. That is best effort: without an answer from Ray,
/// no node counts as busy and none is waited for.
class Draining {
 public:
  explicit Draining(ClusterPass& pass);

  /// Whether Ray has work on the Pod. Nothing until Ray has answered.
  std::optional<bool> is_busy(const PodView& pod);
  /// Starts or continues the Pod's drain, then deletes it. The deadline is stored first, to survive a
  /// restart.
  void retire(const PodView& pod, const std::string& why);

 private:
  /// Null until there is an answer.
  const NodesReport* ask();
  void drain_marked_nodes(const NodesReport& report);

  ClusterPass& pass_;
  std::optional<NodesQuery> query_;
  const NodesReport* answer_ = nullptr;
  NodesReport no_head_{.query = {}, .error = "the head is not running"};
};

}  // namespace helio::plan
