#pragma once

#include "akash_api/console.h"
#include "run/lease/ledger.h"
#include "run/target.h"

namespace helio::run::lease {

/// A job is stopped this long before the time limit, since its files go with the lease.
inline constexpr Duration kTimeToSaveFiles = 5min;

/// Makes and closes deployments, and keeps the ledger in step with Console. It touches no deployment that the
/// ledger lacks. Calls throw Error.
class Account {
 public:
  explicit Account(Context given) : context(given), api(given.environment), ledger(given.environment) {}

  /// Makes a deployment, and reads its time limit back. Returns its manifest. Call `close` even if this
  /// throws.
  Task<std::string> open(Entry& entry, Json sdl);
  /// Reads the deployment and its limit into `entry`, which it does not save.
  Task<akash_api::Deployment> refresh(Entry& entry);
  /// Closes the deployment, and says what it has cost. Keeps trying for a while if Console does not answer.
  Task<> close(Entry& entry);

  /// A ledger's entry, and what Console says of it.
  struct Standing {
    Entry entry;
    bool is_attended = false;  ///< A command is running for it.
    std::string trouble = {};  ///< Why Console could not be asked.
  };

  /// Brings the ledger up to date, and returns it. Of the deployments that no command attends to, it closes
  /// those that have no lease or are past their limit.
  Task<std::vector<Standing>> review();

  /// Like `Ledger::save`, for news that must not stand in the way of closing. A failure is only reported.
  void note_down(const Entry& entry) const;

  Context context;
  akash_api::Console api;
  Ledger ledger;

 private:
  /// Looks once for a deployment whose reply was lost. Returns whether it is known now.
  Task<bool> identify(Entry& entry);
  Task<bool> wait_to_identify(Entry& entry);
  Task<> confirm_limit(Entry entry);
  Task<> close_once(Entry& entry);
  Task<> tend(Entry& entry);
};

/// "helio akash VERB NAME".
std::string command_for(std::string_view verb, const Entry& entry);
/// A sentence on a lease that is open with no command attending to it: what it costs, and what to do.
std::string describe_open(const Entry& entry, Time now);

}  // namespace helio::run::lease
