#include "operator/ray/probes.h"

#include "operator/ray/writes.h"
#include "support/check.h"
#include "support/mock_server.h"

namespace helio::testing {
namespace {

Task<net::Response> answered(int status) { co_return net::Response{.status = status}; }

/// One mock server stands for both the API server and the head.
class Probes : public ::testing::Test {
 protected:
  plan::UsageReport ask_usage() {
    op::UsageProbe probe{{head, 1s}};
    return server.serve_during(probe.ask(access));
  }

  std::string jobs = R"([{"status": "RUNNING"}])";
  MockServer server{
      [this](const net::Request&, size_t) { return net::Response{.status = 200, .body = jobs}; }};
  kube::Client client{
      std::make_shared<kube::Credentials>(kube::Access{.server = server.url(), .token = "operators"}),
      std::nullopt};
  op::PodNetwork network{client, /*through_api_server=*/false};
  bool leads = true;
  op::HeadAccess access{client, network, [this] { return leads; }};
  plan::Head head{"ns", "service", "127.0.0.1", "uid", server.url().port};
};

TEST_F(Probes, NeverGiveAHeadTheOperatorsToken) {
  head.wants_kubernetes_token = true;
  head.account = "rays";
  head.pod = "head";
  jobs = R"({"status": {"token": "the-heads-own"}})";
  ask_usage();
  EXPECT_EQ(server.requests().at(0).target, "/api/v1/namespaces/ns/serviceaccounts/rays/token");
  EXPECT_THAT(server.requests().at(0).body, HasSubstr(R"("kind":"Pod","name":"head","uid":"uid")"));
  EXPECT_EQ(net::header_value(server.requests().at(1).headers, "X-Ray-Authorization"),
            "Bearer the-heads-own");
}

TEST_F(Probes, SubmitOnlyToTheSessionThatWasMeant) {
  jobs = R"({"session_name": "second", "status": "RUNNING"})";
  for (const auto& [session, posts] : {std::pair("first", 0), std::pair("second", 1)}) {
    server.serve_during(op::send_to_ray(access, plan::SubmitJob{{head, "id"}, JsonObject(), session}));
    EXPECT_EQ(std::ranges::count(server.requests(), "POST", &net::Request::method), posts);
  }
}

TEST_F(Probes, SendNoWriteOnceTheLeaseIsLost) {
  jobs = R"({"session_name": "first", "status": "RUNNING"})";
  head.gcs_port = head.dashboard_port;
  leads = false;
  const plan::JobQuery job{head, "id"};
  const std::vector<plan::RayWrite> writes = {
      plan::SubmitJob{job, JsonObject(), "first"}, plan::StopJob{job}, plan::FindOutputs{job},
      plan::DrainNodes{{head}, {{"node", Time()}}}, plan::DeployServe{{head}, "{}"}};
  ASSERT_EQ(writes.size(), std::variant_size_v<plan::RayWrite>);
  for (const plan::RayWrite& write : writes)
    EXPECT_THAT(server.serve_during(op::send_to_ray(access, write)).message,
                HasSubstr("no longer holds the lease"));
  EXPECT_EQ(std::ranges::count(server.requests(), "GET", &net::Request::method),
            std::ssize(server.requests()));
}

TEST_F(Probes, ReadAListOfJobsOfAnySizeButNoOtherHugeReply) {
  const std::string ended =
      R"({"status": "FAILED", "message": ")" + std::string(size_t{9} << 20U, 'x') + "\"},";
  jobs = "[" + ended + ended + R"({"status": "RUNNING", "submission_id": "last"}])";
  EXPECT_EQ(ask_usage().message, "Job last is running");
  jobs = "[]" + std::string(size_t{16} << 20U, ' ');
  EXPECT_THAT(ask_usage().message, HasSubstr("is over 16384 KiB"));
}

TEST_F(Probes, TellARayWithoutASessionNameByItsHeadNode) {
  jobs =
      R"({"status": "RUNNING", "data": {"result": {"result": [{"state": "DEAD", "node_id": "first"}, {"state": "ALIVE", "node_id": "second"}]}}})";
  for (const auto& [session, posts] : {std::pair("first", 0), std::pair("second", 1)}) {
    server.serve_during(op::send_to_ray(access, plan::SubmitJob{{head, "id"}, JsonObject(), session}));
    EXPECT_EQ(std::ranges::count(server.requests(), "POST", &net::Request::method), posts);
  }
}

TEST_F(Probes, SitOutAFewErrorsOnlyAfterRayHasAnswered) {
  op::PodNetwork proxy(client, /*through_api_server=*/true);
  op::HeadAccess unreachable(client, proxy, [] { return true; });
  op::NodesProbe probe{{head}};
  const auto fails = [&] { return !os::block_on(probe.ask(unreachable)).error.empty(); };
  EXPECT_TRUE(fails());
  probe.last_answer = {probe.query};
  for (int i = 0; i < 5; ++i) EXPECT_FALSE(fails());
  EXPECT_TRUE(fails());
}

TEST_F(Probes, BelieveAProxyThatSaysItIsUnwellAtOnceAndSilenceOnlyIfItLasts) {
  op::ProxyProbe probe{{head, server.url().port}};
  for (const int answer : {503, 200}) {
    probe.proxy = [answer](const net::Request&) -> Task<net::Response> { return answered(answer); };
    EXPECT_EQ(os::block_on(probe.ask(access)).is_healthy, answer == 200);
  }
  probe.proxy = [](const net::Request&) -> Task<net::Response> { throw Error("timed out"); };
  for (const bool expected : {true, true, false})
    EXPECT_EQ(os::block_on(probe.ask(access)).is_healthy, expected);
}

}  // namespace
}  // namespace helio::testing
