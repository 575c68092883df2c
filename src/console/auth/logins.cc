#include "console/auth/logins.h"

#include <algorithm>

#include "base/encoding.h"
#include "console/call.h"
#include "os/system.h"

namespace helio::console {
namespace {

constexpr const char* kProofHeader = "X-Heliostat-Proof";
constexpr const char* kPendingCookie = "heliostat-oidc";
constexpr Duration kTimeToLogIn = 10min;
constexpr ptrdiff_t kMostLoginsOfAUser = 50;
constexpr size_t kMaxTokenBytes = size_t{32} << 10U;

std::string new_secret() { return to_hex(os::random_bytes(32)); }

std::string cookie_in(const net::Request& request, const std::string& name) {
  for (const std::string& cookie : split(net::header_value(request.headers, "Cookie"), ';')) {
    if (const auto [key, value] = cut_at('=', cookie); key == name) return value;
  }
  return "";
}

/// As it is pasted: perhaps with its scheme, or wrapped by a terminal.
std::string cleaned_token(std::string text) {
  text = trim(text);
  if (to_lower(text).starts_with("bearer ")) text.erase(0, text.find(' '));
  std::erase_if(text, [](unsigned char c) { return std::isspace(c) != 0; });
  if (text.empty() || text.size() > kMaxTokenBytes ||
      !std::ranges::all_of(text, [](char c) { return c > ' ' && c < '\x7f'; }))
    throw net::Unacceptable(401, "that is not a Kubernetes token");
  return text;
}

}  // namespace

void check_is_same_origin(const net::Request& request) {
  // Another origin can add a header only after a preflight request, which is never granted.
  const bool is_marked = request.method == "GET" || !net::header_value(request.headers, kProofHeader).empty();
  if (!is_marked ||
      !is_one_of(net::header_value(request.headers, "Sec-Fetch-Site"), {"", "same-origin", "none"}))
    throw net::Unacceptable(403, "only the console's own pages may ask this");
}

Logins::Logins(const Setup& setup, const std::optional<kube::Client>& client, uint16_t port)
    : setup_(setup),
      cookie_name_(setup.is_shared ? "heliostat" : fmt::format("heliostat-{}", port)),
      oidc_(setup) {
  check_login_settings(setup.public_url, setup.oidc);
  if (!setup.is_shared || !setup.access) {
    owner_ = std::make_shared<Viewer>(setup, client);
    return;
  }
  // A plain HTTP address is something like `kubectl proxy`, which gives everyone its own rights.
  if (setup.access->server.scheme != "https")
    throw Error("Kubernetes is at http://{}, where the tokens of the console's users would not be checked",
                setup.access->server.authority());
  nobody_.emplace(std::make_shared<kube::Credentials>(setup.access->without_identity()), std::nullopt);
}

std::string Logins::new_key(bool works_once) {
  std::string key = to_hex(os::random_bytes(16));
  keys_[sha256_hex(key)] = works_once;
  return key;
}

std::string Logins::id_of(const net::Request& request) const {
  return sha256_hex(cookie_in(request, cookie_name_));
}

void Logins::set_cookie(net::ServerRequest& incoming, const std::string& name, const std::string& value,
                        Duration life) const {
  const bool is_secure = setup_.public_url.starts_with("https://") ||
                         net::header_value(incoming.request().headers, "X-Forwarded-Proto") == "https";
  // The path keeps the cookie from the requests for a cluster's dashboard.
  incoming.add_header("Set-Cookie", fmt::format("{}={}; Path=/api; Max-Age={}; HttpOnly; SameSite=Strict{}",
                                                name, value, life / 1s, is_secure ? "; Secure" : ""));
}

void Logins::close_login(const std::string& id) {
  const auto login = logins_.extract(id);
  if (login && login.mapped().viewer) login.mapped().viewer->end();
}

Json Logins::open_login(net::ServerRequest& incoming, std::shared_ptr<TokenViewer> viewer,
                        const std::string& user) {
  constexpr Duration kOwnersCookieLife = 30 * 24h;
  close_login(id_of(incoming.request()));
  std::erase_if(logins_, [](const auto& one) { return one.second.viewer && one.second.viewer->has_ended(); });
  std::multimap<Instant, std::string> own;
  for (const auto& [id, login] : logins_) {
    if (login.user == user) own.emplace(login.at, id);
  }
  if (std::ssize(own) >= kMostLoginsOfAUser) close_login(own.begin()->second);
  const std::string cookie = new_secret();
  set_cookie(incoming, cookie_name_, cookie, viewer ? kLongestLogin : kOwnersCookieLife);
  const Login& login =
      logins_[sha256_hex(cookie)] = {std::move(viewer), user, new_secret(), os::monotonic_now()};
  return JsonObject{{"proof", login.proof}};
}

Json Logins::log_in_with_key(net::ServerRequest& incoming, const std::string& key) {
  const auto known = keys_.find(sha256_hex(key));
  if (known == keys_.end())
    throw net::Unacceptable(401, "this address has been used up, or is from an earlier start of helio ui");
  if (known->second) keys_.erase(known);
  // The browser's other tabs stay logged in.
  if (const auto login = logins_.find(id_of(incoming.request())); login != logins_.end())
    return JsonObject{{"proof", login->second.proof}};
  return open_login(incoming, nullptr, "");
}

Task<Json> Logins::log_in_with_tokens(net::ServerRequest& incoming, OidcTokens tokens,
                                      bool is_from_provider) {
  if (!nobody_) throw net::Unacceptable(401, "this console takes no tokens");
  const auto viewer = std::make_shared<TokenViewer>(setup_, *nobody_, oidc_, std::move(tokens));
  std::string user;
  try {
    user = co_await viewer->name();
  } catch (const kube::ApiError& error) {
    if (error.code() != 401 && error.code() != 403) throw;
  }
  if (is_one_of(user, {"", "system:anonymous"}) || viewer->has_ended())
    throw net::Unacceptable(
        401, is_from_provider
                 ? fmt::format("Kubernetes does not accept the provider's ID token; its API server must "
                               "trust the issuer {} for the client {}",
                               setup_.oidc.issuer, setup_.oidc.client_id)
                 : "Kubernetes does not accept this token; it may have expired");
  co_return open_login(incoming, viewer, user);
}

Task<Json> Logins::answer(net::ServerRequest& incoming, const net::Target& target) {
  const net::Request& request = incoming.request();
  const bool has_oidc = !setup_.oidc.issuer.empty();
  if (request.method != "POST")
    co_return JsonObject{{"takesTokens", setup_.is_shared}, {"hasOidc", has_oidc}};
  const Json body = co_await read_json(incoming);
  const JsonView given = body;
  if (target.starts_with({"api", "logout"})) {
    close_login(id_of(request));
    set_cookie(incoming, cookie_name_, "", 0s);
    co_return JsonObject();
  }
  if (!setup_.is_shared) co_return log_in_with_key(incoming, given["key"].text());
  if (has_oidc && target.starts_with({"api", "login", "oidc"})) {
    const std::string secret = new_secret();
    const std::string url = co_await oidc_.authorization_url(secret);
    set_cookie(incoming, kPendingCookie, secret, kTimeToLogIn);
    co_return JsonObject{{"url", url}};
  }
  const bool is_from_provider = has_oidc && given["code"].exists();
  OidcTokens tokens;
  if (is_from_provider) {
    set_cookie(incoming, kPendingCookie, "", 0s);
    tokens = co_await oidc_.redeem(cookie_in(request, kPendingCookie), given["state"].text(),
                                   given["code"].text());
  } else {
    tokens.id_token = cleaned_token(given["token"].text());
  }
  co_return co_await log_in_with_tokens(incoming, std::move(tokens), is_from_provider);
}

Task<std::shared_ptr<Viewer>> Logins::admit(const net::Request& request, const net::Target& target) {
  std::string proof = net::header_value(request.headers, kProofHeader);
  if (proof.empty()) proof = target.parameter("proof");
  const auto login = logins_.find(id_of(request));
  if (login == logins_.end() || sha256_hex(proof) != sha256_hex(login->second.proof))
    throw net::Unacceptable(401, "log in first");
  const std::shared_ptr<Viewer> viewer = login->second.viewer ? login->second.viewer : owner_;
  const bool is_in = co_await viewer->is_still_in();
  if (!is_in) throw net::Unacceptable(401, "your session has ended");
  co_return viewer;
}

}  // namespace helio::console
