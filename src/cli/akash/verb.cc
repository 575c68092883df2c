#include "cli/akash/verb.h"

#include <algorithm>

namespace helio::cli {

int LeaseVerb::run(const StringMap& environment) {
  check_flags();
  const os::Console console = terminal_console();
  Account account({environment, console});
  return os::block_on(perform(account, os::block_on(account.review())));
}

std::optional<Strings> LeaseVerb::complete(const std::string& flag, const std::string& /*typed*/,
                                           const StringMap& environment) {
  if (!flag.empty()) return std::nullopt;
  Strings names;
  try {
    for (const run::lease::Entry& entry : run::lease::Ledger(environment).entries([](std::string_view) {})) {
      if (entry.is_paid_for()) names.push_back(entry.name);
    }
  } catch (const Error&) {
    names.clear();
  }
  return names;
}

void LeaseVerb::declare_name(Flags& flags) {
  flags.argument("NAME", name_, "The run's name or its deployment's number, as helio akash list shows them");
}

LeaseVerb::Account::Standing LeaseVerb::find(const std::vector<Account::Standing>& all) const {
  const auto rank = [](const run::lease::Entry& entry) {
    return std::tuple(entry.is_paid_for(), !entry.closed_at && !entry.lease.dseq.empty(), entry.created_at);
  };
  const Account::Standing* found = nullptr;
  Strings names;
  for (const Account::Standing& one : all) {
    names.push_back(one.entry.name);
    if (name_.empty() || !is_one_of(name_, {one.entry.name, one.entry.lease.dseq})) continue;
    if (found == nullptr || rank(one.entry) >= rank(found->entry)) found = &one;
  }
  if (found != nullptr) return *found;
  const std::optional<std::string> guess = closest_word(name_, names);
  throw Error("this machine has made no lease called {}; {}", name_,
              guess ? "did you mean " + *guess + "?" : "see helio akash list");
}

run::lease::Entry LeaseVerb::find_open(const std::vector<Account::Standing>& all) const {
  const Account::Standing standing = find(all);
  const run::lease::Entry& entry = standing.entry;
  if (entry.closed_at)
    throw Error("the lease {} is closed{}", entry.name,
                entry.job_id.empty()
                    ? ""
                    : fmt::format("; see helio job logs {} --on akash", shell_word(entry.name)));
  if (!standing.trouble.empty()) throw Error("cannot ask after {}: {}", entry.name, standing.trouble);
  if (!entry.leased_at) throw Error("{} has no lease yet", entry.name);
  return entry;
}

}  // namespace helio::cli
