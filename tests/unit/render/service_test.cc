#include "render/all_objects.h"
#include "render/services.h"
#include "render/support.h"
#include "support/check.h"

namespace helio::testing {
namespace {

Json serve_service_with(std::string_view base) {
  const auto service =
      model::RayService::from(stored_service(fmt::format("spec: {{serveService: {}}}", base)));
  return render::stable_serve_service(
      service, model::RayCluster::from(
                   stored_cluster("{}",
                                  "ports: [{name: serve, containerPort: 8000}, {name: serve-grpc, "
                                  "containerPort: 9000}, {name: dashboard, containerPort: 8265}]")));
}

TEST(ServiceObjects, TheServeServiceKeepsTheUsersChoicesButNotTheirSelector) {
  const Json service = serve_service_with(
      R"({metadata: {name: mine, labels: {team: a}}, spec: {type: NodePort, selector: {x: z},
      ports: [{name: serve, port: 80, targetPort: 8000}, {name: other, port: 1}]}})");
  EXPECT_EQ(ObjectRef::of(service).name, "mine");
  EXPECT_EQ(ObjectMeta::of(service).labels, (StringMap{{"team", "a"},
                                                       {"ray.io/serve", "s-serve"},
                                                       {"ray.io/originated-from-cr-name", "s"},
                                                       {"ray.io/originated-from-crd", "RayService"}}));
  EXPECT_EQ(service.at("spec"), yaml(R"({type: NodePort, selector: {ray.io/cluster: c, ray.io/serve: "true"},
      ports: [{name: serve, port: 80, targetPort: 8000}, {name: serve-grpc, port: 9000}]})"));
}

TEST(ServiceObjects, OnlyWorkersStartOutTakingRequestsAndAreReadyWithTheirProxy) {
  std::map<std::string, Json> pods;
  for (const Json& object : render::all_objects(model::RayService::from(stored_service()), {})) {
    if (ObjectRef::of(object).kind == "Pod")
      pods[JsonView(object)["metadata"]["labels"]["ray.io/serve"].text()] =
          object.at_pointer("/spec/containers/0");
  }
  EXPECT_EQ(pods["false"].at("name"), "head");
  EXPECT_EQ(pods["true"].at_pointer("/readinessProbe/failureThreshold"), 1);
  EXPECT_THAT(to_json_text(pods["true"].at("readinessProbe")), HasSubstr("localhost:8000/-/healthz"));
  EXPECT_THAT(to_json_text(pods["true"].at("livenessProbe")), Not(HasSubstr("8000")));
  EXPECT_THAT(to_json_text(pods["true"].at("env")), HasSubstr("RAY_SERVE_KV_TIMEOUT_S"));
}

TEST(ServiceObjects, NeedAPortToServeOn) {
  Json service = stored_service();
  value_at(service, {"spec", "rayClusterConfig"}) =
      stored_cluster("{}", "ports: [{name: gcs, containerPort: 6379}]").at("spec");
  EXPECT_THAT(texts_of(render::check_for_kubernetes(service, {})),
              ElementsAre(HasSubstr("name a port serve")));
  EXPECT_THAT(texts_of(render::check_for_kubernetes(
                  with(service, "spec: {serveService: {spec: {ports: [{port: 80}]}}}"), {})),
              IsEmpty());
}

}  // namespace
}  // namespace helio::testing
