#include "net/proxy_rules.h"

#include <algorithm>

#include <boost/asio/ip/address.hpp>
#include <boost/asio/ip/network_v4.hpp>
#include <boost/asio/ip/network_v6.hpp>

namespace helio::net {
namespace {

namespace ip = boost::asio::ip;

std::optional<ip::address> address_in(const std::string& text) {
  boost::system::error_code error;
  const ip::address address = ip::make_address(text, error);
  return error ? std::nullopt : std::optional(address);
}

/// `cidr` may also be a single address.
bool in_range(const std::string& host, const std::string& cidr) {
  const size_t slash = cidr.find('/');
  const auto address = address_in(host);
  const auto network = address_in(cidr.substr(0, slash));
  const int64_t length =
      slash == std::string::npos ? 128 : parse_integer(cidr.substr(slash + 1)).value_or(-1);
  if (!address || !network || address->is_v4() != network->is_v4() || length < 0) return false;
  const auto bits = static_cast<uint16_t>(std::min<int64_t>(length, address->is_v4() ? 32 : 128));
  if (address->is_v4())
    return ip::network_v4(address->to_v4(), bits).network() ==
           ip::network_v4(network->to_v4(), bits).network();
  return ip::network_v6(address->to_v6(), bits).network() == ip::network_v6(network->to_v6(), bits).network();
}

bool exempts(std::string entry, const Url& server) {
  const std::string host = to_lower(server.host);
  if (entry == "*" || in_range(host, entry)) return true;
  const std::string port = ":" + std::to_string(server.port);
  if (entry.ends_with(port)) entry.resize(entry.size() - port.size());
  if (entry.starts_with('[')) return in_range(host, entry.substr(1, entry.size() - 2));
  if (entry.starts_with("*.")) entry.erase(0, 1);
  if (entry.starts_with('.')) return host.ends_with(entry);
  return host == entry || (!address_in(host) && host.ends_with("." + entry));
}

std::string either_case(const StringMap& environment, std::string_view name) {
  const std::string upper = lookup(environment, name);
  return upper.empty() ? lookup(environment, to_lower(name)) : upper;
}

}  // namespace

std::optional<Url> proxy_from_environment(const Url& server, const StringMap& environment) {
  const std::string proxy = either_case(environment, server.scheme == "https" ? "HTTPS_PROXY" : "HTTP_PROXY");
  const Strings exempt = split(to_lower(either_case(environment, "NO_PROXY")) + ",127.0.0.0/8,::1", ',');
  if (proxy.empty() || server.host == "localhost" ||
      std::ranges::any_of(exempt, [&](const std::string& entry) { return exempts(entry, server); })) {
    return std::nullopt;
  }
  return Url::parse(proxy, "http");
}

}  // namespace helio::net
