#include "model/cluster/tpu.h"

#include "model/validate.h"
#include "support/check.h"

namespace helio::testing {
namespace {

Strings problems_of(const Json& object) { return texts_of(model::validate(object, Severity::kError)); }

std::string hosts(int64_t count) { return fmt::format("numOfHosts: {}", count); }

struct Shape {
  std::string accelerator;
  std::string topology;
  std::vector<int> chips;
  int64_t hosts;
};

TEST(Tpu, EachRealShapeHasItsHostsAndAWrongNumberIsToldTheRightOne) {
  const std::vector<Shape> shapes = {{"tpu-v4-podslice", "2x2x1", {4}, 1},
                                     {"tpu7x", "1x1x1", {1}, 1},
                                     {"tpu-v4-podslice", "2x2x2", {4}, 2},
                                     {"tpu-v4-podslice", "4x4x8", {4}, 32},
                                     {"tpu-v5p-slice", "2x2x4", {4}, 4},
                                     {"tpu-v5p-slice", "4x4x4", {4}, 16},
                                     {"tpu-v5-lite-podslice", "1x1", {1}, 1},
                                     {"tpu-v5-lite-podslice", "2x4", {8}, 1},
                                     {"tpu-v5-lite-device", "1x1", {1}, 1},
                                     {"tpu-v5-lite-device", "2x4", {8}, 1},
                                     {"tpu-v5-lite-podslice", "2x4", {4}, 2},
                                     {"tpu-v5-lite-podslice", "4x4", {4}, 4},
                                     {"tpu-v6e-slice", "2x2", {4}, 1},
                                     {"tpu-v6e-slice", "4x4", {4}, 4},
                                     {"tpu-v6e-slice", "16x16", {4}, 64},
                                     {"tpu7x", "2x2x2", {4}, 2},
                                     {"tpu7x", "4x4x4", {4}, 16},
                                     {"tpu7x", "2x2x2", {2, 2}, 2},
                                     {"tpu7x", "4x4x4", {2, 2}, 16}};
  for (const auto& [accelerator, topology, chips, count] : shapes) {
    SCOPED_TRACE(fmt::format("{} {}", accelerator, topology));
    EXPECT_THAT(problems_of(stored_tpu_cluster(hosts(count), accelerator, topology, chips)), IsEmpty());
    EXPECT_THAT(problems_of(stored_tpu_cluster(hosts(count + 1), accelerator, topology, chips)),
                ElementsAre(AllOf(StartsWith("error: spec.workerGroupSpecs[0].numOfHosts: is"),
                                  ::testing::EndsWith(fmt::format("; set it to {}", count)))));
  }
}

TEST(Tpu, ChipsAreTheRequestOrElseTheLimitOfEachContainer) {
  const Json pod = yaml(R"(containers:
    - resources: {requests: {google.com/tpu: "2"}, limits: {google.com/tpu: 3}}
    - resources: {limits: {google.com/tpu: 0}}
    - resources: {requests: {google.com/tpu: 0}, limits: {google.com/tpu: 1}})");
  EXPECT_EQ(must(model::TpuRequest::of(JsonView(pod))).chips, 3);
  EXPECT_THAT(must(model::TpuRequest::of(JsonView(pod))).containers, ElementsAre(0, 2));
  EXPECT_THAT(problems_of(stored_tpu_cluster("{}", "", "", {0})), IsEmpty());
}

TEST(Tpu, ExplainsWhatCannotRun) {
  const std::string v4 = "tpu-v4-podslice";
  const std::vector<std::pair<Json, std::string>> cases = {
      {stored_tpu_cluster("{}", v4, "2x4"), "tpu-v4-podslice has no topology 2x4; use one of 2x2x1,"},
      {stored_tpu_cluster("{}", v4, "4x4x6"), "or three multiples of 4"},
      {stored_tpu_cluster("{}", "tpu-v5-lite-device", "4x4"), "has no topology 4x4"},
      {stored_tpu_cluster("{}", v4, "2x2x2", {3}), "ask for 4, with numOfHosts 2"},
      {stored_tpu_cluster("{}", "tpu-v6e-slice", "4x4", {8}), "ask for 4, with numOfHosts 4"},
      {stored_tpu_cluster("{}", v4, ""), "gke-tpu-topology\"]: is missing"},
      {stored_tpu_cluster("groupName: TPU"), "gives TPU-1-1, which is not a host name"},
      {stored_tpu_cluster("groupName: a.b"), "not a host name"},
      {stored_tpu_cluster("groupName: " + std::string(60, 'g')), "shorten it by 1"},
      {stored_tpu_cluster("{replicas: 11, groupName: " + std::string(59, 'g') + "}"), "shorten it by 1"}};
  for (const auto& [cluster, problem] : cases)
    EXPECT_THAT(problems_of(cluster), ElementsAre(AllOf(StartsWith("error"), HasSubstr(problem))));
  for (const char* topology :
       {"2x", "x", "2xx2", "2X2", "2x-2", "0x2", "two", "2x2x2x2x2", "9999999999x9999999999"})
    EXPECT_THAT(problems_of(stored_tpu_cluster("{}", v4, topology)),
                ElementsAre(HasSubstr("is not a topology")))
        << topology;
}

TEST(Tpu, AnUnknownGenerationOnlyWarnsButMustStillAddUp) {
  EXPECT_THAT(problems_of(stored_tpu_cluster(hosts(3), "tpu-v9", "3x4")), ElementsAre(StartsWith("warning")));
  EXPECT_THAT(problems_of(stored_tpu_cluster("{}", "tpu-v9", "3x4")), Contains(HasSubstr("set it to 3")));
  EXPECT_THAT(problems_of(stored_tpu_cluster("{}", "tpu-v9", "3x3")),
              Contains(HasSubstr("asks for 4 in each Pod")));
  EXPECT_THAT(problems_of(stored_tpu_cluster("{}", "tpu-v9", "4096x4096x4096x4096")),
              Contains(HasSubstr("at most 4096")));
  EXPECT_THAT(problems_of(stored_tpu_cluster("{}", "", "")), ElementsAre(StartsWith("warning")));
}

TEST(Tpu, TheHeadIsOneHost) {
  const auto with_head = [](std::string_view topology) {
    Json cluster = stored_tpu_cluster(hosts(1), "tpu-v4-podslice", topology);
    value_at(cluster, {"spec", "headGroupSpec", "template"}) =
        cluster.at_pointer("/spec/workerGroupSpecs/0/template");
    return with(cluster, "spec: {workerGroupSpecs: null}");
  };
  EXPECT_THAT(problems_of(with_head("2x2x1")), IsEmpty());
  EXPECT_THAT(problems_of(with_head("2x2x2")), ElementsAre(HasSubstr("but there is one head")));
}

TEST(Tpu, JobsSchedulesAndServicesAreCheckedToo) {
  const Json spec = stored_tpu_cluster(hosts(4)).at("spec");
  for (auto [object, pointer] : {std::pair(stored_job(), "/spec/rayClusterSpec"),
                                 std::pair(stored_service(), "/spec/rayClusterConfig"),
                                 std::pair(stored_cron_job(), "/spec/jobTemplate/rayClusterSpec")}) {
    object.at_pointer(pointer) = spec;
    EXPECT_THAT(problems_of(object), ElementsAre(HasSubstr("set it to 2"))) << pointer;
  }
}

TEST(Tpu, WarnsOfWhatRaysAutoscalerGetsWrong) {
  const auto autoscaled = [](const Json& cluster, std::string_view spec) {
    return problems_of(
        with(with(cluster, "spec: {enableInTreeAutoscaling: true}"), fmt::format("spec: {}", spec)));
  };
  const auto warns = [](const char* text) {
    return ElementsAre(AllOf(StartsWith("warning"), HasSubstr(text)));
  };
  EXPECT_THAT(autoscaled(stored_tpu_cluster(), "{}"),
              warns("placement group of one TPU bundle for each host"));
  EXPECT_THAT(autoscaled(stored_tpu_cluster(), "{autoscalerOptions: {version: v1}}"), warns("set it to v2"));
  EXPECT_THAT(autoscaled(stored_tpu_cluster(), "{rayVersion: 2.46.0}"), warns("set it to v2"));
  EXPECT_THAT(autoscaled(stored_tpu_cluster(), "{autoscalerOptions: {upscalingMode: Conservative}}"),
              warns("Conservative"));
  EXPECT_THAT(autoscaled(stored_tpu_cluster("{}", "tpu7x"), "{}"), warns("turn autoscaling off"));
  EXPECT_THAT(autoscaled(stored_tpu_cluster(hosts(1), "tpu-v6e-slice", "2x2"), "{}"), IsEmpty());
}

TEST(Tpu, WarnsIfSlicesThatWorkTogetherAreMiscounted) {
  Json cluster = stored_tpu_cluster();
  value_at(cluster.at_pointer("/spec/workerGroupSpecs/0/template/spec/containers/0"), {"env"}) =
      yaml("[{name: MEGASCALE_NUM_SLICES, value: '2'}]");
  EXPECT_THAT(problems_of(cluster), IsEmpty());
  cluster.at_pointer("/spec/workerGroupSpecs/0/replicas") = 3;
  EXPECT_THAT(problems_of(cluster), ElementsAre(HasSubstr("is not MEGASCALE_NUM_SLICES, 2")));
}

}  // namespace
}  // namespace helio::testing
