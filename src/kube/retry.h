#pragma once

#include <optional>

#include "net/http.h"

/// The retry policy for API requests. `retry_delay` returns nullopt if a request must not be retried.
namespace helio::kube {

inline constexpr int kMaxRetries = 10;

/// A 429 or 5xx is retried only if it has a Retry-After header in whole seconds.
std::optional<Duration> retry_delay(const net::Request& request, const net::Response& response);

/// After a reset only a read is retried, since a write may have been applied.
std::optional<Duration> retry_delay(const net::Request& request, const net::NetworkError& error);

}  // namespace helio::kube
