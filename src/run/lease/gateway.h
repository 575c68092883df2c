#pragma once

#include "net/relay.h"
#include "run/lease/account.h"

/// The way into a lease's cluster, through akash/lease/gateway.py on its head. Each side accepts only the
/// other's certificate, and both are made for one deployment.
namespace helio::run::lease {

/// Makes the certificates. Returns what the head gets, and fills in this side's part of `access`.
akash::GatewayKeys make_gateway_keys(Access& access);

/// The gateway's public address in a lease's status, or "" if it has none yet.
std::string gateway_address_in(JsonView status, const std::string& head);

ray::Dashboard dashboard_of(const Entry& entry, const StringMap& environment);

/// Asks Ray which nodes are alive, and the gateway for the secrets to mask. Throws Error.
Task<RemoteCluster> survey(Entry entry, const StringMap& environment);

/// Makes the dashboard and Serve's port appear on this machine's loopback.
class Forwarding {
 public:
  Forwarding(Account& account, const Entry& entry);

  /// Forwards until cancelled.
  Task<> run();
  /// Prints the service's addresses, or the variables that Ray's own tools need. `ending` is a sentence on
  /// Ctrl-C.
  Task<> print_ways_in(std::string ending);

 private:
  Account& account_;
  const Entry& entry_;
  net::Relay dashboard_;
  std::optional<net::Relay> serve_;
};

}  // namespace helio::run::lease
