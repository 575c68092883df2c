#include "base/encoding.h"
#include "os/event_loop.h"
#include "support/check.h"
#include "webhook/review.h"

namespace helio::testing {
namespace {

Task<std::vector<Json>> at_once(std::vector<Json> pods) { co_return pods; }

/// As KubeRay makes it, with these labels more.
Json tpu_pod(std::string_view labels = "{}", std::string_view topology = "2x2x2") {
  Json pod =
      stored_tpu_cluster("{}", "tpu-v4-podslice", topology).at_pointer("/spec/workerGroupSpecs/0/template");
  pod = with(
      pod,
      "{kind: Pod, metadata: {generateName: c-g-worker-, labels: {ray.io/cluster: c, ray.io/group: g}}}");
  return with(pod, fmt::format("metadata: {{labels: {}}}", labels));
}

std::string indices(std::string_view slice, std::string_view host) {
  return fmt::format(
      "{{ray.io/worker-group-replica-index: '{}', ray.io/replica-host-index: '{}', "
      "ray.io/worker-group-replica-name: x}}",
      slice, host);
}

std::string variable(JsonView pod, std::string_view name) {
  return pod["spec"]["containers"][0]["env"].item_with("name", name)["value"].text();
}

class Webhook : public ::testing::Test {
 protected:
  net::Response post(const std::string& path, std::string body) {
    return os::block_on(
        webhook::answer({.method = "POST", .target = path, .body = std::move(body)}, list_pods));
  }

  /// `more` is a merge patch of the request.
  Json review(const std::string& path, const Json& object, const Json& more = JsonObject()) {
    Json request = JsonObject{{"uid", "u"}, {"namespace", "ns"}, {"operation", "CREATE"}, {"object", object}};
    merge_patch(request, more);
    const Json reply = parse_json(post(path, to_json_text(JsonObject{{"request", request}})).body);
    EXPECT_EQ(reply.at_pointer("/response/uid"), "u");
    return reply.at("response");
  }

  std::string denial(const std::string& path, const Json& object, const Json& more = JsonObject()) {
    const Json response = review(path, object, more);
    EXPECT_NE(JsonView(response)["allowed"].is_true(), JsonView(response)["status"].exists());
    return JsonView(response)["status"]["message"].text();
  }

  Json admit(Json pod, const Json& more = JsonObject()) {
    const Json patch = parse_json(must(from_base64(JsonView(review("/mutate", pod, more))["patch"].text())));
    for (const JsonView step : patch.as_array()) {
      const std::string path = step["path"].text();
      value_at(pod.at_pointer(path.substr(0, path.rfind('/'))), {path.substr(path.rfind('/') + 1)}) =
          step["value"].json();
    }
    return pod;
  }

  std::string store(const Json& pod) {
    return JsonView(stored.emplace_back(admit(pod)))["spec"]["hostname"].text();
  }

