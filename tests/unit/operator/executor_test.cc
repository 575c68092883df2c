#include "operator/executor.h"

#include "net/http.h"
#include "os/event_loop.h"
#include "support/check.h"
#include "support/model_api_server.h"

namespace helio::testing {
namespace {

struct SlowToReply final : ModelApiServer {
  Task<Json> create(Json object) override {
    const Json created = add(std::move(object));
    before_reply();
    co_return created;
  }

  std::function<void()> before_reply;
};

/// The parameter is how the Pod gets its name.
class PodCreation : public ::testing::TestWithParam<std::string> {
 protected:
  void SetUp() override {
    caches.assume(
        server.add(yaml("{apiVersion: ray.io/v1, kind: RayJob, metadata: {namespace: ns, name: j}}")));
    caches.assume(server.edit({"ray.io/v1", "RayJob", "ns", "j"}, yaml("status: {rayClusterName: c}")));
    job_was_woken = false;
  }

  void create_pod() {
    const Json pod =
        yaml("{apiVersion: v1, kind: Pod, metadata: {namespace: ns, labels: {ray.io/cluster: c}, " +
             GetParam() + ": c-pod}}");
    const std::vector<plan::Action> actions = {{plan::Create{pod}}};
    const op::Owner owner{cluster, {}};
    os::block_on(executor.perform(owner, actions));
  }

  [[nodiscard]] bool is_in_doubt() const { return caches.has_pods_in_doubt("RayCluster", "ns", "c"); }

  kube::WorkKey cluster{"RayCluster", "ns", "c"};
  SlowToReply server;
  kube::Client unused{std::make_shared<kube::Credentials>(kube::Access()), std::nullopt};
  op::PodNetwork network{unused, false};
  op::HeadAccess heads{server, network, [] { return true; }};
  Instant now;
  bool job_was_woken = false;
  op::Caches caches{{}, [this](const kube::WorkKey& key, bool) { job_was_woken |= key.name == "j"; }};
  op::Ports ports{.api = server,
                  .heads = heads,
                  .record = [](const kube::Occurrence&) {},
                  .monotonic_now = [this] { return now; },
                  .wall_now = [this] { return server.now; },
                  .entropy = [] { return "entropy"; }};
  op::RayPoller ray{ports, [](const kube::WorkKey&) {}};
  op::Executor executor{ports, caches, ray};
};

TEST_P(PodCreation, IsInDoubtUntilItsReplyArrives) {
  bool was_in_doubt = false;
  server.before_reply = [&] { was_in_doubt = is_in_doubt(); };
  create_pod();
  EXPECT_TRUE(was_in_doubt);
  EXPECT_FALSE(is_in_doubt());
  EXPECT_EQ(caches.pods("ns", "c").size(), 1);
}

TEST_P(PodCreation, WithoutAReplyIsInDoubtUntilTheServerHasBeenAsked) {
  server.before_reply = [] { throw net::NetworkError(net::NetworkError::Kind::kBroken, "lost"); };
  create_pod();
  now = must(os::block_on(executor.settle_doubts(cluster)));
  EXPECT_TRUE(is_in_doubt());
  EXPECT_THAT(caches.pods("ns", "c"), IsEmpty());

  EXPECT_EQ(os::block_on(executor.settle_doubts(cluster)), std::nullopt);
  EXPECT_FALSE(is_in_doubt());
  EXPECT_EQ(caches.pods("ns", "c").size(), 1);
}

TEST_P(PodCreation, ThatCameToNothingWakesTheJobThatWaitsForWord) {
  server.before_reply = [this] {
    server.erase(ObjectRef::of(server.all("Pod").at(0)));
    throw net::NetworkError(net::NetworkError::Kind::kBroken, "lost");
  };
  create_pod();
  now = must(os::block_on(executor.settle_doubts(cluster)));
  EXPECT_FALSE(job_was_woken);
  os::block_on(executor.settle_doubts(cluster));
  EXPECT_TRUE(job_was_woken);
}

INSTANTIATE_TEST_SUITE_P(Executor, PodCreation, ::testing::Values("name", "generateName"),
                         [](const auto& named) { return named.param; });

}  // namespace
}  // namespace helio::testing
