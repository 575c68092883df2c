// The real planners, caches and queue under seeded faults. Some things must hold at every moment; and once
// the faults stop, the operator must reach what was asked for and then stop writing.
// SEEDS=N runs more seeds, and FIRST_SEED=N starts elsewhere.

#include "os/system.h"
#include "sim/operator_process.h"
#include "sim/oracle.h"
#include "sim/user.h"
#include "support/check.h"

namespace helio::testing {
namespace {

class Simulation {
 public:
  explicit Simulation(uint64_t seed) : stage_(seed) {}

  void run() {
    server().add(yaml("{apiVersion: v1, kind: Pod, metadata: {namespace: ns, name: bystander}}"));
    user_.create_all();
    restart_operator();
    for (size_t steps = 50 + dice().below(500); steps > 0; --steps) {
      try {
        random_step();
      } catch (const Crash&) {
        restart_operator();
      }
      check();
    }
    end_faults();
    check_outcome(server());

    const size_t writes = stage_.writes;
    restart_operator();
    settle();
    require(stage_.writes == writes, "a new operator wrote although nothing had changed");
  }

  [[nodiscard]] std::string recent_trace() const {
    const auto shown = std::min<ptrdiff_t>(60, std::ssize(stage_.trace));
    Strings lines(stage_.trace.end() - shown, stage_.trace.end());
    for (std::string& line : lines) line = abbreviate(line, 200);
    lines.push_back("At " + format_time(stage_.server.now) + " there are:");
    for (const Json& pod : stage_.server.all("Pod")) {
      const auto view = plan::PodView::of(pod);
      lines.push_back(fmt::format("{} {}/{} {}{}{}", view.name, view.replica_index.value_or(0),
                                  view.host_index.value_or(0), JsonView(pod)["status"]["phase"].text(),
                                  view.drain_until ? " draining" : "",
                                  view.deleting ? " deleting until " + format_time(view.gone_by) : ""));
    }
    return join(lines, "\n");
  }

  [[nodiscard]] size_t jobs_run() const { return stage_.world.runs().size(); }

 private:
  Dice& dice() { return stage_.dice; }
  ModelApiServer& server() { return stage_.server; }

  void restart_operator() {
    stage_.trace.emplace_back("-- operator starts");
    operator_ = std::make_unique<OperatorProcess>(stage_);
  }

  void random_step() {
    const size_t roll = dice().below(100);
    if (roll < 40) {
      operator_->run_one_pass();
    } else if (roll < 59) {
      operator_->deliver_events(false);
    } else if (roll < 74) {
      stage_.world.step(false);
    } else if (roll < 84) {
      operator_->poll_ray();
    } else if (roll < 92) {
      server().now += Duration(dice().below(6000));
    } else if (roll < 93) {
      stage_.world.toggle_use();
    } else if (roll < 95) {
      operator_->relist_one_feed();
    } else if (roll < 97) {
      stage_.trace.push_back("-- " + stage_.world.cause_accident());
    } else {
      stage_.trace.push_back("-- the user " + user_.edit());
    }
  }

  /// Workers stay stuck on their dead nodes.
  void end_faults() {
    stage_.faults = false;
    stage_.trace.emplace_back("-- faults end");
    user_.correct_templates();
    stage_.world.remove_dead_head_nodes();
    settle();
    user_.create_all();
    settle();
  }

  /// Runs until nothing has happened for longer than any timer but the resync.
  void settle() {
    Time& now = server().now;
    Time last_activity = now;
    for (int rounds = 0; now < last_activity + 11min; ++rounds) {
      require(rounds < 3000, "the operator never comes to rest");
      const size_t writes = stage_.writes;
      bool active = operator_->deliver_events(true);
      const bool passed = operator_->run_one_pass();
      if (!passed) active |= operator_->poll_ray() || stage_.world.step(true);
      check();
      if (active || stage_.writes != writes) last_activity = now;
      if (!active && !passed) now = std::max(now, operator_->next_timer().value_or(now + 1h));
    }
  }

  void check() {
    check_safety(server(), stage_.world, std::exchange(checked_changes_, server().history().size()));
  }

  Stage stage_;
  User user_{stage_.server, stage_.dice};
  std::unique_ptr<OperatorProcess> operator_;
  size_t checked_changes_ = 0;
};

TEST(Simulation, IsSafeUnderFaultsAndConvergesAfterThem) {
  const StringMap environment = os::environment();
  const int64_t first = parse_integer(lookup(environment, "FIRST_SEED")).value_or(1);
  const int64_t seeds = parse_integer(lookup(environment, "SEEDS")).value_or(1000);
  size_t jobs_run = 0;
  for (int64_t seed = first; seed < first + seeds; ++seed) {
    Simulation simulation(static_cast<uint64_t>(seed));
    try {
      simulation.run();
    } catch (const std::logic_error& failure) {
      FAIL() << failure.what() << "\nReplay with FIRST_SEED=" << seed << " SEEDS=1. The last steps:\n"
             << simulation.recent_trace();
    }
    jobs_run += simulation.jobs_run();
  }
  EXPECT_GE(jobs_run, seeds / 2) << "the scenarios hardly ever reach Ray";
}

}  // namespace
}  // namespace helio::testing
