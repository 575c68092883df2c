#include "unit/plan/cluster_fixture.h"

namespace helio::testing {
namespace {

class Rollout : public ClusterPlan {
 protected:
  Rollout() {
    annotate("{heliostat.dev/update-strategy: RollingUpdate}");
    use_image("old");
    for (const int32_t index : {0, 1, 2}) workers.push_back(&add_pod(fmt::format("w{}", index), "g", index));
    use_image("new");
  }

  void use_image(std::string_view image, std::string_view counts = "replicas: 3") {
    set_group(
        fmt::format("{{{}, template: {{spec: {{containers: [{{name: w, image: {}}}]}}}}}}", counts, image));
  }

  std::vector<plan::PodView*> workers;
};

TEST_F(Rollout, HappensOnlyOnRequestButIsAlwaysCounted) {
  annotate("null");
  EXPECT_THAT(pass(), IsEmpty());
  EXPECT_EQ(condition("UpToDate"), "False NoUpdateStrategy");
  EXPECT_THAT(message("UpToDate"), StartsWith("3 of 4 Pods out of date"));
}

TEST_F(Rollout, DrainsAnIdleReplicaAndGoesOnOnceItsSuccessorIsReady) {
  EXPECT_THAT(ray_says({{"w0", true}, {"w1", false}, {"w2", true}}), ElementsAre("drain w1"));
  workers[1]->drain_until = scene.now + 5min;
  EXPECT_THAT(ray_says({{"w1", true}}), ElementsAre("tell Ray to drain w1"));
  draining.insert("w1");
  EXPECT_THAT(ray_says({{"w1", true}}), IsEmpty());
  EXPECT_THAT(ray_says({{"w0", true}}), ElementsAre("delete w1-uid"));

  erase("w1");
  EXPECT_THAT(pass(), ElementsAre("create g 1"));
  plan::PodView& successor = add_pod("n1", "g", 1);
  successor.ready = false;
  EXPECT_THAT(pass(), IsEmpty());
  EXPECT_FALSE(must(last.questions.nodes).is_urgent);
  successor.ready = true;
  EXPECT_THAT(ray_says({}), ElementsAre("drain w2"));
}

TEST_F(Rollout, WaitsForADrainNeitherPastItsDeadlineNorForASilentRay) {
  workers[0]->drain_until = scene.now + 5min;
  EXPECT_THAT(ray_says({}, "timed out"), ElementsAre("delete w0-uid"));
  ray_says({{"w0", true}});
  plan::NodesReport& report = scene.nodes.emplace(must(scene.nodes));
  report.write = {plan::WriteOutcome::Result::kFailed, "rejected", scene.now};
  report.is_stale = true;
  EXPECT_THAT(pass(), IsEmpty());
  report.is_stale = false;
  EXPECT_THAT(pass(), ElementsAre("delete w0-uid"));
  draining.insert("w0");
  EXPECT_THAT(ray_says({{"w0", true}}), IsEmpty());
  scene.now = must(last.wake_at);
  EXPECT_THAT(pass(), ElementsAre("delete w0-uid"));
}

TEST_F(Rollout, KeepsWithinTheStatedUnavailability) {
  annotate("{heliostat.dev/max-unavailable: 70%, heliostat.dev/drain-timeout: '0'}");
  EXPECT_THAT(ray_says({}), ElementsAre("delete w2-uid", "delete w1-uid"));
  workers[0]->ready = false;
  EXPECT_THAT(ray_says({}), ElementsAre("delete w0-uid", "delete w2-uid"));
}

TEST_F(Rollout, StallsOnABadTemplateAndRecoversWhenItIsReverted) {
  erase("w2");
  plan::PodView& bad = add_pod("bad", "g", 2);
  bad.ready = false;
  bad.phase = Phase::kPending;
  bad.trouble.edit() = {"ImagePullFailed", "cannot pull new"};
  EXPECT_THAT(pass(), IsEmpty());
  EXPECT_EQ(condition("UpToDate"), "False RollingUpdateStalled");
  use_image("old");
  EXPECT_THAT(pass(), ElementsAre("delete bad-uid"));
}

TEST_F(Rollout, SparesRunningWorkersWhileTheHeadIsDown) {
  for (plan::PodView& pod : scene.all_pods) pod.ready = false;
  EXPECT_THAT(pass(), IsEmpty());
}

TEST_F(Rollout, ReplacesTheHeadOnlyOnRequestAndThenFirst) {
  cluster = with(cluster, "spec: {headGroupSpec: {rayStartParams: {num-cpus: '0'}}}");
  EXPECT_THAT(ray_says({}), ElementsAre("drain w2"));
  annotate("{heliostat.dev/replace-head: 'true'}");
  EXPECT_THAT(pass(), ElementsAre("delete head-uid"));
}

TEST_F(Rollout, RetiresTheHostsOfAReplicaTogether) {
  for (const char* name : {"w0", "w1", "w2"}) erase(name);
  use_slices("{replicas: 1, numOfHosts: 2}");
  plan::PodView& first = add_host("r", 0, 0);
  plan::PodView& second = add_host("r", 0, 1);
  use_image("new", "replicas: 1, numOfHosts: 2");
  EXPECT_THAT(pass(), ElementsAre("drain r0", "drain r1"));
  first.drain_until = second.drain_until = scene.now + 5min;
  terminate(first);
  EXPECT_THAT(ray_says({{"r1", true}}), ElementsAre("tell Ray to drain r1"));
}

TEST_F(Rollout, RestoresAnAutoscaledSizeThatApplyingTheManifestReset) {
  autoscale();
  use_image("new", "replicas: 1");
  EXPECT_THAT(ray_says({}), ElementsAre(HasSubstr(R"("replicas":3)"), "drain w2"));
  EXPECT_TRUE(last.actions.at(0).is_prerequisite);
}

TEST_F(Rollout, RestoresWhatTheAutoscalerTookOffForADrainedNodeAndNothingElse) {
  autoscale();
  workers[2]->drain_until = scene.now + 5min;
  use_image("new", "replicas: 1, scaleStrategy: {workersToDelete: [w0, w2]}");
  EXPECT_THAT(pass(), ElementsAre(HasSubstr(R"("replicas":2)"), "delete w0-uid", "delete w2-uid"));
}

TEST_F(Rollout, TakesAnEditOfNumOfHostsOneReplicaAtATime) {
  scene.add_resource("Service", "c-headless", {"RayCluster", "c", "c-uid"});
  use_image("old", "replicas: 3, numOfHosts: 2");
  EXPECT_THAT(ray_says({}), ElementsAre("drain w2"));
}

}  // namespace
}  // namespace helio::testing
