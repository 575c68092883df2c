#pragma once

#include "plan/cluster/pass.h"

namespace helio::plan {

/// Lets Ray move work off workers before they end. That is best effort: without an answer from Ray, no node
/// counts as busy and none is waited for.
class Draining {
 public:
  explicit Draining(ClusterPass& pass);

  /// Whether Ray has work on the Pod. Nothing until Ray has answered.
  std::optional<bool> is_busy(const PodView& pod);

  /// Starts or continues the Pod's drain, then deletes it. The deadline is stored first, to survive a
  /// restart, together with `marks`. `time_left` shortens the drain.
  void retire(const PodView& pod, const std::string& why, StringMap marks = {},
              std::optional<Duration> time_left = {});

  /// Tells Ray of the workers that are terminating, and releases those that are held once they have drained.
  void follow_deletions();

  /// Ray's last answer, or null. Unless something above needs one soon, Ray is asked only now and then.
  const NodesReport* glance();

 private:
  /// Null until there is an answer.
  const NodesReport* ask();
  void drain_nodes(const NodesReport& report);

  ClusterPass& pass_;
  std::optional<NodesQuery> query_;
  const NodesReport* answer_ = nullptr;
  NodesReport no_head_{.query = {}, .error = "the head is not running"};
};

/// Returns null if Ray has no live node in the Pod.
const NodesReport::Node* node_in(const NodesReport& report, const PodView& pod);

}  // namespace helio::plan
