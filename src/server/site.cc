#include "server/site.h"

#include <array>

#include "os/log.h"
#include "os/process_metrics.h"
#include "server/openapi.h"
#include "server/proxy/proxy.h"

namespace helio::server {
namespace {

net::Response json_page(std::string body) {
  return {200, {{"Content-Type", "application/json"}}, std::move(body)};
}

net::Response swagger_file(const os::Path& path) {
  try {
    return json_page(os::read_file(path));
  } catch (const Error&) {
    return error_response(Code::kNotFound, "there is no such file");
  }
}

net::Target target_of(const net::Request& request) {
  try {
    return net::Target::parse(request.target);
  } catch (const Error& error) {
    throw net::Unacceptable(400, error.what());
  }
}

bool is_endless(const net::Request& request, const net::Target& target) {
  const std::string watch = target.parameter("watch");
  return (!watch.empty() && watch != "0" && to_lower(watch) != "false") ||
         !net::header_value(request.headers, "Upgrade").empty();
}

}  // namespace

Task<> Site::answer(net::ServerRequest& incoming) {
  const net::Request& request = incoming.request();
  std::optional<net::Response> page = allow_origin(incoming);
  const net::Target target = target_of(request);
  const InFlight under_way(is_endless(request, target) ? streams_ : requests_);
  if (!page) page = public_page(request.method, target.segments);
  std::optional<ProxyRoute> route;
  if (!page && settings_.serves_v2) route = ProxyRoute::of(request.method, target);
  if (page) {
    co_await incoming.reply(*page);
  } else if (route) {
    co_await proxy(incoming, *route);
  } else {
    co_await answer_rest(incoming, target, dispatcher_);
  }
}

std::optional<net::Response> Site::allow_origin(net::ServerRequest& incoming) const {
  const std::string& allowed = settings_.allowed_origin;
  if (allowed.empty()) return std::nullopt;
  const net::Request& request = incoming.request();
  const std::string origin = net::header_value(request.headers, "Origin");
  const bool is_allowed = !origin.empty() && (allowed == "*" || to_lower(allowed) == to_lower(origin));
  incoming.add_header("Vary", "Origin");
  if (is_allowed) incoming.add_header("Access-Control-Allow-Origin", allowed == "*" ? allowed : origin);
  if (request.method != "OPTIONS" ||
      net::header_value(request.headers, "Access-Control-Request-Method").empty())
    return std::nullopt;
  if (!is_allowed) return net::Response{204};
  return net::Response{204,
                       {{"Access-Control-Allow-Methods", "GET, POST, PUT, PATCH, DELETE, OPTIONS"},
                        {"Access-Control-Allow-Headers",
                         "Authorization, X-Ray-Authorization, Content-Type, X-Requested-With"}}};
}

std::optional<net::Response> Site::public_page(const std::string& verb, const Strings& segments) const {
  if (verb != "GET" && verb != "HEAD") return std::nullopt;
  if (segments == Strings{"healthz"}) return net::Response{200};
  if (segments == Strings{"metrics"})
    return net::Response{200, {{"Content-Type", "text/plain; version=0.0.4"}}, metrics_text()};
  const bool is_swagger =
      segments.size() == 2 && segments[0] == "swagger" && segments[1].ends_with(".swagger.json");
  if (is_swagger && !settings_.swagger_folder.empty())
    return swagger_file(os::Path(settings_.swagger_folder) / segments[1]);
  if (!is_swagger && segments != Strings{"openapi.json"}) return std::nullopt;
  static const std::string kDocument = openapi_document();
  return json_page(kDocument);
}

std::string Site::metrics_text() const {
  Exposition present;
  present.add("helio_apiserver_proxy_streams", {}, static_cast<double>(streams_));
  os::add_process_metrics(present);
  return metrics_.text() + present.text();
}

Task<> Site::proxy(net::ServerRequest& incoming, const ProxyRoute& route) {
  const auto record = [&](int status) {
    constexpr std::array kKinds = {"objects", "events", "service"};
    const std::string kind = kKinds.at(static_cast<size_t>(route.kind));
    metrics_.add("helio_apiserver_proxy_requests_total", {{"route", kind}, {"code", std::to_string(status)}},
                 1);
    log::debug("Passed a request on",
               {{"route", kind}, {"namespace", route.ns}, {"status", std::to_string(status)}});
  };
  try {
    co_await pass_on(incoming, route, callers_);
  } catch (const net::Unacceptable& error) {
    record(incoming.status() == 0 ? error.status() : incoming.status());
    throw;
  }
  record(incoming.status());
}

}  // namespace helio::server
