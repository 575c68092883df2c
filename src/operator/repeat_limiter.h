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
    size_t content = 0;  ///< A hash of what is written. Another content in the same place is no repeat.
  };

  struct Hold {
    Instant until;
    std::string cause;  ///< Empty unless it was given.
  };

  /// Before each pass. An edit of the spec, which may well be the cure, gets a fresh start.
  void begin_pass(const kube::WorkKey& owner, const ObjectMeta& meta, Instant now);
  /// For a change that the operator itself has made to the spec.
  void follow_generation(const kube::WorkKey& owner, int64_t generation) {
    owners_[owner].generation = generation;
  }
  void forget(const kube::WorkKey& owner) { owners_.erase(owner); }

  [[nodiscard]] std::optional<Hold> hold_on(const kube::WorkKey& owner, const Write& write,
                                            Instant now) const;
  void count(const kube::WorkKey& owner, const Write& write, Instant now);
  /// For a write that is known to have been in vain: the next try waits at once.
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

  void count(const kube::WorkKey& owner, const Write& write, Instant now, int at_least);

  std::map<kube::WorkKey, Records> owners_;
};

}  // namespace helio::op
