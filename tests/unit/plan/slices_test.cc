#include "plan/cluster/policies.h"
#include "render/pod/pod.h"
#include "unit/plan/cluster_fixture.h"

namespace helio::testing {
namespace {

/// Slices of two hosts. The Pods of slice 0 are a0 and a1, those of slice 1 b0 and b1, and so on.
class SlicePlan : public ClusterPlan {
 protected:
  SlicePlan() {
    scene.add_resource("Service", "c-headless", {"RayCluster", "c", "c-uid"});
    set_slices("{}");
  }

  void set_slices(std::string_view patch) {
    value_at(cluster, {"spec", "workerGroupSpecs"}) =
        stored_tpu_cluster(patch).at_pointer("/spec/workerGroupSpecs");
  }

  void add_slices(std::initializer_list<int32_t> indices) {
    for (const int32_t index : indices) {
      for (const int32_t host : {0, 1})
        add_host(std::string(1, static_cast<char>('a' + index)), index, host).is_tpu_slice_host = true;
    }
  }

  plan::PodView& pod(std::string_view name) {
    return *std::ranges::find(scene.all_pods, name, &plan::PodView::name);
  }

  void store_patch() { merge_patch(cluster, std::get<plan::Patch>(last.actions.at(0).request).changes); }
};

TEST_F(SlicePlan, ALostHostCostsItsSliceWhichReturnsUnderItsIndexOnceAllOfItIsGone) {
  add_slices({0, 1});
  pod("a1").phase = Phase::kEnded;
  terminate(pod("a1"));
  EXPECT_THAT(pass(), ElementsAre("delete a0-uid"));
  terminate(pod("a0"));
  erase("a1");
  EXPECT_THAT(pass(), IsEmpty());
  erase("a0");
  EXPECT_THAT(pass(), ElementsAre("create g 0 0", "create g 0 1"));
}

TEST_F(SlicePlan, AHostThatMayStillRunHoldsItsSlicesPlaceUntilItsNodeIsKnownToBeGone) {
  add_slices({0, 1});
  erase("a0");
  terminate(pod("a1"));
  scene.now += 1h;
  EXPECT_THAT(pass(), IsEmpty());
  EXPECT_EQ(condition("Ready"), "False HostStuckTerminating");
  pod("a1").phase = Phase::kEnded;
  EXPECT_THAT(pass(), ElementsAre("create g 0 0", "create g 0 1"));
}

TEST_F(SlicePlan, ASliceThatIsStillBeingMadeIsFinishedEvenIfItsFirstHostRuns) {
  add_slices({0, 1});
  erase("b1");
  pod("b0").created_at = scene.now - 1s;
  EXPECT_THAT(pass(), ElementsAre("create g 1 1"));
}

TEST_F(SlicePlan, AYoungSliceThatWasHalfRemovedIsNotTakenForOneBeingMade) {
  add_slices({0, 1});
  erase("b0");
  pod("b1").created_at = scene.now - 1s;
  pod("b1").phase = Phase::kPending;
  EXPECT_THAT(pass(), ElementsAre("delete b1-uid"));
}

TEST_F(SlicePlan, APendingSliceDoesNotGetHostsOfAnotherShape) {
  add_slices({0, 1});
  for (const char* name : {"a0", "a1", "b0", "b1"}) {
    pod(name).phase = Phase::kPending;
    pod(name).template_hash = "of the old shape";
  }
  value_at(cluster, {"spec", "workerGroupSpecs"}) =
      stored_tpu_cluster("numOfHosts: 4", "tpu-v4-podslice", "2x2x4").at_pointer("/spec/workerGroupSpecs");
  EXPECT_THAT(pass(), ElementsAre("delete a0-uid", "delete a1-uid", "delete b0-uid", "delete b1-uid"));
}

TEST_F(SlicePlan, ALostHostCostsItsSliceEvenWhileOtherPodsAreRefused) {
  add_slices({0, 1});
  erase("b1");
  cluster =
      with(cluster,
           "status: {conditions: [{type: ReplicaFailure, status: 'True', reason: FailedCreateWorkerPod}]}");
  EXPECT_THAT(pass(), ElementsAre("delete b0-uid"));
}

TEST_F(SlicePlan, TheHostsOfAnEarlierClusterOfTheSameNameAreWaitedOut) {
  add_slices({0});
  erase("a1");
  pod("a0").cluster_uid = "earlier";
  EXPECT_THAT(pass(), IsEmpty());
  EXPECT_EQ(condition("Ready"), "False EarlierHostRemains");
  erase("a0");
  EXPECT_EQ(pass().size(), 4);
}

TEST_F(SlicePlan, ALostSliceDoesNotMoveIntoAGapThatScalingLeft) {
  add_slices({0, 2});
  EXPECT_THAT(pass(), ElementsAre(HasSubstr(R"("heliostat.dev/slice-indices":"g=0,2")")));
  store_patch();
  erase("c0");
  erase("c1");
  EXPECT_THAT(pass(), ElementsAre("create g 2 0", "create g 2 1"));

  add_slices({2});
  set_slices("replicas: 3");
  EXPECT_THAT(pass(), ElementsAre(HasSubstr(R"(slice-indices":null)"), "create g 1 0", "create g 1 1"));
}

TEST_F(SlicePlan, PartOfASliceIsNotKeptUnderAQuotaAndTheWholeIsTriedAgainLater) {
  add_slices({0, 1});
  erase("b1");
  pod("b0").phase = Phase::kPending;
  EXPECT_THAT(pass(), ElementsAre("create g 1 1"));
  scene.refusals = {{plan::Verb::kCreate, "WorkerPod", "pods is forbidden: exceeded quota: chips",
                     last.actions.at(0).sequence}};
  pass();
  scene.refusals.clear();
  EXPECT_THAT(pass(), ElementsAre("delete b0-uid"));
  erase("b0");
  EXPECT_THAT(pass(), IsEmpty());
  EXPECT_EQ(condition("Ready"), "False QuotaExceeded");

  scene.now = must(last.wake_at);
  EXPECT_THAT(pass(), ElementsAre("create g 1 0", "create g 1 1"));
  add_slices({1});
  pass();
  EXPECT_EQ(message("SliceRefused-g"), "");
}

TEST_F(SlicePlan, ARollOutTakesOneWholeSliceAtATime) {
  annotate("{heliostat.dev/update-strategy: RollingUpdate}");
  add_slices({0, 1});
  set_slices("rayStartParams: {num-cpus: '1'}");
  EXPECT_THAT(ray_says({{"a0", false}, {"a1", false}, {"b0", false}, {"b1", true}}),
              ElementsAre("drain a0", "drain a1"));
}

TEST_F(SlicePlan, SlicesThatWorkTogetherKeepTheirCoordinator) {
  set_slices("replicas: 1");
  value_at(cluster.at_pointer("/spec/workerGroupSpecs/0/template/spec/containers/0"), {"env"}) =
      yaml("[{name: MEGASCALE_NUM_SLICES, value: '1'}]");
  add_slices({0, 1});
  pod("a0").ready = false;
  EXPECT_THAT(pass(), ElementsAre("drain b0", "drain b1"));
}

TEST_F(SlicePlan, OneListedHostCostsItsSliceAndNoOther) {
  autoscale();
  set_slices("{replicas: 1, scaleStrategy: {workersToDelete: [b1]}}");
  add_slices({0, 1});
  EXPECT_THAT(pass(), ElementsAre("delete b0-uid", "delete b1-uid"));
  EXPECT_EQ(condition("SliceAutoscaling"), "True WholeSlicesOnly");
}

TEST_F(SlicePlan, ListedHostsOfTwoSlicesLowerTheReplicasByTwo) {
  autoscale();
  set_slices("{replicas: 2, scaleStrategy: {workersToDelete: [b0, c0]}}");
  add_slices({0, 1, 2});
  EXPECT_THAT(pass(), Contains(HasSubstr(R"("replicas":1)")));
  EXPECT_TRUE(last.actions.at(0).is_prerequisite);
}

TEST_F(SlicePlan, SaysWhenTheAutoscalerCannotCope) {
  autoscale();
  head.as_head.edit().limits_launches = true;
  pass();
  EXPECT_EQ(condition("SliceAutoscaling"), "False LaunchesLimited");
  cluster = with(cluster, "spec: {autoscalerOptions: {version: v1}}");
  pass();
  EXPECT_EQ(condition("SliceAutoscaling"), "False AutoscalerV1");
  EXPECT_THAT(message("SliceAutoscaling"), HasSubstr("set it to v2"));
}

TEST_F(SlicePlan, WarnsOnceOfAWebhookThatRewritesItsPods) {
  add_slices({0, 1});
  pod("a0").was_rewritten = true;
  EXPECT_THAT(pass(), IsEmpty());
  EXPECT_THAT(message("TpuPodsRewritten"), HasSubstr("kuberay-tpu-mutating-webhook-cfg"));
  EXPECT_EQ(last.events.size(), 1);
  pass();
  EXPECT_THAT(last.events, IsEmpty());
}

TEST_F(SlicePlan, AnEditThatBreaksTheTopologyTouchesNoPod) {
  add_slices({0, 1});
  set_slices("numOfHosts: 4");
  EXPECT_THAT(pass(), IsEmpty());
  EXPECT_THAT(message("SpecRefused"), HasSubstr("set it to 2"));
}

TEST_F(SlicePlan, AHostThatAWebhookNumberedKeepsThatPlace) {
  const auto parsed = model::RayCluster::from(cluster);
  const Json made = render::ray_pod(parsed, {parsed.spec.workers.data(), 3, 1}, "name", {});
  const auto view =
      plan::PodView::of(with(made, R"(metadata: {labels: {ray.io/worker-group-replica-index: null,
    ray.io/replica-host-index: null, ray.io/worker-group-replica-name: null}})"));
  EXPECT_EQ(std::tuple(view.replica_index, view.host_index, view.replica_name), std::tuple(3, 1, "g-3"));
}

}  // namespace
}  // namespace helio::testing
