#include "run/lease/attach.h"

#include <fcntl.h>

#include "os/process.h"
#include "os/terminal/background.h"
#include "run/follower.h"
#include "run/lease/gateway.h"
#include "run/lease/startup.h"
#include "run/lease/target.h"
#include "run/loop.h"

namespace helio::run::lease {
namespace {

constexpr Duration kTimeToAttach = 2min;
constexpr Duration kTimeToReachBeforeClosing = 15s;
constexpr Duration kTimeToTakeRequest = 5s;
constexpr Duration kTimeForGlance = 500ms;
constexpr Duration kLookPeriod = 100ms;
constexpr Duration kOnlookerPeriod = 5s;

/// A lease whose command has gone.
class AbandonedLease final : public LeaseTarget {
 public:
  AbandonedLease(Account& given_account, Entry given_entry, os::Descriptor claim, bool is_closing)
      : LeaseTarget(given_account, std::move(given_entry), std::move(claim)), is_closing_(is_closing) {}

  Task<> prepare() override {
    if (is_closing_) co_return;
    if (entry.is_detached) os::stop_catching_signals();
    console.note(fmt::format("Attaching to {}. Ctrl-C {}", entry.name,
                             entry.is_detached ? "leaves it running" : "closes the lease"));
  }

  Task<bool> wait_until_ready() override {
    Startup startup =
        co_await wait_for_ray(account, entry, 1, is_closing_ ? kTimeToReachBeforeClosing : kTimeToAttach);
    if (!startup.cluster) throw Error("cannot reach Ray: {}", startup.trouble);
    if (!entry.job_id.empty()) {
      ray::DashboardClient client = dashboard_of(entry, environment).client();
      const std::optional<ray::JobInfo> job = co_await client.job(entry.job_id);
      is_unreached_ = false;
      if (!job)
        throw Error("Ray has no job {}: its command ended before submitting it, or the head has restarted",
                    entry.job_id);
    }
    is_unreached_ = false;
    cluster = std::move(startup.cluster);
    co_return true;
  }

  Task<> keep_up() override {
    Forwarding forwarding(account, entry);
    co_await forwarding.print_ways_in("");
    co_await forwarding.run();
  }

  bool stays_for(Unfinished unfinished, const Outputs& outputs) override {
    // This machine's network may be at fault, and a healthy job must not pay for that.
    if (is_unreached_ && is_open() && !unfinished.is_interrupted) return leave_open("Nothing is changed");
    return LeaseTarget::stays_for(unfinished, outputs);
  }

 private:
  bool is_closing_;
  bool is_unreached_ = true;
};

/// A lease that another command attends to.
class Onlooker final : public Target {
 public:
  Onlooker(Account& account, Entry entry)
      : Target(account.context), account_(account), entry_(std::move(entry)) {}

  Task<bool> wait_until_ready() override { co_return true; }
  Task<ray::Dashboard> dashboard() override { co_return dashboard_of(entry_, environment); }

  Task<std::optional<ray::JobInfo>> recorded_end() override {
    const akash_api::Deployment deployment = co_await account_.refresh(entry_);
    if (deployment.is_lease_open) co_return std::nullopt;
    ray::JobInfo end;
    end.status = "STOPPED";
    co_return end;
  }

  Task<> supervise() override {
    for (std::optional<ray::JobInfo> end; !end;) {
      co_await os::sleep_for(kOnlookerPeriod);
      try {
        end = co_await recorded_end();
      } catch (const Error& error) {
        if (!akash_api::is_passing(error)) throw;
      }
    }
  }

