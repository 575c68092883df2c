#pragma once

#include "console/auth/token_viewer.h"
#include "net/server_request.h"
#include "net/target.h"

namespace helio::console {

/// Throws net::Unacceptable for a request that a page of another origin may have made.
void check_is_same_origin(const net::Request& request);

/// Who is logged in. A login has two halves. One is an HttpOnly cookie, which no script can read. The other
/// is a proof that the page keeps, since browsers send a cookie to every port of its host.
class Logins {
 public:
  /// `client` is the console's own. Throws Error.
  Logins(const Setup& setup, const std::optional<kube::Client>& client, uint16_t port);

  /// Unless the console is shared: the user who has started it.
  [[nodiscard]] const std::shared_ptr<Viewer>& owner() const { return owner_; }
  /// Whoever shows this key is the owner.
  std::string new_key(bool works_once);

  /// Answers /api/login, /api/login/oidc and /api/logout.
  Task<Json> answer(net::ServerRequest& incoming, const net::Target& target);
  /// Throws net::Unacceptable unless the request has both halves of a login that is still valid.
  Task<std::shared_ptr<Viewer>> admit(const net::Request& request, const net::Target& target);

 private:
  struct Login {
    std::shared_ptr<TokenViewer> viewer;  ///< Null for the owner.
    std::string user;
    std::string proof;
    Instant at;
  };

  Json log_in_with_key(net::ServerRequest& incoming, const std::string& key);
  Task<Json> log_in_with_tokens(net::ServerRequest& incoming, OidcTokens tokens, bool is_from_provider);
  Json open_login(net::ServerRequest& incoming, std::shared_ptr<TokenViewer> viewer, const std::string& user);
  void close_login(const std::string& id);
  [[nodiscard]] std::string id_of(const net::Request& request) const;
  void set_cookie(net::ServerRequest& incoming, const std::string& name, const std::string& value,
                  Duration life) const;

  const Setup& setup_;
  std::string cookie_name_;
  std::shared_ptr<Viewer> owner_;
  std::optional<kube::Client> nobody_;
  OidcClient oidc_;
  std::map<std::string, bool> keys_;     ///< Whether each works only once, by its hash.
  std::map<std::string, Login> logins_;  ///< By the hash of the cookie.
};

}  // namespace helio::console
