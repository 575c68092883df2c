#include "kube/retry.h"

#include <algorithm>

#include "base/text.h"

namespace helio::kube {

std::optional<Duration> retry_delay(const net::Request& request, const net::Response& response) {
  constexpr int64_t kLongestWaitSeconds = 60;
  const bool turned_away = response.status == 429 || response.status == 503;
  // Another 5xx may follow a successful create, and retrying with generateName would make a second object.
  if (!turned_away && (response.status < 500 || request.method == "POST")) return std::nullopt;
  const auto seconds = parse_integer(net::header_value(response.headers, "Retry-After"));
  if (!seconds || *seconds < 0) return std::nullopt;
  return std::chrono::seconds(std::min(*seconds, kLongestWaitSeconds));
}

std::optional<Duration> retry_delay(const net::Request& request, const net::NetworkError& error) {
  if (request.method != "GET" || error.kind() != net::NetworkError::Kind::kBroken) return std::nullopt;
  return 1s;
}

}  // namespace helio::kube
