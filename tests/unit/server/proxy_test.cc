#include "server/proxy/proxy.h"

#include "support/check.h"
#include "support/mock_server.h"

namespace helio::testing {
namespace {

using net::header_value;
using server::Callers;
using server::delay_before_retry;
using server::head_for_caller;
using server::pass_on;
using server::ProxyRoute;

/// What a caller gets through the proxy from a Kubernetes that follows the script.
class Proxy : public ::testing::Test {
 protected:
  net::Response send(net::Request request, std::vector<net::Response> replies) {
    MockServer kubernetes([&](const net::Request&, size_t number) { return replies.at(number - 1); });
    const Callers callers({.server = kubernetes.url(), .token = "own"}, true);
    net::HttpServer proxy("127.0.0.1:0", net::HttpServer::StreamHandler([&](net::ServerRequest& incoming) {
                            return answer(incoming, callers);
                          }));
    net::HttpClient client({.url = {.scheme = "http", .host = "127.0.0.1", .port = proxy.port()}});
    request.target = "/apis/ray.io/v1/namespaces/a/rayjobs/b/status";
    net::Response reply;
    kubernetes.serve_during(os::race(proxy.run(), store(client.send(request), reply)));
    seen = kubernetes.requests();
    return reply;
  }

  std::vector<net::Request> seen;

 private:
  static Task<> answer(net::ServerRequest& incoming, const Callers& callers) {
    const net::Request& request = incoming.request();
    const ProxyRoute route = must(ProxyRoute::of(request.method, net::Target::parse(request.target)));
    co_await pass_on(incoming, route, callers);
  }

  static Task<> store(Task<net::Response> task, net::Response& reply) { reply = co_await std::move(task); }
};

net::Response busy() { return {429, {{"Retry-After", "0"}}}; }

TEST_F(Proxy, AReadIsTriedAgainAtMostThreeTimes) {
  EXPECT_EQ(send({}, {{MockServer::kHangUp}, busy(), {200, {}, "done"}}).body, "done");
  EXPECT_EQ(send({}, std::vector(5, busy())).status, 429);
  EXPECT_EQ(seen.size(), 4);
}

TEST_F(Proxy, AWriteIsSentOnce) {
  for (const char* verb : {"POST", "PUT", "PATCH", "DELETE"}) {
    EXPECT_EQ(send({.method = verb, .target = "", .body = "x"}, {busy()}).status, 429);
    EXPECT_EQ(send({.method = verb, .target = "", .body = "x"}, {{MockServer::kHangUp}}).status, 502);
    ASSERT_EQ(seen.size(), 1);
    EXPECT_EQ(seen[0].body, "x");
  }
}

TEST_F(Proxy, KubernetesSeesOneIdentity) {
  send({.target = "",
        .headers = {{"authorization", "bearer theirs"},
                    {"X-Remote-User", "admin"},
                    {"X-Ray-Authorization", "ray"}}},
       {{200}});
  EXPECT_EQ(header_value(seen.at(0).headers, "Authorization"), "Bearer theirs");
  EXPECT_EQ(header_value(seen.at(0).headers, "X-Remote-User"), "");
  EXPECT_EQ(header_value(seen.at(0).headers, "X-Ray-Authorization"), "ray");
  send({.target = "", .headers = {{"Authorization", "12345"}}}, {{200}});
  EXPECT_EQ(header_value(seen.at(0).headers, "Authorization"), "Bearer own");
}

TEST(ProxyRules, WaitsAsLongAsAskedOrLeavesItToTheCaller) {
  EXPECT_EQ(delay_before_retry({503}, 0), 500ms);
  EXPECT_EQ(delay_before_retry({503}, 2), 2s);
  EXPECT_EQ(delay_before_retry({429, {{"Retry-After", "7"}}}, 0), 7s);
  EXPECT_EQ(delay_before_retry({429, {{"Retry-After", "60"}}}, 0), std::nullopt);
  EXPECT_EQ(delay_before_retry({404}, 0), std::nullopt);
}

TEST(ProxyRules, ARedirectStaysWithTheProxy) {
  const auto passed = [](const char* location) {
    return header_value(head_for_caller({302, {{"Location", location}}}, "kube:6443").headers, "Location");
  };
  EXPECT_EQ(passed("https://kube:6443/api/v1/a"), "/api/v1/a");
  EXPECT_EQ(passed("https://other/a"), "https://other/a");
  EXPECT_EQ(passed("/a"), "/a");
}

}  // namespace
}  // namespace helio::testing
