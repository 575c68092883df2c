#include "model/job/job.h"
#include "unit/plan/job_fixture.h"

namespace helio::testing {
namespace {

using ::testing::Not;
using Outputs = plan::JobReport::Outputs;

constexpr const char* kSuspendsWorkers = R"("suspend":true)";

/// As the command line makes it.
class SubmittedJob : public JobPlan {
 protected:
  void annotate(const std::string& options) { edit("metadata: {annotations: {" + options + "}}"); }

  void end_with(const std::string& options) {
    start_in(
        "Complete",
        "{submissionMode: InteractiveMode, shutdownAfterJobFinishes: true, ttlSecondsAfterFinished: 600}");
    edit("status: {endTime: '2030-01-01T00:00:00Z', jobStatus: SUCCEEDED}");
    annotate("heliostat.dev/release-gpus: 'true', " + options);
    scene.now += 5s;
  }

  void edit_cluster(std::string_view patch) {
    scene.stored_cluster = with(must(scene.stored_cluster), patch);
  }

  Strings search_finds(bool outputs, bool on_worker = false) {
    scene.report.reset();
    EXPECT_THAT(pass(), IsEmpty());
    scene.report = {.query = must(last.questions.job),
                    .answer = Answer::kFound,
                    .ran_on_worker = on_worker,
                    .outputs = outputs ? Outputs::kPossible : Outputs::kNone};
    return pass();
  }
};

TEST_F(SubmittedJob, LosesItsWorkersAtOnceAndItsHeadLater) {
  end_with("");
  EXPECT_THAT(pass(), ElementsAre(HasSubstr(kSuspendsWorkers)));
  edit_cluster("spec: {workerGroupSpecs: [{suspend: true}]}");
  EXPECT_THAT(pass(), IsEmpty());
  scene.now += 10min;
  EXPECT_THAT(pass(), ElementsAre("delete c-uid"));
}

TEST_F(SubmittedJob, LosesAutoscaledWorkersTooAndAHeadThatHasGpus) {
  end_with("");
  edit_cluster("spec: {enableInTreeAutoscaling: true}");
  scene.add_pod("w0", "g");
  EXPECT_THAT(pass(),
              ElementsAre(AllOf(HasSubstr(R"("maxReplicas":0)"), HasSubstr(R"("workersToDelete":["w0"])"))));
  edit_cluster(
      "spec: {headGroupSpec: {template: {spec: {containers: [{resources: {limits: {nvidia.com/gpu: "
      "1}}}]}}}}");
  EXPECT_THAT(pass(), ElementsAre("delete c-uid"));
}

TEST_F(SubmittedJob, KeepsItsHeadOnlyWhileThatHasFilesToFetch) {
  end_with("heliostat.dev/keep-outputs: 24h");
  EXPECT_THAT(search_finds(false), ElementsAre(HasSubstr(kSuspendsWorkers)));
  edit_cluster("spec: {workerGroupSpecs: [{suspend: true}]}");
  scene.now += 10min;
  EXPECT_THAT(search_finds(false), ElementsAre("delete c-uid"));
  EXPECT_THAT(search_finds(true), IsEmpty());
  scene.now += 24h;
  EXPECT_THAT(pass(), ElementsAre("delete c-uid"));
}

TEST_F(SubmittedJob, IsSearchedForFilesOnlyWhenTheirNodeIsDueToGo) {
  end_with("heliostat.dev/keep-outputs: 24h");
  pass();
  plan::JobReport& report = scene.report.emplace(plan::JobReport{
      .query = must(last.questions.job), .answer = Answer::kFound, .outputs = Outputs::kNotSearched});
  EXPECT_THAT(pass(), ElementsAre(HasSubstr(kSuspendsWorkers)));
  report.ran_on_worker = true;
  EXPECT_THAT(pass(), ElementsAre("search id"));
  report.ran_on_worker = false;
  scene.now += 10min;
  EXPECT_THAT(pass(), ElementsAre("search id", HasSubstr(kSuspendsWorkers)));
}

TEST_F(SubmittedJob, KeepsItsWorkersWhileOneHasItsFiles) {
  end_with("heliostat.dev/keep-outputs: 24h");
  EXPECT_THAT(search_finds(true, true), IsEmpty());
  annotate("heliostat.dev/keep-outputs: null");
  EXPECT_THAT(pass(), ElementsAre(HasSubstr(kSuspendsWorkers)));
}

TEST_F(SubmittedJob, KeepsItsWorkersThroughASilentDashboardButNotForLong) {
  end_with("heliostat.dev/keep-outputs: 24h");
  pass();
  scene.now += 5min;
  scene.report = {.query = must(last.questions.job), .answer = Answer::kError};
  EXPECT_THAT(pass(), IsEmpty());
  scene.now += 10min;
  EXPECT_THAT(pass(), ElementsAre(HasSubstr(kSuspendsWorkers)));
}

TEST_F(SubmittedJob, HoldsGpusForItsFilesOnlyBrieflyAndSaysWhenThoseGo) {
  end_with("heliostat.dev/keep-outputs: 24h");
  const Time end = scene.now;
  EXPECT_THAT(search_finds(true, true), IsEmpty());
  scene.now += 15min;
  pass();
  scene.report = {.query = must(last.questions.job),
                  .answer = Answer::kFound,
                  .ran_on_worker = true,
                  .outputs = Outputs::kPossible};
  EXPECT_THAT(pass(), ElementsAre("delete c-uid"));
  EXPECT_EQ(last.events.at(0).reason, "OutputsNotFetched");
  for (const std::string device : {"nvidia.com/gpu.shared", "gpu.intel.com/i915", "habana.ai/gaudi"}) {
    edit_cluster("spec: {headGroupSpec: {template: {spec: {containers: [{resources: {limits: {" + device +
                 ": 1}}}]}}}}");
    scene.now = end;
    EXPECT_THAT(search_finds(true), Not(Contains("delete c-uid")));
    scene.now += 15min;
    EXPECT_THAT(pass(), ElementsAre("delete c-uid")) << device;
  }
}

TEST_F(SubmittedJob, IsNotCalledEditedForALongerTimeToLive) {
  start_in("Complete");
  edit("{metadata: {generation: 2}, status: {observedGeneration: 1, jobStatus: SUCCEEDED}}");
  annotate("heliostat.dev/work-hash: '" + model::RayJob::from(job).work_hash() + "'");
  edit("spec: {ttlSecondsAfterFinished: 3600}");
  pass();
  EXPECT_THAT(last.events, IsEmpty());
  edit("{metadata: {generation: 3}, spec: {runtimeEnvYAML: 'pip: [six]'}}");
  pass();
  EXPECT_EQ(last.events.at(0).reason, "NotRunAgain");
}

TEST_F(SubmittedJob, HasItsLogCopiedBeforeItsHeadGoes) {
  end_with("heliostat.dev/keep-log: 'true'");
  edit_cluster("spec: {workerGroupSpecs: [{suspend: true}]}");
  scene.now += 10min;
  EXPECT_THAT(pass(), ElementsAre("create Job j"));
  EXPECT_EQ(
      plan::ResourceView::of(std::get<plan::Create>(last.actions.at(0).request).object).intended_session,
      "none");
  plan::ResourceView& copier = add_submitter();
  copier.created_at = scene.now;
  EXPECT_THAT(pass(), IsEmpty());
  copier.ending = {scene.now};
  EXPECT_THAT(pass(), ElementsAre("delete c-uid"));
}

TEST_F(SubmittedJob, KeepsItsWorkersUntilALogOnOneOfThemIsCopiedButNotForLong) {
  end_with("heliostat.dev/keep-log: 'true'");
  scene.add_pod("w0", "g");
  EXPECT_THAT(search_finds(false), ElementsAre(HasSubstr(kSuspendsWorkers)));
  EXPECT_THAT(search_finds(false, true), ElementsAre("create Job j"));
  add_submitter().created_at = scene.now;
  EXPECT_THAT(pass(), IsEmpty());
  scene.now += 2min;
  EXPECT_THAT(pass(), ElementsAre(HasSubstr(kSuspendsWorkers)));
}

TEST_F(SubmittedJob, FailsWhereverItIsOnceItsClientHasGone) {
  annotate("heliostat.dev/submit-within: 2m");
  edit("metadata: {creationTimestamp: '2030-01-01T00:00:00Z'}");
  const Json fresh = job;
  scene.now += 2min;
  for (const std::string at : {"Suspended", "Initializing", "Running"}) {
    job = fresh;
    remove_attempt();
    start_in(at, "{submissionMode: InteractiveMode, jobId: id}");
    at == "Running" ? ray_says(Answer::kUnknownJob) : pass();
    EXPECT_EQ(phase(), "Failed Abandoned") << at;
    EXPECT_THAT(pass(), Contains("delete c-uid"));
  }
  job = fresh;
  edit("{spec: {submissionMode: InteractiveMode}, metadata: {finalizers: [ray.io/rayjob-finalizer]}}");
  edit("status: {jobId: id, rayClusterName: c, jobDeploymentStatus: Running}");
  ray_says(Answer::kFound, "RUNNING");
  EXPECT_EQ(phase(), "Running");
}

TEST_F(SubmittedJob, PassesOnAnIdleTimeoutThatIsSetAfterItsEnd) {
  start_in("Complete");
  annotate("heliostat.dev/idle-timeout: 5m");
  EXPECT_THAT(pass(),
              ElementsAre(R"(patch {"metadata":{"annotations":{"heliostat.dev/idle-timeout":"5m"}}})"));
}

TEST_F(SubmittedJob, SaysOnceThatAnEditAfterItsEndWillNotRun) {
  start_in("Complete");
  edit("{metadata: {generation: 2}, status: {observedGeneration: 1, jobStatus: SUCCEEDED}}");
  pass_and_annotate();
  pass();
  EXPECT_EQ(last.events.at(0).reason, "NotRunAgain");
  EXPECT_THAT(status("message"), HasSubstr("runs only once"));
  pass();
  EXPECT_THAT(last.events, IsEmpty());
  edit("status: {message: in other words}");
  EXPECT_TRUE(model::RayJob::from(job).was_edited_since_it_ran());
}

}  // namespace
}  // namespace helio::testing
