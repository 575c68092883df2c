#include "unit/plan/job_fixture.h"

namespace helio::testing {
namespace {

class Sidecar : public JobPlan {
 protected:
  void start_permitted(const std::string& phase) {
    start_in(phase, "{submissionMode: SidecarMode}");
    edit("metadata: {annotations: {heliostat.dev/submitted-to: j-uid/c/head-uid}}");
    head().may_submit = true;
  }

  plan::PodView& head() { return scene.all_pods.front(); }
};

TEST_F(Sidecar, MaySubmitOnlyFromTheHeadThatWasRecorded) {
  start_in("Initializing", "{submissionMode: SidecarMode}");
  scene.stored_cluster = with(must(scene.stored_cluster), "status: {state: null}");
  head().ready = false;
  EXPECT_THAT(pass(), IsEmpty());
  head().ready = true;
  pass_and_annotate();
  EXPECT_THAT(actions_of(last), ElementsAre(HasSubstr("j-uid/c/head-uid")));
  pass();
  EXPECT_THAT(to_json_text(std::get<plan::Patch>(last.actions.at(0).request).changes),
              HasSubstr("may-submit"));
  head().uid = "second";
  EXPECT_THAT(pass(), IsEmpty());
  EXPECT_EQ(phase(), "Failed AppFailed");
}

TEST_F(Sidecar, CompletesIfTheJobEndsBeforeTheWorkersAreReady) {
  start_permitted("Initializing");
  scene.stored_cluster = with(must(scene.stored_cluster), "status: {state: null}");
  pass();
  EXPECT_EQ(phase(), "Initializing");
  head().as_head.edit().submitter = {scene.now};
  pass();
  ray_says(Answer::kFound, "SUCCEEDED");
  EXPECT_EQ(phase(), "Complete");
}

TEST_F(Sidecar, ThatDiesTakesNoHealthyJobWithIt) {
  start_permitted("Running");
  head().as_head.edit().submitter = {scene.now, "it exited with code 1"};
  scene.now += 1h;
  ray_says(Answer::kFound, "RUNNING");
  EXPECT_EQ(phase(), "Running");
}

TEST_F(Sidecar, ThatDiesBeforeSubmittingFailsTheJob) {
  start_permitted("Running");
  head().as_head.edit().submitter = {scene.now, "it exited with code 1"};
  ray_says(Answer::kUnknownJob);
  EXPECT_EQ(phase(), "Failed SubmissionFailed");
}

}  // namespace
}  // namespace helio::testing
