#pragma once

#include "plan/cluster/scaling/draining.h"
#include "plan/cluster/scaling/scaling.h"

namespace helio::plan {

/// Makes replicas that stay unschedulable from the template of another group; see `annotation::kFallback`.
///
/// Such a replica still counts in its own group, so no `replicas` changes and Ray's autoscaler sees what it
/// asked for. A condition names the group to use, and is stored before any Pod is deleted. It goes once every
/// replica has a node, so that later ones try their own group first.
class Fallback {
 public:
  explicit Fallback(ClusterPass& pass);

  /// Deletes the group's replicas that have waited too long, if another group has room for them.
  void move_on(const model::GroupSpec& group, const Pods& pods, Draining& draining);

  /// The group whose template a new worker gets. Each new replica uses up room there.
  const model::GroupSpec& template_for(const NewWorker& worker);

  /// How many replicas of its own the group may have, beside those that it has lent its template to.
  [[nodiscard]] int64_t own_room(const model::GroupSpec& group) const;

 private:
  using Chain = std::vector<const model::GroupSpec*>;

  /// The group itself, and then those to try.
  [[nodiscard]] Chain chain_of(const model::GroupSpec& group) const;
  [[nodiscard]] int64_t spare_room(const model::GroupSpec& group) const;
  /// The next place with room after `place`. After the last comes the group itself again.
  [[nodiscard]] size_t next_place(const Chain& chain, size_t place) const;
  void choose(const Chain& chain, size_t place);

  ClusterPass& pass_;
  std::map<std::string, int64_t> lent_;  ///< By group: the Pods of other groups that have its template.
  std::map<std::string, const model::GroupSpec*> of_replica_;  ///< By the name of a multi-host replica.
};

/// Removes the conditions of groups that no longer fall back.
void end_fallbacks(ClusterPass& pass);

/// Why a group lacks replicas, if other groups' replicas use up its maximum.
Trouble fallback_trouble(const ClusterPass& pass, const model::GroupSpec& group, const Pods& pods);

}  // namespace helio::plan
