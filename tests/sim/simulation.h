#pragma once

#include <functional>
#include <memory>

#include "sim/operator_process.h"
#include "sim/user.h"

namespace helio::testing {

/// The real operator, on a stage with one user.
class Simulation {
 public:
  Simulation(Stage& stage, User& user);

  /// Random steps under faults. Then they stop, and the operator must reach what was asked for and stop
  /// writing.
  void run();

  /// A webhook changes what the operator writes, for an hour. Its writes and its objects must stay few, and
  /// once the webhook is gone it must reach what was asked for.
  void run_under(std::function<void(Json&, bool)> webhook);

  void restart_operator();
  /// Without faults, until `done` or until nothing has happened for longer than any timer but the resync.
  /// Returns whether it was done.
  bool settle(const std::function<bool()>& done = [] { return false; });
  [[nodiscard]] std::string recent_trace() const;

 private:
  Dice& dice() { return stage_.dice; }
  ModelApiServer& server() { return stage_.server; }
  void random_step();
  void pause_or_resume_leader();
  void make_progress();
  void end_faults();
  void check();
  void check_rate_of_writes();

  Stage& stage_;
  User& user_;
  std::unique_ptr<OperatorProcess> operator_;
  std::unique_ptr<OperatorProcess> paused_;  ///< A leader that another has taken over from.
  size_t checked_changes_ = 0;
  bool is_under_webhook_ = false;
  /// When the last undisturbed minute began, and how many writes there had been by then.
  std::pair<Time, size_t> minute_;
};

}  // namespace helio::testing
