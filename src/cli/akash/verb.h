#pragma once

#include "cli/terminal.h"
#include "cli/verb.h"
#include "run/lease/account.h"

namespace helio::cli {

/// A verb about the leases that `helio run --on akash` has made from this machine.
class LeaseVerb : public Verb {
 public:
  int run(const StringMap& environment) final;
  std::optional<Strings> complete(const std::string& flag, const std::string& typed,
                                  const StringMap& environment) final;

 protected:
  using Account = run::lease::Account;

  void declare_name(Flags& flags);
  /// The lease that the argument names: the open one, or else the newest. Throws Error.
  [[nodiscard]] Account::Standing find(const std::vector<Account::Standing>& all) const;
  /// Like `find`, but throws Error unless Console has just shown the lease as open.
  [[nodiscard]] run::lease::Entry find_open(const std::vector<Account::Standing>& all) const;

 private:
  /// `all` is the ledger, brought up to date.
  virtual Task<int> perform(Account& account, std::vector<Account::Standing> all) = 0;
  /// Throws UsageError.
  virtual void check_flags() const {}

  std::string name_;
};

}  // namespace helio::cli
