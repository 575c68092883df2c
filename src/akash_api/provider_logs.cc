#include "akash_api/provider_logs.h"

#include "base/encoding.h"
#include "net/proxy_rules.h"

namespace helio::akash_api {
namespace {

using Visit = std::function<void(const LogLine&)>;

constexpr const char* kPublicProxy = "https://console-provider-proxy.akash.network";
constexpr Duration kTimeToOpen = 15s;

void check_close_code(int64_t code, const std::string& reason) {
  if (code == 4000) throw Error("the provider has no logs to show, as when no container is running");
  if (code == 4001) throw Error("the provider does not know the lease");
  if (code == 1008) throw Error("Console's proxy does not trust the provider: {}", reason);
}

LogLine line_in(const std::string& frame) {
  const Json value = parsed_or_null(parse_json, frame);
  const JsonView line = value;
  if (!line["object"].exists()) return {line["name"].text(), line["message"].text()};
  return {line["object"]["name"].text(), line["reason"].text() + ": " + line["note"].text(),
          line["type"].text() == "Warning" ? line["reason"].text() : ""};
}

Task<net::WebSocket> open_socket(std::string address, net::Request request, const StringMap& environment) {
  const net::Url url = net::Url::parse(address, "https");
  if (url.scheme != "https") throw Error("{} is not an https address", address);
  net::HttpClient http(net::Endpoint{.url = url, .proxy = net::proxy_from_environment(url, environment)});
  request.timeout = kTimeToOpen;
  net::WebSocket socket = co_await http.upgrade(std::move(request), net::WebSocket::Pongs::kNotExpected);
  if (socket.head().status != 101)
    throw Error("{} answers {}: {}", url.authority(), socket.head().status,
                abbreviate(trim(socket.head().body), 200));
  co_return socket;
}

/// A provider ends a log that is not followed by dropping the connection.
Task<std::optional<std::string>> next_frame(net::WebSocket& socket, bool follows) {
  try {
    co_return co_await socket.read();
  } catch (const net::NetworkError&) {
    if (follows) throw;
    co_return std::nullopt;
  }
}

Task<> read_directly(net::WebSocket socket, bool follows, const Visit& visit) {
  while (true) {
    const std::optional<std::string> frame = co_await next_frame(socket, follows);
    if (!frame) break;
    visit(line_in(*frame));
  }
  check_close_code(socket.close_code(), "");
}

Task<> read_through_proxy(net::WebSocket socket, Json request, const Visit& visit) {
  socket.use_text();
  co_await socket.write(to_json_text(request));
  while (true) {
    const std::optional<std::string> frame = co_await socket.read();
    if (!frame) co_return;
    const Json value = parse_json(*frame);
    const JsonView reply = value;
    if (reply["error"].exists())
      throw Error("Console's proxy cannot read the logs: {}", reply["error"].text());
    if (reply["closed"].is_true())
      co_return check_close_code(reply["code"].integer().value_or(0), reply["reason"].text());
    visit(line_in(reply["message"].text()));
  }
}

}  // namespace

Task<> read_provider_logs(Console& console, const StringMap& environment, akash::LeaseId lease,
                          LogQuery query, std::function<void(const LogLine&)> visit) {
  const akash::Provider provider = co_await console.provider(lease.provider);
  const std::string scope = query.is_for_events ? "events" : "logs";
  const std::string token = co_await console.token_for(lease.provider, scope);
  net::Request request{.target =
                           fmt::format("/lease/{}/{}/{}/{}?follow={}&tail={}", url_escape(lease.dseq),
                                       lease.gseq, lease.oseq, query.is_for_events ? "kubeevents" : "logs",
                                       query.follows, query.tail)};
  if (!query.service.empty()) request.target += "&service=" + url_escape(query.service);
  request.headers.emplace_back("Authorization", "Bearer " + token);
  // Another Console's tokens are not for the public one's proxy.
  std::string proxy = lookup(environment, "AKASH_PROVIDER_PROXY_URL");
  if (proxy.empty() && console.is_the_public_one()) proxy = kPublicProxy;
  std::optional<net::WebSocket> socket;
  try {
    socket = co_await open_socket(provider.url, request, environment);
  } catch (const net::NetworkError& error) {
    if (proxy.empty())
      throw Error("{}; AKASH_PROVIDER_PROXY_URL can name a proxy to ask instead", error.what());
  }
  if (socket) co_return co_await read_directly(std::move(*socket), query.follows, visit);
  const Json order = JsonObject{{"type", "websocket"},
                                {"url", provider.url + request.target},
                                {"providerAddress", lease.provider},
                                {"auth", JsonObject{{"type", "jwt"}, {"token", token}}}};
  const net::Request root{.target = "/"};
  net::WebSocket relayed = co_await open_socket(proxy, root, environment);
  co_await read_through_proxy(std::move(relayed), order, visit);
}

}  // namespace helio::akash_api
