#pragma once

#include <map>

#include "sim/operator_process.h"
#include "sim/user.h"

namespace helio::testing {

/// Keeps a pool, edits it, and sends it jobs, several at a time.
class PoolUser final : public User {
 public:
  explicit PoolUser(Stage& stage) : stage_(stage) {}

  void create_all() override;
  std::string edit() override;
  void correct_mistakes() override {}
  [[nodiscard]] size_t chance_of_progress() const override { return 10; }
  void check_safety() override;
  void check_outcome() const override;

 private:
  void add_job();

  Stage& stage_;
  int jobs_ = 0;
  StringMap controllers_;  ///< The last of each cluster, by UID.
  StringMap named_by_;     ///< The job whose status has named each cluster.
  size_t checked_changes_ = 0;
};

}  // namespace helio::testing
