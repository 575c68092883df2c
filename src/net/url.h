#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace helio::net {

/// A server's address: no query and no fragment.
struct Url {
  std::string scheme;
  std::string host;  ///< Without brackets.
  uint16_t port = 0;
  std::string path = {};  ///< Without a trailing slash; goes before each request's target.
  std::string user = {};
  std::string password = {};

  /// Accepts http, https and socks5, and takes `default_scheme` if there is none. Throws Error.
  static Url parse(std::string_view text, std::string_view default_scheme);

  /// `host:port`, with brackets around an IPv6 address.
  [[nodiscard]] std::string authority() const;
  bool operator==(const Url&) const = default;
};

}  // namespace helio::net
