#pragma once

#include <map>

#include "os/event_loop.h"

namespace helio::console {

/// Remembers answers for a while, so that many open tabs cost no more than one.
template <class Key, class Value>
class Expiring {
 public:
  /// Returns nothing if the caller must ask and `put` the answer. While it does, others get the old one.
  std::optional<Value> get(const Key& key) {
    constexpr Duration kTimeToAsk = 2s;
    const Instant now = os::monotonic_now();
    const auto found = entries_.find(key);
    if (found == entries_.end()) return std::nullopt;
    Entry& entry = found->second;
    if (now < entry.until) return entry.value;
    if (now > entry.until + kTimeToAsk || !std::exchange(entry.is_being_asked, true)) return std::nullopt;
    return entry.value;
  }

  const Value& put(const Key& key, Value value, Duration life) {
    const Instant now = os::monotonic_now();
    if (now >= sweep_due_) {
      std::erase_if(entries_, [&](const auto& one) { return one.second.until < now; });
      sweep_due_ = now + 1min;
    }
    return entries_.insert_or_assign(key, Entry{std::move(value), now + life}).first->second.value;
  }

  [[nodiscard]] size_t size() const { return entries_.size(); }
  void clear() { entries_.clear(); }

 private:
  struct Entry {
    Value value;
    Instant until;
    bool is_being_asked = false;
  };

  std::map<Key, Entry> entries_;
  Instant sweep_due_ = {};
};

}  // namespace helio::console
