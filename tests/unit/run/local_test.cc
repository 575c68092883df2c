#include "run/local/container_env.h"
#include "run/local/fitness.h"
#include "run/local/ports.h"
#include "run/local/prepare.h"
#include "support/check.h"

namespace helio::testing {
namespace {

namespace local = run::local;

constexpr int64_t kGiB = int64_t{1} << 30U;
constexpr os::Machine kLaptop{
    .cpus = 4, .gpus = 0, .free_memory_bytes = 8 * kGiB, .free_shared_memory_bytes = 8 * kGiB};

local::Preparation prepare(const std::vector<Json>& objects, const local::RunChoices& choices = {}) {
  std::string text;
  for (const Json& object : objects) text += to_json_text(object) + "\n";
  return local::prepare(model::read_manifest(text, "f"), choices, kLaptop, {});
}

Strings findings_of(const local::Preparation& prepared) {
  Strings texts;
  for (const model::Finding& finding : prepared.findings) texts.push_back(finding.text());
  return texts;
}

local::ClusterCommands commands_of(const std::vector<Json>& objects, const StringMap& environment = {}) {
  uint16_t next_port = 20000;
  return local::node_commands(prepare(objects).workload, {"/opt/ray", "/run", environment, kLaptop,
                                                          [&](uint16_t) { return next_port++; }});
}

TEST(LocalRun, ChoosesTheJobAndTheClusterThatItSelects) {
  const Json job = stored_job("spec: {rayClusterSpec: null, clusterSelector: {ray.io/cluster: c}}");
  const local::Preparation prepared = prepare({stored_cluster(), job});
  EXPECT_EQ(must(prepared.run.job).request.at("entrypoint"), "python main.py");
  EXPECT_EQ(prepared.workload.spec.desired_worker_pods(), 2);
  EXPECT_THAT(findings_of(prepare({job})), ElementsAre(HasSubstr("not in this file")));
}

TEST(LocalRun, AsksWhichOfSeveralToRun) {
  const std::vector<Json> jobs = {stored_job(), stored_job("metadata: {name: k}")};
  EXPECT_THAT(error_of([&] { prepare(jobs); }), HasSubstr("choose among j, k with --name"));
  EXPECT_EQ(prepare(jobs, {.name = "k"}).workload.name, "k");
}

TEST(LocalRun, NamesEachMeaninglessFieldOnce) {
  const Json cluster = stored_cluster(
      "spec: {enableInTreeAutoscaling: false, headGroupSpec: {template: {spec: {nodeSelector: {a: b}, "
      "volumes: [{name: v}], tolerations: []}}}}");
  EXPECT_THAT(prepare({cluster}).meaningless_fields, ElementsAre("image", "nodeSelector", "volumes"));
}

TEST(LocalRun, OnlyWarnsOfTooManyCpusAndGpus) {
  EXPECT_THAT(findings_of(prepare(
                  {stored_cluster("{}", "resources: {limits: {cpu: 64, memory: 1Ti, nvidia.com/gpu: 1}}")})),
              ElementsAre(HasSubstr("warning: spec: asks for 64 CPUs and this machine has 4"),
                          HasSubstr("asks for 1 GPU and")));
}

TEST(LocalRun, RefusesMoreNodesThanMemoryCanStartWithAWayOutThatWorks) {
  const Json cluster = stored_cluster("{}", "{}", "{replicas: 2147483647, minReplicas: 100}");
  EXPECT_THAT(findings_of(prepare({cluster})), ElementsAre(HasSubstr("run with --max-workers 22")));
  const local::Preparation limited = prepare({cluster}, {.max_workers = 22});
  EXPECT_THAT(findings_of(limited), IsEmpty());
  EXPECT_EQ(limited.workload.spec.desired_worker_pods(), 22);
}

TEST(LocalNodes, KeepTheirPodsFlagsButListenOnLoopbackAlone) {
  const auto commands =
      commands_of({stored_cluster("spec: {headGroupSpec: {rayStartParams: {dashboard-host: 0.0.0.0, port: "
                                  "'6379', node-ip-address: $POD_IP}}}",
                                  "resources: {limits: {cpu: 3, memory: 1Gi}}")});
  ASSERT_EQ(commands.nodes.size(), 3);
  const std::string head = commands.nodes[0].command.argv.at(2);
  for (const char* flag :
       {" --num-cpus=3", " --memory=1073741824", " --object-store-memory=322122547", " --num-gpus=0",
        " --dashboard-host=127.0.0.1", " --node-ip-address=127.0.0.1", " --port=20001"}) {
    EXPECT_THAT(head, HasSubstr(flag));
  }
  EXPECT_THAT(commands.nodes[2].command.argv.at(2), HasSubstr(" --address=127.0.0.1:20001"));
  EXPECT_NE(commands.nodes[1].agent_port, commands.nodes[2].agent_port);
}

TEST(LocalNodes, GetNoLargerAnObjectStoreThanRayTakesOnAMac) {
  const model::ClusterSpec spec = prepare({stored_cluster()}).workload.spec;
  constexpr os::Machine kMac{.free_memory_bytes = 64 * kGiB,
                             .free_shared_memory_bytes = 500 * kGiB,
                             .largest_shared_mapping_bytes = 2 * kGiB};
  EXPECT_EQ(local::object_store_bytes(spec, spec.head, kMac), 2 * kGiB);
}

TEST(LocalNodes, GetTheirPodsVariablesOverTheUsersOwn) {
  const Json cluster = stored_cluster("{}", R"yaml(
    resources: {limits: {cpu: 1500m, nvidia.com/gpu: 2}}
    envFrom: [{prefix: CM_, configMapRef: {name: map}}]
    env:
      - {name: SHARED, value: "$(CM_KEY)-$$(CM_KEY)-$(UNKNOWN)"}
      - {name: SECRET, valueFrom: {secretKeyRef: {name: secret, key: k}}}
      - {name: ABSENT, valueFrom: {secretKeyRef: {name: elsewhere, key: k}}}
      - {name: POD, valueFrom: {fieldRef: {fieldPath: metadata.name}}}
      - {name: CPUS, valueFrom: {resourceFieldRef: {resource: limits.cpu}}})yaml");
  const std::vector<Json> objects = {
      cluster, yaml("{apiVersion: v1, kind: ConfigMap, metadata: {name: map}, data: {KEY: v}}"),
      yaml("{apiVersion: v1, kind: Secret, metadata: {name: secret}, data: {k: aGk=}}")};
  const StringMap variables = commands_of(objects, {{"SHARED", "mine"},
                                                    {"ABSENT", "exported"},
                                                    {"RAY_ADDRESS", "production:6379"},
                                                    {"RAY_AUTH_TOKEN", "x"},
                                                    {"CUDA_VISIBLE_DEVICES", "3"}})
                                  .nodes[0]
                                  .command.environment;
  const StringMap expected = {{"SHARED", "v-$(CM_KEY)-$(UNKNOWN)"},
                              {"SECRET", "hi"},
                              {"ABSENT", "exported"},
                              {"POD", "c-head"},
                              {"CPUS", "2"},
                              {"RAY_CLUSTER_NAME", "c"},
                              {"RAY_NODE_TYPE_NAME", "headgroup"},
                              {"RAY_ADDRESS", "127.0.0.1:20001"},
                              {"RAY_AUTH_MODE", "token"},
                              {"RAY_AUTH_TOKEN", ""},
                              {"CUDA_VISIBLE_DEVICES", "3,absent1"}};
  for (const auto& [name, value] : expected) EXPECT_EQ(lookup(variables, name), value) << name;
  EXPECT_THAT(findings_of(prepare(objects)), Contains(HasSubstr("the source of ABSENT is not in this file")));
}

TEST(LocalJobs, ExitAsAShellWould) {
  const auto code_of = [](const std::string& status, std::optional<int64_t> code) {
    return ray::exit_code_of({status, "", code, {}, {}});
  };
  EXPECT_EQ(code_of("SUCCEEDED", 0), 0);
  EXPECT_EQ(code_of("FAILED", 7), 7);
  EXPECT_EQ(code_of("FAILED", -9), 137);
  EXPECT_EQ(code_of("FAILED", std::nullopt), 1);
}

TEST(LocalPorts, AreNeverClaimedByTwoRunsAtOnce) {
  local::PortClaims first;
  local::PortClaims second;
  const uint16_t port = first.claim();
  EXPECT_NE(second.claim(port), port);
}

TEST(LocalNodes, EachGetGpusOfTheirOwnWhileThereAreEnough) {
  const Json cluster = with(stored_cluster(), R"(spec: {workerGroupSpecs: [{groupName: g, replicas: 3,
      template: {spec: {containers: [{name: w, image: ray, resources: {limits: {nvidia.com/gpu: 1}}}]}}}]})");
  const auto gpus_with = [&](const StringMap& environment) {
    Strings gpus;
    for (const auto& node : commands_of({cluster}, environment).nodes)
      gpus.push_back(lookup(node.command.environment, "CUDA_VISIBLE_DEVICES"));
    return Strings(gpus.begin() + 1, gpus.end());
  };
  EXPECT_THAT(gpus_with({}), ElementsAre("0", "1", "2"));
  EXPECT_THAT(gpus_with({{"CUDA_VISIBLE_DEVICES", "5,7"}}), ElementsAre("5", "7", "5"));
}

}  // namespace
}  // namespace helio::testing
