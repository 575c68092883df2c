#include "net/http_client.h"
#include "net/proxy_rules.h"
#include "net/server_request.h"
#include "support/check.h"
#include "support/mock_server.h"

namespace helio::testing {
namespace {

using Kind = net::NetworkError::Kind;

Task<std::optional<Kind>> failure_of(Task<net::Response> exchange) {
  try {
    co_await std::move(exchange);
  } catch (const net::NetworkError& error) {
    co_return error.kind();
  }
  co_return std::nullopt;
}

TEST(Urls, AreParsedWithDefaults) {
  EXPECT_EQ(net::Url::parse("example.org/k8s/", "https"), (net::Url{"https", "example.org", 443, "/k8s"}));
  EXPECT_EQ(net::Url::parse("socks5://me:p%40ss@[::1]", "http"),
            (net::Url{"socks5", "::1", 1080, "", "me", "p@ss"}));
  EXPECT_EQ(net::Url::parse("https://[::1]:6443", "http").authority(), "[::1]:6443");
  EXPECT_EQ(error_of([] { net::Url::parse("http://me:secret@host:99999", "http"); }),
            R"("host:99999" is not a server's URL)");
}

TEST(ProxyRules, HonourNoProxyInEveryForm) {
  const auto proxied = [](std::string_view server, const std::string& no_proxy) {
    return net::proxy_from_environment(net::Url::parse(server, "https"),
                                       {{"https_proxy", "proxy:3128"}, {"no_proxy", no_proxy}})
        .has_value();
  };
  EXPECT_TRUE(proxied("api.example.org", "ample.org,.api.example.org,example.org:1,10.0.0.0/8"));
  EXPECT_TRUE(proxied("10.1.0.1", "10.0.0.0/16,0.1"));
  for (const char* exempt : {"*", "example.org", ".example.org", "*.example.org", "x, API.example.org:443"}) {
    EXPECT_FALSE(proxied("api.example.org", exempt)) << exempt;
  }
  EXPECT_FALSE(proxied("10.0.200.1", "10.0.0.0/16"));
  EXPECT_FALSE(proxied("[fd00::1]", "fd00::/8"));
  EXPECT_FALSE(proxied("10.0.0.1", "10.0.0.1"));
  EXPECT_FALSE(proxied("10.0.0.1", "0.0.0.0/0"));
  EXPECT_TRUE(proxied("10.0.0.129", "10.0.0.1/25,10.0.0.1,10.0.0.0/x,::/0"));
  EXPECT_TRUE(proxied("[fd80::1]", "fd00::/9"));
  EXPECT_FALSE(proxied("127.0.0.1", ""));
  EXPECT_FALSE(proxied("http://api.example.org", ""));
}

TEST(Http, CarriesARequestUnderTheUrlsPathAndItsReply) {
  MockServer server([](const net::Request& request, size_t) {
    return net::Response{201, {{"X-Echo", "yes"}}, request.body + request.body};
  });
  net::Url url = server.url();
  url.path = "/base";
  net::HttpClient client({.url = url});
  const std::string body(300'000, 'x');
  const net::Response response =
      server.serve_during(client.send({.method = "PUT", .target = "/a?b=c", .body = body}));
  EXPECT_EQ(response.status, 201);
  EXPECT_EQ(net::header_value(response.headers, "x-echo"), "yes");
  EXPECT_TRUE(response.body == body + body);
  EXPECT_EQ(server.requests().at(0).target, "/base/a?b=c");
}

TEST(Http, DoesNotWriteToAConnectionThatTheServerClosedWhileIdle) {
  MockServer server([](const net::Request&, size_t) { return net::Response{200}; });
  net::HttpClient client({.url = server.url()});
  // The server closes its connections each time that it stops serving.
  for (int i = 0; i < 2; ++i)
    EXPECT_EQ(server.serve_during(client.send({.method = "POST", .target = "/"})).status, 200);
}

Task<> hint_then_echo(net::ServerRequest& incoming) {
  const std::string target = incoming.request().target;
  if (target == "/throw") throw std::logic_error("a bug");
  const net::Response hint{103};
  const net::Response echo{200, {}, target};
  co_await incoming.reply(hint);
  co_await incoming.reply(echo);
}

Task<> collect_replies(net::HttpClient& client, Strings targets, Strings& replies) {
  for (const std::string& target : targets) {
    const net::Request request{.target = target};
    try {
      const net::Response response = co_await client.send(request);
      replies.push_back(response.body);
    } catch (const net::NetworkError&) {
      replies.emplace_back("none");
    }
  }
}

Strings replies_to(const Strings& targets) {
  net::HttpServer server("127.0.0.1:0", net::HttpServer::StreamHandler(hint_then_echo));
  net::HttpClient client({.url = {.scheme = "http", .host = "127.0.0.1", .port = server.port()}});
  Strings replies;
  os::block_on(os::race(server.run(), collect_replies(client, targets, replies)));
  return replies;
}

TEST(Http, AnInterimReplyLeavesNothingForTheNextRequest) {
  EXPECT_THAT(replies_to({"/a", "/b", "/c"}), ElementsAre("/a", "/b", "/c"));
}

TEST(Http, AServerOutlivesWhateverHappensOnOneConnection) {
  EXPECT_THAT(replies_to({"/throw", "/a"}), ElementsAre("none", "/a"));
}

TEST(Http, SaysWhetherTheServerMayHaveActed) {
  auto server = std::make_unique<MockServer>([](const net::Request& request, size_t) {
    return net::Response{request.target == "/silent" ? MockServer::kStaySilent : MockServer::kHangUp};
  });
  net::HttpClient client({.url = server->url()});
  EXPECT_EQ(server->serve_during(failure_of(client.send({.target = "/"}))), Kind::kBroken);
  EXPECT_EQ(server->serve_during(failure_of(client.send({.target = "/silent", .timeout = 500ms}))),
            Kind::kTimedOut);
  server.reset();
  EXPECT_EQ(os::block_on(failure_of(client.send({.target = "/"}))), Kind::kNotSent);
}

TEST(Http, RefusesTextThatWouldAddALineToTheRequest) {
  MockServer server([](const net::Request&, size_t) { return net::Response{200}; });
  net::HttpClient client({.url = server.url()});
  EXPECT_THAT(
      error_of([&] { server.serve_during(client.send({.target = "/", .headers = {{"A", "b\r\nC: d"}}})); }),
      HasSubstr("line break"));
  EXPECT_THAT(error_of([&] { server.serve_during(client.send({.target = "/a b"})); }),
              HasSubstr("not escaped"));
  EXPECT_THAT(server.requests(), IsEmpty());
}

}  // namespace
}  // namespace helio::testing
