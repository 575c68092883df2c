#include "console/console.h"

#include <algorithm>
#include <span>

#include "console/actions/actions.h"
#include "console/auth/logins.h"
#include "console/dashboard/dashboards.h"
#include "console/fleet/changes.h"
#include "console/logs/routes.h"
#include "console/views/views.h"
#include "console/web_files.h"
#include "net/http_server.h"
#include "ray/dashboard_client.h"
#include "remote/history/client.h"
#include "remote/objects.h"

namespace helio::console {
namespace {

struct Route {
  std::string_view method;
  std::string_view path;  ///< Below /api. A star stands for any one segment.
  /// Returns the JSON to reply with, unless it has replied itself.
  Task<Json> (*answer)(Call&);

  [[nodiscard]] bool takes(const std::string& wanted, const Strings& segments) const {
    const auto fits = [](const std::string& pattern, const std::string& segment) {
      return pattern == "*" || pattern == segment;
    };
    return method == wanted && std::ranges::equal(split(path, '/'), std::span(segments).subspan(1), fits);
  }
};

constexpr auto kRoutes = std::to_array<Route>({
    {"GET", "session", show_session},
    {"GET", "namespaces", list_namespaces},
    {"GET", "rights", show_rights},
    {"GET", "offer", show_offer},
    {"GET", "changes", push_changes},
    {"GET", "overview", show_overview},
    {"GET", "gpus/now", show_gpus_now},
    {"GET", "gpus/past", show_gpus_over_time},
    {"GET", "lists/*", show_list},
    {"GET", "objects/*/*/*", show_object},
    {"GET", "objects/*/*/*/why", explain_object},
    {"GET", "objects/*/*/*/logs", list_logs},
    {"GET", "objects/*/*/*/logs/lines", show_lines},
    {"GET", "objects/*/*/*/logs/search", search_logs},
    {"GET", "objects/*/*/*/logs/download", download_log},
    {"GET", "runs/*/*", show_run},
    {"GET", "runs/*/*/usage", show_usage},
    {"GET", "runs/*/*/output", download_output},
    {"GET", "runs/*/*/logs", list_logs},
    {"GET", "runs/*/*/logs/lines", show_lines},
    {"GET", "runs/*/*/logs/search", search_logs},
    {"GET", "runs/*/*/logs/download", download_log},
    {"POST", "commands/*", show_command},
    {"POST", "actions/*", perform_action},
});

int status_for(const Error& error) {
  if (const auto* refusal = dynamic_cast<const net::Unacceptable*>(&error)) return refusal->status();
  // Only a login that has ended is answered with 401, which takes the page to the login.
  if (const auto* refusal = dynamic_cast<const kube::ApiError*>(&error))
    return refusal->code() == 401 ? 502 : refusal->code();
  if (dynamic_cast<const remote::NotFound*>(&error) != nullptr) return 404;
  if (dynamic_cast<const remote::NoHistory*>(&error) != nullptr) return 403;
  if (dynamic_cast<const ray::NoAccess*>(&error) != nullptr) return 403;
  return dynamic_cast<const net::NetworkError*>(&error) != nullptr ? 502 : 400;
}

/// A page on another site can have its own name resolve to loopback. The port may be that of a tunnel.
void check_is_loopback(const std::string& host) {
  const std::string name = to_lower(host.ends_with(']') ? host : host.substr(0, host.rfind(':')));
  if (!is_one_of(name, {"127.0.0.1", "localhost", "[::1]"}))
    throw net::Unacceptable(403, "this console answers only to 127.0.0.1 and localhost");
}

std::optional<kube::Client> client_for(const std::optional<kube::Access>& access) {
  if (!access) return std::nullopt;
  return kube::Client(std::make_shared<kube::Credentials>(*access), std::nullopt);
}

}  // namespace

class Console::Server {
 public:
  explicit Server(Setup given)
      : setup(std::move(given)),
        client(client_for(setup.access)),
        fleet(client ? &*client : nullptr),
        site{setup, fleet, client ? &*client : nullptr},
        http(setup.address, net::HttpServer::StreamHandler(std::bind_front(&Server::answer, this))),
        logins(setup, client, http.port()) {}

  Task<> run() {
    for (const std::string& ns : setup.namespaces.empty() ? Strings(1) : setup.namespaces) {
      if (setup.is_shared) fleet.follow_all(ns);
    }
    os::TaskGroup tasks;
    tasks.spawn(fleet.run());
    if (!setup.is_shared) tasks.spawn(follow_early());
    co_await tasks.run(http.run());
  }

  Setup setup;
  std::optional<kube::Client> client;
  Fleet fleet;
  Site site;
  net::HttpServer http;
  Logins logins;

 private:
  /// So that the first list is there by the time that the browser is.
  Task<> follow_early() {
    try {
      co_await follow_for(site, *logins.owner(), "");
    } catch (const Error&) {
      // The first request tries again, and shows the error.
      co_return;
    }
  }

  Task<> answer(net::ServerRequest& incoming) {
    incoming.add_header("X-Content-Type-Options", "nosniff");
    incoming.add_header("Referrer-Policy", "no-referrer");
    try {
      if (!setup.is_shared) check_is_loopback(net::header_value(incoming.request().headers, "Host"));
      const net::Target target = net::Target::parse(incoming.request().target);
      if (target.starts_with({"ray", "*"})) co_return co_await dashboards_.answer(site, incoming, target);
      incoming.add_header("Cross-Origin-Opener-Policy", "same-origin");
      incoming.add_header("Cross-Origin-Resource-Policy", "same-origin");
      if (target.starts_with({"api"})) co_return co_await answer_api(incoming, target);
      const net::Response file = web_file("/" + join(target.segments, "/"));
      co_await incoming.reply(file);
    } catch (const Error& error) {
      throw net::Unacceptable(status_for(error), printable(error.what(), "\n"));
    }
  }

  Task<> answer_api(net::ServerRequest& incoming, const net::Target& target) {
    incoming.add_header("Cache-Control", "no-store");
    incoming.add_header("Content-Security-Policy", "default-src 'none'; frame-ancestors 'none'");
    check_is_same_origin(incoming.request());
    const std::string& method = incoming.request().method;
    if (target.starts_with({"api", "login"}) || target.starts_with({"api", "logout"})) {
      const Json reply = co_await logins.answer(incoming, target);
      co_return co_await reply_with_json(incoming, reply);
    }
    Call call{site, incoming, target, nullptr};
    call.viewer = co_await logins.admit(incoming.request(), target);
    Json reply;
    if (method == "POST" && target.starts_with({"api", "dashboards"})) {
      reply = co_await dashboards_.issue_pass(call);
    } else {
      const auto* route =
          std::ranges::find_if(kRoutes, [&](const Route& one) { return one.takes(method, target.segments); });
      if (route == kRoutes.end()) throw net::Unacceptable(404, "the console has no such route");
      reply = co_await route->answer(call);
    }
    if (incoming.status() == 0) co_await reply_with_json(incoming, reply);
  }

  Dashboards dashboards_;
};

Console::Console(Setup setup) : server_(std::make_unique<Server>(std::move(setup))) {}

Console::~Console() = default;

uint16_t Console::port() const { return server_->http.port(); }

std::string Console::address_with_key(bool works_once) {
  return fmt::format("http://127.0.0.1:{}/#key={}", port(), server_->logins.new_key(works_once));
}

kube::Cache& Console::cache_fed_by_caller(const kube::Selection& selection) {
  return server_->fleet.cache_fed_by_caller(selection);
}

Task<> Console::run() { return server_->run(); }

}  // namespace helio::console
