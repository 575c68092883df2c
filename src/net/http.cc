#include "net/http.h"

#include <boost/url/parse.hpp>

#include "base/text.h"

namespace helio::net {

Url Url::parse(std::string_view text, std::string_view default_scheme) {
  static const std::map<std::string, uint16_t> default_ports = {
      {"http", 80}, {"https", 443}, {"socks5", 1080}};
  const std::string whole =
      contains(text, "://") ? std::string(text) : fmt::format("{}://{}", default_scheme, text);
  const auto parsed = boost::urls::parse_uri(whole);
  // Keep any credentials before the @ out of error messages.
  const std::string_view shown = text.substr(text.rfind('@') + 1);
  const bool bad_port =
      parsed && !parsed->port().empty() &&
      (parsed->port_number() == 0 || parse_integer(parsed->port()) != parsed->port_number());
  if (!parsed || parsed->host_address().empty() || bad_port) {
    throw Error("{:?} is not a server's URL", shown);
  }
  Url url{.scheme = to_lower(parsed->scheme()),
          .host = parsed->host_address(),
          .port = parsed->port_number(),
          .path = std::string(parsed->encoded_path()),
          .user = parsed->user(),
          .password = parsed->password()};
  if (url.scheme == "socks5h") url.scheme = "socks5";
  if (!default_ports.contains(url.scheme)) throw Error("{:?} is not an http, https or socks5 URL", shown);
  if (url.port == 0) url.port = default_ports.at(url.scheme);
  while (url.path.ends_with('/')) url.path.pop_back();
  return url;
}

std::string Url::authority() const {
  return contains(host, ":") ? fmt::format("[{}]:{}", host, port) : fmt::format("{}:{}", host, port);
}

std::string header_value(const Headers& headers, std::string_view name) {
  for (const auto& [key, value] : headers) {
    if (to_lower(key) == to_lower(name)) return value;
  }
  return {};
}

}  // namespace helio::net
