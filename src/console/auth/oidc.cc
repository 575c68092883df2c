#include "console/auth/oidc.h"

#include <algorithm>

#include "base/encoding.h"
#include "base/formats/json_limits.h"
#include "kube/auth/issuers.h"

namespace helio::console {
namespace {

std::string derived(const std::string& secret, std::string_view purpose) {
  return to_hex(hmac_sha256(secret, purpose));
}

std::string form_text(const StringMap& fields) {
  Strings pairs;
  for (const auto& [name, value] : fields) pairs.push_back(name + "=" + url_escape(value));
  return join(pairs, "&");
}

std::string without_last_slash(std::string url) {
  if (url.ends_with('/')) url.pop_back();
  return url;
}

bool lists(JsonView list, const std::string& item) { return std::ranges::count(list.texts(), item) > 0; }

}  // namespace

void check_login_settings(const std::string& public_url, const OidcSettings& oidc) {
  const bool is_web_address = public_url.starts_with("https://") || public_url.starts_with("http://");
  if (!public_url.empty() && (!is_web_address || !net::Url::parse(public_url, "https").path.empty()))
    throw Error("--console-url: write {:?} as https://HOST, with no path", public_url);
  if (oidc.issuer.empty() && oidc.client_id.empty()) return;
  if (oidc.issuer.empty() || oidc.client_id.empty() || public_url.empty())
    throw Error("OIDC needs all of --oidc-issuer, --oidc-client-id and --console-url");
  if (!oidc.issuer.starts_with("https://"))
    throw Error("--oidc-issuer: {:?} does not start with https://", oidc.issuer);
}

std::string OidcClient::redirect_uri() const {
  return without_last_slash(setup_.public_url) + "/login/callback";
}

Task<> OidcClient::discover() {
  if (!metadata_.is_null()) co_return;
  const OidcSettings& oidc = setup_.oidc;
  const std::string url = without_last_slash(oidc.issuer) + "/.well-known/openid-configuration";
  const net::Request request;
  const net::Response response =
      co_await kube::send_to_issuer(url, request, oidc.authorities, setup_.environment);
  Json metadata = parsed_or_null(parse_untrusted_json, response.body);
  const JsonView view = metadata;
  if (without_last_slash(view["issuer"].text()) != without_last_slash(oidc.issuer))
    throw Error("{} answered {}, and names the issuer {:?}", url, response.status,
                abbreviate(view["issuer"].text(), 200));
  for (const char* endpoint : {"authorization_endpoint", "token_endpoint"}) {
    if (!view[endpoint].text().starts_with("https://"))
      throw Error("{} names no {} with https", url, endpoint);
  }
  metadata_ = std::move(metadata);
}

Task<std::string> OidcClient::authorization_url(std::string secret) {
  co_await discover();
  const JsonView metadata = metadata_;
  Strings scopes = split(replace_all(setup_.oidc.scopes, ",", " "), ' ');
  for (const char* usual : {"email", "profile", "groups", "offline_access"}) {
    if (setup_.oidc.scopes.empty() && lists(metadata["scopes_supported"], usual)) scopes.emplace_back(usual);
  }
  std::erase(scopes, "openid");
  scopes.insert(scopes.begin(), "openid");
  const std::string challenge = to_base64(Sha256().add(derived(secret, "verifier")).digest());
  const std::string endpoint = metadata["authorization_endpoint"].text();
  co_return endpoint + (contains(endpoint, "?") ? "&" : "?") +
      form_text(
          {{"response_type", "code"},
           {"client_id", setup_.oidc.client_id},
           {"redirect_uri", redirect_uri()},
           {"scope", join(scopes, " ")},
           {"state", derived(secret, "state")},
           {"nonce", derived(secret, "nonce")},
           {"code_challenge", replace_all(replace_all(replace_all(challenge, "+", "-"), "/", "_"), "=", "")},
           {"code_challenge_method", "S256"}});
}

Task<OidcTokens> OidcClient::ask_for_tokens(StringMap form) {
  co_await discover();
  const OidcSettings& oidc = setup_.oidc;
  const JsonView methods = JsonView(metadata_)["token_endpoint_auth_methods_supported"];
  net::Request request{
      .method = "POST", .target = "", .headers = {{"Content-Type", "application/x-www-form-urlencoded"}}};
  if (!oidc.client_secret.empty() && (!methods.exists() || lists(methods, "client_secret_basic"))) {
    request.headers.emplace_back("Authorization", "Basic " + to_base64(url_escape(oidc.client_id) + ":" +
                                                                       url_escape(oidc.client_secret)));
  } else {
    form["client_id"] = oidc.client_id;
    if (!oidc.client_secret.empty()) form["client_secret"] = oidc.client_secret;
  }
  request.body = form_text(form);
  const std::string endpoint = JsonView(metadata_)["token_endpoint"].text();
  const net::Response response =
      co_await kube::send_to_issuer(endpoint, request, oidc.authorities, setup_.environment);
  const Json body = parsed_or_null(parse_untrusted_json, response.body);
  const JsonView reply = body;
  if (!response.ok() || reply["id_token"].text().empty())
    throw Error("the provider answered {}: {}", response.status,
                abbreviate(reply["error_description"].text_or(reply["error"].text_or("no id_token")), 200));
  const Json claims = kube::claims_of(reply["id_token"].text());
  const JsonView audience = JsonView(claims)["aud"];
  if (JsonView(claims)["iss"].text() != JsonView(metadata_)["issuer"].text() ||
      (audience.text() != oidc.client_id && !lists(audience, oidc.client_id)))
    throw Error("the provider's ID token is from another issuer, or for another client");
  co_return OidcTokens{reply["id_token"].text(),
                       reply["refresh_token"].text_or(lookup(form, "refresh_token"))};
}

Task<OidcTokens> OidcClient::redeem(std::string secret, std::string state, std::string code) {
  if (secret.empty() || sha256_hex(state) != sha256_hex(derived(secret, "state")))
    throw Error("this login was not started in this browser, or it took too long; try again");
  StringMap form = {{"grant_type", "authorization_code"},
                    {"code", code},
                    {"redirect_uri", redirect_uri()},
                    {"code_verifier", derived(secret, "verifier")}};
  OidcTokens tokens = co_await ask_for_tokens(std::move(form));
  if (JsonView(kube::claims_of(tokens.id_token))["nonce"].text() != derived(secret, "nonce"))
    throw Error("the provider's ID token is for another login");
  co_return tokens;
}

Task<OidcTokens> OidcClient::refresh(std::string refresh_token) {
  return ask_for_tokens({{"grant_type", "refresh_token"}, {"refresh_token", std::move(refresh_token)}});
}

}  // namespace helio::console
