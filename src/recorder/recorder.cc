#include "recorder/recorder.h"

#include <csignal>

#include "console/auth/viewer.h"
#include "console/console.h"
#include "history/conclusion.h"
#include "net/certificate.h"
#include "net/http_server.h"
#include "os/log.h"
#include "os/process_metrics.h"
#include "os/signals.h"
#include "recorder/api/api.h"
#include "recorder/dispatcher.h"
#include "run/recording.h"
#include "store/s3/bucket.h"
#include "store/spooled.h"

namespace helio::recorder {
namespace {

constexpr Duration kUpkeepPeriod = 15s;
constexpr uint64_t kMaxSpoolBytes = uint64_t{2} << 30U;
constexpr double kRequestsPerSecond = 200;
/// Written in each round of upkeep, so that a store that has failed shows even while nothing runs.
constexpr const char* kFormatFile = "format.json";

std::unique_ptr<store::Store> open_store(const std::string& place, const StringMap& environment) {
  if (place.starts_with("s3://")) return std::make_unique<store::Bucket>(place, environment);
  if (contains(place, "://")) throw Error("--store: {} is neither a folder nor s3://BUCKET/PREFIX", place);
  return std::make_unique<store::Folder>(place);
}

os::Path made(const os::Path& folder, bool is_emptied) try {
  if (is_emptied) remove_all(folder);
  create_directories(folder);
  return folder;
} catch (const std::filesystem::filesystem_error& error) {
  throw Error("cannot make {}: {}", folder.string(), error.code().message());
}

class Recorder {
 public:
  Recorder(Settings settings, kube::Access access, const StringMap& environment)
      : settings_(std::move(settings)),
        credentials_(std::make_shared<kube::Credentials>(std::move(access))),
        client_(credentials_, kube::TokenBucket(kRequestsPerSecond, 2 * kRequestsPerSecond)),
        callers_client_(credentials_, kube::TokenBucket(kRequestsPerSecond, 2 * kRequestsPerSecond)),
        real_store_(open_store(settings_.store, environment)),
        store_(*real_store_, settings_.scratch_folder / "spool", kMaxSpoolBytes),
        archive_(store_, made(settings_.index_folder, false) / "index.sqlite", settings_.limits),
        downloads_(made(settings_.scratch_folder / "downloads", true)),
        copy_{archive_, downloads_, run::download_for_history},
        context_{client_, copy_, settings_.uses_kubernetes_proxy},
        console_(make_console(environment)),
        dispatcher_(context_, settings_.namespaces.empty() ? Strings(1) : settings_.namespaces,
                    [this](const kube::Selection& selection) {
                      return console_ ? &console_->cache_fed_by_caller(selection) : nullptr;
                    }),
        api_(archive_, callers_client_, credentials_->access().ns),
        api_server_(settings_.api_address, net::HttpServer::Handler(std::bind_front(&Api::answer, &api_))),
        plain_server_(settings_.metrics_address,
                      net::HttpServer::Handler(std::bind_front(&Recorder::answer_plainly, this))) {
    // The API server's proxy checks no certificate, but this keeps logs and tickets from being overheard.
    api_server_.use_certificate(net::self_signed_certificate({remote::kRecorderName}));
  }

  Task<> run() {
    co_await client_.token();
    co_await store_.recover();
    log::info("Serving the history", {{"port", std::to_string(api_server_.port())}});
    log::info("Serving metrics", {{"port", std::to_string(plain_server_.port())}});
    os::TaskGroup tasks;
    tasks.spawn(store_.run());
    tasks.spawn(dispatcher_.run());
    tasks.spawn(keep_up());
    tasks.spawn(api_server_.run());
    tasks.spawn(plain_server_.run());
    if (console_) {
      log::info("Serving the console", {{"port", std::to_string(console_->port())}});
      tasks.spawn(console_->run());
    }
    co_await tasks.run(signals_.wait());
    log::info("Stopped");
  }

 private:
  std::unique_ptr<console::Console> make_console(const StringMap& environment) {
    if (settings_.console_address.empty()) return nullptr;
    // Only these may reach an issuer or a head. The rest has the store's keys, and perhaps a token for Ray.
    StringMap proxies = environment;
    std::erase_if(proxies, [](const auto& one) { return !to_lower(one.first).ends_with("_proxy"); });
    return std::make_unique<console::Console>(
        console::Setup{.address = settings_.console_address,
                       .environment = std::move(proxies),
                       .scratch = made(settings_.scratch_folder / "console", true),
                       .access = credentials_->access(),
                       .is_shared = true,
                       .open_history = std::bind_front(&Recorder::open_history, this),
                       .namespaces = settings_.namespaces,
                       .public_url = settings_.console_url,
                       .oidc = settings_.oidc});
  }

