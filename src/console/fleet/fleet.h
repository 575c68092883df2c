#pragma once

#include <deque>
#include <set>

#include "console/fleet/row.h"
#include "console/fleet/watches.h"

namespace helio::console {

using Rows = std::vector<std::shared_ptr<const Row>>;

/// A row for each of Ray's objects, with what `helio why` would say of it. It knows nothing of viewers'
/// rights.
class Fleet {
 public:
  struct Key {
    std::string kind;
    std::string ns;
    std::string name;

    auto operator<=>(const Key&) const = default;
  };

  explicit Fleet(kube::Client* client) : watches_(client, std::bind_front(&Fleet::note_change, this)) {}

  void follow(const std::string& feed, const std::string& ns) { watches_.follow(feed, ns); }
  void follow_all(const std::string& ns);
  kube::Cache& cache_fed_by_caller(const kube::Selection& selection) {
    return watches_.cache_fed_by_caller(selection);
  }
  /// Runs until cancelled.
  Task<> run() { return os::both(watches_.run(), keep_rows()); }

  /// Waits a few seconds for all that is followed to have its rows. Returns whether it has.
  Task<bool> until_complete();
  /// An empty `ns` means all.
  [[nodiscard]] Rows rows(const std::string& kind, const std::string& ns) const;
  [[nodiscard]] std::string trouble() const { return watches_.trouble(); }

  /// Counts the changes of rows and of their objects.
  [[nodiscard]] uint64_t version() const { return version_; }
  /// Nothing if `version` is too long ago to tell.
  [[nodiscard]] std::optional<std::set<Key>> changed_since(uint64_t version) const;
  Task<> await_change(Instant deadline) { return changed_.wait(deadline); }

 private:
  struct Entry {
    std::shared_ptr<const Row> row;
    Instant changed_at;
    Instant stale_at;   ///< A diagnosis also depends on the time.
    Instant rested_at;  ///< A large cluster that keeps changing is not diagnosed all the time.
  };

  void note_change(const std::string& feed, const std::string& ns, const Watches::Packed& object);
  Task<> keep_rows();
  [[nodiscard]] std::vector<Key> due_keys() const;
  [[nodiscard]] inspect::Evidence evidence_on(const Key& key, Json object) const;
  void update(const Key& key);

  Watches watches_;
  std::map<Key, Entry> entries_;
  std::set<Key> dirty_;
  std::deque<Key> recent_changes_;
  uint64_t version_ = 0;
  Instant wanted_until_ = {};
  bool is_complete_ = false;
  os::Notifier woken_;
  os::Notifier changed_;
};

}  // namespace helio::console
