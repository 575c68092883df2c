#include "plan/cluster.h"

#include "unit/plan/scene.h"

namespace helio::testing {
namespace {

using Phase = plan::PodView::Phase;

class ClusterPlan : public ::testing::Test {
 protected:
  ClusterPlan()
      : service(scene.add_companion("Service", "c-head-svc", {"RayCluster", "c", "c-uid"})),
        head(scene.add_pod("head", "headgroup")) {}

  void set_group(std::string_view patch) {
    value_at(cluster, {"spec"}) = stored_cluster("{}", "{}", patch).at("spec");
  }

  /// Plans, and stores the status as the operator would.
  Strings pass() {
    last = plan::plan_cluster(cluster, scene.inputs());
    if (last.status) value_at(cluster, {"status"}) = *last.status;
    return actions_of(last);
  }

  std::string condition(std::string_view type) {
    const JsonView found = status()["conditions"].item_with("type", type);
    return found["status"].text() + " " + found["reason"].text();
  }

  JsonView status() { return JsonView(cluster)["status"]; }

  plan::PodView& add_host(const std::string& replica_name, int32_t replica, int32_t host) {
    plan::PodView& pod = scene.add_pod(fmt::format("{}{}", replica_name, host), "g", replica);
    pod.replica_name = replica_name;
    pod.host_index = host;
    return pod;
  }

  void use_slices(std::string_view group) {
    scene.add_companion("Service", "c-headless", {"RayCluster", "c", "c-uid"});
    set_group(group);
  }

