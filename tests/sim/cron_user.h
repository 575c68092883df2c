#pragma once

#include <map>

#include "sim/operator_process.h"
#include "sim/user.h"

namespace helio::testing {

/// Has the cron job `cron` tick each minute, and lets time jump.
class CronUser final : public User {
 public:
  explicit CronUser(Stage& stage) : stage_(stage) {}

  void create_all() override;
  std::string edit() override;
  void correct_mistakes() override;
  void check_safety() override;
  void check_outcome() const override;

 private:
  Stage& stage_;
  std::string policy_ = stage_.dice.pick(Strings{"Allow", "Forbid", "Replace"});
  size_t history_limit_ = stage_.dice.below(2);
  StringMap uids_;  ///< Of every job so far, by name.
  size_t checked_changes_ = 0;
};

}  // namespace helio::testing
