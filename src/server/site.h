#pragma once

#include "net/server_request.h"
#include "net/target.h"
#include "server/dispatcher.h"
#include "server/proxy/rules.h"
#include "server/server.h"

/// What is served on the HTTP port.
namespace helio::server {

/// The v1 API over HTTP and JSON.
Task<> answer_rest(net::ServerRequest& incoming, const net::Target& target, Dispatcher& dispatcher);

/// An error response in the v1 API's format.
net::Response error_response(Code code, std::string_view message);

/// Routes every request on the HTTP port.
class Site {
 public:
  Site(const Settings& settings, const Callers& callers, Dispatcher& dispatcher, Exposition& metrics)
      : settings_(settings), callers_(callers), dispatcher_(dispatcher), metrics_(metrics) {}

  Task<> answer(net::ServerRequest& incoming);
  /// Does not count watches and WebSockets, because shutdown cannot wait for them to end.
  [[nodiscard]] size_t requests_under_way() const { return requests_; }

 private:
  /// Adds the CORS headers. Returns the complete reply if the request is a CORS preflight.
  std::optional<net::Response> allow_origin(net::ServerRequest& incoming) const;
  [[nodiscard]] std::optional<net::Response> public_page(const std::string& verb,
                                                         const Strings& segments) const;
  [[nodiscard]] std::string metrics_text() const;
  Task<> proxy(net::ServerRequest& incoming, const ProxyRoute& route);

  const Settings& settings_;
  const Callers& callers_;
  Dispatcher& dispatcher_;
  Exposition& metrics_;
  size_t requests_ = 0;
  size_t streams_ = 0;
};

}  // namespace helio::server
