#pragma once

#include <deque>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>

#include "kube/token_bucket.h"

namespace helio::kube {

/// Names an object to reconcile. It has no UID, so it also matches an object that was recreated.
struct WorkKey {
  std::string kind;
  std::string ns;
  std::string name;

  auto operator<=>(const WorkKey&) const = default;
};

/// A FIFO queue of keys, each queued once and handled by one worker at a time. Holds all the retry policy.
class WorkQueue {
 public:
  /// `observer` is called whenever a key becomes ready for a worker.
  void observe(std::function<void(const WorkKey&)> observer) { on_ready_ = std::move(observer); }

  /// A key that is added while it is being handled runs exactly once more.
  void add(const WorkKey& key);
  /// Adds `key` at `when`. If the key already has a timer, the earlier one is kept.
  void add_at(const WorkKey& key, Instant when);

  /// Returns the next key to handle. Call `succeeded` or `failed` when done with it.
  std::optional<WorkKey> take(Instant now);
  void succeeded(const WorkKey& key);
  /// Tries again after a delay that doubles with each failure in a row.
  void failed(const WorkKey& key, Instant now);
  /// Drops the timer of an object that is gone.
  void forget(const WorkKey& key);

  [[nodiscard]] bool is_failing(const WorkKey& key) const { return failures_.contains(key); }
  [[nodiscard]] std::optional<Instant> next_timer() const;

 private:
  void make_ready(const WorkKey& key);
  void end_turn(const WorkKey& key);

  std::function<void(const WorkKey&)> on_ready_;
  std::deque<WorkKey> ready_;
  std::set<WorkKey> wanted_;
  std::set<WorkKey> running_;
  std::map<WorkKey, Instant> timer_of_;
  std::set<std::pair<Instant, WorkKey>> timers_;
  std::map<WorkKey, int> failures_;
  TokenBucket retries_{10, 100};
};

}  // namespace helio::kube