  Scene scene;
  plan::Companion& service;
  plan::PodView& head;
  Json cluster = stored_cluster();
  plan::Plan last;
};

TEST_F(ClusterPlan, CreatesEverythingAtOnce) {
  scene.all_pods.clear();
  scene.companions.clear();
  EXPECT_THAT(pass(),
              ElementsAre("create Service c-head-svc", "create headgroup", "create g 0", "create g 1"));
  EXPECT_EQ(condition("HeadPodReady"), "False HeadPodNotFound");
  EXPECT_EQ(condition("RayClusterProvisioned"), "False RayClusterPodsProvisioning");
}

TEST_F(ClusterPlan, ReportsAReadyClusterOnceAndThenWritesNothing) {
  set_group(
      "{minReplicas: 1, template: {spec: {containers: [{name: w, image: i, resources: "
      "{limits: {cpu: 2, memory: 1Gi, nvidia.com/gpu: 1}, requests: {cpu: 250m}}}]}}}");
  scene.add_pod("a", "g", 0);
  scene.add_pod("b", "g", 1);
  service.cluster_ip = "None";
  EXPECT_THAT(pass(), IsEmpty());
  EXPECT_EQ(with(status().json(), "{conditions: null, lastUpdateTime: null}"), yaml(R"(
    {state: ready, stateTransitionTimes: {ready: "2030-01-01T00:00:00Z"}, observedGeneration: 1,
     desiredWorkerReplicas: 2, minWorkerReplicas: 1, maxWorkerReplicas: 2147483647, availableWorkerReplicas: 2, readyWorkerReplicas: 2,
     desiredCPU: 500m, desiredMemory: 2Gi, desiredGPU: "2", desiredTPU: "0",
     head: {podName: head, podIP: head-ip, serviceName: c-head-svc, serviceIP: head-ip}})"));
  EXPECT_EQ(condition("RayClusterProvisioned"), "True AllPodRunningAndReadyFirstTime");

  scene.now += 1h;
  pass();
  EXPECT_EQ(last.status, std::nullopt);
}

TEST_F(ClusterPlan, FillsTheLowestFreeIndices) {
  set_group("replicas: 3");
  scene.add_pod("b", "g", 1);
  EXPECT_THAT(pass(), ElementsAre("create g 0", "create g 2"));
}

TEST_F(ClusterPlan, ReplacesAnEndedPodOnlyOnceItIsGone) {
  scene.add_pod("a", "g", 0);
  plan::PodView& dead = scene.add_pod("b", "g", 1);
  dead.phase = head.phase = Phase::kEnded;
  EXPECT_THAT(pass(), ElementsAre("delete head-uid", "delete b-uid"));
  dead.deleting = head.deleting = true;
  EXPECT_THAT(pass(), IsEmpty());
}

TEST_F(ClusterPlan, ScalesDownByThePodsWithLeastToLose) {
  scene.add_pod("pending", "g", 0).phase = Phase::kPending;
  for (const int32_t index : {1, 2, 3}) scene.add_pod(fmt::format("w{}", index), "g", index);
  scene.add_pod("leaving", "g", 4).deleting = true;
  EXPECT_THAT(pass(), ElementsAre("delete pending-uid", "delete w3-uid"));
}

TEST_F(ClusterPlan, LeavesTheChoiceOfSurplusToTheAutoscaler) {
  set_group("{replicas: 1, scaleStrategy: {workersToDelete: [a, unknown]}}");
  cluster = with(cluster, "spec: {enableInTreeAutoscaling: true}");
  for (const char* kind : {"ServiceAccount", "Role", "RoleBinding"}) scene.add_companion(kind, "c", {});
  for (const char* name : {"a", "b", "c"}) scene.add_pod(name, "g");
  EXPECT_THAT(pass(), ElementsAre("delete a-uid"));
}

TEST_F(ClusterPlan, RemovesThePodsOfAGroupThatIsGoneOrSuspended) {
  set_group("suspend: true");
  scene.add_pod("a", "g", 0);
  scene.add_pod("b", "removed", 0);
  EXPECT_THAT(pass(), ElementsAre("delete a-uid", "delete b-uid"));
}

TEST_F(ClusterPlan, RemovesAWholeReplicaThatLostAHost) {
  use_slices("{replicas: 2, numOfHosts: 2}");
  add_host("whole", 0, 0);
  add_host("whole", 0, 1);
  add_host("broken", 1, 1);
  EXPECT_THAT(pass(), ElementsAre("delete broken1-uid"));
}

TEST_F(ClusterPlan, FinishesAReplicaThatWasStillBeingMade) {
  use_slices("{replicas: 2, numOfHosts: 2}");
  add_host("begun", 0, 0).phase = Phase::kPending;
  EXPECT_THAT(pass(), ElementsAre("create g 0 1", "create g 1 0", "create g 1 1"));
  const auto name_of = [&](size_t i) {
    return JsonView(std::get<plan::Create>(last.actions.at(i).request)
                        .object)["metadata"]["labels"]["ray.io/worker-group-replica-name"]
        .text();
  };
  EXPECT_EQ(name_of(0), "begun");
  EXPECT_EQ(name_of(1), name_of(2));
}

TEST_F(ClusterPlan, CountsHostsWithoutIndexLabelsOneByOne) {
  use_slices("{replicas: 2, numOfHosts: 2}");
  for (const char* name : {"a", "b", "c"}) scene.add_pod(name, "g");
  EXPECT_THAT(pass(), ElementsAre("create g"));
  scene.add_pod("d", "g").phase = Phase::kEnded;
  EXPECT_THAT(pass(), ElementsAre("delete d-uid"));
}

TEST_F(ClusterPlan, ReplacesReplicasWhenTheirNumberOfHostsIsEdited) {
  use_slices("{replicas: 1, numOfHosts: 2}");
  scene.add_pod("single", "g", 0).phase = Phase::kPending;
  EXPECT_THAT(pass(), ElementsAre("delete single-uid"));

  scene.all_pods.pop_back();
  add_host("pair", 0, 0);
  add_host("pair", 0, 1);
  set_group("replicas: 1");
  EXPECT_THAT(pass(), ElementsAre("delete pair0-uid", "delete pair1-uid"));
}

TEST_F(ClusterPlan, GivesEveryGroupATurnInAFullPass) {
  set_group("replicas: 100");
  JsonArray& groups = array_at(cluster, {"spec", "workerGroupSpecs"});
  for (int i = 0; i < 9; ++i) groups.push_back(with(groups[0], fmt::format("groupName: g{}", i)));
  EXPECT_THAT(pass(), Contains("create g8 0"));
}

TEST_F(ClusterPlan, StartsNoPodWhileItsHeadServiceIsAnothers) {
  service.controller = {"RayJob", "c", "job-uid"};
  EXPECT_THAT(pass(), IsEmpty());
  EXPECT_EQ(status()["conditions"].item_with("type", "ReplicaFailure")["message"].text(),
            "Service c-head-svc belongs to RayJob c; rename one of the two");
  EXPECT_EQ(last.events.size(), 1);
  EXPECT_EQ(last.wake_at, scene.now + 2s);
}

TEST_F(ClusterPlan, BoundsAPassHoweverMuchIsAskedFor) {
  use_slices("{replicas: 2147483647, numOfHosts: 2147483647}");
  EXPECT_EQ(pass().size(), 16);
  EXPECT_EQ(status()["desiredWorkerReplicas"].integer(), 2147483647);
}

TEST_F(ClusterPlan, NeitherTouchesNorDoublesThePodsOfAnotherIncarnation) {
  set_group("replicas: 0");
  head.cluster_uid = scene.add_pod("theirs", "g", 0).cluster_uid = "other-uid";
  EXPECT_THAT(pass(), IsEmpty());
  EXPECT_THAT(status()["conditions"].item_with("type", "HeadPodReady")["message"].text(),
              HasSubstr("earlier cluster"));
}

TEST_F(ClusterPlan, RecordsASuspensionBeforeActingAndAlwaysFinishesIt) {
  cluster = with(cluster, "spec: {suspend: true}");
  EXPECT_THAT(pass(), IsEmpty());
  EXPECT_EQ(condition("RayClusterSuspending"), "True RayClusterSuspending");

  cluster = with(cluster, "spec: {suspend: null}");
  EXPECT_THAT(pass(), ElementsAre("delete head-uid"));
  scene.all_pods.clear();
  EXPECT_THAT(pass(), IsEmpty());
  EXPECT_EQ(status()["state"].text(), "suspended");
  EXPECT_THAT(pass(), Contains("create headgroup"));
  EXPECT_EQ(condition("RayClusterSuspended"), "False RayClusterSuspended");
}

TEST_F(ClusterPlan, ShowsARefusalOnlyWhileItLasts) {
  scene.refusal = {"Create", "WorkerPod", "exceeded quota"};
  pass();
  EXPECT_EQ(condition("ReplicaFailure"), "True FailedCreateWorkerPod");
  scene.refusal.reset();
  pass();
  EXPECT_EQ(condition("ReplicaFailure"), " ");
}

TEST_F(ClusterPlan, LeavesAnInvalidClusterAloneAndSaysWhyOnce) {
  set_group("{minReplicas: 5, maxReplicas: 1}");
  EXPECT_THAT(pass(), IsEmpty());
  EXPECT_EQ(condition("SpecRefused"), "True InvalidRayClusterSpec");
  EXPECT_EQ(last.events.size(), 1);
  pass();
  EXPECT_THAT(last.events, IsEmpty());

  set_group("replicas: 1");
  EXPECT_THAT(pass(), ElementsAre("create g 0"));
  EXPECT_EQ(condition("SpecRefused"), " ");
}

TEST_F(ClusterPlan, TouchesNothingThatAnotherControllerManages) {
  cluster = with(cluster, "spec: {managedBy: kueue.x-k8s.io/multikueue}");
  EXPECT_THAT(pass(), IsEmpty());
  EXPECT_EQ(last.status, std::nullopt);
}

TEST(PodViews, CountRayAsEndedOnlyIfItWillNotRestart) {
  const Json pod = yaml(R"(
    metadata: {labels: {ray.io/node-type: head}}
    spec: {containers: [{name: ray}, {name: aside}]}
    status:
      phase: Running
      conditions: [{type: Ready, status: "False", reason: ContainersNotReady, message: unready}]
      containerStatuses: [{name: aside, state: {running: {}}}, {name: ray, state: {terminated: {reason: OOMKilled}}}])");
  EXPECT_EQ(plan::PodView::of(pod).phase, Phase::kRunning);
  EXPECT_EQ(plan::PodView::of(pod).not_ready_reason, "OOMKilled");
  EXPECT_EQ(plan::PodView::of(with(pod, "spec: {restartPolicy: Never}")).phase, Phase::kEnded);
}

}  // namespace
}  // namespace helio::testing
