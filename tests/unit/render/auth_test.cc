#include "render/pod/auth.h"

#include "render/all_objects.h"
#include "render/job/job.h"
#include "render/pod/pod.h"
#include "support/check.h"

namespace helio::testing {
namespace {

Json on_image(const std::string& image, std::string_view patch = "{}", const std::string& head = "") {
  return stored_cluster(patch, fmt::format("{{image: '{}', {}}}", image, head));
}

/// As the kubelet finds it, if no optional source has it.
std::string variable(JsonView container, std::string_view name) {
  std::string value;
  for (const JsonView entry : container["env"].items()) {
    const JsonView secret = entry["valueFrom"]["secretKeyRef"];
    if (entry["name"].text() != name || secret["optional"].is_true() ||
        entry["valueFrom"]["configMapKeyRef"].exists())
      continue;
    value = entry["value"].text_or("from " + secret["name"].text());
  }
  return value;
}

/// "mode token" of each container that is made for the cluster and for a job on it. They must all agree.
std::set<std::string> modes_of(const Json& stored, const render::Settings& settings = {}) {
  const auto cluster = model::RayCluster::from(with(stored, "spec: {enableInTreeAutoscaling: true}"));
  std::vector<Json> pods = render::all_objects(cluster, settings);
  pods.push_back(render::submitter_job(model::RayJob::from(stored_job()), cluster, "", settings)
                     .at_pointer("/spec/template"));
  std::set<std::string> modes;
  for (const JsonView pod : pods) {
    for (const char* list : {"initContainers", "containers"}) {
      for (const JsonView container : pod["spec"][list].items())
        modes.emplace(
            trim(variable(container, "RAY_AUTH_MODE") + " " + variable(container, "RAY_AUTH_TOKEN")));
    }
  }
  return modes;
}

TEST(Auth, DefaultsToWhatRayItselfDoes) {
  const std::vector<std::tuple<std::string, std::string, std::string>> cases = {
      {"rayproject/ray:2.61.0", "2.61.0", "token from c"},
      {"rayproject/ray:2.61.0-py311", "2.46.0", "token from c"},
      {"rayproject/ray:2.61.0", "null", "token from c"},
      {"rayproject/ray:nightly", "2.46.0", "token from c"},
      {"own:1", "3.0.0", "token from c"},
      {"rayproject/ray:2.60.1", "2.61.0", "disabled"},
      {"own:1", "2.54.0", "disabled"},
      {"own:1", "null", "disabled"}};
  for (const auto& [image, version, expected] : cases)
    EXPECT_THAT(modes_of(on_image(image, "spec: {rayVersion: " + version + "}")), ElementsAre(expected))
        << image << version;
}

TEST(Auth, FollowsTheSpecTheUsersVariablesAndTheSettings) {
  const std::string image = "rayproject/ray:2.61.0";
  render::Settings open;
  open.default_token_auth = false;
  EXPECT_THAT(modes_of(on_image(image), open), ElementsAre("disabled"));
  EXPECT_THAT(modes_of(on_image(image, "spec: {authOptions: {mode: token, secretName: own}}"), open),
              ElementsAre("token from own"));
  EXPECT_THAT(modes_of(on_image(image, "spec: {authOptions: {mode: disabled}}")), ElementsAre("disabled"));
  EXPECT_THAT(modes_of(on_image(image, "{}", "env: [{name: RAY_AUTH_MODE, value: disabled}]")),
              ElementsAre("disabled"));
  EXPECT_THAT(modes_of(on_image(image, "{}", "env: [{name: RAY_AUTH_TOKEN, value: mine}]"), open),
              ElementsAre("token mine"));
  EXPECT_THAT(modes_of(on_image("own:1", "{}", "env: [{name: RAY_AUTH_MODE, value: token}]")),
              ElementsAre("token from c"));
  render::Settings by_default_env;
  by_default_env.default_env = yaml("[{name: RAY_AUTH_MODE, value: disabled}]").as_array();
  EXPECT_THAT(modes_of(on_image(image), by_default_env), ElementsAre("disabled"));
}

TEST(Auth, LeavesTheLastWordToEnvFrom) {
  const auto cluster = model::RayCluster::from(on_image(
      "own:1", "{}", "envFrom: [{secretRef: {name: s}, prefix: RAY_}, {secretRef: {name: t}, prefix: X_}]"));
  const render::Auth auth(cluster, {});
  Json container;
  Json pod_spec;
  auth.apply_to(container, pod_spec);
  EXPECT_EQ(JsonView(container)["env"][0].json(), yaml("{name: RAY_AUTH_MODE, value: disabled}"));
  EXPECT_EQ(
      JsonView(container)["env"][1].json(),
      yaml("{name: RAY_AUTH_MODE, valueFrom: {secretKeyRef: {name: s, key: AUTH_MODE, optional: true}}}"));
  EXPECT_EQ(auth.requires_token(), std::nullopt);
  EXPECT_THAT(auth.token_sources(), ElementsAre(render::TokenSource{"s", "AUTH_TOKEN", "", true}));
}

TEST(Auth, OfANewWorkerIsThatOfTheRunningHeadWhateverTheSpecSaysNow) {
  const auto cluster =
      model::RayCluster::from(on_image("rayproject/ray:2.61.0", "spec: {authOptions: {mode: token}}"));
  const Json open_head = yaml("env: [{name: RAY_AUTH_MODE, value: disabled}]");
  const Json worker = render::ray_pod(cluster, {cluster.spec.workers.data()}, "", {}, open_head);
  EXPECT_EQ(variable(render::ray_container_of(worker), "RAY_AUTH_MODE"), "disabled");
  EXPECT_EQ(variable(render::ray_container_of(worker), "RAY_AUTH_TOKEN"), "");
}

TEST(Auth, GoesToTheUsersOtherContainersOnlyIfTheyMayRunRay) {
  const auto cluster = model::RayCluster::from(with(on_image("", "spec: {rayVersion: 2.61.0}"),
                                                    R"(spec: {headGroupSpec: {template: {spec: {containers: [
      {name: ray, image: own}, {name: same, image: own}, {name: calls, image: x, args: [ray status]}, {name: logs, image: x}]}}}})"));
  const Json head = render::ray_pod(cluster, {&cluster.spec.head}, "", {});
  Strings tokens;
  for (const JsonView container : JsonView(head)["spec"]["containers"].items())
    tokens.push_back(variable(container, "RAY_AUTH_TOKEN"));
  EXPECT_THAT(tokens, ElementsAre("from c", "from c", "from c", ""));
  EXPECT_EQ(variable(render::ray_container_of(head), "RAY_AUTH_SKIP_METRICS"), "1");
}

}  // namespace
}  // namespace helio::testing
