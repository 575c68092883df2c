#include "remote/live_view.h"

#include <algorithm>
#include <list>

#include "kube/watch/watcher.h"

namespace helio::remote {
namespace {

/// Changes that come closer together than this are shown as one.
constexpr Duration kPeriod = 100ms;

struct Watched {
  Watched(kube::Client& client, const kube::Selection& selection, const Keep& keep, bool& has_changed)
      : store({.project = keep,
               .index_key = [](JsonView) { return std::string(); },
               .on_change = [&has_changed](const std::string&, const Json*,
                                           const Json*) { has_changed = true; }}),
        watcher(client, selection, store) {}

  kube::Store<Json> store;
  kube::Watcher watcher;
};

Task<> show_changes(const std::list<Watched>& all, bool& has_changed,
                    const std::function<void(const Snapshot&)>& show) {
  while (true) {
    co_await os::sleep_for(kPeriod);
    for (const Watched& one : all) {
      if (one.watcher.is_forbidden()) throw Error(one.watcher.last_error());
    }
    if (!has_changed || !std::ranges::all_of(all, [](const Watched& one) { return one.store.has_listed(); }))
      continue;
    has_changed = false;
    Snapshot snapshot;
    for (const Watched& one : all)
      one.store.for_each([&objects = snapshot.emplace_back()](const std::string& /*ns*/, const Json& object) {
        objects.push_back(object);
      });
    show(snapshot);
  }
}

}  // namespace

Task<Snapshot> take_snapshot(kube::Client& client, std::vector<kube::Selection> selections, Keep keep) {
  Snapshot snapshot;
  for (const kube::Selection& selection : selections) {
    std::vector<Json>& objects = snapshot.emplace_back();
    const kube::ListReceiver receiver{.begin = [&] { objects.clear(); },
                                      .add = [&](const Json& object) { objects.push_back(keep(object)); }};
    try {
      co_await client.list_into(selection, "", receiver);
    } catch (const kube::ApiError& error) {
      if (error.is_not_found())
        throw Error("this Kubernetes has no {}s; helio install adds them", selection.kind);
      throw;
    }
  }
  co_return snapshot;
}

Task<> watch_snapshots(kube::Client& client, std::vector<kube::Selection> selections,
                       std::function<void(const Snapshot&)> show, Keep keep) {
  bool has_changed = true;
  std::list<Watched> all;
  os::TaskGroup watchers;
  for (const kube::Selection& selection : selections)
    watchers.spawn(all.emplace_back(client, selection, keep, has_changed).watcher.run());
  co_await watchers.run(show_changes(all, has_changed, show));
}

}  // namespace helio::remote
