#include "render/pod/tpu.h"

#include "model/name_rules.h"
#include "model/validate.h"
#include "render/all_objects.h"
#include "support/check.h"

namespace helio::testing {
namespace {

std::vector<Json> objects_of(const Json& cluster, const render::Settings& settings = {}) {
  return render::all_objects(model::RayCluster::from(cluster), settings);
}

std::vector<Json> workers_of(const Json& cluster, const render::Settings& settings = {}) {
  std::vector<Json> objects = objects_of(cluster, settings);
  std::erase_if(
      objects, [](JsonView one) { return one["metadata"]["labels"]["ray.io/node-type"].text() != "worker"; });
  return objects;
}

/// In their order, which decides what "$(NAME)" can refer to.
Strings variables_of(JsonView pod, size_t container = 0) {
  Strings found;
  for (const JsonView one : pod["spec"]["containers"][container]["env"].items()) {
    const std::string name = one["name"].text();
    if (name.starts_with("TPU_") || name.starts_with("MEGASCALE_"))
      found.push_back(name + "=" + one["value"].text_or(one["valueFrom"]["fieldRef"]["fieldPath"].text()));
  }
  return found;
}

Json with_variables(Json cluster, std::string_view variables) {
  for (Json& container : cluster.at_pointer("/spec/workerGroupSpecs/0/template/spec/containers").as_array())
    value_at(container, {"env"}) = yaml(variables);
  return cluster;
}

bool has_headless_service(const Json& cluster, const std::string& name) {
  return std::ranges::any_of(objects_of(cluster), [&](JsonView one) {
    return one["kind"].text() == "Service" && one["metadata"]["name"].text() == name;
  });
}

TEST(TpuPods, EachHostKnowsItselfAndItsOwnSlice) {
  const Json pod = workers_of(with(stored_tpu_cluster("groupName: tpu"), "metadata: {name: demo}")).at(2);
  EXPECT_EQ(pod.at_pointer("/spec/hostname"), "tpu-1-0");
  EXPECT_EQ(pod.at_pointer("/spec/subdomain"), "demo-headless");
  EXPECT_EQ(pod.at_pointer("/metadata/labels/replicaIndex"), "tpu-1");
  EXPECT_THAT(variables_of(pod),
              ElementsAre("TPU_WORKER_ID=0", "TPU_NAME=tpu-1",
                          "TPU_WORKER_HOSTNAMES=tpu-1-0.demo-headless,tpu-1-1.demo-headless",
                          "TPU_DEVICE_PLUGIN_HOST_IP=status.hostIP",
                          "TPU_DEVICE_PLUGIN_ADDR=$(TPU_DEVICE_PLUGIN_HOST_IP):2112"));
}

TEST(TpuPods, ASliceDoesNotDependOnHowManyThereAre) {
  EXPECT_EQ(variables_of(workers_of(stored_tpu_cluster("replicas: 1")).at(1)),
            variables_of(workers_of(stored_tpu_cluster("replicas: 9")).at(1)));
}

TEST(TpuPods, ASingleHostHasANameButNoPeers) {
  const Json pod = workers_of(stored_tpu_cluster("numOfHosts: 1", "tpu-v6e-slice", "2x2")).at(1);
  EXPECT_THAT(variables_of(pod), ElementsAre("TPU_WORKER_ID=0", "TPU_NAME=g-1", StartsWith("TPU_DEVICE"),
                                             StartsWith("TPU_DEVICE")));
  EXPECT_FALSE(JsonView(pod)["spec"]["hostname"].exists());
  EXPECT_FALSE(JsonView(pod)["spec"]["affinity"].exists());
}

TEST(TpuPods, OnV7xEachContainerWithChipsIsAWorker) {
  const Json cluster = with_variables(stored_tpu_cluster("{}", "tpu7x", "2x2x2", {2, 0, 2}),
                                      "[{name: MEGASCALE_NUM_SLICES, value: '2'}]");
  const Json pod = workers_of(cluster).at(3);
  EXPECT_THAT(variables_of(pod, 0), Contains("TPU_WORKER_ID=2"));
  EXPECT_THAT(variables_of(pod, 1), ElementsAre("MEGASCALE_NUM_SLICES=2"));
  const char* addresses =
      "TPU_PROCESS_ADDRESSES=g-1-0.c-headless:8471,g-1-0.c-headless:8472,"
      "g-1-1.c-headless:8471,g-1-1.c-headless:8472";
  EXPECT_THAT(variables_of(pod, 2),
              ::testing::IsSupersetOf(
                  {"TPU_WORKER_ID=3", "TPU_PROCESS_PORT=8472", addresses, "MEGASCALE_SLICE_ID=1",
                   "MEGASCALE_COORDINATOR_ADDRESS=g-0-0.c-headless:8081", "MEGASCALE_PORT=8082"}));
}

TEST(TpuPods, SingleHostsThatWorkTogetherCanFindTheirCoordinator) {
  const Json cluster = with_variables(stored_tpu_cluster("numOfHosts: 1", "tpu-v6e-slice", "2x2"),
                                      "[{name: MEGASCALE_NUM_SLICES, value: '2'}]");
  const std::vector<Json> pods = workers_of(cluster);
  EXPECT_THAT(
      variables_of(pods.at(1)),
      ::testing::IsSupersetOf({"MEGASCALE_COORDINATOR_ADDRESS=g-0-0.c-headless", "MEGASCALE_PORT=8081"}));
  EXPECT_EQ(pods.at(0).at_pointer("/spec/hostname"), "g-0-0");
  EXPECT_TRUE(has_headless_service(cluster, "c-headless"));
}

TEST(TpuPods, TheUsersValuesStandUnlessTheyArePlaceholdersAndNoneIsDoubled) {
  const Json cluster = with_variables(stored_tpu_cluster(), R"(
    - {name: TPU_WORKER_ID, value: "0"}
    - {name: TPU_WORKER_HOSTNAMES, value: localhost}
    - {name: TPU_NAME, valueFrom: {fieldRef: {fieldPath: metadata.name}}}
    - {name: TPU_DEVICE_PLUGIN_HOST_IP, value: mine})");
  EXPECT_THAT(variables_of(workers_of(cluster).at(1)),
              ElementsAre("TPU_WORKER_ID=1", "TPU_WORKER_HOSTNAMES=g-0-0.c-headless,g-0-1.c-headless",
                          "TPU_NAME=metadata.name", "TPU_DEVICE_PLUGIN_HOST_IP=mine",
                          StartsWith("TPU_DEVICE_PLUGIN_ADDR")));
}

TEST(TpuPods, SliceAffinityIsAddedToTheUsers) {
  const Json pod = workers_of(stored_tpu_cluster(R"(template: {spec: {affinity: {
    nodeAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: 1}]},
    podAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: mine}]}}}})"))
                       .at(0);
  const JsonView affinity = JsonView(pod)["spec"]["affinity"];
  const JsonView together = affinity["podAffinity"]["requiredDuringSchedulingIgnoredDuringExecution"];
  EXPECT_TRUE(affinity["nodeAffinity"].exists());
  EXPECT_EQ(together[0]["topologyKey"].text(), "mine");
  EXPECT_EQ(
      together[1].json(),
      yaml(fmt::format(R"(
    topologyKey: cloud.google.com/gke-nodepool
    labelSelector:
      matchExpressions:
      - {{key: ray.io/worker-group-replica-name, operator: In, values: [{}]}}
      - {{key: ray.io/cluster, operator: In, values: [c]}})",
                       JsonView(pod)["metadata"]["labels"]["ray.io/worker-group-replica-name"].text())));
  EXPECT_EQ(affinity["podAntiAffinity"]["requiredDuringSchedulingIgnoredDuringExecution"].items().size(), 3);
}