 private:
  Account& account_;
  Entry entry_;
};

Run resumed_run(const Entry& entry, OutputChoices outputs) {
  Run run{.name = entry.name, .outputs = std::move(outputs), .is_submitted = true};
  if (!entry.job_id.empty()) run.job = PreparedJob{JsonObject{{"submission_id", entry.job_id}}};
  if (entry.run_uid.empty()) return run;
  Provenance provenance;
  provenance.uid = entry.run_uid;
  provenance.objects.emplace_back(JsonObject{{"kind", entry.kind}});
  provenance.resumed_attempt = entry.attempt;
  run.provenance = std::move(provenance);
  return run;
}

Task<> follow_into(Follower& follower, int& exit_code) {
  const ray::JobInfo end = co_await follower.follow();
  exit_code = ray::exit_code_of(end);
}

/// Asks the attending command to close the lease, and returns the claim once that has ended. Returns an empty
/// one if it does not react, as when it is suspended.
Task<os::Descriptor> wait_for_attendant(Account& account, std::string name) {
  const os::Path request = account.ledger.closing_request(name);
  os::write_private_file(request, "");
  account.context.console.note(fmt::format("Waiting for the command that runs {} to close it", name));
  for (const Instant asked_at = os::monotonic_now();;) {
    if (os::Descriptor claim = account.ledger.claim(name)) co_return claim;
    if (std::error_code is_absent;
        os::monotonic_now() - asked_at > kTimeToTakeRequest && exists(request, is_absent))
      co_return os::Descriptor();
    co_await os::sleep_for(kLookPeriod);
  }
}

/// Stops the job and fetches its files, without printing its output. It closes the lease even if that fails.
Task<> wind_up(const Account& account, Entry entry, os::Descriptor claim, OutputChoices outputs) {
  const os::Descriptor nothing(::open("/dev/null", O_WRONLY | O_CLOEXEC));
  os::Console console = account.context.console;
  console.output = nothing.get();
  Account quiet(Context{account.context.environment, console});
  Run run = resumed_run(entry, std::move(outputs));
  run.stops_job = true;
  AbandonedLease target(quiet, std::move(entry), std::move(claim), /*is_closing=*/true);
  int exit_code = 0;
  try {
    exit_code = co_await execute(run, target);
  } catch (const Error& error) {
    console.note(fmt::format("No output files are saved: {}", error.what()));
  }
  if (target.is_open()) throw Error("the lease is still open; to give the files up, add --no-outputs");
  if (exit_code > os::kKilledBySignal) throw Error("interrupted");
}

/// Returns once no other command attends to the lease.
Task<> take_claim(const Ledger& ledger, std::string name, os::Descriptor& claim) {
  for (claim = ledger.claim(name); !claim; claim = ledger.claim(name)) co_await os::sleep_for(kLookPeriod);
}

Task<> look_on(Account& account, Entry entry, int& exit_code) {
  // A command that only looks at the ledger holds the claim for a moment too.
  co_await os::sleep_for(kTimeForGlance);
  if (!entry.job_id.empty()) {
    account.context.console.note(
        "Another command saves the job's files and closes the lease. Ctrl-C leaves it running");
    exit_code = co_await print_job_output(account, std::move(entry), /*follows=*/true);
    co_return co_await os::forever();
  }
  Forwarding forwarding(account, entry);
  co_await forwarding.print_ways_in("Ctrl-C leaves it running.");
  co_await forwarding.run();
}

}  // namespace

Task<int> print_job_output(Account& account, Entry entry, bool follows) {
  const ray::Dashboard dashboard = dashboard_of(entry, account.context.environment);
  ray::DashboardClient client = dashboard.client();
  const std::optional<ray::JobInfo> job = co_await client.job(entry.job_id);
  if (!job) throw Error("the job of {} is not submitted yet", entry.name);
  if (!follows) {
    ray::JobLog log(entry.job_id, account.context.console.output);
    co_await log.catch_up(dashboard);
    co_return 0;
  }
  Onlooker target(account, entry);
  Follower follower(target, dashboard, entry.job_id);
  int exit_code = 1;
  co_await os::race(follow_into(follower, exit_code), target.supervise());
  co_return exit_code;
}

Task<int> attach(Account& account, Entry entry, OutputChoices outputs) {
  os::Descriptor claim;
  int exit_code = entry.job_id.empty() ? 0 : 1;
  co_await os::race(take_claim(account.ledger, entry.name, claim), look_on(account, entry, exit_code));
  entry = account.ledger.read_again(entry);
  if (entry.closed_at) {
    account.context.console.note(fmt::format("The lease {} is closed", entry.name));
    co_return exit_code;
  }
  const Run run = resumed_run(entry, std::move(outputs));
  AbandonedLease target(account, std::move(entry), std::move(claim), /*is_closing=*/false);
  exit_code = co_await execute(run, target);
  co_return target.exit_code_after(exit_code);
}

Task<> close_lease(Account& account, Account::Standing standing, OutputChoices outputs) {
  Entry& entry = standing.entry;
  if (entry.console != account.api.address())
    throw Error("cannot close {}: {}", entry.name, standing.trouble);
  account.api.require_key();
  os::Descriptor claim = account.ledger.claim(entry.name);
  // Without files to wait for, the attending command need not be asked. It notices by itself.
  if (!claim && (outputs.are_wanted || !entry.leased_at))
    claim = co_await wait_for_attendant(account, entry.name);
  entry = account.ledger.read_again(entry);
  if (entry.is_paid_for() && !entry.job_id.empty() && !entry.access.gateway.empty() && outputs.are_wanted)
    co_return co_await wind_up(account, entry, std::move(claim), std::move(outputs));
  co_await account.close(entry);
}

}  // namespace helio::run::lease
