#pragma once

#include "console/setup.h"

namespace helio::console {

struct OidcTokens {
  std::string id_token;
  std::string refresh_token;  ///< Empty if the issuer gives none.
};

/// The code flow with PKCE. The state, the nonce and the verifier all derive from a `secret` that only the
/// browser's cookie holds, so a login that is never finished costs no memory.
///
/// An ID token comes straight from the issuer, over TLS. It is then the user's token for Kubernetes, which
/// checks its signature. Calls throw Error.
class OidcClient {
 public:
  explicit OidcClient(const Setup& setup) : setup_(setup) {}

  /// Where the browser goes to log in.
  Task<std::string> authorization_url(std::string secret);
  Task<OidcTokens> redeem(std::string secret, std::string state, std::string code);
  Task<OidcTokens> refresh(std::string refresh_token);

 private:
  Task<> discover();
  Task<OidcTokens> ask_for_tokens(StringMap form);
  [[nodiscard]] std::string redirect_uri() const;

  const Setup& setup_;
  Json metadata_;
};

}  // namespace helio::console
