#include "kube/watch/progress.h"

#include <utility>

#include "base/backoff.h"

namespace helio::kube {
namespace {

constexpr Duration kFirstDelay = 800ms;
constexpr Duration kLongestDelay = 30s;
constexpr Duration kCalmAfter = 2min;
constexpr Duration kShortestSoundWatch = 1s;

}  // namespace

WatchProgress::Step WatchProgress::step() const {
  if (has_list_) return Step::kWatch;
  return streaming_ ? Step::kStreamedList : Step::kList;
}

void WatchProgress::begin(Instant now) {
  began_at_ = now;
  progressed_ = false;
}

void WatchProgress::listed(std::string resource_version) {
  has_list_ = true;
  saw(std::move(resource_version));
}

void WatchProgress::saw(std::string resource_version) {
  if (!resource_version.empty()) resource_version_ = std::move(resource_version);
  progressed_ = true;
}

Duration WatchProgress::end(Ending ending, Instant now, double jitter) {
  if (ending == Ending::kVersionUnavailable) {
    if (std::exchange(has_list_, false) || resource_version_.empty()) return back_off(now, jitter);
    resource_version_.clear();
    return 0ms;
  }
  if (step() == Step::kStreamedList && ending != Ending::kUnreachable) {
    streaming_ = false;
    return 0ms;
  }
  const bool sound = ending == Ending::kClosed && (progressed_ || now - began_at_ >= kShortestSoundWatch);
  return sound ? 0ms : back_off(now, jitter);
}

Duration WatchProgress::back_off(Instant now, double jitter) {
  if (failed_at_ && now - *failed_at_ >= kCalmAfter) failures_ = 0;
  failed_at_ = now;
  return scale(doubled(kFirstDelay, failures_++, kLongestDelay), 1 + jitter);
}

}  // namespace helio::kube
