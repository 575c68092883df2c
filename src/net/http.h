#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/error.h"
#include "base/time.h"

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

using Headers = std::vector<std::pair<std::string, std::string>>;

/// The value of the first header of this name, in any case, or an empty string.
std::string header_value(const Headers& headers, std::string_view name);

struct Request {
  std::string method = "GET";
  std::string target;  ///< Path and query, escaped.
  Headers headers = {};
  std::string body = {};
  Duration timeout = 60s;  ///< For the whole exchange, connecting included.
  size_t max_reply_bytes = size_t{32} << 20U;
  std::filesystem::path body_file = {};  ///< Sent piece by piece, in place of `body`.
  /// If set, receives the body of a successful reply in chunks, so that it is never held in memory whole.
  /// Each attempt at the request starts with an empty chunk.
  std::function<void(std::string_view)> consume_reply = {};
  std::function<void(uintmax_t bytes)> on_sent = {};  ///< Told how much of `body_file` has been sent.
};

struct Response {
  int status = 0;
  Headers headers = {};
  std::string body = {};

  [[nodiscard]] bool ok() const { return status >= 200 && status < 300; }
};

/// TLS settings for a client. Certificates and keys are in PEM.
struct TlsOptions {
  std::string authorities = {};  ///< The CA bundle. If empty, the system's is used.
  std::string certificate = {};
  std::string key = {};
  std::string server_name = {};  ///< If set, verified instead of the URL's host.
  bool insecure = false;
  bool offers_http2 = false;

  bool operator==(const TlsOptions&) const = default;
};

struct Endpoint {
  Url url;
  TlsOptions tls = {};
  std::optional<Url> proxy = {};
};

/// Thrown when a request got no reply, or only part of one.
class NetworkError : public Error {
 public:
  enum class Kind : uint8_t {
    kNotSent,   ///< The server cannot have acted.
    kBroken,    ///< The connection was reset or closed. The server may have acted.
    kTimedOut,  ///< The server may have acted, or may still act.
    kTooLarge,  ///< The server has acted, but its reply is over `max_reply_bytes`.
  };

  NetworkError(Kind kind, const std::string& message) : Error(message), kind_(kind) {}
  [[nodiscard]] Kind kind() const { return kind_; }

 private:
  Kind kind_;
};

}  // namespace helio::net
