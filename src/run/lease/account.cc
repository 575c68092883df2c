#include "run/lease/account.h"

#include <algorithm>

#include "akash/lease/manifest.h"
#include "akash/lease/money.h"
#include "base/backoff.h"
#include "base/encoding.h"
#include "base/formats/yaml_writer.h"

namespace helio::run::lease {
namespace {

using akash_api::Deployment;

/// How long after its request a deployment may still appear.
constexpr Duration kTimeToAppear = 1min;
/// Console itself closes a deployment that has had no lease for ten minutes.
constexpr Duration kTimeToBeCleanedUp = 15min;
constexpr Duration kTimeToClose = 2min;
constexpr int kTriesForLimit = 5;

bool is_not_found(const Error& error) {
  const auto* refusal = dynamic_cast<const akash_api::Refusal*>(&error);
  return refusal != nullptr && refusal->status == 404;
}

void take_news(const Deployment& deployment, Time now, Entry& entry) {
  if (deployment.lease) {
    entry.lease = *deployment.lease;
    entry.price = deployment.price.value_or(entry.price);
    entry.leased_at = entry.leased_at.value_or(now);
  }
  if (deployment.is_open || entry.closed_at) return;
  if (!deployment.lease) entry.leased_at.reset();
  entry.cost =
      deployment.paid > 0 ? deployment.paid : entry.cost_at(std::min(now, entry.ends_at.value_or(now)));
  entry.closed_at = now;
}

}  // namespace

std::string command_for(std::string_view verb, const Entry& entry) {
  return fmt::format("helio akash {} {}", verb, shell_word(entry.name));
}

std::string describe_open(const Entry& entry, Time now) {
  const Duration left = entry.ends_at.value_or(now + entry.hours * 1h) - now;
  return fmt::format(
      "The lease {} is open, and costs {} an hour{}. To come back to it: {}. To stop paying: {}", entry.name,
      akash::format_dollars(entry.price), left > 0s ? " for up to " + format_age(left) + " more" : "",
      command_for("attach", entry), command_for("close", entry));
}

void Account::note_down(const Entry& entry) const {
  try {
    ledger.save(entry);
  } catch (const Error& error) {
    context.console.note(fmt::format("Warning: {}", error.what()));
  }
}

Task<std::string> Account::open(Entry& entry, Json sdl) {
  std::string manifest = akash::manifest_of(sdl);
  const std::string hash = to_base64(Sha256().add(manifest).digest());
  entry.created_at = api.now();
  Entry draft = entry;
  draft.hash = hash;
  ledger.save(draft);
  // From here on, `close` looks for the deployment.
  entry.hash = hash;
  std::string lost;
  try {
    const akash_api::Created created =
        co_await api.create(to_yaml_text(std::vector<Json>(1, sdl)), entry.hours);
    entry.lease.dseq = created.dseq;
    if (!created.manifest.empty()) manifest = created.manifest;
  } catch (const Error& error) {
    lost = error.what();
    if (!akash_api::may_have_acted(error)) {
      entry.closed_at = api.now();
      note_down(entry);
      throw Error("nothing was deployed: {}", lost);
    }
  }
  if (entry.lease.dseq.empty()) {
    context.console.note(fmt::format("Looking for the deployment, since its reply was lost: {}", lost));
    const bool is_found = co_await wait_to_identify(entry);
    if (!is_found) throw Error("no deployment has appeared, and nothing was leased: {}", lost);
  }
  ledger.save(entry);
  co_await confirm_limit(entry);
  co_return manifest;
}

Task<bool> Account::identify(Entry& entry) {
  if (!entry.lease.dseq.empty()) co_return true;
  const std::vector<Deployment> all = co_await api.open_deployments();
  const auto ours = std::ranges::find(all, entry.hash, &Deployment::hash);
  if (ours == all.end()) co_return false;
  entry.lease.dseq = ours->dseq;
  note_down(entry);
  co_return true;
}

Task<bool> Account::wait_to_identify(Entry& entry) {
  for (int tries = 0;; ++tries) {
    const bool is_found = co_await identify(entry);
    if (is_found || api.now() > entry.created_at + kTimeToAppear) co_return is_found;
    co_await os::sleep_for(doubled(250ms, tries, 3s));
  }
}

/// Console drops a field that it does not know, so only reading the limit back shows that there is one.
Task<> Account::confirm_limit(Entry entry) {
  std::string trouble = "it has not kept the limit";
  for (int tries = 0; tries < kTriesForLimit; ++tries) {
    try {
      const akash_api::TimeLimit limit = co_await api.limit(entry.lease.dseq);
      if (limit.hours == entry.hours) co_return;
      if (limit.hours || tries == kTriesForLimit - 1) break;
      co_await api.set_limit(entry.lease.dseq, entry.hours);
      continue;
    } catch (const Error& error) {
      trouble = error.what();
      // Its settings may be written a moment after the deployment.
      if (!is_not_found(error)) break;
    }
    co_await os::sleep_for(doubled(250ms, tries, 3s));
  }
  throw Error("nothing is leased, since Akash Console does not confirm the time limit of {}: {}",
              counted(entry.hours, "hour"), trouble);
}

Task<Deployment> Account::refresh(Entry& entry) {
  const Deployment deployment = co_await api.deployment(entry.lease.dseq);
  take_news(deployment, api.now(), entry);
  if (!deployment.is_lease_open || !entry.leased_at) co_return deployment;
  const Time leased_at = *entry.leased_at;
  const akash_api::TimeLimit limit = co_await api.limit(entry.lease.dseq);
  // If somebody has removed the limit in Console, the last one still holds here.
  entry.hours = limit.hours.value_or(entry.hours);
  entry.ends_at = limit.ends_at.value_or(leased_at + entry.hours * 1h);
  co_return deployment;
}

Task<> Account::close_once(Entry& entry) {
  co_await api.close(entry.lease.dseq);
  const Deployment deployment = co_await api.deployment(entry.lease.dseq);
  if (deployment.is_open) throw Error("Akash Console still shows it as open");
  take_news(deployment, api.now(), entry);
}

Task<> Account::close(Entry& entry) {
  if (entry.hash.empty()) co_return;
  if (!entry.closed_at) {
    const bool is_known = co_await wait_to_identify(entry);
    // `review` goes on looking for it.
    if (!is_known) co_return;
  }
  const Instant began = os::monotonic_now();
  for (int tries = 0; !entry.closed_at; ++tries) {
    try {
      co_await close_once(entry);
      break;
    } catch (const Error& error) {
      // The chain refuses with 400 while a payment is still being settled.
      const auto* refusal = dynamic_cast<const akash_api::Refusal*>(&error);
      if ((refusal != nullptr && refusal->is_about_account()) || is_not_found(error) ||
          os::monotonic_now() - began > kTimeToClose)
        throw;
      if (tries == 1)
        context.console.note(fmt::format("Cannot close the lease yet, and trying again: {}", error.what()));
    }
    co_await os::sleep_for(doubled(500ms, tries, 5s));
  }
  note_down(entry);
  if (entry.leased_at) {
    context.console.note(
        fmt::format("The lease {} is closed. It cost {}", entry.name, akash::format_dollars(entry.cost)));
  } else if (!entry.lease.dseq.empty()) {
    context.console.note(fmt::format("The deployment {} is closed. Nothing was leased", entry.name));
  }
}

Task<> Account::tend(Entry& entry) {
  const bool is_known = co_await identify(entry);
  if (!is_known) {
    if (api.now() > entry.created_at + kTimeToBeCleanedUp) entry.closed_at = api.now();
    co_return note_down(entry);
  }
  const Deployment deployment = co_await refresh(entry);
  const bool is_overdue = entry.ends_at && api.now() > *entry.ends_at;
  // Console's list of leases may lag, so a lease that has been seen running is not taken for missing.
  const bool is_leased = deployment.lease ? deployment.is_lease_open : !entry.access.gateway.empty();
  if (!deployment.is_open || (is_leased && !is_overdue)) co_return note_down(entry);
  if (is_leased) context.console.note(fmt::format("The lease {} is past its time limit", entry.name));
  co_await close(entry);
}

Task<std::vector<Account::Standing>> Account::review() {
  std::vector<Standing> all;
  std::string unreachable;
  for (Entry& stored : ledger.entries(context.console.note)) {
    Standing& standing = all.emplace_back(Standing{std::move(stored)});
    Entry& entry = standing.entry;
    if (entry.closed_at) continue;
    const os::Descriptor claim = ledger.claim(entry.name);
    standing.is_attended = !claim;
    // The key is never sent to an address from a file.
    standing.trouble =
        entry.console == api.address() ? unreachable : "it was made with AKASH_API_URL=" + entry.console;
    if (!standing.trouble.empty()) continue;
    try {
      if (claim) {
        // Its command may have written more before it ended.
        entry = ledger.read_again(entry);
        if (!entry.closed_at) co_await tend(entry);
      } else if (!entry.lease.dseq.empty()) {
        co_await refresh(entry);
      }
    } catch (const Error& error) {
      standing.trouble = is_not_found(error) ? "the account of this API key does not have it" : error.what();
      if (akash_api::is_passing(error)) unreachable = error.what();
    }
  }
  co_return all;
}

}  // namespace helio::run::lease
