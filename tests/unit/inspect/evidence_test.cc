#include "inspect/evidence.h"

#include "inspect/report.h"
#include "sim/dice.h"
#include "support/check.h"
#include "support/objects.h"

namespace helio::testing {
namespace {

constexpr Time kNow = std::chrono::sys_days(std::chrono::year(2030) / 1 / 1);

Json worker_in_any_state(size_t number, size_t kinds_of_state, Dice& dice) {
  const auto running = [&](std::string_view ready, std::string_view last_state) {
    return fmt::format(
        R"({{spec: {{nodeName: n}}, status: {{phase: Running, podIP: 10.0.0.1, conditions: [{{type: Ready, status: "{}"}}],
        containerStatuses: [{{name: ray, restartCount: {}, state: {{running: {{}}}}, lastState: {{{}}}}}]}}}})",
        ready, dice.below(3), last_state);
  };
  const Strings states = {
      running("True", ""),
      running("True", "terminated: {reason: OOMKilled, exitCode: 137, finishedAt: '2029-01-01T00:00:00Z'}"),
      running("True", "terminated: {reason: OOMKilled, exitCode: 137, finishedAt: '2029-12-31T23:59:00Z'}"),
      running("True", "").insert(1, "metadata: {annotations: {heliostat.dev/stands-in: a=b}}, "),
      running("True", "").insert(1, "metadata: {deletionTimestamp: '2030-01-01T00:00:00Z'}, "),
      running("False", ""),
      "status: {phase: Pending}",
      "{spec: {nodeName: n}, status: {phase: Pending}}",
      R"({spec: {nodeName: n}, status: {phase: Pending,
          initContainerStatuses: [{name: wait-gcs-ready, state: {running: {}}}]}})",
      R"(status: {phase: Pending,
          conditions: [{type: PodScheduled, status: 'False', reason: Unschedulable, message: m}]})"};
  return with(
      yaml(fmt::format("{{metadata: {{name: w{}, labels: {{ray.io/node-type: worker, ray.io/group: {}}}}}, "
                       "spec: {{containers: [{{name: ray}}]}}}}",
                       number, dice.percent(80) ? "a" : "b")),
      states[dice.below(kinds_of_state)]);
}

TEST(PodSampler, KeepsFewPodsAndChangesNoReport) {
  for (uint64_t seed = 1; seed <= 40; ++seed) {
    Dice dice(seed);
    Json cluster = stored_cluster("status: {state: ready, observedGeneration: 1}");
    Json& group = array_at(cluster, {"spec", "workerGroupSpecs"}).at(0);
    value_at(group, {"replicas"}) = value_at(group, {"maxReplicas"}) = 59 + dice.below(3);
    inspect::Evidence whole{.object = cluster, .now = kNow, .cluster = cluster};
    inspect::Evidence sampled = whole;
    whole.pods.push_back(yaml(R"({metadata: {name: h, labels: {ray.io/node-type: head}},
                                  status: {phase: Running, conditions: [{type: Ready, status: "True"}]}})"));
    for (size_t number = 0; number < 60; ++number)
      whole.pods.push_back(worker_in_any_state(number, 1 + (seed % 10), dice));
    inspect::PodSampler sampler(sampled);
    for (const Json& pod : whole.pods) sampler.add(pod);

    EXPECT_LE(sampled.pods.size(), 21);
    ASSERT_EQ(inspect::report(sampled), inspect::report(whole)) << "seed " << seed;
  }
}

}  // namespace
}  // namespace helio::testing
