#include "run/lease/startup.h"

#include <algorithm>
#include <array>

#include "akash_api/provider_logs.h"
#include "base/backoff.h"
#include "run/lease/gateway.h"

namespace helio::run::lease {
namespace {

using akash_api::LogLine;
using akash_api::LogQuery;

constexpr Duration kTimeForProvider = 20s;
constexpr Duration kEventsPeriod = 20s;
constexpr Duration kTimeToRecover = 3min;
constexpr size_t kMostPods = 1000;

/// Whether waiting is unlikely to help. A pull that was only throttled is tried again, and may then take
/// long.
bool is_lasting(const LogLine& warning) {
  return std::ranges::any_of(std::array{"Back-off restarting", "not found", "access denied", "unauthorized"},
                             [&](const char* words) { return contains(warning.text, words); });
}

Task<> read_or_do_without(Account& account, akash::LeaseId lease, LogQuery query,
                          std::function<void(const LogLine&)> visit) {
  try {
    co_await os::race(akash_api::read_provider_logs(account.api, account.context.environment,
                                                    std::move(lease), std::move(query), std::move(visit)),
                      os::sleep_for(kTimeForProvider));
  } catch (const Error&) {
    co_return;
  }
}

/// What is missing, as in "Waiting for ...".
struct Lack {
  std::string what;
  std::string detail = {};  ///< Changes too often to be printed each time.
  bool is_in_containers = false;
};

class StartupWatch {
 public:
  StartupWatch(Account& account, Entry& entry, int64_t nodes)
      : account_(account), console_(account.context.console), entry_(entry), nodes_(nodes) {}

  Task<Startup> wait(Duration patience) {
    const Instant started = os::monotonic_now();
    const Time deadline = account_.api.now() + patience;
    std::string said;
    for (int polls = 0;; ++polls) {
      const Lack lack = co_await look();
      if (result_.cluster || !result_.trouble.empty()) break;
      if (std::exchange(said, lack.what) != lack.what) console_.note("Waiting for " + lack.what);
      console_.progress(fmt::format("[{}] {}", format_duration(os::monotonic_now() - started), lack.detail));
      if (lack.is_in_containers) co_await read_events();
      const Time now = account_.api.now();
      if (lack.is_in_containers && keeps_failing(now)) {
        result_.trouble = "its containers keep failing: " + last_warning_;
      } else if (now > deadline) {
        result_.trouble = fmt::format("{} were spent waiting for {}{}", format_duration(patience), lack.what,
                                      lack.detail.empty() ? "" : " (" + lack.detail + ")");
      }
      if (!result_.trouble.empty()) break;
      co_await os::sleep_for(doubled(100ms, polls, 3s));
    }
    console_.progress("");
    co_return result_;
  }

 private:
  Task<Lack> look() {
    Lack lack = co_await ask_console();
    if (!result_.trouble.empty() || entry_.access.gateway.empty()) co_return lack;
    try {
      RemoteCluster cluster = co_await survey(entry_, account_.context.environment);
      const int64_t joined = std::ssize(cluster.nodes);
      if (joined >= nodes_) result_.cluster = std::move(cluster);
      if (lack.is_in_containers) co_return lack;
      co_return Lack{fmt::format("Ray's nodes to join: {} of {}", joined, nodes_)};
    } catch (const Error& error) {
      co_return lack.what.empty() ? Lack{"Ray's head to answer at " + entry_.access.gateway, error.what()}
                                  : lack;
    }
  }

  Task<Lack> ask_console() {
    akash_api::Deployment deployment;
    try {
      deployment = co_await account_.refresh(entry_);
    } catch (const Error& error) {
      if (!akash_api::is_passing(error)) throw;
      co_return Lack{"Akash Console to answer", error.what()};
    }
    if (!deployment.is_open || (deployment.lease && !deployment.is_lease_open))
      result_.trouble = why_closed(deployment);
    result_.is_deployment_closed = !deployment.is_open;
    const JsonView status = deployment.status;
    if (!status.exists()) co_return Lack{"the provider to report on the lease"};
    const std::string gateway = gateway_address_in(status, entry_.ports.head);
    if (!gateway.empty() && std::exchange(entry_.access.gateway, gateway) != gateway)
      account_.ledger.save(entry_);
    double running = 0;
    short_services_.clear();
    for (const auto& member : status["services"].members()) {
      const JsonView service = member.value();
      running += service["available"].number().value_or(0);
      if (service["available"].number() < service["total"].number())
        short_services_.emplace_back(member.key());
    }
    if (running < static_cast<double>(nodes_))
      co_return Lack{fmt::format("the provider to pull the images and start the containers: {} of {}",
                                 running, entry_.ports.nodes),
                     last_warning_, true};
    co_return Lack{gateway.empty() ? "the provider to open the head's port" : ""};
  }

  [[nodiscard]] bool keeps_failing(Time now) const {
    return std::ranges::any_of(failing_since_, [&](const auto& pod) {
      const auto is_its_service = [&](const std::string& name) { return pod.first.starts_with(name + "-"); };
      return now - pod.second > kTimeToRecover && std::ranges::any_of(short_services_, is_its_service);
    });
  }

  /// A failed pull shows nowhere else.
  Task<> read_events() {
    if (account_.api.now() < events_due_) co_return;
    events_due_ = account_.api.now() + kEventsPeriod;
    const std::function<void(const LogLine&)> visit = [this](const LogLine& event) {
      if (event.warning.empty()) return;
      if (is_lasting(event) && failing_since_.size() < kMostPods)
        failing_since_.emplace(event.source, account_.api.now());
      constexpr size_t kMostShown = 10;
      const std::string text = abbreviate(event.text, 300);
      if (warnings_.size() >= kMostShown || !warnings_.insert(text).second) return;
      last_warning_ = text;
      console_.note(fmt::format("The provider warns of {}: {}", abbreviate(event.source, 100), text));
    };
    const LogQuery query{.is_for_events = true};
    co_await read_or_do_without(account_, entry_.lease, query, visit);
  }

  Account& account_;
  const os::Console& console_;
  Entry& entry_;
  int64_t nodes_;
  Startup result_;
  Time events_due_;
  std::set<std::string> warnings_;
  std::string last_warning_;
  std::map<std::string, Time> failing_since_;  ///< By Pod.
  Strings short_services_;                     ///< Those with fewer containers than they should have.
};

}  // namespace

Task<Startup> wait_for_ray(Account& account, Entry& entry, int64_t nodes, Duration patience) {
  StartupWatch watch(account, entry, nodes);
  co_return co_await watch.wait(patience);
}

Task<std::string> last_words_of(Account& account, Entry entry) {
  constexpr size_t kMostBytes = 4000;
  std::string lines;
  const std::function<void(const LogLine&)> visit = [&](const LogLine& line) {
    if (lines.size() < kMostBytes) lines += "\n  " + abbreviate(line.source + ": " + line.text, 300);
  };
  const LogQuery query{.tail = 5};
  co_await read_or_do_without(account, entry.lease, query, visit);
  co_return lines;
}

std::string why_closed(const akash_api::Deployment& deployment) {
  const std::string reason = abbreviate(deployment.closing_reason, 200);
  if (contains(reason, "insufficient_funds")) return "the account's credit has run out";
  if (!deployment.is_open) return "the deployment was closed in Akash Console, or its credit ran out";
  return "the provider has closed the lease" + (reason.empty() ? "" : " (" + reason + ")");
}

}  // namespace helio::run::lease
