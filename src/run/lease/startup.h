#pragma once

#include "run/lease/account.h"

namespace helio::run::lease {

struct Startup {
  std::optional<RemoteCluster> cluster;  ///< Set if Ray has come up.
  std::string trouble = {};
  bool is_deployment_closed = false;  ///< Its owner did that, or the credit ran out. A provider cannot.
};

/// Waits until Ray has `nodes` nodes, and says meanwhile what it waits for. Gives up early if the lease
/// closes or its containers keep failing. Throws Error if Console refuses the key.
Task<Startup> wait_for_ray(Account& account, Entry& entry, int64_t nodes, Duration patience);

/// The containers' last lines, for a cluster that has not come up. Empty if the provider does not give them.
Task<std::string> last_words_of(Account& account, Entry entry);

/// Why Console shows a lease as closed, as a clause: "the provider has closed the lease".
std::string why_closed(const akash_api::Deployment& deployment);

}  // namespace helio::run::lease
