#include "plan/service/service.h"

#include "render/service.h"
#include "unit/plan/scene.h"

namespace helio::testing {
namespace {

using ::testing::Not;
using Result = plan::WriteOutcome::Result;

constexpr const char* kMarksAsSent = "set the hash on new-head";

/// The service `s`, whose pending cluster `new` has a ready head.
class ServicePlan : public ::testing::Test {
 protected:
  ServicePlan() : head(scene.add_pod("new-head", "headgroup")) {
    add_cluster("new");
    head.cluster = "new";
    head.cluster_uid = "new-uid";
  }

  void add_cluster(const std::string& name) {
    scene.owned_clusters.push_back(
        with(render::service_cluster(model::RayService::from(service), name, false),
             "{metadata: {uid: " + name +
                 "-uid}, status: {conditions: [{type: HeadPodReady, status: 'True', "
                 "lastTransitionTime: '2030-01-01T00:00:00Z'}]}}"));
  }

  Strings pass() {
    last = plan::plan_service(service, scene.inputs());
    if (last.status) value_at(service, {"status"}) = *last.status;
    return actions_of(last);
  }

  /// Answers the question about the pending cluster, and plans with the answer.
  Strings serve_says(const std::string& application, Result write = Result::kNotTried, Duration ago = 0s) {
    pass();
    plan::ServeReport& report = scene.serve[1].emplace(plan::ServeReport{must(last.questions.serve[1])});
    if (!application.empty()) report.applications["a"].state.status = application;
    report.write = {write, "Ray's words", scene.now - ago};
    return pass();
  }

  void mark_as_sent() {
    pass();
    head.as_head.edit().serve_config_hash = must(last.questions.serve[1]).config_hash;
  }

  std::string condition(std::string_view type) {
    const JsonView found = JsonView(service)["status"]["conditions"].item_with("type", type);
    return found["status"].text() + " " + found["reason"].text();
  }

  Scene scene;
  Json service = stored_service(
      "{metadata: {finalizers: [ray.io/rayservice-finalizer]}, "
      "status: {pendingServiceStatus: {rayClusterName: new}}}");
  plan::PodView& head;
  plan::Plan last;
};

TEST_F(ServicePlan, SendsItsConfigurationUntilRayHasItAndAgainIfRayLosesIt) {
  struct Case {
    bool was_sent;
    std::string application;
    Result write;
    Duration ago;
    bool deploys;
    bool marks;
  };
  const std::vector<Case> cases = {
      {false, "", Result::kNotTried, 0s, true, false},
      {false, "", Result::kFailed, 0s, false, false},
      {false, "", Result::kFailed, 1s, true, false},
      {false, "", Result::kRefused, 9s, false, false},
      {false, "", Result::kRefused, 10s, true, false},
      {false, "DEPLOYING", Result::kAccepted, 1min, false, true},
      {true, "DEPLOYING", Result::kNotTried, 0s, false, false},
      {true, "DEPLOY_FAILED", Result::kAccepted, 1min, false, false},
      {true, "", Result::kNotTried, 0s, true, false},
      {true, "", Result::kAccepted, 1s, true, false},
  };
  for (const Case& one : cases) {
    SCOPED_TRACE(&one - cases.data());
    if (one.was_sent) mark_as_sent();
    const Strings actions = serve_says(one.application, one.write, one.ago);
    EXPECT_EQ(std::ranges::count(actions, "deploy to new-head"), one.deploys);
    EXPECT_EQ(std::ranges::count(actions, kMarksAsSent), one.marks);
  }
}

TEST_F(ServicePlan, SaysThatRayRefusesItsConfiguration) {
  serve_says("", Result::kRefused);
  EXPECT_EQ(condition("ServeConfigRefused"), "True RefusedByRay");
  EXPECT_EQ(last.events.at(0).message, "Ray refuses serveConfigV2: Ray's words");
}

TEST_F(ServicePlan, ForgetsTheOldHashBeforeItSendsAnotherConfiguration) {
  head.as_head.edit().serve_config_hash = "of an earlier configuration";
  EXPECT_THAT(pass(), AllOf(Contains(kMarksAsSent), Not(Contains("deploy to new-head"))));
}

TEST_F(ServicePlan, SendsRequestsToAClusterOnlyOnceItCanServe) {
  mark_as_sent();
  const std::vector<std::tuple<std::string, bool, bool>> cases = {{"DEPLOYING", true, false},
                                                                  {"UNHEALTHY", true, false},
                                                                  {"RUNNING", false, false},
                                                                  {"RUNNING", true, true}};
  for (const auto& [application, has_endpoint, gets_requests] : cases) {
    head.takes_requests = has_endpoint;
    EXPECT_EQ(std::ranges::count(serve_says(application), "create Service s-serve-svc"), gets_requests)
        << application;
  }
  scene.add_resource("Service", "s-serve-svc", {"RayService", "s", "s-uid"}).selected_cluster = "new";
  pass();
  EXPECT_EQ(JsonView(service)["status"]["activeServiceStatus"]["rayClusterName"].text(), "new");
  EXPECT_EQ(condition("Ready"), "True NonZeroServeEndpoints");
}

TEST_F(ServicePlan, StartsANewClusterOnlyForEditsThatNeedOne) {
  const Json active =
      with(service, "status: {pendingServiceStatus: null, activeServiceStatus: {rayClusterName: new}}");
  const std::string new_image = "rayClusterConfig: {rayVersion: 2.99.0}";
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"{}", "False NoPendingCluster"},
      {"{serveConfigV2: 'applications: [{name: b, import_path: other}]'}", "False NoPendingCluster"},
      {"{serveConfigV2: '{http_options: {port: 9000}, applications: []}'}",
       "True BothActivePendingClustersExist"},
      {"{" + new_image + "}", "True BothActivePendingClustersExist"},
      {"{upgradeStrategy: {type: None}, " + new_image + "}", "False NoPendingCluster"},
  };
  for (const auto& [edit, upgrade] : cases) {
    service = with(active, "spec: " + edit);
    pass();
    EXPECT_EQ(condition("UpgradeInProgress"), upgrade) << edit;
  }
}

