#include "kube/work_queue.h"

#include "base/backoff.h"

namespace helio::kube {

void WorkQueue::add(const WorkKey& key) {
  if (wanted_.insert(key).second && !running_.contains(key)) make_ready(key);
}

void WorkQueue::add_at(const WorkKey& key, Instant when) {
  if (const auto known = timer_of_.find(key); known != timer_of_.end() && known->second <= when) return;
  forget(key);
  timer_of_[key] = when;
  timers_.emplace(when, key);
}

void WorkQueue::forget(const WorkKey& key) {
  if (const auto timer = timer_of_.extract(key)) timers_.erase({timer.mapped(), key});
}

std::optional<WorkKey> WorkQueue::take(Instant now) {
  while (!timers_.empty() && timers_.begin()->first <= now) {
    const WorkKey due = timers_.begin()->second;
    forget(due);
    add(due);
  }
  if (ready_.empty()) return std::nullopt;
  WorkKey key = std::move(ready_.front());
  ready_.pop_front();
  wanted_.erase(key);
  running_.insert(key);
  return key;
}

void WorkQueue::succeeded(const WorkKey& key) {
  failures_.erase(key);
  end_turn(key);
}

void WorkQueue::failed(const WorkKey& key, Instant now) {
  // Cap the delay at a minute, because no event tells us when a cause such as a full quota is fixed.
  add_at(key, now + std::max(doubled(5ms, failures_[key]++, 1min), retries_.reserve(now)));
  end_turn(key);
}

void WorkQueue::make_ready(const WorkKey& key) {
  ready_.push_back(key);
  if (on_ready_) on_ready_(key);
}

void WorkQueue::end_turn(const WorkKey& key) {
  running_.erase(key);
  if (wanted_.contains(key)) make_ready(key);
}

std::optional<Instant> WorkQueue::next_timer() const {
  return timers_.empty() ? std::nullopt : std::optional(timers_.begin()->first);
}

}  // namespace helio::kube
