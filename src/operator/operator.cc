#include "operator/operator.h"

#include <algorithm>
#include <csignal>

#include "base/encoding.h"
#include "kube/events.h"
#include "kube/leader_election.h"
#include "kube/watch/watcher.h"
#include "net/http_server.h"
#include "operator/metrics.h"
#include "operator/reconciler.h"
#include "os/log.h"
#include "os/platform.h"
#include "os/signals.h"
#include "os/system.h"
#include "render/install/install.h"
#include "render/network/routes.h"

namespace helio::op {
namespace {

/// A pass mostly waits for the network, so workers are cheap, and a slow pass then blocks no other.
constexpr int64_t kFewestWorkers = 8;
constexpr size_t kEntropyBytes = 32;
constexpr Duration kCacheFillLimit = 2min;
/// Leaves time to flush events and release the lease within a Pod's 30-second grace period.
constexpr Duration kTimeToFinishPasses = 20s;
constexpr Duration kTimeToFlushEvents = 2s;

std::optional<kube::TokenBucket> rate_limit(const Settings& settings) {
  if (settings.qps <= 0) return std::nullopt;
  return kube::TokenBucket(settings.qps, static_cast<double>(settings.burst));
}

class Operator {
 public:
  Operator(Settings settings, kube::Access access)
      : settings_(std::move(settings)),
        identity_(os::host_name() + "_" + to_hex(os::random_bytes(8))),
        credentials_(std::make_shared<kube::Credentials>(std::move(access))),
        metrics_(credentials_->access().server.authority(), workers()),
        client_(credentials_, rate_limit(settings_), request_observer()),
        event_client_(credentials_, rate_limit(settings_), request_observer()),
        head_client_(credentials_, rate_limit(settings_), request_observer()),
        lease_client_(credentials_, std::nullopt, request_observer()),
        events_(event_client_, identity_, [this] { return passes_running_ >= workers(); }),
        head_network_(head_client_, settings_.use_kubernetes_proxy),
        heads_(head_client_, head_network_, [this] { return !election_ || election_->leads(); }),
        reconciler_(settings_, ports(), [this] { work_changed_.notify(); }) {
    describe_surroundings(credentials_->access().ns, settings_);
    reconciler_.queue().observe([this](const kube::WorkKey& key) { metrics_.note_queued(key); });
  }

  Task<> run() {
    // Fail early if the credentials cannot be read, since retrying would not help.
    co_await client_.token();
    os::TaskGroup tasks;
    serve("health probes", settings_.probe_address, answer_probe, tasks);
    serve("metrics", settings_.metrics_address, std::bind_front(&Operator::answer_scrape, this), tasks);
    tasks.spawn(await_stop_signal());
    Task<> leading = settings_.leader_election ? lead_when_elected() : lead();
    co_await tasks.run(std::move(leading));
    log::info("Stopped");
  }

 private:
  using Answer = std::function<Task<net::Response>(net::Request)>;

  kube::Client::Observer request_observer() {
    return [this](const kube::RequestRecord& request) { metrics_.note_request(request); };
  }

  Ports ports() {
    return {
        .api = client_,
        .heads = heads_,
        .record = [this](const kube::Occurrence& occurrence) { events_.record(occurrence); },
        .monotonic_now = os::monotonic_now,
        .wall_now = os::wall_now,
        .entropy = [] { return os::random_bytes(kEntropyBytes); },
        .count =
            [this](const plan::Increment& increment) { metrics_.count(increment.metric, increment.labels); }};
  }

  void serve(const std::string& what, const std::string& address, Answer answer, os::TaskGroup& tasks) {
    if (address.empty() || address == "0") return;
    net::HttpServer& server = servers_.emplace_back(address, std::move(answer));
    log::info("Serving " + what, {{"port", std::to_string(server.port())}});
    tasks.spawn(server.run());
  }

  /// A standby is healthy and ready too, or a rolling update could never replace the leader.
  static Task<net::Response> answer_probe(net::Request request) {
    const bool known = request.target.starts_with("/healthz") || request.target.starts_with("/readyz");
    co_return net::Response{.status = known ? 200 : 404, .body = known ? "ok" : "not found"};
  }

  Task<net::Response> answer_scrape(net::Request request) {
    if (!request.target.starts_with("/metrics")) co_return net::Response{.status = 404, .body = "not found"};
    net::Response response{.status = 200, .body = metrics_.text(leading_)};
    response.headers.emplace_back("Content-Type", "text/plain; version=0.0.4");
    if (settings_.resource_metrics) response.body += object_metrics(reconciler_.caches(), reconciler_.ray());
    co_return response;
  }

  Task<> await_stop_signal() {
    co_await signals_.wait();
    stopping_ = true;
    work_changed_.notify();
  }

  Task<> until_stopping() {
    while (!stopping_) co_await work_changed_.wait();
  }

  Task<> lead_when_elected() {
    const std::string& chosen = settings_.leader_election_namespace;
    const std::string ns = chosen.empty() ? credentials_->access().ns : chosen;
    const StringMap scope = {{render::kWatchedNamespaces, settings_.watch_namespaces}};
    kube::LeaderElection& election =
        election_.emplace(lease_client_, kube::LeaseCandidate(ns, render::kLeaseName, identity_, {}, scope));
    // A proxied write may wait for the rate limiter after HeadAccess checks the lease, so check it again.
    for (kube::Client* client : {&client_, &head_client_})
      client->fence_writes([&election] { return election.leads(); });
    log::info("Waiting to lead", {{"lease", ns + "/" + render::kLeaseName}, {"identity", identity_}});
    co_await os::race(election.acquire(), until_stopping());
    if (!stopping_) co_await os::race(election.keep(), lead());
    // An interrupted write may still be applied, so keep the lease and let the next leader wait it out.
    if (passes_running_ == 0) co_await election.release();
  }

