#include "unit/plan/cluster_fixture.h"

namespace helio::testing {
namespace {

TEST_F(ClusterPlan, CreatesEverythingAtOnce) {
  scene.all_pods.clear();
  scene.resources.clear();
  EXPECT_THAT(pass(),
              ElementsAre("create Service c-head-svc", "create headgroup", "create g 0", "create g 1"));
  EXPECT_EQ(condition("HeadPodReady"), "False HeadPodNotFound");
  EXPECT_EQ(condition("RayClusterProvisioned"), "False RayClusterPodsProvisioning");
}

TEST_F(ClusterPlan, ReportsAReadyClusterOnceAndThenWritesNothing) {
  set_group(
      "{minReplicas: 1, template: {spec: {containers: [{name: w, image: i, resources: "
      "{limits: {cpu: 2, memory: 1Gi, nvidia.com/gpu: 1}, requests: {cpu: 250m}}}]}}}");
  add_pod("a", "g", 0);
  add_pod("b", "g", 1);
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
  add_pod("b", "g", 1);
  EXPECT_THAT(pass(), ElementsAre("create g 0", "create g 2"));
}

TEST_F(ClusterPlan, ReplacesAnEndedPodOnlyOnceItIsGone) {
  add_pod("a", "g", 0);
  plan::PodView& dead = add_pod("b", "g", 1);
  dead.phase = head.phase = Phase::kEnded;
  EXPECT_THAT(pass(), ElementsAre("delete head-uid", "delete b-uid"));
  terminate(dead);
  terminate(head);
  EXPECT_THAT(pass(), IsEmpty());
}

TEST_F(ClusterPlan, ScalesDownByThePodsWithLeastToLose) {
  add_pod("pending", "g", 0).phase = Phase::kPending;
  for (const int32_t index : {1, 2, 3}) add_pod(fmt::format("w{}", index), "g", index);
  terminate(add_pod("leaving", "g", 4));
  EXPECT_THAT(ray_says({}), ElementsAre("delete pending-uid", "drain w3"));
}

TEST_F(ClusterPlan, ScalesDownByIdleWorkersBeforeBusyOnes) {
  for (const int32_t index : {0, 1, 2}) add_pod(fmt::format("w{}", index), "g", index);
  EXPECT_THAT(pass(), IsEmpty());
  EXPECT_THAT(ray_says({{"w0", false}, {"w1", true}, {"w2-ip", true}}), ElementsAre("drain w0"));
  EXPECT_THAT(ray_says({}, "timed out"), ElementsAre("drain w2"));
}

TEST_F(ClusterPlan, ReplacesAWorkerOfADeadNodeUnderItsIndexButNeverAHead) {
  add_pod("a", "g", 1);
  terminate(add_pod("stuck", "g", 0));
  terminate(head);
  EXPECT_THAT(pass(), IsEmpty());
  scene.now = must(last.wake_at);
  EXPECT_THAT(pass(), ElementsAre("create g 0"));
  EXPECT_EQ(condition("Ready"), "False HeadStuckTerminating");
}

TEST_F(ClusterPlan, FinishesADeletionThatWasCutShort) {
  add_pod("a", "g", 1);
  plan::PodView& left = add_pod("left", "g", 0);
  left.deleting = left.is_half_deleted = true;
  left.gone_by = scene.now;
  EXPECT_THAT(pass(), IsEmpty());
  scene.now = must(last.wake_at);
  EXPECT_THAT(pass(), ElementsAre("delete left-uid"));
}

TEST_F(ClusterPlan, AdoptsThePodsOfAnotherOperatorAsTheyAre) {
  annotate("{heliostat.dev/update-strategy: RollingUpdate, heliostat.dev/replace-head: 'true'}");
  for (const int32_t index : {0, 1}) add_pod(fmt::format("w{}", index), "g", index);
  for (plan::PodView& pod : scene.all_pods) pod.template_hash = pod.as_head.edit().recreate_hash = "";
  EXPECT_THAT(pass(), ElementsAre("adopt head", "adopt w0", "adopt w1"));
  EXPECT_EQ(condition("UpToDate"), "True AllPodsUpToDate");
}

TEST_F(ClusterPlan, RecreatesAllPodsAfterAnEditWithTheHeadLast) {
  cluster = with(cluster, "spec: {upgradeStrategy: {type: Recreate}}");
  add_pod("a", "g", 0);
  array_at(cluster, {"spec", "workerGroupSpecs"}).at(0).as_object()["replicas"] = 1;
  EXPECT_THAT(pass(), IsEmpty());
  cluster = with(cluster, "spec: {rayVersion: 2.55.0}");
  EXPECT_THAT(pass(), ElementsAre("delete a-uid", "delete head-uid"));
  head.as_head.edit().recreate_hash.clear();
  EXPECT_THAT(pass(), ElementsAre("adopt head"));
}

TEST_F(ClusterPlan, LeavesTheChoiceOfSurplusToTheAutoscaler) {
  set_group("{replicas: 1, scaleStrategy: {workersToDelete: [a, unknown]}}");
  cluster = with(cluster, "spec: {enableInTreeAutoscaling: true}");
  for (const char* kind : {"ServiceAccount", "Role", "RoleBinding"}) scene.add_resource(kind, "c", {});
  for (const char* name : {"a", "b", "c"}) add_pod(name, "g");
  EXPECT_THAT(pass(), ElementsAre("delete a-uid"));
}

TEST_F(ClusterPlan, RemovesThePodsOfAGroupThatIsGoneOrSuspended) {
  set_group("suspend: true");
  add_pod("a", "g", 0);
  add_pod("b", "removed", 0);
  add_pod("c", "removed", 1).phase = Phase::kPending;
  EXPECT_THAT(pass(), ElementsAre("delete a-uid", "drain b", "delete c-uid"));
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
  for (const char* name : {"a", "b", "c"}) add_pod(name, "g");
  EXPECT_THAT(pass(), ElementsAre("create g"));
  add_pod("d", "g").phase = Phase::kEnded;
  EXPECT_THAT(pass(), ElementsAre("delete d-uid"));
}

TEST_F(ClusterPlan, ReplacesReplicasWhenTheirNumberOfHostsIsEdited) {
  use_slices("{replicas: 1, numOfHosts: 2}");
  add_pod("single", "g", 0).phase = Phase::kPending;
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
  use_slices("{replicas: 100, numOfHosts: 200}");
  EXPECT_EQ(pass().size(), 16);
  EXPECT_EQ(status()["desiredWorkerReplicas"].integer(), 20'000);
}

TEST_F(ClusterPlan, RefusesAnAbsurdSizeAndLeavesWhatRuns) {
  add_pod("a", "g", 0);
  use_slices("{replicas: 2147483647, numOfHosts: 2147483647}");
  EXPECT_THAT(pass(), IsEmpty());
  EXPECT_EQ(condition("SpecRefused"), "True InvalidRayClusterSpec");
}

TEST_F(ClusterPlan, NeitherTouchesNorDoublesThePodsOfAnotherIncarnation) {
  set_group("replicas: 0");
  head.cluster_uid = add_pod("theirs", "g", 0).cluster_uid = "other-uid";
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
  scene.refusals = {{plan::Verb::kCreate, "Ingress", "denied"},
                    {plan::Verb::kCreate, "WorkerPod", "exceeded quota"}};
  pass();
  EXPECT_EQ(condition("ReplicaFailure"), "True FailedCreateWorkerPod");
  scene.refusals.clear();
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
  EXPECT_EQ(plan::PodView::of(pod).as_head->readiness.reason, "OOMKilled");
  EXPECT_EQ(plan::PodView::of(with(pod, "spec: {restartPolicy: Never}")).phase, Phase::kEnded);
}

TEST_F(ClusterPlan, OfAJobThatHasRunGetsNoEmptyHeadAndKeepsNoWorkers) {
  cluster = with(cluster,
                 "metadata: {ownerReferences: [{apiVersion: ray.io/v1, kind: RayJob, name: j, uid: j-uid, "
                 "controller: true}]}");
  add_pod("w0", "g", 0);
  add_pod("w1", "g", 1);
  pass();
  erase("head");
  scene.status_of_owner = model::JobStatus::from(yaml("jobDeploymentStatus: Initializing"));
  EXPECT_THAT(pass(), ElementsAre("create headgroup"));
  scene.status_of_owner = model::JobStatus::from(yaml("jobDeploymentStatus: Complete"));
  EXPECT_THAT(pass(), ElementsAre("delete w0-uid", "delete w1-uid"));
  EXPECT_EQ(condition("Ready"), "False HeadLost");
}

TEST_F(ClusterPlan, OfAJobThatEndedBeforeItsWorkersCameGetsAHeadOnlyAfterASuspension) {
  cluster = with(cluster,
                 "metadata: {ownerReferences: [{apiVersion: ray.io/v1, kind: RayJob, name: j, uid: j-uid, "
                 "controller: true}]}");
  erase("head");
  scene.status_of_owner = model::JobStatus::from(yaml("jobDeploymentStatus: Failed"));
  EXPECT_THAT(pass(), IsEmpty());
  cluster = with(cluster, "spec: {suspend: true}");
  pass();
  cluster = with(cluster, "spec: {suspend: false}");
  EXPECT_THAT(pass(), Contains("create headgroup"));
}

}  // namespace
}  // namespace helio::testing
