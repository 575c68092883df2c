#pragma once

#include <optional>

#include "net/http.h"

/// When a request is sent again, and after how long.
namespace helio::kube {

inline constexpr int kMaxRetries = 10;

/// A 429 or a 5xx is retried only if it says when, in whole seconds.
std::optional<Duration> retry_delay(const net::Request& request, const net::Response& response);

/// After a reset only a read is retried, since a write may have been applied.
std::optional<Duration> retry_delay(const net::Request& request, const net::NetworkError& error);

}  // namespace helio::kube
