#pragma once

#include <algorithm>
#include <cmath>

#include "base/time.h"

namespace helio::kube {

/// A rate limiter that allows a burst of `burst`, and then `per_second` on average.
class TokenBucket {
 public:
  TokenBucket(double per_second, double burst) : per_second_(per_second), burst_(burst), tokens_(burst) {}

  /// Takes a token even if none is available yet, and returns how long to wait before using it.
  Duration reserve(Instant now) {
    refill(now);
    tokens_ -= 1;
    return Duration(static_cast<Duration::rep>(std::ceil(std::max(0.0, -tokens_) / per_second_ * 1000)));
  }

  bool try_take(Instant now) {
    refill(now);
    if (tokens_ < 1) return false;
    tokens_ -= 1;
    return true;
  }

 private:
  void refill(Instant now) {
    const std::chrono::duration<double> elapsed = std::max(now, refilled_at_) - refilled_at_;
    tokens_ = std::min(burst_, tokens_ + (elapsed.count() * per_second_));
    refilled_at_ = std::max(now, refilled_at_);
  }

  double per_second_;
  double burst_;
  double tokens_;
  Instant refilled_at_;
};

}  // namespace helio::kube
