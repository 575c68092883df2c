#include "server/proxy/rules.h"

#include <algorithm>
#include <array>

#include "model/name_rules.h"
#include "net/server_request.h"

namespace helio::server {
namespace {

using Kind = ProxyRoute::Kind;

ProxyRoute objects_route(const std::string& verb, net::Target target) {
  ProxyRoute route{Kind::kObjects, std::move(target)};
  if (!route.target.starts_with({"apis", "ray.io", "v1", "namespaces", "*", "*"})) return route;
  const Strings& segments = route.target.segments;
  route.ns = segments[4];
  const size_t beyond_collection = segments.size() - (segments.back().empty() ? 7 : 6);
  route.may_name_templates =
      (verb == "POST" && beyond_collection == 0) || (verb == "PUT" && beyond_collection == 1);
  return route;
}

ProxyRoute events_route(const std::string& verb, net::Target target) {
  if (verb != "GET") throw net::Unacceptable(405, "events can only be read");
  // Put our selector first, so that a trailing backslash in the caller's cannot escape the comma before it.
  std::string selector = "regarding.apiVersion=ray.io/v1";
  for (const auto& [name, value] : target.query) {
    if (name == "fieldSelector" && !value.empty()) selector += "," + value;
  }
  std::erase_if(target.query, [](const auto& pair) { return pair.first == "fieldSelector"; });
  target.query.emplace_back("fieldSelector", selector);
  return {Kind::kEvents, std::move(target)};
}

ProxyRoute service_route(net::Target target) {
  const std::string& written = target.segments[5];
  const auto colons = std::ranges::count(written, ':');
  const std::string scheme = colons == 2 ? written.substr(0, written.find(':')) : "";
  const size_t start = colons == 2 ? scheme.size() + 1 : 0;
  const std::string name = written.substr(start, written.find(':', start) - start);
  if (colons > 2 || !is_one_of(scheme, {"", "http", "https"}) || !model::is_dns_subdomain(name))
    throw net::Unacceptable(400, fmt::format("{:?} is not [scheme:]name[:port]", abbreviate(written, 100)));
  const std::string ns = target.segments[3];
  return {Kind::kService, std::move(target), ns, name};
}

/// Removes hop-by-hop headers.
net::Headers end_to_end(net::Headers headers) {
  const Strings named = split(to_lower(net::header_value(headers, "Connection")), ',');
  std::erase_if(headers, [&](const auto& header) {
    const std::string name = to_lower(header.first);
    return std::ranges::count(named, name) > 0 || name.starts_with("proxy-") ||
           is_one_of(name, {"connection", "keep-alive", "te", "trailer", "transfer-encoding", "upgrade"});
  });
  return headers;
}

void keep_upgrade(const net::Headers& from, net::Headers& to) {
  const std::string protocol = net::header_value(from, "Upgrade");
  if (protocol.empty()) return;
  to.emplace_back("Connection", "Upgrade");
  to.emplace_back("Upgrade", protocol);
}

std::string without_origin(const std::string& location, const std::string& authority) {
  const size_t host = location.find("://");
  const size_t path = host == std::string::npos ? host : location.find('/', host + 3);
  const bool is_kubernetes =
      path != std::string::npos && location.substr(host + 3, path - host - 3) == authority;
  return is_kubernetes ? location.substr(path) : location;
}

}  // namespace

std::optional<ProxyRoute> ProxyRoute::of(const std::string& verb, net::Target target) {
  const size_t depth = target.segments.size();
  if (target.starts_with({"apis", "ray.io", "v1"}) && depth > 3)
    return objects_route(verb, std::move(target));
  if (target.starts_with({"apis", "events.k8s.io", "v1", "namespaces", "*", "events"}) && depth == 6)
    return events_route(verb, std::move(target));
  if (target.starts_with({"api", "v1", "namespaces", "*", "services", "*", "proxy"}))
    return service_route(std::move(target));
  return std::nullopt;
}

net::Headers headers_for_kubernetes(const net::Headers& callers, bool is_anonymous) {
  net::Headers headers = end_to_end(callers);
  std::erase_if(headers, [&](const auto& header) {
    const std::string name = to_lower(header.first);
    if (is_anonymous && name.starts_with("impersonate-"))
      throw net::Unacceptable(403, "only a caller with a token may impersonate someone");
    // Kubernetes trusts X-Remote-User when it comes with certain client certificates.
    return name.starts_with("x-remote-") ||
           is_one_of(name, {"host", "content-length", "expect", "authorization"});
  });
  if (contains(to_lower(net::header_value(callers, "Connection")), "upgrade")) keep_upgrade(callers, headers);
  return headers;
}

net::Response head_for_caller(const net::Response& head, const std::string& authority) {
  net::Response passed{head.status, end_to_end(head.headers)};
  // Drop upstream CORS headers: this server decides which origins are allowed.
  std::erase_if(passed.headers,
                [](const auto& header) { return to_lower(header.first).starts_with("access-control-"); });
  for (auto& [name, value] : passed.headers) {
    if (to_lower(name) == "location") value = without_origin(value, authority);
  }
  if (head.status == 101) keep_upgrade(head.headers, passed.headers);
  return passed;
}

std::optional<Duration> delay_before_retry(const net::Response& head, int retries) {
  constexpr std::array kPassing = {408, 429, 500, 502, 503, 504};
  constexpr int kMaxRetries = 3;
  constexpr int64_t kLongestWaitSeconds = 10;
  if (retries == kMaxRetries || std::ranges::count(kPassing, head.status) == 0) return std::nullopt;
  const std::string asked = net::header_value(head.headers, "Retry-After");
  if (asked.empty()) return 500ms * (1 << retries);
  // If the wait would be any longer, return the reply and let the caller decide.
  const int64_t seconds = parse_integer(asked).value_or(-1);
  if (seconds < 0 || seconds > kLongestWaitSeconds) return std::nullopt;
  return std::chrono::seconds(seconds);
}

}  // namespace helio::server
