// The real planners, caches and queue under seeded faults. Some things must hold at every moment; and once
// the faults stop, the operator must reach what was asked for and then stop writing.
// SEEDS=N runs more seeds, and FIRST_SEED=N starts elsewhere.

#include <set>

#include "model/job.h"
#include "os/system.h"
#include "sim/operator_process.h"
#include "support/check.h"

namespace helio::testing {
namespace {

using model::JobPhase;
using plan::PodView;

void require(bool condition, const std::string& what) {
  if (!condition) throw std::logic_error(what);
}

class Simulation {
 public:
  explicit Simulation(uint64_t seed) : stage_(seed) {}

  void run() {
    server().add(yaml("{apiVersion: v1, kind: Pod, metadata: {namespace: ns, name: bystander}}"));
    server().add(new_cluster());
    server().add(new_job());
    restart_operator();
    for (size_t steps = 50 + dice().below(400); steps > 0; --steps) {
      try {
        random_step();
      } catch (const Crash&) {
        restart_operator();
      }
      check_safety();
    }
    stage_.faults = false;
    stage_.trace.emplace_back("-- faults end");
    settle();
    check_outcome();

    const size_t writes = stage_.writes;
    restart_operator();
    settle();
    require(stage_.writes == writes, "a new operator wrote although nothing had changed");
  }

  [[nodiscard]] std::string recent_trace() const {
    const auto shown = std::min<ptrdiff_t>(40, std::ssize(stage_.trace));
    return join({stage_.trace.end() - shown, stage_.trace.end()}, "\n");
  }

  [[nodiscard]] size_t jobs_run() const { return stage_.world.runs().size(); }

 private:
  Dice& dice() { return stage_.dice; }
  ModelApiServer& server() { return stage_.server; }

  void restart_operator() {
    stage_.trace.emplace_back("-- operator starts");
    operator_ = std::make_unique<OperatorProcess>(stage_);
  }

  JsonArray random_groups() {
    JsonArray groups;
    for (const auto& [name, hosts] : {std::pair("single", 1), std::pair("slice", 3)}) {
      if (dice().percent(15)) continue;
      const std::string group =
          fmt::format("{{groupName: {}, numOfHosts: {}, replicas: {}}}", name, hosts, dice().below(4));
      groups.push_back(stored_cluster("{}", "{}", group).at_pointer("/spec/workerGroupSpecs/0"));
    }
    return groups;
  }

  Json new_cluster() {
    Json cluster = stored_cluster();
    value_at(cluster, {"spec", "workerGroupSpecs"}) = random_groups();
    return cluster;
  }

  Json new_job() {
    Json job = stored_job(
        fmt::format("spec: {{submissionMode: {}, backoffLimit: {}, shutdownAfterJobFinishes: true}}",
                    dice().percent(60) ? "HTTPMode" : "K8sJobMode", dice().below(3)));
    value_at(job, {"spec", "rayClusterSpec", "workerGroupSpecs"}) = JsonArray();
    return job;
  }

  void edit_as_user() {
    const bool is_job = dice().percent(25);
    const ObjectRef ref{"ray.io/v1", is_job ? "RayJob" : "RayCluster", "ns", is_job ? "j" : "c"};
    const size_t choice = dice().below(10);
    stage_.trace.push_back(fmt::format("-- user edit {} of {}", choice, ref.name));
    if (choice == 0) server().erase(ref);
    if (!server().find(ref)) {
      server().add(is_job ? new_job() : new_cluster());
    } else if (choice < 4) {
      server().edit(ref, yaml(fmt::format("spec: {{suspend: {}}}", dice().percent(30))));
    } else if (!is_job) {
      Json changes;
      value_at(changes, {"spec", "workerGroupSpecs"}) = random_groups();
      server().edit(ref, changes);
    }
  }

  void random_step() {
    const size_t roll = dice().below(100);
    if (roll < 40) {
      operator_->run_one_pass();
    } else if (roll < 60) {
      operator_->deliver_events(false);
    } else if (roll < 75) {
      stage_.world.step(false);
    } else if (roll < 85) {
      operator_->poll_dashboards();
    } else if (roll < 93) {
      stage_.clock += Duration(dice().below(6000));
    } else if (roll < 95) {
      operator_->relist_one_feed();
    } else if (roll < 97) {
      stage_.trace.push_back("-- " + stage_.world.cause_accident());
    } else {
      edit_as_user();
    }
  }

  /// Runs until nothing has happened for longer than any timer but the resync.
  void settle() {
    Duration last_activity = stage_.clock;
    for (int rounds = 0; stage_.clock < last_activity + 20min; ++rounds) {
      require(rounds < 2000, "the operator never comes to rest");
      const size_t writes = stage_.writes;
      bool active = operator_->deliver_events(true);
      const bool passed = operator_->run_one_pass();
      if (!passed) active |= operator_->poll_dashboards() || stage_.world.step(true);
      check_safety();
      if (active || stage_.writes != writes) last_activity = stage_.clock;
      if (!active && !passed)
        stage_.clock = std::max(stage_.clock, operator_->next_timer().value_or(stage_.clock + 1h));
    }
  }

  void check_safety() {
    for (const auto& [cluster, runs] : stage_.world.runs())
      require(runs == 1, "the attempt on " + cluster + " ran twice");
    if (std::exchange(checked_changes_, server().history().size()) == server().history().size()) return;
    std::set<std::string> identities;
    for (const Json& json : server().all("Pod")) {
      const PodView pod = PodView::of(json);
      const std::string identity = fmt::format("{}/{}/{}/{}", pod.cluster_uid, pod.group,
                                               pod.replica_index.value_or(0), pod.host_index.value_or(0));
      require(identities.insert(identity).second, "two Pods are " + identity);
    }
    require(identities.contains("//0/0"), "a Pod that is not Ray's was deleted");
  }

  void check_outcome() {
    const std::vector<Json> clusters = server().all("RayCluster");
    require(clusters.size() == 1, "a job left its cluster behind");
    const auto cluster = model::RayCluster::from(clusters[0]);
    const int64_t wanted = cluster.spec.suspended ? 0 : 1 + cluster.spec.desired_worker_pods();
    const std::vector<Json> pods = server().all("Pod");
    require(std::ssize(pods) == wanted + 1,
            fmt::format("{} Pods where {} are wanted", pods.size() - 1, wanted));
    require(cluster.status.state == (cluster.spec.suspended ? "suspended" : "ready"),
            "the state is " + cluster.status.state);
    require(cluster.status.ready_workers == std::max<int64_t>(0, wanted - 1),
            "the status miscounts the workers");

    for (const Json& json : server().all("RayJob")) {
      const auto job = model::RayJob::from(json);
      const JobPhase phase = job.status.phase;
      require(!job.meta.deleting, "a deleted job is still there");
      require(phase == JobPhase::kComplete || phase == JobPhase::kFailed ||
                  (phase == JobPhase::kSuspended && job.spec.suspended),
              fmt::format("the job stays {}", to_string(phase)));
      require(job.status.failed <= job.spec.backoff_limit + 1, "the job was retried too often");
    }
  }

  Stage stage_;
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
