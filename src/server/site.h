#pragma once

#include "net/server_request.h"
#include "server/dispatcher.h"
#include "server/proxy/rules.h"
#include "server/settings.h"

namespace helio::server {

/// All that the HTTP port serves.
class Site {
 public:
  Site(const Settings& settings, const Callers& callers, Dispatcher& dispatcher, Exposition& metrics)
      : settings_(settings), callers_(callers), dispatcher_(dispatcher), metrics_(metrics) {}

  Task<> answer(net::ServerRequest& incoming);
  /// Without watches and WebSockets, which have no end to wait for.
  [[nodiscard]] size_t requests_under_way() const { return requests_; }

 private:
  /// Returns the whole reply if the request only asks what a browser may do.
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
