#include "console/dashboard/dashboards.h"

#include "base/encoding.h"
#include "console/dashboard/replay.h"
#include "embedded/sandbox_js.h"
#include "os/system.h"
#include "remote/head.h"
#include "remote/objects.h"

namespace helio::console {
namespace {

constexpr ptrdiff_t kMostPassesOfAViewer = 50;
/// After an upgrade a service has another head, with another token.
constexpr Duration kHeadLife = 30s;
/// A pass shows in a proxy's log, so it lasts only while the page that holds the frame renews it.
constexpr Duration kPassLife = 5min;
constexpr size_t kMaxIndexBytes = size_t{1} << 20U;

void add_sandbox_headers(net::ServerRequest& incoming) {
  incoming.add_header(
      "Content-Security-Policy",
      "sandbox allow-scripts allow-downloads; default-src 'self' 'unsafe-inline' data: blob:; "
      "form-action 'none'; frame-ancestors 'self'");
  // To the sandbox, its own server is another origin.
  incoming.add_header("Access-Control-Allow-Origin", "*");
}

/// The path and query below /ray/PASS.
net::Target inner_target(const net::Target& target) {
  net::Target inner{{target.segments.begin() + 2, target.segments.end()}, target.query};
  if (inner.segments.empty()) throw remote::NotFound("a dashboard's address ends in a slash");
  return inner;
}

Json pass_json(const std::string& secret) {
  return JsonObject{{"pass", secret}, {"path", fmt::format("/ray/{}/", secret)}};
}

}  // namespace

struct Dashboards::Pass {
  std::weak_ptr<Viewer> viewer;
  Instant renewed_at = os::monotonic_now();
  ObjectRef object = {};  ///< For a replay, `name` is the run's id and there is no kind.
  std::unique_ptr<remote::Head> head = {};
  ray::Dashboard dashboard = {};
  Instant reached_until = {};

  [[nodiscard]] bool has_ended() const {
    return viewer.expired() || os::monotonic_now() > renewed_at + kPassLife;
  }
};

net::Response sandboxed_index(std::string_view html) {
  constexpr std::string_view kHead = "<head>";
  const size_t head = html.find(kHead);
  std::string page(html);
  page.insert(head == std::string_view::npos ? 0 : head + kHead.size(),
              fmt::format("<script>{{{}}}</script>", embedded::sandbox_js));
  return {
      200, {{"Content-Type", "text/html; charset=utf-8"}, {"Cache-Control", "no-store"}}, std::move(page)};
}

Task<Json> Dashboards::issue_pass(Call& call) {
  const Json body = co_await read_json(call.incoming);
  const JsonView request = body;
  std::erase_if(passes_, [](const auto& one) { return one.second->has_ended(); });
  if (const auto held = passes_.find(sha256_hex(request["pass"].text()));
      held != passes_.end() && held->second->viewer.lock() == call.viewer) {
    held->second->renewed_at = os::monotonic_now();
    co_return pass_json(request["pass"].text());
  }
  const auto pass = std::make_shared<Pass>();
  pass->viewer = call.viewer;
  pass->object = {"", "", checked_namespace(request["namespace"].text()), request["run"].text()};
  if (history::is_run_id(pass->object.name)) {
    co_await find_replayed_cluster(*call.viewer, pass->object.ns, pass->object.name);
  } else {
    const Json object = co_await remote::fetch(
        call.viewer->client(),
        remote::ray_ref(request["kind"].text(), pass->object.ns, request["name"].text()));
    pass->object = ObjectRef::of(object);
    pass->head = std::make_unique<remote::Head>(call.viewer->client(), pass->object);
    // So that a missing right or token is shown by the console, and not as a broken frame.
    const ray::Dashboard reached = co_await pass->head->dashboard(call.site.setup.environment);
    ray::DashboardClient dashboard = reached.client();
    co_await dashboard.head();
  }
  std::multimap<Instant, std::string> own;
  for (const auto& [key, other] : passes_) {
    if (other->viewer.lock() == call.viewer) own.emplace(other->renewed_at, key);
  }
  if (std::ssize(own) >= kMostPassesOfAViewer) passes_.erase(own.begin()->second);
  const std::string secret = to_hex(os::random_bytes(24));
  passes_[sha256_hex(secret)] = pass;
  co_return pass_json(secret);
}

Task<> Dashboards::answer(Site& site, net::ServerRequest& incoming, const net::Target& target) {
  add_sandbox_headers(incoming);
  const auto found = passes_.find(sha256_hex(target.segments.at(1)));
  const std::shared_ptr<Pass> pass = found == passes_.end() ? nullptr : found->second;
  const std::shared_ptr<Viewer> viewer = pass && !pass->has_ended() ? pass->viewer.lock() : nullptr;
  bool is_in = false;
  if (viewer) is_in = co_await viewer->is_still_in();
  if (!is_in) throw remote::NotFound("this dashboard's address is no longer valid; reload the page");
  if (incoming.request().method != "GET")
    throw net::Unacceptable(405, "through the console, a dashboard can only be read");
  const net::Target inner = inner_target(target);
  if (inner.starts_with({"api", "authentication_mode"})) {
    // The token is added here, so the page must not ask for it.
    const Json mode = JsonObject{{"authentication_mode", "disabled"}};
    co_return co_await reply_with_json(incoming, mode);
  }
  if (!pass->head) {
    const FoundRun cluster = co_await find_replayed_cluster(*viewer, pass->object.ns, pass->object.name);
    co_return co_await replay(incoming, inner, cluster);
  }
  // Connections to the head are kept open, so Kubernetes is not asked for each request.
  const bool is_allowed = co_await viewer->may_all(rights_to_forward(), pass->object.ns);
  if (!is_allowed) throw net::Unacceptable(403, "you may no longer forward ports in this namespace");
  co_await answer_live(site, incoming, inner, *pass);
}

Task<> Dashboards::answer_live(Site& site, net::ServerRequest& incoming, const net::Target& target,
                               Pass& pass) {
  if (os::monotonic_now() >= pass.reached_until) {
    const ray::Dashboard reached = co_await pass.head->dashboard(site.setup.environment);
    ray::DashboardClient client = reached.client();
    // This finds out whether Ray wants the token.
    co_await client.head();
    pass.dashboard = reached;
    pass.reached_until = os::monotonic_now() + kHeadLife;
  }
  const ray::Dashboard dashboard = pass.dashboard;
  const bool is_index = target.segments == Strings(1);
  net::Request request{.target = is_index ? "/" : target.text(),
                       .headers = dashboard.headers_with_token(),
                       .timeout = 10min,
                       .max_reply_bytes = is_index ? kMaxIndexBytes : SIZE_MAX};
  // Ray hides the secrets of runtime environments only from what it takes for a browser.
  request.headers.emplace_back("Sec-Fetch-Mode", "cors");
  net::ResponseStream reply = co_await dashboard.http->open(std::move(request));
  if (is_index && reply.head().ok()) {
    const net::Response whole = co_await reply.read_all();
    const net::Response page = sandboxed_index(whole.body);
    co_return co_await incoming.reply(page);
  }
  // No other header passes, since a cookie, a redirect or a policy would count as the console's own.
  net::Response head{reply.head().status < 200 ? 502 : reply.head().status, {{"Cache-Control", "no-store"}}};
  for (const char* name : {"Content-Type", "Content-Disposition"}) {
    if (const std::string value = net::header_value(reply.head().headers, name); !value.empty())
      head.headers.emplace_back(name, value);
  }
  co_await incoming.relay(head, reply);
}

}  // namespace helio::console
