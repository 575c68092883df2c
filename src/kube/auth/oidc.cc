#include <algorithm>

#include "base/document.h"
#include "base/encoding.h"
#include "base/formats/json_limits.h"
#include "base/formats/yaml_writer.h"
#include "kube/auth/issuers.h"
#include "net/http_client.h"
#include "net/proxy_rules.h"
#include "os/event_loop.h"

namespace helio::kube {
namespace {

constexpr Duration kTimeout = 30s;
/// Tokens count as expired this much early, so that they do not expire in flight.
constexpr Duration kLeeway = 10s;

std::optional<Time> expiry_of(const std::string& token) {
  const std::optional<Time> expiry = expiry_in(claims_of(token));
  return expiry ? std::optional(*expiry - kLeeway) : std::nullopt;
}

Json& settings_in(Json& kubeconfig, const OidcUser& user) {
  for (Json& entry : array_at(kubeconfig, {"users"})) {
    if (JsonView(entry)["name"].text() == user.name)
      return value_at(entry, {"user", "auth-provider", "config"});
  }
  throw Error("the user is no longer there");
}

std::optional<IssuedCredential> usable_token(const OidcUser& user, const std::string& refused, Time now) {
  Json kubeconfig = parse_document(os::read_file(user.file));
  const std::string token = JsonView(settings_in(kubeconfig, user))["id-token"].text();
  const std::optional<Time> expiry = expiry_of(token);
  if (token.empty() || token == refused || now >= expiry.value_or(Time::max())) return std::nullopt;
  return IssuedCredential{token, "", "", expiry};
}

Task<net::Response> send_to(std::string url, net::Request request, JsonView settings, const OidcUser& user) {
  std::string authorities = from_base64(settings["idp-certificate-authority-data"].text()).value_or("");
  if (const std::string file = settings["idp-certificate-authority"].text();
      authorities.empty() && !file.empty())
    authorities = os::read_file(user.file.parent_path() / file);
  return send_to_issuer(std::move(url), std::move(request), std::move(authorities), user.environment);
}

/// Some issuers expect the client secret in a header, and others in the body.
net::Request refresh_request(JsonView settings, bool has_secret_in_header) {
  const std::string id = url_escape(settings["client-id"].text());
  const std::string secret = url_escape(settings["client-secret"].text());
  net::Request request{
      .method = "POST",
      .target = "",
      .headers = {{"Content-Type", "application/x-www-form-urlencoded"}},
      .body = "grant_type=refresh_token&refresh_token=" + url_escape(settings["refresh-token"].text())};
  if (has_secret_in_header) {
    request.headers.emplace_back("Authorization", "Basic " + to_base64(id + ":" + secret));
  } else {
    request.body += "&client_id=" + id + (secret.empty() ? "" : "&client_secret=" + secret);
  }
  return request;
}

Task<Json> ask_issuer(JsonView settings, const OidcUser& user) {
  std::string url = settings["idp-issuer-url"].text();
  if (url.empty()) throw Error("its auth-provider has no idp-issuer-url");
  url += url.ends_with('/') ? ".well-known/openid-configuration" : "/.well-known/openid-configuration";
  net::Request request;
  net::Response response = co_await send_to(url, request, settings, user);
  const std::string endpoint =
      JsonView(parsed_or_null(parse_untrusted_json, response.body))["token_endpoint"].text();
  if (endpoint.empty()) throw Error("{} answered {}, and names no token_endpoint", url, response.status);

  const bool has_secret = !settings["client-secret"].text().empty();
  request = refresh_request(settings, has_secret);
  response = co_await send_to(endpoint, request, settings, user);
  request = refresh_request(settings, /*has_secret_in_header=*/false);
  if (has_secret && !response.ok()) response = co_await send_to(endpoint, request, settings, user);
  Json reply = parsed_or_null(parse_untrusted_json, response.body);
  const JsonView view = reply;
  if (!response.ok() || view["id_token"].text().empty())
    throw Error("the issuer answered {}: {}; log in again", response.status,
                abbreviate(view["error_description"].text_or(view["error"].text_or("no id_token")), 200));
  co_return reply;
}

/// Saves the new tokens to the kubeconfig. Edits the text in place if possible, to preserve its comments.
void save(const OidcUser& user, JsonView reply) {
  std::string text = os::read_file(user.file);
  Json kubeconfig = parse_document(text);
  Json& settings = settings_in(kubeconfig, user);
  for (const auto& [key, field] :
       {std::pair("id-token", "id_token"), std::pair("refresh-token", "refresh_token")}) {
    const std::string old = JsonView(settings)[key].text();
    const std::string fresh = reply[field].text_or(old);
    if (!old.empty()) text = replace_all(text, old, fresh);
    value_at(settings, {key}) = fresh;
  }
  const bool is_same =
      parsed_or_null([](std::string_view yaml) { return parse_document(yaml); }, text) == kubeconfig;
  os::replace_file(user.file, is_same ? text : to_yaml_text(std::vector<Json>(1, kubeconfig)));
}

Task<IssuedCredential> refresh(const OidcUser& user, const std::string& refused, Time now) {
  // Lock the file so that two commands do not both use the same refresh token. This also fails early if the
  // file is not writable.
  const Instant give_up_at = os::monotonic_now() + (3 * kTimeout);
  os::Descriptor lock = os::try_lock(user.file);
  while (!lock) {
    if (os::monotonic_now() > give_up_at) throw Error("another program holds a lock on the file");
    co_await os::sleep_for(50ms);
    lock = os::try_lock(user.file);
  }
  if (const std::optional<IssuedCredential> theirs = usable_token(user, refused, now)) co_return *theirs;
  Json kubeconfig = parse_document(os::read_file(user.file));
  const JsonView settings = settings_in(kubeconfig, user);
  const Json reply = co_await ask_issuer(settings, user);
  save(user, reply);
  const std::string token = JsonView(reply)["id_token"].text();
  co_return IssuedCredential{token, "", "", expiry_of(token)};
}

}  // namespace

Json claims_of(const std::string& token) {
  const Strings parts = split(token, '.');
  if (parts.size() < 2) return nullptr;
  std::string payload = replace_all(replace_all(parts[1], "-", "+"), "_", "/");
  payload.append((4 - (payload.size() % 4)) % 4, '=');
  return parsed_or_null(parse_untrusted_json, from_base64(payload).value_or(""));
}

std::optional<Time> expiry_in(JsonView claims) {
  const std::optional<double> seconds = claims["exp"].number();
  if (!seconds) return std::nullopt;
  return Time(std::chrono::seconds(static_cast<int64_t>(std::clamp(*seconds, 0.0, 1e11))));
}

Task<net::Response> send_to_issuer(std::string url, net::Request request, std::string authorities,
                                   const StringMap& environment) {
  const size_t path = url.find('/', url.find("//") + 2);
  net::Endpoint endpoint{.url = net::Url::parse(url.substr(0, path), "https")};
  endpoint.proxy = net::proxy_from_environment(endpoint.url, environment);
  endpoint.tls.authorities = std::move(authorities);
  request.target = path == std::string::npos ? "/" : url.substr(path);
  request.timeout = kTimeout;
  net::HttpClient client(std::move(endpoint));
  co_return co_await client.send(std::move(request));
}

Task<IssuedCredential> current_id_token(OidcUser user, std::string refused, Time now) {
  try {
    if (const std::optional<IssuedCredential> stored = usable_token(user, refused, now)) co_return *stored;
    co_return co_await refresh(user, refused, now);
  } catch (const Error& error) {
    throw Error("{}: cannot refresh the OIDC token of user {}: {}", user.file.string(), user.name,
                error.what());
  }
}

}  // namespace helio::kube
