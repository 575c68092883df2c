#include "run/lease/target.h"

#include <algorithm>
#include <array>

#include "akash/lease/money.h"
#include "run/lease/gateway.h"
#include "run/lease/startup.h"

namespace helio::run::lease {
namespace {

constexpr Duration kConsolePeriod = 5s;
constexpr Duration kTick = 200ms;
constexpr std::array<Duration, 2> kWarnings = {10min, 30min};

}  // namespace

LeaseTarget::LeaseTarget(Account& given_account, Entry given_entry, os::Descriptor claim)
    : Target(given_account.context),
      account(given_account),
      entry(std::move(given_entry)),
      claim_(std::move(claim)) {
  std::error_code is_absent;
  std::filesystem::remove(account.ledger.closing_request(entry.name), is_absent);
}

void LeaseTarget::note(std::string event, std::string detail) {
  moments_.push_back({os::wall_now(), std::move(event), entry.provider_name, std::move(detail)});
}

Task<> LeaseTarget::ask_console() {
  const std::optional<Time> ended_at = entry.ends_at;
  try {
    const akash_api::Deployment deployment = co_await account.refresh(entry);
    if (!deployment.is_lease_open && (deployment.lease || !deployment.is_open))
      loss_ = why_closed(deployment);
    is_console_silent_ = false;
  } catch (const Error& error) {
    if (!std::exchange(is_console_silent_, true))
      console.note(fmt::format("Cannot ask after the lease, and trying again: {}", error.what()));
  }
  if (entry.ends_at == ended_at) co_return;
  account.note_down(entry);
  if (last_warning_) console.note(fmt::format("The lease now ends in {}", format_age(time_left())));
}

Task<> LeaseTarget::supervise() { return os::race(keep_asking_console(), take_closing_request()); }

/// Also during a download, or the other command would take this one for suspended, and close the lease under
/// it.
Task<> LeaseTarget::take_closing_request() {
  while (true) {
    co_await os::sleep_for(kTick);
    std::error_code is_absent;
    if (std::filesystem::remove(account.ledger.closing_request(entry.name), is_absent))
      is_asked_to_close_ = true;
  }
}

Task<> LeaseTarget::keep_asking_console() {
  while (true) {
    co_await os::sleep_for(kConsolePeriod);
    if (cluster) co_await ask_console();
  }
}

Duration LeaseTarget::time_left() const {
  return entry.ends_at ? *entry.ends_at - account.api.now() : Duration::max();
}

Duration LeaseTarget::margin() const { return entry.job_id.empty() ? 0s : kTimeToSaveFiles; }

void LeaseTarget::warn_of_limit() {
  const Duration left = time_left() - margin();
  const auto* threshold = std::ranges::find_if(kWarnings, [&](Duration one) { return left <= one; });
  if (threshold == kWarnings.end() || !entry.ends_at) return;
  if (const std::pair warning(*entry.ends_at, *threshold); std::exchange(last_warning_, warning) != warning)
    console.note(fmt::format("Warning: in {}, the lease's time limit {}. For more time: {} --hours 2",
                             format_age(left), entry.job_id.empty() ? "closes it" : "stops the job",
                             command_for("extend", entry)));
}

Task<Stop> LeaseTarget::until_stopped() {
  using Kind = Stop::Kind;
  while (true) {
    co_await os::sleep_for(kTick);
    if (is_asked_to_close_) co_return Stop{Kind::kAskedTo, "Another command has asked to close the lease"};
    if (!cluster) continue;
    // It may have been extended a moment ago.
    if (loss_.empty() && time_left() <= margin()) co_await ask_console();
    const std::string limit = "its time limit of " + counted(entry.hours, "hour");
    if (!loss_.empty() && (time_left() > 0s || !entry.job_id.empty()))
      co_return Stop{Kind::kClusterLost,
                     "The cluster is gone: " + (time_left() > 0s ? loss_ : "the lease has reached " + limit),
                     !entry.closed_at};
    if (time_left() <= margin())
      co_return Stop{
          Kind::kTimeIsUp,
          fmt::format("The lease {} {}", time_left() > 0s ? "is about to reach" : "has reached", limit)};
    warn_of_limit();
  }
}

Task<ray::Dashboard> LeaseTarget::dashboard() { co_return dashboard_of(entry, environment); }

/// Console may not enforce the limit, so that ends a download too.
Task<> LeaseTarget::until_gone() {
  for (bool has_warned = false; loss_.empty() && time_left() > 0s;) {
    if (time_left() <= kTimeToSaveFiles && !std::exchange(has_warned, true))
      console.note(fmt::format("The files have {} to arrive. For more time: {} --hours 1",
                               format_age(time_left()), command_for("extend", entry)));
    co_await os::sleep_for(kTick);
  }
}

Task<> LeaseTarget::fetch_outputs(ray::Dashboard dashboard, std::string job_id, Outputs& outputs) {
  co_await os::race(download_outputs(dashboard, std::move(job_id), outputs, console), until_gone());
  if (!outputs.are_on_cluster() || !loss_.empty()) co_return;
  ray::DashboardClient client = dashboard.client(kConsolePeriod);
  try {
    co_await client.head();
    can_fetch_later_ = true;
  } catch (const Error&) {
    can_fetch_later_ = false;
  }
}

bool LeaseTarget::leave_open(std::string_view why) const {
  console.note(fmt::format("{}. {}", why, describe_open(entry, account.api.now())));
  return true;
}

bool LeaseTarget::stays_for(Unfinished unfinished, const Outputs& outputs) {
  if (!is_open() || !loss_.empty() || time_left() <= 0s) return false;
  const bool is_over_chosen_limit = outputs.needed_bytes > 0 && !outputs.folder.is_short_of_disk();
  const bool has_job_ended = !unfinished.is_interrupted && !unfinished.may_run_on;
  if (unfinished.has_outputs && !is_over_chosen_limit && (can_fetch_later_ || has_job_ended))
    return leave_open("Closing the lease would lose output files");
  // If Console does not answer either, the fault is in this machine's network, and the job is likely well.
  return unfinished.may_run_on && is_console_silent_ && leave_open("The job may still be running");
}

Task<> LeaseTarget::close() {
  cluster.reset();
  loss_.clear();
  last_warning_.reset();
  can_fetch_later_ = false;
  try {
    co_await account.close(entry);
  } catch (const Error& error) {
    throw Error(
        "cannot close {}: {}. {}", entry.name, error.what(),
        entry.leased_at ? describe_open(entry, account.api.now()) : "It has no lease, so it costs nothing");
  }
  if (entry.leased_at) note("LeaseClosed", "It cost " + akash::format_dollars(entry.cost));
}

Task<> LeaseTarget::end(Outputs& outputs) {
  try {
    co_await close();
    has_lost_files_ = outputs.state != Outputs::State::kComplete && outputs.needed_bytes == 0;
    if (outputs.are_on_cluster())
      outputs.set(Outputs::State::kLost, outputs.trouble + ". They are lost with the lease");
  } catch (const Error& error) {
    console.error(error.what());
  }
}

JobHandle LeaseTarget::handle(const std::string& /*job_id*/) const {
  return {shell_word(entry.name), " --on akash"};
}

std::string LeaseTarget::command_to_fetch(const std::string& /*job_id*/) const {
  return command_for("attach", entry);
}

}  // namespace helio::run::lease
