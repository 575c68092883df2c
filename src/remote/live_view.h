#pragma once

#include <functional>
#include <vector>

#include "kube/client.h"

namespace helio::remote {

/// The objects of each selection, in the selections' order.
using Snapshot = std::vector<std::vector<Json>>;

Task<Snapshot> take_snapshot(kube::Client& client, std::vector<kube::Selection> selections);

/// Calls `show` now and after each change, until cancelled. Throws Error if watching is not allowed.
Task<> watch_snapshots(kube::Client& client, std::vector<kube::Selection> selections,
                       std::function<void(const Snapshot&)> show);

}  // namespace helio::remote
