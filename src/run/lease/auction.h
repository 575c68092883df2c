#pragma once

#include "run/lease/account.h"

namespace helio::run::lease {

/// What the user has agreed to pay. It lasts for the whole command, so the question is asked only once.
struct Consent {
  std::optional<double> max_price;  ///< In dollars an hour. Unset until the user agrees.
  /// Asks a question that takes yes or no. Unset if there is no terminal.
  std::function<Task<bool>(std::string)> ask = {};
  std::set<std::string> failed_providers = {};
};

/// An open deployment that has no lease yet.
struct Offer {
  Json sdl;
  std::string manifest;
  double ceiling = 0;
};

/// Collects and shows the bids, and takes the cheapest that fits. Returns "" once the provider has the
/// manifest. Otherwise it returns what went wrong, and there may be a lease that is paid for. Throws Error if
/// there is no bid to take.
Task<std::string> hold_auction(Account& account, Entry& entry, Offer offer, Consent& consent);

}  // namespace helio::run::lease
