#pragma once

#include <map>
#include <optional>
#include <string>

#include "base/kubernetes/object_meta.h"
#include "kube/work_queue.h"

namespace helio::op {

/// Slows down a write that has to be made again and again, as when a webhook or another controller undoes it.
/// Planners decide from what they see, so without this they would repeat it as fast as the API server allows.
class RepeatLimiter {
 public:
  struct Write {
    size_t place = 0;    ///< A hash of what is written to.
    size_t content = 0;  ///< A hash of what is written. New content in the same place is not a repeat.
  };

  struct Hold {
    Instant until;
    std::string cause;  ///< The cause given to `count_failure`, if any.
  };

  /// Call before each pass. A spec edit resets the owner's back-off, since the edit may fix the cause.
  void begin_pass(const kube::WorkKey& owner, const ObjectMeta& meta, Instant now);
  /// Notes a spec change made by the operator itself, so that it does not reset the back-off.
  void follow_generation(const kube::WorkKey& owner, int64_t generation) {
    owners_[owner].generation = generation;
  }
  void forget(const kube::WorkKey& owner) { owners_.erase(owner); }

  [[nodiscard]] std::optional<Hold> hold_on(const kube::WorkKey& owner, const Write& write,
                                            Instant now) const;
  void count(const kube::WorkKey& owner, const Write& write, Instant now, int at_least = 0);
  /// Counts a write that is known to have been undone. The back-off starts at once, with no free repeats.
  void count_failure(const kube::WorkKey& owner, const Write& write, Instant now, std::string cause);

 private:
  struct Record {
    size_t content = 0;
    Instant not_before;
    int repeats = 0;

    [[nodiscard]] int repeats_at(Instant now) const;
  };

  struct Records {
    std::string uid;
    int64_t generation = 0;
    Instant swept_at;
    std::map<size_t, Record> by_place;
    std::map<size_t, std::string> causes;
  };

  std::map<kube::WorkKey, Records> owners_;
};

}  // namespace helio::op
