// Some things must hold at every moment, under seeded faults; and once those stop, the operator must reach
// what was asked for and then stop writing. SEEDS=N runs more seeds, and FIRST_SEED=N starts elsewhere.

#include "sim/simulation.h"

#include <algorithm>

#include "os/system.h"
#include "sim/cluster_user.h"
#include "sim/cron_user.h"
#include "sim/disruption_user.h"
#include "sim/pool_user.h"
#include "sim/service_user.h"
#include "sim/webhooks.h"
#include "support/check.h"

namespace helio::testing {
namespace {

using Cast = ClusterUser::Cast;

/// `progress` counts what a run must often get to, or it would prove nothing.
template <class MakeUser, class Progress>
void simulate(int64_t usual_seeds, const MakeUser& make_user, const Progress& progress) {
  const StringMap environment = os::environment();
  const int64_t first = parse_integer(lookup(environment, "FIRST_SEED")).value_or(1);
  const int64_t seeds = parse_integer(lookup(environment, "SEEDS")).value_or(usual_seeds);
  size_t total = 0;
  size_t interleaved = 0;
  bool had_faults = false;
  for (int64_t seed = first; seed < first + seeds; ++seed) {
    Stage stage(static_cast<uint64_t>(seed));
    if (seed % 4 == 0) stage.settings.planning.render.batch_scheduler = "volcano";
    auto user = make_user(stage);
    Simulation simulation(stage, user);
    try {
      if (stage.has_webhook) {
        simulation.run_under(random_webhook(stage.dice));
      } else {
        simulation.run();
      }
    } catch (const std::exception& failure) {
      FAIL() << failure.what() << "\nReplay with FIRST_SEED=" << seed << " SEEDS=1. The last steps:\n"
             << simulation.recent_trace();
    }
    total += progress(stage.world);
    interleaved += stage.interleaved_passes;
    had_faults = !stage.has_webhook;
  }
  EXPECT_GE(total, seeds / 2) << "the scenarios hardly ever reach Ray";
  EXPECT_GE(interleaved, had_faults ? seeds / 2 : 0) << "passes hardly ever overlap";
}

size_t jobs_run(const World& world) { return world.runs().size(); }

ClusterUser user_of_one_object(Stage& stage) {
  return {stage.server, stage.dice, stage.dice.percent(50) ? Cast::kJob : Cast::kCluster};
}

size_t twice_the_jobs_run(const World& world) { return 2 * jobs_run(world); }

TEST(Simulation, OfOneObject) { simulate(3000, user_of_one_object, twice_the_jobs_run); }

TEST(Simulation, OfLostReplies) {
  const auto make_user = [](Stage& stage) {
    stage.is_blind_to_pods = true;
    return user_of_one_object(stage);
  };
  simulate(500, make_user, twice_the_jobs_run);
}

TEST(Simulation, OfClustersAndJobs) {
  simulate(1000, [](Stage& stage) { return ClusterUser(stage.server, stage.dice, Cast::kAll); }, jobs_run);
}

TEST(Simulation, OfServices) {
  simulate(
      300, [](Stage& stage) { return ServiceUser(stage, stage.dice.percent(50)); },
      [](const World& world) { return world.deployments().size() / 4; });
}

TEST(Simulation, OfPools) {
  const auto jobs_on_spares = [](const World& world) {
    return static_cast<size_t>(
        std::ranges::count_if(world.runs(), [](const auto& run) { return run.first.starts_with("pool-"); }));
  };
  simulate(200, [](Stage& stage) { return PoolUser(stage); }, jobs_on_spares);
}

TEST(Simulation, OfCronJobs) {
  simulate(200, [](Stage& stage) { return CronUser(stage); }, jobs_run);
}

TEST(Simulation, OfDisruptions) {
  simulate(
      1000, [](Stage& stage) { return DisruptionUser(stage); },
      [](const World& world) { return world.drains(); });
}

TEST(Simulation, OfWebhooks) {
  const auto under_webhook = [](auto make_user) {
    return [=](Stage& stage) {
      stage.has_webhook = true;
      return make_user(stage);
    };
  };
  simulate(200, under_webhook(user_of_one_object), twice_the_jobs_run);
  simulate(60, under_webhook([](Stage& stage) { return ServiceUser(stage, stage.dice.percent(50)); }),
           [](const World& world) { return world.deployments().size(); });
  simulate(60, under_webhook([](Stage& stage) { return PoolUser(stage); }), jobs_run);
}

}  // namespace
}  // namespace helio::testing