TEST_F(ServicePlan, DeletesAClusterThatIsNotInUseOnlyAfterTheDelay) {
  add_cluster("old");
  EXPECT_THAT(pass(), Contains(HasSubstr("retired-at")));
  Json& old = scene.owned_clusters.back();
  old = with(old, "metadata: {annotations: {heliostat.dev/retired-at: '2030-01-01T00:00:00Z'}}");
  EXPECT_THAT(pass(), Not(Contains("delete old-uid")));
  scene.now += 62s;
  EXPECT_THAT(pass(), Contains("delete old-uid"));
}

class ServingPlan : public ServicePlan {
 protected:
  ServingPlan() {
    mark_as_sent();
    service =
        with(service, "status: {pendingServiceStatus: null, activeServiceStatus: {rayClusterName: new}}");
    plan::ResourceView& serve_service =
        scene.add_resource("Service", "s-serve-svc", {"RayService", "s", "s-uid"});
    serve_service.selected_cluster = "new";
    serve_service.content = "{}";
    head.takes_requests = head.is_held = true;
  }

  Strings replicas_are_on(const Strings& pods) {
    pass();
    plan::ServeReport& report = scene.serve[0].emplace(plan::ServeReport{must(last.questions.serve[0])});
    report.applications["a"].state.status = "RUNNING";
    report.replicas = {model::ReplicaPlaces(1, pods)};
    return pass();
  }
};

TEST_F(ServingPlan, IsReadyOnlyWhileAReplicaLives) {
  replicas_are_on({"new-head"});
  EXPECT_EQ(condition("Ready"), "True NonZeroServeEndpoints");
  replicas_are_on({"a-worker-that-is-gone"});
  EXPECT_EQ(condition("Ready"), "False NoServeReplicas");
  scene.serve[0].reset();
  pass();
  EXPECT_EQ(condition("Ready"), "False NoServeReplicas");
  replicas_are_on({""});
  EXPECT_EQ(condition("Ready"), "True NonZeroServeEndpoints");
}

TEST_F(ServingPlan, HoldsAnEvictedHeadWhileAnotherClusterStarts) {
  head.deleting = head.is_evicted = true;
  head.closed = plan::PodView::Closed::kPod;
  EXPECT_THAT(replicas_are_on({"new-head"}), Not(Contains("release new-head")));
  EXPECT_EQ(condition("Ready"), "True NonZeroServeEndpoints");
  EXPECT_EQ(condition("UpgradeInProgress"), "True BothActivePendingClustersExist");
  service = with(service, "spec: {upgradeStrategy: {type: None}}");
  EXPECT_THAT(pass(), Contains("release new-head"));
}

TEST_F(ServicePlan, ThatIsDeletedKeepsItsFinalizerUntilItsClustersAreGone) {
  service = with(service, "metadata: {deletionTimestamp: '2030-01-01T00:00:00Z'}");
  EXPECT_THAT(pass(), ElementsAre("delete new-uid"));
  scene.owned_clusters.clear();
  EXPECT_THAT(pass(), ElementsAre(HasSubstr(R"("finalizers":[])")));
}

}  // namespace
}  // namespace helio::testing
