#include "plan/core/controller.h"
#include "unit/plan/scene.h"

namespace helio::testing {
namespace {

using model::JobPhase;

class CronPlan : public ::testing::Test {
 protected:
  Strings pass() {
    last = plan::cron_job_controller().plan(cron, scene.inputs());
    if (last.status) value_at(cron, {"status"}) = *last.status;
    return actions_of(last);
  }

  void annotate(std::string_view option, const char* value) {
    value_at(cron, {"metadata", "annotations", "heliostat.dev/" + std::string(option)}) = value;
  }

  static std::string name_at(int hour) { return fmt::format("cron-{}", 31'557'600 + (hour * 60)); }
  void add_job(int hour, JobPhase phase) {
    scene.jobs.push_back({{"", "RayJob", "ns", name_at(hour), std::to_string(hour)}, phase});
  }
  std::string served() { return JsonView(cron)["status"]["lastScheduleTime"].text(); }

  Scene scene;
  Json cron = stored_cron_job();
  plan::Plan last;
};

TEST_F(CronPlan, CreatesAJobAtEachTickAndRecordsItOnceItExists) {
  annotate("retry-delay", "1m");
  annotate("history-limit", "3");
  EXPECT_THAT(pass(), IsEmpty());
  scene.now = must(last.wake_at);
  EXPECT_THAT(pass(), ElementsAre("create RayJob " + name_at(1)));
  EXPECT_EQ(
      std::get<plan::Create>(last.actions[0].request).object.at_pointer("/metadata/annotations"),
      yaml("{heliostat.dev/retry-delay: 1m, ray.io/cronjob-scheduled-timestamp: '2030-01-01T01:00:00Z'}"));
  EXPECT_EQ(served(), "");
  add_job(1, JobPhase::kNew);
  EXPECT_THAT(pass(), IsEmpty());
  EXPECT_EQ(served(), "2030-01-01T01:00:00Z");
  EXPECT_EQ(last.wake_at, scene.now + 1h);
}

TEST_F(CronPlan, TakesATemplateWithMetadataAndSpec) {
  const Json spec = cron.at_pointer("/spec/jobTemplate");
  value_at(cron, {"spec", "jobTemplate"}) = yaml("metadata: {labels: {team: a}, annotations: {note: b}}");
  value_at(cron, {"spec", "jobTemplate", "spec"}) = spec;
  pass();
  scene.now = must(last.wake_at);
  ASSERT_THAT(pass(), ElementsAre("create RayJob " + name_at(1)));
  const JsonView job = std::get<plan::Create>(last.actions[0].request).object;
  EXPECT_EQ(job["spec"].json(), spec);
  EXPECT_EQ(job["metadata"]["labels"]["team"].text(), "a");
  EXPECT_EQ(job["metadata"]["annotations"]["note"].text(), "b");
}

TEST_F(CronPlan, UsesItsOwnZoneOrElseTheOperators) {
  cron = with(cron, "spec: {schedule: 0 12 * * *}");
  scene.settings.time_zone = "Europe/Oslo";
  pass();
  EXPECT_EQ(last.wake_at, scene.now + 11h);
  cron = with(cron, "spec: {timeZone: Asia/Tokyo}");
  pass();
  EXPECT_EQ(last.wake_at, scene.now + 3h);
}

TEST_F(CronPlan, ServesOnlyTheNewestTickAfterAnOutage) {
  scene.now += 1000h + 5min;
  EXPECT_THAT(pass(), ElementsAre("create RayJob " + name_at(1000)));
  add_job(1000, JobPhase::kRunning);
  EXPECT_THAT(pass(), IsEmpty());
  EXPECT_THAT(last.events.at(0).message, HasSubstr("Skipped the ticks from 2030-01-01T01:00:00Z"));
  EXPECT_THAT(pass(), IsEmpty());
}

TEST_F(CronPlan, CreatesNothingWhileSuspendedOrInvalid) {
  scene.now += 2h;
  for (const auto& [edit, event] : StringMap{{"spec: {suspend: true}", "SuspendedRayCronJob"},
                                             {"spec: {schedule: soon}", "InvalidRayCronJobSpec"}}) {
    cron = stored_cron_job(edit);
    EXPECT_THAT(pass(), IsEmpty());
    EXPECT_EQ(last.events.at(0).reason, event);
  }
}

TEST_F(CronPlan, ThatForbidsOverlapWaitsUntilItsDeadline) {
  annotate("concurrency-policy", "Forbid");
  annotate("start-deadline", "10m");
  add_job(0, JobPhase::kSuspended);
  scene.now += 1h;
  EXPECT_THAT(pass(), IsEmpty());
  EXPECT_EQ(last.wake_at, scene.now + 10min);
  scene.jobs[0].phase = JobPhase::kFailed;
  EXPECT_THAT(pass(), ElementsAre("create RayJob " + name_at(1)));
  scene.now += 10min;
  EXPECT_THAT(pass(), IsEmpty());
  EXPECT_EQ(served(), "2030-01-01T01:00:00Z");
  EXPECT_EQ(last.events.at(0).reason, "MissedSchedule");
}

TEST_F(CronPlan, ThatReplacesWaitsForTheOldJobToGo) {
  annotate("concurrency-policy", "Replace");
  add_job(0, JobPhase::kRunning);
  EXPECT_THAT(pass(), IsEmpty());
  scene.now += 1h;
  EXPECT_THAT(pass(), ElementsAre("delete 0"));
  scene.jobs[0].deleting = true;
  EXPECT_THAT(pass(), IsEmpty());
  scene.jobs.clear();
  EXPECT_THAT(pass(), ElementsAre("create RayJob " + name_at(1)));
}

TEST_F(CronPlan, KeepsTheNewestSuccessesAndFailuresAndWhatIsNotRecorded) {
  int hour = 0;
  for (const JobPhase phase : {JobPhase::kRunning, JobPhase::kFailed, JobPhase::kFailed, JobPhase::kComplete,
                               JobPhase::kComplete, JobPhase::kComplete})
    add_job(hour++, phase);
  cron = with(cron, "status: {lastScheduleTime: '2030-01-01T04:00:00Z'}");
  annotate("history-limit", "1");
  EXPECT_THAT(pass(), ElementsAre("delete 3", "delete 1"));
  EXPECT_THAT(pass(), ElementsAre("delete 4", "delete 3", "delete 1"));
  cron = with(cron, "metadata: {annotations: null}");
  EXPECT_THAT(pass(), IsEmpty());
}

}  // namespace
}  // namespace helio::testing
