// The verbs that change leases.

#include "akash/lease/money.h"
#include "cli/akash/verb.h"
#include "cli/flags/output_flags.h"
#include "run/lease/attach.h"

namespace helio::cli {
namespace {

class LeaseAttach final : public LeaseVerb {
 public:
  [[nodiscard]] Help help() const override {
    return {.name = "akash attach",
            .summary = "Come back to an open lease: follow its job, or reach its dashboard and service",
            .footer =
                "If the lease's own command was killed, this takes its place: it saves the job's files and "
                "closes the\nlease.",
            .examples = {"helio akash attach train"}};
  }

  void declare(Flags& flags) override {
    declare_name(flags);
    outputs_.declare_optional(flags);
  }

 private:
  Task<int> perform(Account& account, std::vector<Account::Standing> all) override {
    return run::lease::attach(account, find_open(all), outputs_.choices_for_lease());
  }

  OutputFlags outputs_;
};

class LeaseExtend final : public LeaseVerb {
 public:
  [[nodiscard]] Help help() const override {
    return {.name = "akash extend",
            .summary = "Add hours to a lease's time limit",
            .footer = "A limit cannot be lowered again, but the lease can be closed at any time.",
            .examples = {"helio akash extend train --hours 4"}};
  }

  void declare(Flags& flags) override {
    declare_name(flags);
    flags.count("--hours", hours_, "How many hours to add");
  }

 private:
  void check_flags() const override {
    if (hours_ < 1 || hours_ > akash_api::kMostHoursAtOnce)
      throw UsageError("give --hours, from 1 to {}", akash_api::kMostHoursAtOnce);
  }

  Task<int> perform(Account& account, std::vector<Account::Standing> all) override {
    run::lease::Entry entry = find_open(all);
    const int64_t added = hours_.value_or(0);
    const int64_t total = entry.hours + added;
    co_await account.api.set_limit(entry.lease.dseq, total);
    co_await account.refresh(entry);
    if (entry.hours != total)
      throw Error("Akash Console has left the limit at {}", counted(entry.hours, "hour"));
    // An attending command writes the ledger itself.
    if (const os::Descriptor claim = account.ledger.claim(entry.name)) account.note_down(entry);
    print_result_line(
        fmt::format("The lease {} now ends in {}, after {} in all. The added time costs up to {}", entry.name,
                    format_age(entry.ends_at.value_or(account.api.now()) - account.api.now()),
                    counted(total, "hour"), akash::format_dollars(akash::cost_of(entry.price, added * 1h))));
    co_return 0;
  }

  std::optional<int64_t> hours_;
};

class LeaseClose final : public LeaseVerb {
 public:
  [[nodiscard]] Help help() const override {
    return {
        .name = "akash close",
        .summary = "Close a lease, and stop paying for it",
        .footer = "Its job is stopped, and the job's files are saved first. All else on the cluster is lost.",
        .examples = {"helio akash close train", "helio akash close train --no-outputs"}};
  }

  void declare(Flags& flags) override {
    declare_name(flags);
    outputs_.declare_optional(flags);
  }

 private:
  Task<int> perform(Account& account, std::vector<Account::Standing> all) override {
    co_await run::lease::close_lease(account, find(all), outputs_.choices_for_lease());
    co_return 0;
  }

  OutputFlags outputs_;
};

}  // namespace

void add_lease_actions(Verbs& verbs) {
  verbs.push_back(std::make_unique<LeaseAttach>());
  verbs.push_back(std::make_unique<LeaseExtend>());
  verbs.push_back(std::make_unique<LeaseClose>());
}

}  // namespace helio::cli
