#include "base/schedule/cron.h"

#include "support/check.h"

namespace helio::testing {
namespace {

Time at(std::string_view text) { return must(parse_time(text)); }

/// The next ticks, in UTC and without the year.
std::string ticks(std::string_view schedule, std::string_view from, int count,
                  std::string_view zone = "UTC") {
  Strings found;
  for (Time time = at(from); std::ssize(found) < count;) {
    time = must(CronSchedule::parse(schedule).first_after(time, must(TimeZone::find(zone))));
    found.push_back(format_time(time).substr(5, 11));
  }
  return join(found, " ");
}

TEST(Cron, ReadsListsRangesStepsAndNames) {
  const char* tuesday = "2030-01-01T00:00:00Z";
  EXPECT_EQ(ticks("*/25 * * * *", tuesday, 3), "01-01T00:25 01-01T00:50 01-01T01:00");
  EXPECT_EQ(ticks("50/5,1 9-10 * FEB ?", tuesday, 4), "02-01T09:01 02-01T09:50 02-01T09:55 02-01T10:01");
  EXPECT_EQ(ticks("0 0 * * fri-sat", tuesday, 3), "01-04T00:00 01-05T00:00 01-11T00:00");
  EXPECT_EQ(ticks("@weekly", tuesday, 1), "01-06T00:00");
  EXPECT_EQ(ticks("@every 90m", tuesday, 2), "01-01T01:30 01-01T03:00");
  EXPECT_EQ(ticks("0 0 29 2 *", "2096-03-01T00:00:00Z", 1), "02-29T00:00");
}

TEST(Cron, TakesEitherDayOnlyIfBothAreRestricted) {
  EXPECT_EQ(ticks("0 0 3 * sun", "2030-01-01T00:00:00Z", 2), "01-03T00:00 01-06T00:00");
  EXPECT_EQ(ticks("0 0 * * sun", "2030-01-01T00:00:00Z", 2), "01-06T00:00 01-13T00:00");
}

TEST(Cron, TicksOnceOnDaysWhenClocksChange) {
  const char* zone = "America/New_York";
  EXPECT_EQ(ticks("30 2 * * *", "2030-03-09T00:00:00Z", 3, zone), "03-09T07:30 03-10T07:00 03-11T06:30");
  EXPECT_EQ(ticks("30 1 * * *", "2030-11-02T00:00:00Z", 3, zone), "11-02T05:30 11-03T05:30 11-04T06:30");
  EXPECT_EQ(ticks("@daily", "2030-03-09T12:00:00Z", 2, "America/Havana"), "03-10T05:00 03-11T04:00");
  EXPECT_EQ(ticks("0 12 * * *", "2050-07-01T00:00:00Z", 1, zone), "07-01T16:00");
}

TEST(Cron, ThatIsHourlyFollowsTheTimeThatPasses) {
  const char* zone = "America/New_York";
  EXPECT_EQ(ticks("30 * * * *", "2030-03-10T06:00:00Z", 3, zone), "03-10T06:30 03-10T07:30 03-10T08:30");
  EXPECT_EQ(ticks("30 * * * *", "2030-11-03T05:00:00Z", 3, zone), "11-03T05:30 11-03T06:30 11-03T07:30");
}

TEST(Cron, FindsTheSameTicksBackwardsAsForwards) {
  for (const char* name : {"Australia/Lord_Howe", "America/Santiago", "Asia/Kathmandu"}) {
    const TimeZone zone = must(TimeZone::find(name));
    for (const char* text : {"15 0,2,23 * * *", "0 0 1 * sun", "@every 31h"}) {
      const CronSchedule schedule = CronSchedule::parse(text);
      const Time start = at("2030-03-25T00:00:00Z");
      std::optional<Time> previous;
      for (Time tick = start; tick < start + 500h; previous = tick) {
        tick = must(schedule.first_after(tick, zone));
        EXPECT_EQ(schedule.last_after(start, tick, zone), tick) << name << text;
        EXPECT_EQ(schedule.last_after(start, tick - 1s, zone), previous) << name << text;
      }
    }
  }
}

TEST(Cron, NamesTheFieldAtFault) {
  const StringMap cases = {
      {"* * * *", "it has 4 fields"}, {"60 * * * *", R"(the minute "60" is not from 0 to 59)"},
      {"* * * * 7", "from 0 to 6"},   {"* 5-2 * * *", "runs backwards"},
      {"*/0 * * * *", "step"},        {", * * * *", "names no value"},
      {"* * * foo *", "the month"},   {"@sometimes", "is not @hourly"},
      {"@every 5s", "at least 1m"},   {"*-5 * * * *", "the minute"}};
  for (const auto& one : cases)
    EXPECT_THAT(error_of([&] { CronSchedule::parse(one.first); }), HasSubstr(one.second));
}

TEST(TimeZones, AreNeverPaths) {
  for (const char* name : {"/usr/share/zoneinfo/UTC", "Etc/../UTC", "", "Mars/Olympus", "localtime"})
    EXPECT_FALSE(TimeZone::find(name)) << name;
}

}  // namespace
}  // namespace helio::testing
