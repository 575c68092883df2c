#pragma once

#include "console/auth/oidc.h"
#include "console/auth/viewer.h"

namespace helio::console {

/// A user of the shared console, whose every request to Kubernetes carries their own token.
class TokenViewer final : public Viewer {
 public:
  /// `nobody` is a client with no identity of its own. A pasted token has no refresh token.
  TokenViewer(const Setup& setup, const kube::Client& nobody, OidcClient& oidc, OidcTokens tokens);

  Task<bool> is_still_in() override;
  [[nodiscard]] std::string token() const override { return tokens_.id_token; }

  void end() { ends_at_ = Time(); }
  [[nodiscard]] bool has_ended() const;

 private:
  void take(OidcTokens tokens);
  Task<> renew();

  const kube::Client& nobody_;
  OidcClient& oidc_;
  OidcTokens tokens_;
  Time ends_at_;
  Time expires_at_;
  Time renewal_due_;
  Instant check_due_;
  os::Semaphore checking_{1};
};

inline constexpr Duration kLongestLogin = 12h;

}  // namespace helio::console