TEST(TpuPods, NeitherATemplatesLabelsNorAGateTakeTheIdentityAway) {
  render::Settings without_labels;
  without_labels.index_labels = false;
  const Json cluster = stored_tpu_cluster("template: {metadata: {labels: {app.kubernetes.io/name: mine}}}");
  EXPECT_THAT(variables_of(workers_of(cluster, without_labels).at(3)), Contains("TPU_WORKER_ID=1"));
}

TEST(TpuPods, HostNamesResolveUnderAClusterNameOfAnyLength) {
  for (size_t length = 42; length <= 53; ++length) {
    const std::string name(length, 'c');
    const Json cluster = with(stored_tpu_cluster(), fmt::format("metadata: {{name: {}}}", name));
    const Json pod = workers_of(cluster).at(0);
    const std::string domain = JsonView(pod)["spec"]["subdomain"].text();
    EXPECT_FALSE(model::validate(cluster, Severity::kError).has_errors());
    EXPECT_TRUE(model::is_service_name(domain) && has_headless_service(cluster, domain)) << domain;
    EXPECT_THAT(variables_of(pod), Contains(fmt::format("TPU_WORKER_HOSTNAMES=g-0-0.{0},g-0-1.{0}", domain)));
  }
}

TEST(TpuPods, OtherPodsAreUntouched) {
  const Json pod = workers_of(stored_tpu_cluster("{}", "", "", {0})).at(0);
  EXPECT_THAT(to_json_text(pod), Not(::testing::ContainsRegex("TPU_|replicaIndex|affinity|subdomain")));
}

TEST(TpuPods, AWebhooksRewriteIsNoticed) {
  const Json pod = workers_of(stored_tpu_cluster()).at(0);
  EXPECT_FALSE(render::has_lost_tpu_identity(pod));
  EXPECT_TRUE(render::has_lost_tpu_identity(with(pod, "spec: {subdomain: cut}")));
  EXPECT_TRUE(render::has_lost_tpu_identity(with(pod, "spec: {affinity: {podAntiAffinity: null}}")));
}

}  // namespace
}  // namespace helio::testing
