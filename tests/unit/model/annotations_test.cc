#include "model/cluster/options.h"
#include "model/validate.h"
#include "support/check.h"

namespace helio::testing {
namespace {

Strings problems_of(std::string_view annotations, std::string_view spec = "{}",
                    std::string_view head = "{}") {
  return texts_of(model::validate(
      stored_cluster(fmt::format("{{metadata: {{annotations: {}}}, spec: {}}}", annotations, spec), head),
      Severity::kError));
}

TEST(Durations, AreSecondsOrAsGoWritesThem) {
  for (const auto& [text, expected] : {std::pair<const char*, Duration>("90", 90s),
                                       {"1h30m", 90min},
                                       {"1.5h", 90min},
                                       {"0", 0s},
                                       {"250ms", 250ms}}) {
    EXPECT_EQ(parse_duration(text), expected) << text;
  }
  for (const char* text : {"", "m", "-5", "-5m", "5 m", "1d", "1h30", "1.2.3s", "99999999999h"})
    EXPECT_EQ(parse_duration(text), std::nullopt) << text;
  EXPECT_EQ(format_duration(3690s), "1h1m30s");
}

TEST(Options, AreRefusedWithAFixWhenTheyCannotBeRead) {
  EXPECT_THAT(problems_of("{heliostat.dev/idle-timeout: soon}"),
              ElementsAre(::testing::EndsWith(R"(cannot be "soon"; write a time such as 90s, 30m or 2h)")));
  EXPECT_THAT(problems_of("{heliostat.dev/idle-timeout: '0'}"), ElementsAre(StartsWith("error")));
  EXPECT_THAT(
      problems_of("{heliostat.dev/update-strategy: RollingUpdate, heliostat.dev/max-unavailable: '0'}"),
      ElementsAre(StartsWith("error")));
  EXPECT_THAT(
      problems_of("{heliostat.dev/update-strategy: RollingUpdate}", "{upgradeStrategy: {type: Recreate}}"),
      ElementsAre(HasSubstr("Recreate cannot be combined")));
}

TEST(Options, DrawAWarningWhenMisspeltOrWithoutEffect) {
  EXPECT_THAT(problems_of("{heliostat.dev/idle-timout: 1h}"),
              ElementsAre(HasSubstr("did you mean heliostat.dev/idle-timeout?")));
  EXPECT_THAT(problems_of("{heliostat.dev/idle-action: Delete}"), ElementsAre(StartsWith("warning")));
  EXPECT_THAT(problems_of("{ray.io/gcs-ft-deletion-timeout: never}"), ElementsAre(StartsWith("warning")));
}

TEST(FaultTolerance, IsConfiguredInOneWayOnly) {
  const std::string options = "gcsFaultToleranceOptions: {redisAddress: r}";
  const std::string address = "env: [{name: RAY_REDIS_ADDRESS, value: r}]";
  EXPECT_THAT(problems_of("{}", "{" + options + "}"), IsEmpty());
  EXPECT_THAT(problems_of("{ray.io/ft-enabled: 'true'}", "{}", address), IsEmpty());
  EXPECT_THAT(problems_of("{}", "{}", address), ElementsAre(HasSubstr("fault tolerance is off")));
  EXPECT_THAT(problems_of("{ray.io/ft-enabled: 'true'}", "{" + options + "}"),
              ElementsAre(HasSubstr("cannot be combined")));
  EXPECT_THAT(problems_of("{}", "{headGroupSpec: {rayStartParams: {redis-password: x}}, " + options + "}"),
              ElementsAre(HasSubstr("use gcsFaultToleranceOptions.redisPassword")));
}

}  // namespace
}  // namespace helio::testing
