#include "unit/plan/job_fixture.h"

namespace helio::testing {
namespace {

class Cleanup : public JobPlan {
 protected:
  void end_as(const std::string& phase, const std::string& ray_status, std::string_view spec) {
    start_in(phase, spec);
    edit("status: {endTime: '2030-01-01T00:00:00Z', jobStatus: " + ray_status + "}");
  }
};

constexpr std::string_view kStages = R"({deletionStrategy: {deletionRules: [
    {policy: DeleteSelf, condition: {jobStatus: SUCCEEDED, ttlSeconds: 30}},
    {policy: DeleteWorkers, condition: {jobStatus: SUCCEEDED, ttlSeconds: 10}},
    {policy: DeleteCluster, condition: {jobStatus: SUCCEEDED, ttlSeconds: 20}},
    {policy: DeleteCluster, condition: {jobDeploymentStatus: Failed}}]}})";

TEST_F(Cleanup, GoesThroughItsRulesInTime) {
  end_as("Complete", "SUCCEEDED", kStages);
  EXPECT_THAT(pass(), IsEmpty());
  for (const char* expected : {R"("suspend":true)", "delete c-uid", "delete j-uid"}) {
    EXPECT_EQ(last.wake_at, scene.now + 10s);
    scene.now += 10s;
    EXPECT_THAT(pass(), ElementsAre(HasSubstr(expected)));
  }
}

TEST_F(Cleanup, LeavesAnInteractiveClientTimeToCopyTheLog) {
  end_as("Complete", "SUCCEEDED", "{submissionMode: InteractiveMode, shutdownAfterJobFinishes: true}");
  EXPECT_THAT(pass(), IsEmpty());
  scene.now += 5s;
  EXPECT_THAT(pass(), ElementsAre("delete c-uid"));
}

TEST_F(Cleanup, MatchesTheOperatorsVerdictToo) {
  end_as("Failed", "RUNNING", kStages);
  EXPECT_THAT(pass(), ElementsAre("stop id", "delete c-uid"));
  edit("status: {jobDeploymentStatus: Complete, jobStatus: STOPPED}");
  EXPECT_THAT(pass(), IsEmpty());
}

TEST_F(Cleanup, TakesTheOlderPairOverShutdown) {
  end_as("Complete", "SUCCEEDED", R"({shutdownAfterJobFinishes: true, ttlSecondsAfterFinished: 5,
      deletionStrategy: {onSuccess: {policy: DeleteWorkers}, onFailure: {policy: DeleteSelf}}})");
  EXPECT_THAT(pass(), IsEmpty());
  scene.now += 5s;
  EXPECT_THAT(pass(), ElementsAre(HasSubstr(R"("suspend":true)")));
  scene.stored_cluster = with(must(scene.stored_cluster), "spec: {workerGroupSpecs: [{suspend: true}]}");
  EXPECT_THAT(pass(), IsEmpty());
  edit("status: {jobDeploymentStatus: Failed, jobStatus: RUNNING}");
  EXPECT_THAT(pass(), ElementsAre("stop id", "delete j-uid"));
}

}  // namespace
}  // namespace helio::testing
