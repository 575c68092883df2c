#include "unit/plan/job_fixture.h"

namespace helio::testing {
namespace {

class RunAgain : public JobPlan {
 protected:
  RunAgain() {
    edit(
        "metadata: {finalizers: [ray.io/rayjob-finalizer], creationTimestamp: '2030-01-01T00:00:00Z', "
        "annotations: {heliostat.dev/kept-cluster: c}}");
    scene.stored_cluster = stored_cluster(
        "metadata: {annotations: {heliostat.dev/kept-for: j, heliostat.dev/idle-timeout: 5m}}");
  }

  void edit_cluster(std::string_view patch) {
    scene.stored_cluster = with(must(scene.stored_cluster), patch);
  }
};

TEST_F(RunAgain, ClaimsTheKeptClusterWithoutItsOldIdleTimeout) {
  pass();
  Json cluster = must(scene.stored_cluster);
  merge_patch(cluster, std::get<plan::Patch>(last.actions.at(0).request).changes);
  EXPECT_EQ(ControllerRef::of(cluster).uid, "j-uid");
  EXPECT_FALSE(ObjectMeta::of(cluster).annotations.contains("heliostat.dev/idle-timeout"));
  scene.owned_clusters = {cluster};
  pass();
  EXPECT_EQ(status("rayClusterName"), "c");
}

TEST_F(RunAgain, WaitsOnlyBrieflyForAClusterThatIsNotFreeOrNotForIt) {
  const Json fresh = job;
  for (const char* patch : {"metadata: {annotations: {heliostat.dev/kept-for: other}}",
                            "metadata: {annotations: {heliostat.dev/kept-for: j}, ownerReferences: [{kind: "
                            "RayJob, name: j, uid: earlier, controller: true}]}"}) {
    edit_cluster(patch);
    job = fresh;
    scene.now = ObjectMeta::of(job).created_at;
    EXPECT_THAT(pass(), IsEmpty());
    EXPECT_EQ(phase(), "");
    scene.now += 10s;
    EXPECT_THAT(pass(), IsEmpty());
    EXPECT_EQ(phase(), "Initializing");
    EXPECT_NE(status("rayClusterName"), "c");
  }
}

TEST_F(RunAgain, InAQueueReleasesTheKeptCluster) {
  edit("metadata: {labels: {kueue.x-k8s.io/queue-name: q}}");
  EXPECT_THAT(pass(), ElementsAre("delete c-uid"));
}

TEST_F(JobPlan, WakesOnlyAClusterThatWasSuspendedForBeingIdle) {
  start_in("Initializing", "{rayClusterSpec: null, clusterSelector: {ray.io/cluster: c}}");
  scene.stored_cluster = stored_cluster("{spec: {suspend: true}, status: {state: suspended}}");
  EXPECT_THAT(pass(), IsEmpty());
  scene.stored_cluster =
      with(*scene.stored_cluster, "metadata: {annotations: {heliostat.dev/suspended-when-idle: 'true'}}");
  EXPECT_THAT(pass(), ElementsAre(HasSubstr(R"("suspend":false)")));
}

TEST_F(JobPlan, DeletesItsSecretsOnceNoNewPodCanNeedThem) {
  start_in("Complete");
  edit("status: {endTime: '2030-01-01T00:00:00Z', jobStatus: SUCCEEDED}");
  scene.add_resource("Secret", "s", {"RayJob", "j", "j-uid"});
  EXPECT_THAT(pass(), IsEmpty());
  scene.stored_cluster.reset();
  EXPECT_THAT(pass(), ElementsAre("delete s-uid"));
  edit("status: {jobDeploymentStatus: Retrying}");
  EXPECT_THAT(pass(), ::testing::Not(::testing::Contains("delete s-uid")));
}

}  // namespace
}  // namespace helio::testing
