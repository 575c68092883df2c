#include "unit/plan/cluster_fixture.h"

namespace helio::testing {
namespace {

class Idleness : public ClusterPlan {
 protected:
  Idleness() {
    set_group("replicas: 0");
    annotate("{heliostat.dev/idle-timeout: 10m}");
  }

  Strings usage_is(std::optional<bool> is_idle, std::optional<Time> last_job_end = std::nullopt) {
    pass();
    scene.usage = {must(last.questions.usage), is_idle, "", last_job_end};
    return pass();
  }
};

TEST_F(Idleness, SuspendsOnlyOnAnAnswerFromAfterTheTimeIsUp) {
  EXPECT_THAT(usage_is(true), IsEmpty());
  pass();
  EXPECT_EQ(last.wake_at, scene.now + 10min);
  scene.now += 10min;
  EXPECT_THAT(pass(), IsEmpty());
  EXPECT_THAT(usage_is(true),
              ElementsAre(R"(patch {"metadata":{"resourceVersion":"7","annotations":)"
                          R"({"heliostat.dev/suspended-when-idle":"true"}},"spec":{"suspend":true}})"));
  annotate("{heliostat.dev/idle-action: Delete}");
  EXPECT_THAT(pass(), ElementsAre("delete c-uid"));
}

TEST_F(Idleness, StartsAnewAfterUseOrSilence) {
  for (const std::optional<bool> interruption : {std::optional(false), std::optional<bool>()}) {
    usage_is(true);
    scene.now += 9min;
    usage_is(interruption);
    EXPECT_EQ(condition("Idle"), interruption ? "False InUse" : "Unknown NoAnswer");
    scene.now += 1h;
    EXPECT_THAT(pass(), IsEmpty());
    EXPECT_THAT(usage_is(true), IsEmpty());
  }
}

TEST_F(Idleness, CountsAJobThatCameAndWentBetweenTwoLooks) {
  usage_is(true);
  scene.now += 10min;
  EXPECT_THAT(usage_is(true, scene.now - 1min), IsEmpty());
  EXPECT_FALSE(last.questions.usage);
  pass();
  EXPECT_EQ(last.wake_at, scene.now + 9min);
}

TEST_F(Idleness, IsNotJudgedWithoutAHeadNorForTheClusterOfAJob) {
  usage_is(true);
  scene.now += 1h;
  head.ready = false;
  EXPECT_THAT(pass(), IsEmpty());
  EXPECT_EQ(condition("Idle"), "Unknown NoAnswer");

  head.ready = true;
  cluster = with(cluster,
                 "metadata: {ownerReferences: [{apiVersion: ray.io/v1, kind: RayJob, name: j, uid: j-uid, "
                 "controller: true}]}");
  pass();
  EXPECT_EQ(last.questions.usage, std::nullopt);
}

TEST_F(Idleness, EndsWithARayJobThatHasYetToSubmit) {
  usage_is(true);
  scene.now += 1h;
  scene.unfinished_job = "j";
  EXPECT_THAT(pass(), IsEmpty());
  EXPECT_EQ(condition("Idle"), "False InUse");
}

TEST_F(Idleness, CountsOnTheClusterOfARayJobOnceThatHasEnded) {
  cluster = with(cluster,
                 "metadata: {ownerReferences: [{apiVersion: ray.io/v1, kind: RayJob, name: j, uid: j-uid, "
                 "controller: true}]}");
  scene.status_of_owner = model::JobStatus::from(yaml("jobDeploymentStatus: Running"));
  pass();
  EXPECT_EQ(last.questions.usage, std::nullopt);
  scene.status_of_owner = model::JobStatus::from(yaml("jobDeploymentStatus: Complete"));
  usage_is(true);
  scene.now += 10min;
  EXPECT_THAT(usage_is(true), ElementsAre(HasSubstr(R"("suspend":true)")));
}

}  // namespace
}  // namespace helio::testing
