#include "ray/dashboard.h"

#include "net/proxy_rules.h"

namespace helio::ray {
namespace {

std::string authorities_in(const os::Path& path) {
  if (!is_directory(path)) return os::read_file(path);
  std::string all;
  for (const auto& entry : std::filesystem::directory_iterator(path)) {
    if (entry.is_regular_file()) all += os::read_file(entry.path()) + "\n";
  }
  if (all.empty()) throw Error("{} holds no certificate", path.string());
  return all;
}

}  // namespace

DashboardClient Dashboard::client(Duration timeout) const {
  const auto transport = [way = *this](net::Request request) {
    request.headers.insert(request.headers.end(), way.headers.begin(), way.headers.end());
    return way.http->send(std::move(request));
  };
  return {transport, token, timeout};
}

net::Headers Dashboard::headers_with_token() const {
  net::Headers all = headers;
  if (!token->empty()) all.push_back(token_header(*token));
  return all;
}

Dashboard Dashboard::at(const std::string& address, const std::string& verify, const StringMap& environment) {
  net::Endpoint endpoint{.url = net::Url::parse(address, "http")};
  if (!endpoint.url.user.empty() || !endpoint.url.password.empty())
    throw Error("the address has credentials in it; give them in --headers or RAY_JOB_HEADERS");
  if (!endpoint.url.scheme.starts_with("http")) throw Error("{} is not an http or https address", address);
  endpoint.proxy = net::proxy_from_environment(endpoint.url, environment);
  const std::string choice = to_lower(verify);
  endpoint.tls.insecure = choice == "false" || choice == "0";
  if (!endpoint.tls.insecure && choice != "true" && choice != "1" && !choice.empty())
    endpoint.tls.authorities = authorities_in(verify);
  return {std::make_shared<net::HttpClient>(std::move(endpoint)), {}};
}

std::string users_token(const StringMap& environment) {
  if (to_lower(lookup(environment, "RAY_AUTH_MODE")) == "disabled") return "";
  if (const std::string token = lookup(environment, "RAY_AUTH_TOKEN"); !token.empty())
    return std::string(trim(token));
  os::Path file = lookup(environment, "RAY_AUTH_TOKEN_PATH");
  if (file.empty()) {
    file = os::Path(lookup(environment, "HOME")) / ".ray" / "auth_token";
    std::error_code is_unreadable;
    if (!file.is_absolute() || !exists(file, is_unreadable)) return "";
  }
  return std::string(trim(os::read_file(file)));
}

}  // namespace helio::ray
