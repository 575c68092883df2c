#include "console/fleet/fleet.h"

#include <algorithm>

#include "inspect/listing.h"
#include "model/kinds.h"

namespace helio::console {
namespace {

constexpr size_t kMostRecentChanges = 10'000;
/// Changes come in bursts, and the rest of the program needs the event loop too.
constexpr Duration kBatchPause = 30ms;
constexpr Duration kLongestTurn = 10ms;
constexpr int kRestFactor = 20;
constexpr size_t kMostPodsWithWarnings = 8;

}  // namespace

void Fleet::follow_all(const std::string& ns) {
  for (const std::string& feed : Watches::feeds()) follow(feed, ns);
}

void Fleet::note_change(const std::string& feed, const std::string& ns, const Watches::Packed& object) {
  Key key{feed, ns, object.name};
  if (feed == Watches::kRayPods) key = {std::string(model::kRayCluster), ns, object.about};
  if (feed == Watches::kSubmitters) key = {std::string(model::kRayJob), ns, object.about};
  if (feed == Watches::kWarnings) {
    if (const Watches::Packed* pod = watches_.find(Watches::kRayPods, ns, object.about); pod != nullptr) {
      key = {std::string(model::kRayCluster), ns, pod->about};
    } else {
      key = {object.about_kind, ns, object.about};
      if (!entries_.contains(key)) return;
    }
  }
  dirty_.insert(std::move(key));
  woken_.notify();
}

inspect::Evidence Fleet::evidence_on(const Key& key, Json object) const {
  inspect::Evidence evidence{.object = std::move(object), .now = os::wall_now()};
  const std::string cluster = inspect::cluster_name_of(evidence.object);
  if (key.kind == model::kRayCluster) {
    evidence.cluster = evidence.object;
  } else if (const Watches::Packed* found = watches_.find(std::string(model::kRayCluster), key.ns, cluster)) {
    evidence.cluster = found->parse();
  }
  watches_.add_about(Watches::kRayPods, key.ns, cluster, evidence.pods);
  if (key.kind == model::kRayJob) watches_.add_about(Watches::kSubmitters, key.ns, key.name, evidence.pods);
  std::set<std::string> names = {key.name, cluster};
  std::set<std::string> uids = {ObjectRef::of(evidence.object).uid, ObjectRef::of(evidence.cluster).uid};
  for (const JsonView pod : evidence.pods) {
    if (names.size() >= kMostPodsWithWarnings || inspect::pod_state(pod) == "Ready") continue;
    names.insert(pod["metadata"]["name"].text());
    uids.insert(pod["metadata"]["uid"].text());
  }
  for (const std::string& name : names) watches_.add_about(Watches::kWarnings, key.ns, name, evidence.events);
  // An earlier object may have had the same name.
  std::erase_if(evidence.events, [&](JsonView event) {
    return event["involvedObject"]["kind"].text() != "Job" &&
           !uids.contains(event["involvedObject"]["uid"].text());
  });
  return evidence;
}

void Fleet::update(const Key& key) {
  const bool was_dirty = dirty_.erase(key) > 0;
  const Instant began = os::monotonic_now();
  std::shared_ptr<const Row> row = entries_[key].row;
  bool has_changed = was_dirty;
  if (const Watches::Packed* object = watches_.find(key.kind, key.ns, key.name)) {
    const auto fresh = std::make_shared<const Row>(Row::of(evidence_on(key, object->parse())));
    has_changed = was_dirty || !row || *row != *fresh;
    row = fresh;
    const Instant now = os::monotonic_now();
    const Instant changed_at = was_dirty ? now : entries_[key].changed_at;
    const Duration freshness = row->ended_at ? 10min : std::clamp<Duration>((now - changed_at) / 2, 5s, 1min);
    entries_[key] = {row, changed_at, now + freshness, now + ((now - began) * kRestFactor)};
  } else {
    entries_.erase(key);
  }
  if (!row || !has_changed) return;
  if (was_dirty && !row->parent.name.empty() && row->kind == model::kRayCluster)
    dirty_.insert({row->parent.kind, key.ns, row->parent.name});
  ++version_;
  recent_changes_.push_back(key);
  if (recent_changes_.size() > kMostRecentChanges) recent_changes_.pop_front();
}

std::vector<Fleet::Key> Fleet::due_keys() const {
  const Instant now = os::monotonic_now();
  std::vector<Key> keys;
  for (const Key& key : dirty_) {
    const auto entry = entries_.find(key);
    if (entry == entries_.end() || entry->second.rested_at <= now) keys.push_back(key);
  }
  for (auto entry = entries_.begin(); entry != entries_.end() && now < wanted_until_; ++entry) {
    // Only a few at a time, so that they do not hold up a real change.
    constexpr size_t kMostAtOnce = 200;
    if (entry->second.stale_at <= now && keys.size() < kMostAtOnce && !dirty_.contains(entry->first))
      keys.push_back(entry->first);
  }
  return keys;
}

Task<> Fleet::keep_rows() {
  while (true) {
    if (dirty_.empty() && is_complete_) co_await woken_.wait(os::monotonic_now() + 500ms);
    co_await os::sleep_for(kBatchPause);
    const bool has_listed = !watches_.is_listing();
    // Without its Pods, a cluster would be diagnosed as lacking them.
    if (!has_listed && entries_.empty()) continue;
    Instant turn_ends = os::monotonic_now() + kLongestTurn;
    for (const Key& key : due_keys()) {
      update(key);
      if (os::monotonic_now() < turn_ends) continue;
      co_await os::sleep_for(1ms);
      turn_ends = os::monotonic_now() + kLongestTurn;
    }
    is_complete_ = has_listed;
    changed_.notify();
  }
}

Task<bool> Fleet::until_complete() {
  constexpr Duration kPatience = 8s;
  const Instant deadline = os::monotonic_now() + kPatience;
  wanted_until_ = os::monotonic_now() + 1min;
  is_complete_ = is_complete_ && !watches_.is_listing();
  if (!is_complete_) woken_.notify();
  while (!is_complete_ && os::monotonic_now() < deadline) co_await changed_.wait(deadline);
  co_return is_complete_;
}

Rows Fleet::rows(const std::string& kind, const std::string& ns) const {
  Rows found;
  for (auto entry = entries_.lower_bound({kind, ns, ""});
       entry != entries_.end() && entry->first.kind == kind && (ns.empty() || entry->first.ns == ns); ++entry)
    found.push_back(entry->second.row);
  return found;
}

std::optional<std::set<Fleet::Key>> Fleet::changed_since(uint64_t version) const {
  if (version_ - version > recent_changes_.size()) return std::nullopt;
  return std::set<Key>(recent_changes_.end() - static_cast<ptrdiff_t>(version_ - version),
                       recent_changes_.end());
}

}  // namespace helio::console
