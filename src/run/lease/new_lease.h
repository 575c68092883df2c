#pragma once

#include "run/lease/auction.h"
#include "run/run.h"

namespace helio::run::lease {

inline constexpr int64_t kDefaultHours = 4;
/// How many providers one attempt tries, if Ray does not come up.
inline constexpr int kMostProviders = 3;

struct LeaseChoices {
  int64_t hours = kDefaultHours;
  Duration start_timeout = 20min;  ///< For each provider. An image with CUDA takes several minutes to pull.
  Consent consent = {};
  bool detaches = false;
  bool is_named = false;  ///< The user has chosen the name, so no other will do.
  bool replaces = false;  ///< An open lease of this name is closed first.
  bool is_public = false;

  /// How long one provider gets to start Ray.
  [[nodiscard]] Duration patience() const { return std::min<Duration>(start_timeout, hours * 45min); }
};

/// What to lease.
struct Tender {
  std::string kind;
  akash::Order order;
  std::string token;
};

/// Leases a cluster, performs `run` on it, and closes the lease. Returns the exit code. Throws Error.
Task<int> run_on_new_lease(Run run, Tender tender, LeaseChoices choices, Context context);

}  // namespace helio::run::lease
