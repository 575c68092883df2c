#include "unit/plan/cluster_fixture.h"

namespace helio::testing {
namespace {

class ClusterAuth : public ClusterPlan {
 protected:
  ClusterAuth() {
    cluster = with(cluster, "spec: {rayVersion: 2.61.0}");
    head.as_head.edit().auth = yaml("env: [{name: RAY_AUTH_MODE, value: disabled}]");
    head.uses_tokens = false;
  }

  /// Of the Pods that the next pass creates.
  std::set<bool> use_of_tokens() {
    pass();
    std::set<bool> found;
    for (const plan::Action& action : last.actions) {
      const auto* create = std::get_if<plan::Create>(&action.request);
      if (create != nullptr && ObjectRef::of(create->object).kind == "Pod")
        found.insert(must(plan::PodView::of(create->object).uses_tokens));
    }
    return found;
  }
};

TEST_F(ClusterAuth, OutlivesTheHeadButNotASuspension) {
  EXPECT_THAT(use_of_tokens(), ElementsAre(false));
  EXPECT_EQ(condition("TokenRequired"), "False Default");
  erase("head");
  EXPECT_THAT(use_of_tokens(), ElementsAre(false));
  cluster = with(cluster, "spec: {suspend: true}");
  pass();
  cluster = with(cluster, "spec: {suspend: false}");
  EXPECT_THAT(use_of_tokens(), ElementsAre(true));
}

TEST_F(ClusterAuth, FromAFileOnAVolumeOfANewTypeReachesTheWorkers) {
  const Json volume = yaml("{name: shared, futureDisk: {path: ray}}");
  array_at(cluster, {"spec", "headGroupSpec", "template", "spec", "volumes"}).push_back(volume);
  head.as_head.edit().auth =
      yaml(R"({env: [{name: RAY_AUTH_MODE, value: token}, {name: RAY_AUTH_TOKEN_PATH, value: /s/token}],
                                      mount: {name: shared, mountPath: /s}, volume: {name: shared}})");
  pass();
  const JsonView worker = std::get<plan::Create>(last.actions.back().request).object;
  EXPECT_THAT(worker["spec"]["volumes"].items(), Contains(volume));
}

TEST_F(ClusterAuth, ThatIsEditedTakesEffectWithTheNextHead) {
  cluster = with(cluster, "spec: {authOptions: {mode: token}}");
  EXPECT_THAT(use_of_tokens(), ElementsAre(false));
  erase("head");
  EXPECT_THAT(use_of_tokens(), ElementsAre(true));
}

TEST_F(ClusterAuth, ReplacesAWorkerThatCannotJoinForItsMode) {
  for (const int32_t index : {0, 1}) add_pod(fmt::format("w{}", index), "g", index).uses_tokens = true;
  scene.all_pods.back().ready = false;
  EXPECT_THAT(pass(), ElementsAre("delete w1-uid"));
}

TEST_F(ClusterAuth, TakesAnotherSecretIfItsNameIsTakenByOneWithoutAToken) {
  erase("head");
  plan::ResourceView& secret = scene.add_resource("Secret", "c", {});
  secret.is_foreign = secret.lacks_token = true;
  EXPECT_THAT(pass(), ElementsAre(HasSubstr(R"("heliostat.dev/token-secret":"c-ray-token")")));
  annotate("{heliostat.dev/token-secret: c-ray-token}");
  EXPECT_THAT(pass(), ::testing::IsSupersetOf({"create Secret c-ray-token", "create headgroup"}));
  secret.ref.name = "c-ray-token";
  EXPECT_THAT(pass(), IsEmpty());
  EXPECT_THAT(message("Ready"), HasSubstr("Secret c-ray-token exists, and has no auth_token"));
}

TEST_F(ClusterAuth, OutlivesAHeadWhoseModeMayComeFromItsEnvFrom) {
  head.as_head.edit().auth = yaml(R"(env: [{name: RAY_AUTH_MODE, value: disabled},
      {name: RAY_AUTH_MODE, valueFrom: {secretKeyRef: {name: cloud, key: RAY_AUTH_MODE, optional: true}}}])");
  pass();
  EXPECT_EQ(condition("TokenRequired"), "Unknown DefaultOpen");
  erase("head");
  EXPECT_THAT(use_of_tokens(), ElementsAre(false));
}

}  // namespace
}  // namespace helio::testing
