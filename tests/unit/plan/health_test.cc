#include "unit/plan/cluster_fixture.h"

namespace helio::testing {
namespace {

TEST(Troubles, NameTheRootCause) {
  const Json pod = yaml(
      "spec: {nodeName: n1, initContainers: [{name: i}], containers: [{name: ray, image: nope, resources: "
      "{limits: {memory: 1Gi}}}]}");
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"status: {phase: Pending, containerStatuses: [{name: ray, state: {waiting: {reason: "
       "ContainerCreating}}}]}",
       " "},
      {"status: {conditions: [{type: PodScheduled, status: 'False', reason: Unschedulable, message: '1 "
       "Insufficient nvidia.com/gpu. preemption: no'}]}",
       "Unschedulable 1 Insufficient nvidia.com/gpu."},
      {"status: {containerStatuses: [{name: ray, state: {waiting: {reason: ImagePullBackOff, message: "
       "denied}}}]}",
       "ImagePullFailed cannot pull nope: denied"},
      {"status: {containerStatuses: [{name: ray, state: {waiting: {reason: CreateContainerConfigError, "
       "message: no secret}}}]}",
       "CreateContainerConfigError container ray: no secret"},
      {"status: {containerStatuses: [{name: ray, state: {running: {}}, lastState: {terminated: {reason: "
       "OOMKilled}}}]}",
       "OutOfMemory container ray ran out of memory at its limit of 1Gi"},
      {"status: {containerStatuses: [{name: ray, state: {waiting: {reason: CrashLoopBackOff}}, lastState: "
       "{terminated: {exitCode: 2}}}]}",
       "CrashLoop container ray exited with code 2"},
      {"{spec: {restartPolicy: Never}, status: {phase: Failed, initContainerStatuses: [{name: i, state: "
       "{terminated: {exitCode: 42}}}]}}",
       "ContainerFailed init container i exited with code 42"},
      {"status: {initContainerStatuses: [{name: i, state: {terminated: {exitCode: 0}}}]}", " "},
      {"status: {phase: Failed, reason: Evicted, message: low on disk}", "Evicted low on disk"},
      {"status: {conditions: [{type: ContainersReady, status: 'True'}, {type: Ready, status: 'False'}]}",
       "NodeNotReady node n1 has stopped reporting"}};
  for (const auto& [status, expected] : cases) {
    const plan::Trouble trouble = plan::trouble_of(with(pod, status));
    EXPECT_EQ(trouble.reason + " " + trouble.message, expected) << status;
  }
}

TEST_F(ClusterPlan, IsReadyOnlyWhileItIsSoAndNamesEachStuckGroup) {
  add_pod("a", "g", 0);
  add_pod("b", "g", 1);
  pass();
  EXPECT_EQ(condition("Ready"), "True AllPodsReady");

  head.ready = false;
  head.trouble.edit() = {"Unschedulable", "1 Insufficient cpu."};
  erase("b");
  scene.refusals = {{plan::Verb::kCreate, "WorkerPod", "exceeded quota: gpus", "group g"}};
  pass();
  EXPECT_EQ(status()["state"].text(), "ready");
  EXPECT_EQ(condition("Ready"), "False Unschedulable");
  EXPECT_EQ(
      message("Ready"),
      "head (Unschedulable): Pod head: 1 Insufficient cpu.; group g (QuotaExceeded): exceeded quota: gpus");
}

TEST_F(ClusterPlan, ReplacesFailingPodsEverMoreSlowlyAndKeepsSayingWhy) {
  set_group("replicas: 1");
  std::vector<int64_t> lifetimes;
  for (int round = 0; round < 8; ++round) {
    plan::PodView& pod = add_pod("w", "g", 0);
    pod.created_at = scene.now;
    pod.ready = false;
    // A kubelet reports the container's end before the Pod's.
    pod.trouble.edit() = {"ContainerFailed", "exited with code 42"};
    pass();
    pod.phase = Phase::kEnded;
    ASSERT_THAT(pass(), IsEmpty());
    scene.now = must(last.wake_at);
    ASSERT_THAT(pass(), ElementsAre("delete w-uid"));
    lifetimes.push_back((scene.now - pod.created_at) / 1s);
    erase("w");
    pass();
    EXPECT_THAT(message("Ready"), HasSubstr("code 42"));
  }
  EXPECT_THAT(lifetimes, ElementsAre(10, 10, 20, 40, 80, 160, 300, 300));

  add_pod("good", "g", 0);
  pass();
  EXPECT_EQ(condition("PodsFailing"), " ");
}

TEST_F(ClusterPlan, DoesNotMakeAnEditWaitForABackoff) {
  set_group("replicas: 1");
  plan::PodView& pod = add_pod("w", "g", 0);
  pod.created_at = scene.now;
  pod.phase = Phase::kEnded;
  set_group("{replicas: 1, rayStartParams: {fixed: 'yes'}}");
  EXPECT_THAT(pass(), ElementsAre("delete w-uid"));
}

TEST_F(ClusterPlan, GivesOnlyReasonsThatAnApiServerAccepts) {
  head.ready = false;
  head.trouble.edit() = {"OutOfnvidia.com/gpu", "the node is full"};
  pass();
  EXPECT_EQ(condition("Ready"), "False OutOfnvidiacomgpu");
}

TEST_F(ClusterPlan, LeavesALostHeadUnreplacedOnRequest) {
  set_group("replicas: 0");
  annotate("{ray.io/disable-provisioned-head-restart: 'true'}");
  pass();
  erase("head");
  EXPECT_THAT(pass(), IsEmpty());
  EXPECT_EQ(condition("Ready"), "False HeadLost");
}

TEST_F(ClusterPlan, IsSuspendedEvenIfAWorkerHangsOnADeadNode) {
  cluster = with(cluster, "spec: {suspend: true}");
  erase("head");
  terminate(add_pod("stuck", "g", 0));
  pass();
  scene.now = must(last.wake_at);
  pass();
  EXPECT_EQ(status()["state"].text(), "suspended");
}

}  // namespace
}  // namespace helio::testing
