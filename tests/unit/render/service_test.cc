#include "render/all_objects.h"
#include "render/network/services.h"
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
  EXPECT_EQ(pods["true"].at_pointer("/readinessProbe/httpGet"), yaml("{path: /-/healthz, port: 8000}"));
  EXPECT_THAT(to_json_text(pods["true"].at("livenessProbe")), Not(HasSubstr("8000")));
  EXPECT_THAT(to_json_text(pods["true"].at("env")), HasSubstr("RAY_SERVE_KV_TIMEOUT_S"));
}

/// The ports of the serve Service, and the readiness probe of a worker.
std::pair<Json, Json> ports_with(const std::string& head_ports, const std::string& config,
                                 const std::string& spec = "{}") {
  Json service = stored_service("spec: " + spec);
  value_at(service, {"spec", "rayClusterConfig"}) = stored_cluster("{}", "ports: " + head_ports).at("spec");
  value_at(service, {"spec", "serveConfigV2"}) = config;
  EXPECT_THAT(texts_of(render::check_for_kubernetes(service, {})), IsEmpty());
  const std::vector<Json> objects = render::all_objects(model::RayService::from(service), {});
  const auto worker = std::ranges::find(
      objects, "worker", [](JsonView one) { return one["metadata"]["labels"]["ray.io/node-type"].text(); });
  return {objects.back().at_pointer("/spec/ports"),
          worker->at_pointer("/spec/containers/0/readinessProbe/httpGet")};
}

TEST(ServiceObjects, LeadToWhereServeListensWhateverPortsTheHeadLists) {
  const std::string gcs_only = "[{name: gcs, containerPort: 6379}]";
  EXPECT_EQ(ports_with(gcs_only, "{}").first, yaml("[{name: serve, port: 8000}]"));
  for (const std::string& listed :
       {gcs_only, std::string("[]"), std::string("[{name: serve, containerPort: 8000}]")}) {
    EXPECT_EQ(ports_with(listed, "http_options: {port: 9000}"),
              std::pair(yaml("[{name: serve, port: 9000}]"), yaml("{path: /-/healthz, port: 9000}")));
  }
  EXPECT_EQ(ports_with("[]", "grpc_options: {grpc_servicer_functions: [f]}").first,
            yaml("[{name: serve, port: 8000}, {name: serve-grpc, port: 9000}]"));
  EXPECT_EQ(ports_with("[]", "http_options: {port: 9000}",
                       "{serveService: {spec: {ports: [{name: serve, port: 80}]}}}")
                .first,
            yaml("[{name: serve, port: 80, targetPort: 9000}]"));
  EXPECT_EQ(ports_with(gcs_only, "{}", "{serveService: {spec: {ports: [{port: 80}]}}}").first,
            yaml("[{port: 80}]"));
  EXPECT_EQ(ports_with("[]", "http_options: {ssl_certfile: f}").second.at("scheme"), "HTTPS");
  EXPECT_EQ(ports_with("[]", "proxy_location: HeadOnly").second.at("path"), "/api/healthz");
}

}  // namespace
}  // namespace helio::testing
