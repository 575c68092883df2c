#pragma once

#include <set>

#include "akash/sdl/sdl.h"

namespace helio::akash {

/// Names a bid, and the lease that is made from it.
struct LeaseId {
  std::string dseq;
  int64_t gseq = 1;
  int64_t oseq = 1;
  std::string provider = {};

  static LeaseId from(JsonView id);
  [[nodiscard]] Json to_json() const;
};

struct Provider {
  std::string url;  ///< Empty if Console has not said.
  std::string name;
  std::string region;
  bool is_online = true;

  /// `details` is Console's description of the provider at `address`, or null.
  static Provider from(const std::string& address, JsonView details);
};

struct Bid {
  LeaseId id;
  bool is_open = false;
  std::optional<double> price;  ///< In dollars an hour. Unset if it is in another currency.
  JsonArray offers;             ///< The resources for each of the SDL's services.
  bool may_be_reclaimed = false;
  Provider provider = {};

  static Bid from(JsonView bid);
  /// "2 x a100 80Gi", or "none".
  [[nodiscard]] std::string gpus() const;
};

/// What a bid must meet.
struct Terms {
  JsonView sdl;
  double max_price = 0;
  std::set<std::string> failed_providers = {};
};

/// Why this bid cannot be taken, in a few words. Empty if it can.
std::string objection_to(const Bid& bid, const Terms& terms);

/// A table of `bids`, in their order.
std::string table_of(const std::vector<Bid>& bids, const Terms& terms);

/// The price in dollars an hour, if `price` has an amount in `uact`.
std::optional<double> hourly_price(JsonView price);

}  // namespace helio::akash
