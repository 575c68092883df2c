#include "net/proxy_rules.h"

#include <arpa/inet.h>

#include <algorithm>
#include <array>

namespace helio::net {
namespace {

/// An IP address as a string of '0' and '1', so that a CIDR range is a prefix.
std::optional<std::string> address_bits(const std::string& text) {
  std::array<unsigned char, sizeof(in6_addr)> bytes{};
  const bool is_v6 = contains(text, ":");
  if (::inet_pton(is_v6 ? AF_INET6 : AF_INET, text.c_str(), bytes.data()) != 1) return std::nullopt;
  std::string bits;
  for (size_t bit = 0; bit < 8 * (is_v6 ? sizeof(in6_addr) : sizeof(in_addr)); ++bit) {
    bits += (bytes.at(bit / 8) & (0x80U >> (bit % 8))) != 0 ? '1' : '0';
  }
  return bits;
}

bool in_range(const std::string& host, const std::string& cidr) {
  const size_t slash = cidr.find('/');
  const auto address = address_bits(host);
  const auto network = address_bits(cidr.substr(0, slash));
  if (!address || !network || address->size() != network->size()) return false;
  const auto length =
      slash == std::string::npos ? std::ssize(*network) : parse_integer(cidr.substr(slash + 1));
  return length && *length >= 0 && address->starts_with(network->substr(0, static_cast<size_t>(*length)));
}

bool exempts(std::string entry, const Url& server) {
  const std::string host = to_lower(server.host);
  if (entry == "*" || in_range(host, entry)) return true;
  const std::string port = ":" + std::to_string(server.port);
  if (entry.ends_with(port)) entry.resize(entry.size() - port.size());
  if (entry.starts_with('[')) return in_range(host, entry.substr(1, entry.size() - 2));
  if (entry.starts_with("*.")) entry.erase(0, 1);
  if (entry.starts_with('.')) return host.ends_with(entry);
  return host == entry || (!address_bits(host) && host.ends_with("." + entry));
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
