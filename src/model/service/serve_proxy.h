#pragma once

#include <optional>
#include <string>

#include "base/text.h"

namespace helio::model {

inline constexpr int64_t kDefaultServePort = 8000;

/// What a Serve configuration says about its proxies. Serve reads this once, when it starts on a cluster.
struct ServeProxy {
  enum class Location : uint8_t { kEveryNode, kHeadOnly, kDisabled };

  Location location = Location::kEveryNode;
  std::optional<int64_t> port;
  std::optional<int64_t> grpc_port;  ///< If there is a gRPC proxy.
  bool uses_tls = false;
  std::string options_hash;  ///< A hash of the other options, as they may hold a password. Empty if none.

  /// Text that is not a configuration gives the defaults.
  static ServeProxy in_config(const std::string& serve_config);
  static ServeProxy in_annotations(const StringMap& annotations);
  [[nodiscard]] std::string to_annotation() const;
  [[nodiscard]] bool behaves_like(const ServeProxy& other) const;
};

}  // namespace helio::model
