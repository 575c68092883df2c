#include "layout/start_flags.h"

#include "layout/nodes.h"
#include "support/check.h"

namespace helio::testing {
namespace {

layout::StartFlags head_flags(std::string_view container, std::string_view head_group = "{}") {
  const Json json = stored_cluster(fmt::format("spec: {{headGroupSpec: {}}}", head_group), container);
  const auto spec = model::RayCluster::from(json).spec;
  return layout::start_flags(spec, spec.head, {});
}

TEST(StartFlags, TakeResourcesFromTheContainer) {
  struct Case {
    std::string resources, flag, value;
  };
  const std::vector<Case> cases = {
      {"{limits: {cpu: 1500m}, requests: {cpu: 1}}", "num-cpus", "2"},
      {"{requests: {cpu: 100m}}", "num-cpus", "1"},
      {"{limits: {memory: 2Gi}}", "memory", "2147483648"},
      {"{requests: {memory: 2Gi}}", "memory", ""},
      {"{limits: {nvidia.com/gpu: 2, amd.com/gpu: 3}}", "num-gpus", "3"},
      {"{limits: {amd.com/gpu: 0, nvidia.com/mig-1g.5gb: 2}}", "num-gpus", "2"},
      {"{requests: {nvidia.com/gpu: 1}}", "num-gpus", ""},
      {"{limits: {cpu: 1, nvidia.com/gpu: 0}}", "num-gpus", "0"},
      {"{limits: {nvidia.com/gpu.shared: 1}}", "num-gpus", ""},
      {"{claims: [{name: gpu}]}", "num-gpus", ""},
      {"{limits: {google.com/tpu: 4}}", "resources", R"('{"TPU":4}')"},
      {"{limits: {google.com/tpu: 4, aws.amazon.com/neuroncore: 2}}", "resources", R"('{"neuron_cores":2}')"},
      {"{limits: {vpc.amazonaws.com/efa: 32}}", "resources", ""},
  };
  for (const Case& one : cases)
    EXPECT_EQ(lookup(head_flags("resources: " + one.resources), one.flag), one.value) << one.resources;
}

TEST(StartFlags, LetTheUsersOwnWin) {
  const auto flags = head_flags("resources: {limits: {cpu: 4}}",
                                "{rayStartParams: {num-cpus: '0', block: 'false', dashboard-host: '::'}}");
  EXPECT_EQ(flags.at("num-cpus"), "0");
  EXPECT_EQ(flags.at("dashboard-host"), "::");
  EXPECT_EQ(flags.at("block"), "true");
}

TEST(StartFlags, AddAnAcceleratorToTheUsersResourcesHoweverTheyAreQuoted) {
  const auto merged = [](const std::string& word) {
    return head_flags("resources: {limits: {google.com/tpu: 4}}",
                      "{rayStartParams: {resources: " + to_json_text(Json(word)) + "}}")
        .at("resources");
  };
  EXPECT_EQ(merged(R"('{"A": 1}')"), R"('{"A":1,"TPU":4}')");
  EXPECT_EQ(merged(R"("{\"A\": 0.5}")"), R"('{"A":0.5,"TPU":4}')");
  EXPECT_EQ(merged(R"('{"TPU": 1}')"), R"('{"TPU": 1}')");
  EXPECT_EQ(merged("$RESOURCES"), "$RESOURCES");
}

TEST(StartFlags, TakeTheGroupsResourcesAndLabels) {
  const auto flags = head_flags(
      "resources: {limits: {cpu: 8}}",
      R"({resources: {CPU: 500m, GPU: "2", memory: 1Ki, "it's": "0.5", bad: x}, labels: {b: "2", a: "1"}})");
  EXPECT_EQ(flags.at("num-cpus"), "1");
  EXPECT_EQ(flags.at("num-gpus"), "2");
  EXPECT_EQ(flags.at("memory"), "1024");
  EXPECT_EQ(flags.at("resources"), R"('{"it'\''s":0.5}')");
  EXPECT_EQ(flags.at("labels"), "a=1,b=2");
}

TEST(StartCommand, SortsFlagsAndTurnsBooleansIntoSwitches) {
  EXPECT_EQ(layout::start_command(
                true, {{"z", "$Z"}, {"block", "True"}, {"quiet", "false"}, {"include-dashboard", "false"}}),
            "ray start --head --block --include-dashboard=false --z=$Z");
}

TEST(Nodes, AreTheHeadAndEachHostOfEachWantedReplica) {
  const auto spec =
      model::RayCluster::from(stored_cluster("{}", "{}", "{replicas: 5, maxReplicas: 2, numOfHosts: 2}"))
          .spec;
  Strings nodes;
  for (const layout::Node& node : layout::nodes_of(spec))
    nodes.push_back(fmt::format("{}/{}/{}", node.group->name, node.replica, node.host));
  EXPECT_THAT(nodes, ElementsAre("headgroup/0/0", "g/0/0", "g/0/1", "g/1/0", "g/1/1"));
}

}  // namespace
}  // namespace helio::testing
