#include "model/defaults.h"

#include "model/annotations.h"
#include "model/job/job.h"
#include "support/check.h"
#include "support/objects.h"

namespace helio::testing {
namespace {

const StringMap& all_defaults() {
  static const StringMap all = {{"idle-timeout", "1h"},
                                {"clean-up-after", "10m"},
                                {"longest-run", "2h\n"},
                                {"token-auth", "true"},
                                {"image", "ours:1"},
                                {"image-pull-secrets", "a, b"},
                                {"security-context", "runAsUser: 7\nallowPrivilegeEscalation: false\n"},
                                {"pod-security-context", "fsGroup: 9"}};
  return all;
}

Json with_record(Json object) {
  value_at(object, {"metadata", "annotations", annotation::kDefaults}) =
      to_json_text(to_json(all_defaults()));
  return object;
}

TEST(Defaults, FillInWhatAManifestLeavesOut) {
  EXPECT_THAT(texts_of(model::check_defaults(all_defaults())), IsEmpty());
  Json job = with_record(stored_job("spec: {ttlSecondsAfterFinished: 0}"));
  job.at_pointer("/spec/rayClusterSpec/headGroupSpec/template/spec/containers/0").as_object().erase("image");
  const Json completed = must(model::with_recorded_defaults(job));
  const JsonView spec = JsonView(completed)["spec"];
  EXPECT_EQ(spec["ttlSecondsAfterFinished"].integer(), 600);
  EXPECT_EQ(spec["activeDeadlineSeconds"].integer(), 7200);
  EXPECT_EQ(spec["rayClusterSpec"]["authOptions"]["mode"].text(), "token");
  EXPECT_EQ(spec["rayClusterSpec"]["headGroupSpec"]["template"]["spec"].json(),
            yaml("{containers: [{name: head, image: 'ours:1', securityContext: {runAsUser: 7, "
                 "allowPrivilegeEscalation: false}}],"
                 " imagePullSecrets: [{name: a}, {name: b}], securityContext: {fsGroup: 9}}"));
  EXPECT_EQ(model::defaults_in_effect(job).size(), all_defaults().size());
  EXPECT_EQ(model::with_recorded_defaults(completed), completed);
  EXPECT_EQ(model::RayJob::from(job).work_hash(), model::RayJob::from(completed).work_hash());
}

TEST(Defaults, GiveWayToAManifestsOwnValues) {
  const Json job = with_record(stored_job(R"(
      metadata: {annotations: {heliostat.dev/idle-timeout: 5m}}
      spec:
        shutdownAfterJobFinishes: false
        activeDeadlineSeconds: 1
        rayClusterSpec:
          authOptions: {mode: disabled}
          workerGroupSpecs: []
          headGroupSpec: {template: {spec: {
            imagePullSecrets: [], securityContext: {runAsUser: 1, fsGroup: 1},
            containers: [{name: head, image: mine, securityContext: {allowPrivilegeEscalation: true}}]}}})"));
  EXPECT_EQ(model::with_recorded_defaults(job), job);
  EXPECT_THAT(model::defaults_in_effect(job), IsEmpty());
}

TEST(Defaults, NameEachMistake) {
  const std::vector<std::pair<StringMap, std::string>> cases = {
      {{{"idle-timout", "1h"}}, "did you mean idle-timeout?"},
      {{{"longest-run", "0"}}, "write a time"},
      {{{"token-auth", "yes"}}, "data.token-auth"},
      {{{"image", "a b"}}, "write an image"},
      {{{"security-context", "runAsUsr: 1"}}, "runAsUser"},
      {{{"pod-security-context", "{"}}, "not valid YAML"}};
  for (const auto& [data, complaint] : cases)
    EXPECT_THAT(model::check_defaults(data).summary(), HasSubstr(complaint));
}

}  // namespace
}  // namespace helio::testing
