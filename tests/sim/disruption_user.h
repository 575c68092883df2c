#pragma once

#include "sim/operator_process.h"
#include "sim/user.h"

namespace helio::testing {

/// Runs the cluster `c`, whose GPUs are scarce, or the service `s`, while nodes are drained and taken away.
class DisruptionUser final : public User {
 public:
  explicit DisruptionUser(Stage& stage);

  void create_all() override;
  std::string edit() override;
  void correct_mistakes() override;
  [[nodiscard]] size_t chance_of_progress() const override { return 8; }
  [[nodiscard]] size_t chance_of_extra_edit() const override { return 8; }
  [[nodiscard]] size_t most_steps() const override { return 70; }
  void check_safety() override;
  void check_outcome() const override;

 private:
  [[nodiscard]] JsonArray groups() const;
  void check_deletion(const Json& object);
  void check_edit(const Json& object);
  void check_reason_to_end(const plan::PodView& pod);
  void check_cluster_outcome(const model::RayCluster& cluster) const;

  Stage& stage_;
  bool is_service_ = stage_.dice.percent(25);
  bool is_autoscaled_ = !is_service_ && stage_.dice.percent(30);
  int64_t hosts_ = !is_service_ && stage_.dice.percent(20) ? 2 : 1;
  int64_t replicas_ = is_service_ ? 1 : 2;
  bool has_shrunk_ = false;
  int64_t generation_ = 1;
  size_t checked_changes_ = 0;
  /// Found within a request, where an exception would pass for a failed write.
  std::string violation_;
};

}  // namespace helio::testing