  Task<console::Catalogs> open_history(console::Viewer& viewer, std::string /*ns*/) {
    const auto may = [&viewer](remote::Right right, std::string where) {
      return viewer.may({right.verb, right.group, right.resource, right.subresource}, std::move(where));
    };
    co_return console::Catalogs(1, std::make_shared<ReadableHistory>(archive_, callers_client_, may));
  }

  Task<> keep_up() {
    for (bool has_synced = false;;) {
      try {
        co_await store_.put(kFormatFile, "{\"version\": 1}\n");
        const bool was_whole = !archive_.is_partial();
        co_await archive_.mend_index();
        if (!has_synced && was_whole) co_await archive_.sync_index();
        has_synced = true;
        while (!dispatcher_.has_listed()) co_await os::sleep_for(100ms);
        co_await close_orphans();
        co_await archive_.enforce_limits();
        bytes_ = 0;
        for (const auto& size : archive_.index().bytes_by_scope()) bytes_ += size.second;
        runs_ = archive_.index().count();
        upkeep_error_.clear();
      } catch (const Error& error) {
        if (std::exchange(upkeep_error_, error.what()).empty())
          log::error("Cannot keep the store in order", {{"error", error.what()}});
      }
      co_await os::sleep_for(has_synced ? kUpkeepPeriod : 1s);
    }
  }

  /// Closes the runs whose objects went while no recorder ran.
  Task<> close_orphans() {
    for (const history::Record& run : archive_.index().unended()) {
      const bool has_cluster = run.kind == history::kPlainJob && !run.clusters.empty();
      if (dispatcher_.follows(has_cluster ? run.clusters.front() : run.id) ||
          archive_.index().has_ended(run.id))
        continue;
      co_await history::close_as_lost(archive_, run, "It ended while the recorder was down");
    }
  }

  /// For the kubelet, Prometheus and the operator. Nothing here names a namespace or a run.
  Task<net::Response> answer_plainly(net::Request request) {
    constexpr std::string_view kCopying = "/copying/";
    net::Response response{.status = 200, .body = "ok"};
    if (request.target.starts_with(kCopying)) {
      response.body = dispatcher_.is_copying(request.target.substr(kCopying.size())) ? "true" : "false";
    } else if (request.target.starts_with("/metrics")) {
      response.body = metrics();
      response.headers.emplace_back("Content-Type", "text/plain; version=0.0.4");
    } else if (request.target != "/healthz") {
      response = {.status = 404, .body = "not found"};
    }
    co_return response;
  }

  [[nodiscard]] std::string metrics() const {
    const store::Spooled::Health& health = store_.health();
    Exposition metrics;
    os::add_process_metrics(metrics);
    const auto add = [&](const char* name, auto value) {
      metrics.add(std::string("helio_history_") + name, {}, static_cast<double>(value));
    };
    add("store_up", health.error.empty() && upkeep_error_.empty());
    add("store_errors_total", health.errors);
    add("spooled_bytes", health.spooled_bytes);
    add("stored_bytes", bytes_);
    add("max_bytes", settings_.limits.max_bytes);
    add("runs", runs_);
    add("open_runs", dispatcher_.followers());
    add("watching", dispatcher_.has_listed());
    return metrics.text();
  }

  Settings settings_;
  os::Signals signals_{SIGTERM, SIGINT};
  std::shared_ptr<kube::Credentials> credentials_;
  // Separate clients, so that callers cannot hold up the recording.
  kube::Client client_;
  kube::Client callers_client_;
  std::unique_ptr<store::Store> real_store_;
  store::Spooled store_;
  history::Archive archive_;
  os::Path downloads_;
  history::CopyShared copy_;
  Context context_;
  std::unique_ptr<console::Console> console_;
  Dispatcher dispatcher_;
  Api api_;
  net::HttpServer api_server_;
  net::HttpServer plain_server_;
  std::string upkeep_error_;
  uint64_t bytes_ = 0;
  int64_t runs_ = 0;
};

}  // namespace

Task<> run_recorder(Settings settings, kube::Access access, StringMap environment) {
  Recorder recorder(std::move(settings), std::move(access), environment);
  co_await recorder.run();
}

}  // namespace helio::recorder