  Task<> lead() {
    leading_ = true;
    if (!settings_.ingress_on_openshift) co_await os::race(look_for_openshift(), until_stopping());
    reconciler_.caches().add_resource_feeds(settings_.planning);
    os::TaskGroup tasks;
    for (const Caches::Feed& feed : reconciler_.caches().feeds())
      tasks.spawn(watchers_
                      .emplace_back(client_, feed.selection, *feed.cache,
                                    kube::WatchOptions{.is_optional = feed.is_optional})
                      .run());
    tasks.spawn(events_.run());
    tasks.spawn(reconciler_.ray().run());
    co_await tasks.run(work(tasks));
  }

  Task<> look_for_openshift() {
    const Instant deadline = os::monotonic_now() + kCacheFillLimit;
    const std::string routes(render::kRouteApiVersion);
    while (true) {
      try {
        settings_.planning.render.use_routes = co_await client_.serves(routes);
        co_return;
      } catch (const Error& error) {
        if (os::monotonic_now() > deadline) throw;
        log::warn("Cannot reach the API server", {{"error", error.what()}});
      }
      co_await os::sleep_for(1s);
    }
  }

  Task<> work(os::TaskGroup& tasks) {
    co_await fill_caches();
    os::unmap_startup_code();
    while (!stopping_) {
      start_ready_passes(tasks);
      const bool full = passes_running_ >= workers();
      const std::optional<Instant> next = full ? std::nullopt : reconciler_.queue().next_timer();
      co_await work_changed_.wait(next);
    }
    const Instant deadline = os::monotonic_now() + kTimeToFinishPasses;
    while (passes_running_ > 0 && os::monotonic_now() < deadline) co_await work_changed_.wait(deadline);
    co_await os::race(events_.drained(), os::sleep_for(kTimeToFlushEvents));
  }

  /// Waits for the first list of each watch. With a partial cache, planners would create duplicates.
  Task<> fill_caches() {
    const Instant deadline = os::monotonic_now() + kCacheFillLimit;
    auto watcher = watchers_.begin();
    for (const Caches::Feed& feed : reconciler_.caches().feeds()) {
      bool hinted = false;
      while (!feed.cache->has_listed() && !stopping_) {
        if (feed.is_optional && (watcher->kind_is_missing() || watcher->is_forbidden())) {
          log::info("Running without a kind until it can be watched",
                    {{"kind", feed.selection.kind}, {"error", watcher->last_error()}});
          break;
        }
        const std::string& error = watcher->last_error();
        if (os::monotonic_now() > deadline) throw Error("cannot list {}s: {}", feed.selection.kind, error);
        if (feed.selection.api_version.starts_with("ray.io") && watcher->kind_is_missing() &&
            !std::exchange(hinted, true)) {
          log::error("The CRDs are not installed; run: helio crds | kubectl apply -f -");
        }
        co_await os::sleep_for(10ms);
      }
      ++watcher;
    }
    log::info("Reconciling",
              {{"namespaces", settings_.watch_namespaces.empty() ? "all" : settings_.watch_namespaces}});
  }

  [[nodiscard]] int64_t workers() const { return std::max(settings_.concurrency, kFewestWorkers); }

  void start_ready_passes(os::TaskGroup& tasks) {
    while (passes_running_ < workers()) {
      std::optional<kube::WorkKey> key = reconciler_.queue().take(os::monotonic_now());
      if (!key) return;
      ++passes_running_;
      metrics_.note_pass_started(*key);
      tasks.spawn(run_pass(std::move(*key)));
    }
  }

  Task<> run_pass(kube::WorkKey key) {
    const bool succeeded = co_await reconciler_.reconcile(key);
    metrics_.note_pass_ended(key, succeeded);
    const std::string label(plan::find_controller(key.kind)->counter_label);
    if (!label.empty() && reconciler_.caches().find(key.kind, key.ns, key.name) == nullptr)
      metrics_.forget_counts({{"namespace", key.ns}, {label, key.name}});
    --passes_running_;
    work_changed_.notify();
  }

  Settings settings_;
  std::string identity_;
  os::Signals signals_{SIGTERM, SIGINT};
  os::Notifier work_changed_;
  std::shared_ptr<kube::Credentials> credentials_;
  Metrics metrics_;
  // Separate clients, so that events, dead heads and a busy queue cannot hold one another up.
  kube::Client client_;
  kube::Client event_client_;
  kube::Client head_client_;
  kube::Client lease_client_;
  std::optional<kube::LeaderElection> election_;
  kube::EventRecorder events_;
  PodNetwork head_network_;
  HeadAccess heads_;
  Reconciler reconciler_;
  std::list<kube::Watcher> watchers_;
  std::list<net::HttpServer> servers_;
  int64_t passes_running_ = 0;
  bool leading_ = false;
  bool stopping_ = false;
};

}  // namespace

Task<> run_operator(Settings settings, kube::Access access) {
  Operator instance(std::move(settings), std::move(access));
  co_await instance.run();
}

}  // namespace helio::op