  std::vector<Json> stored;
  webhook::ListPods list_pods{[this](const kube::Selection&) { return at_once(stored); }};
};

TEST_F(Webhook, GivesAHostThePlaceThatItsLabelsSay) {
  const Json pod = admit(tpu_pod(indices("5", "1")));
  EXPECT_EQ(pod.at_pointer("/spec/hostname"), "g-5-1");
  EXPECT_EQ(variable(pod, "TPU_WORKER_HOSTNAMES"), "g-5-0.c-headless,g-5-1.c-headless");
  EXPECT_EQ(pod.at_pointer("/metadata/labels/replicaIndex"), "g-5");
  EXPECT_FALSE(JsonView(review("/mutate", pod))["patch"].exists());
}

TEST_F(Webhook, WithoutLabelsFillsTheGapsAndRepeatsNoPlace) {
  for (const char* expected : {"g-0-0", "g-0-1", "g-1-0", "g-1-1", "g-2-0", "g-2-1"})
    EXPECT_EQ(store(tpu_pod()), expected);
  stored.erase(stored.begin() + 2, stored.begin() + 4);
  for (const char* expected : {"g-1-0", "g-1-1", "g-3-0"}) EXPECT_EQ(store(tpu_pod()), expected);
}

TEST_F(Webhook, SingleHostsGetDifferentNames) {
  const Json pod = tpu_pod("{ray.io/worker-group-replica-index: '0'}", "2x2x1");
  store(pod);
  EXPECT_EQ(variable(stored.at(0), "TPU_NAME"), "g-0");
  EXPECT_EQ(variable(admit(pod), "TPU_NAME"), "g-1");
}

TEST_F(Webhook, ASingleHostThatHasItsPlaceFromItsLabelKeepsARandomName) {
  const Json pod = admit(tpu_pod("{ray.io/worker-group-replica-index: '3'}", "2x2x1"));
  EXPECT_EQ(variable(pod, "TPU_NAME"), "g-3");
  EXPECT_FALSE(JsonView(pod)["metadata"]["name"].exists());
}

TEST_F(Webhook, APodThatWasNeverStoredHoldsNoPlaceAndTwoThatChooseOneChooseOnePodName) {
  const Json first = admit(tpu_pod());
  EXPECT_EQ(admit(tpu_pod()).at_pointer("/metadata/name"), first.at_pointer("/metadata/name"));
  EXPECT_EQ(store(tpu_pod()), "g-0-0");
  EXPECT_NE(admit(tpu_pod()).at_pointer("/metadata/name"), first.at_pointer("/metadata/name"));
}

TEST_F(Webhook, SaysWhyItDeniesAPod) {
  EXPECT_THAT(denial("/mutate", tpu_pod("{ray.io/group: null}")), HasSubstr("needs the label ray.io/group"));
  EXPECT_THAT(denial("/mutate", tpu_pod("{}", "")), HasSubstr("needs a topology"));
  EXPECT_THAT(denial("/mutate", tpu_pod(indices("one", "0"))), HasSubstr("replica-index is \"one\""));
  EXPECT_THAT(denial("/mutate", tpu_pod(indices("0", "2"))), HasSubstr("not a number below 2"));
  EXPECT_EQ(review("/mutate", yaml("{kind: Pod, spec: {containers: [{name: c}]}}")),
            yaml("{uid: u, allowed: true}"));
}

TEST_F(Webhook, ValidatesEveryKindAndOnUpdatesOnlyWhatIsNew) {
  const Json wrong = stored_tpu_cluster("numOfHosts: 4");
  const auto from = [](const Json& old) { return JsonObject{{"operation", "UPDATE"}, {"oldObject", old}}; };
  Json job = stored_job();
  value_at(job, {"spec", "rayClusterSpec"}) = wrong.at("spec");
  EXPECT_EQ(denial("/validate", stored_tpu_cluster()), "");
  EXPECT_THAT(denial("/validate", wrong), HasSubstr("set it to 2"));
  EXPECT_THAT(denial("/validate", job), HasSubstr("set it to 2"));
  EXPECT_THAT(denial("/validate", wrong, from(stored_tpu_cluster())), HasSubstr("set it to 2"));
  EXPECT_EQ(denial("/validate", stored_tpu_cluster("{numOfHosts: 4, replicas: 0}"), from(wrong)), "");
  EXPECT_EQ(review("/validate", stored_tpu_cluster("{}", "tpu-v9")).at("warnings").as_array().size(), 1);
}

TEST_F(Webhook, ServesKubeRaysPaths) {
  for (const Json& object : {stored_cluster(), stored_job(), stored_service()}) {
    const std::string path = "/validate-ray-io-v1-" + to_lower(JsonView(object)["kind"].text());
    EXPECT_EQ(denial(path, object), "");
    EXPECT_THAT(denial(path, with(object, "metadata: {name: 1st}")), HasSubstr("metadata.name"));
  }
  Json twins = stored_cluster();
  array_at(twins, {"spec", "workerGroupSpecs"})
      .push_back(stored_cluster().at_pointer("/spec/workerGroupSpecs/0"));
  EXPECT_THAT(denial("/validate-ray-io-v1-raycluster", twins), HasSubstr("another group is also called g"));
}

TEST_F(Webhook, RefusesWhatIsNoReviewAndAnswersProbes) {
  for (const char* body : {"", "{", "[]", "{}", R"({"request": {"kind": {"kind": "Secret"}}})"}) {
    EXPECT_EQ(post("/mutate", body).status, 400) << body;
    EXPECT_EQ(post("/validate?timeout=10s", body).status, 400) << body;
  }
  EXPECT_EQ(post("/", "").body, "kuberay-tpu-webhook");
}

}  // namespace
}  // namespace helio::testing
