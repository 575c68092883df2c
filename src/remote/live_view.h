#pragma once

#include <functional>
#include <vector>

#include "kube/client.h"

namespace helio::remote {

/// The objects of each selection, in the selections' order.
using Snapshot = std::vector<std::vector<Json>>;

/// Gives what a snapshot holds in place of an object, which may be short-lived.
using Keep = std::function<Json(JsonView)>;
inline Json keep_whole(JsonView object) {
  Json copy;
  copy = object.json();
  return copy;
}

Task<Snapshot> take_snapshot(kube::Client& client, std::vector<kube::Selection> selections,
                             Keep keep = keep_whole);

/// Calls `show` now and after each change, until cancelled. Throws Error if watching is not allowed.
Task<> watch_snapshots(kube::Client& client, std::vector<kube::Selection> selections,
                       std::function<void(const Snapshot&)> show, Keep keep = keep_whole);

}  // namespace helio::remote
