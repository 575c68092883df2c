#include "console/auth/token_viewer.h"

#include "kube/auth/issuers.h"
#include "remote/provenance.h"

namespace helio::console {

TokenViewer::TokenViewer(const Setup& setup, const kube::Client& nobody, OidcClient& oidc, OidcTokens tokens)
    : Viewer(setup, std::nullopt),
      nobody_(nobody),
      oidc_(oidc),
      ends_at_(os::wall_now() + kLongestLogin),
      check_due_(os::monotonic_now() + kRightsLife) {
  take(std::move(tokens));
}

void TokenViewer::take(OidcTokens tokens) {
  // Long enough for a command that is given the token.
  constexpr Duration kRenewalLead = 4min;
  tokens_ = std::move(tokens);
  use_client(nobody_.with_token(tokens_.id_token));
  expires_at_ = kube::expiry_in(kube::claims_of(tokens_.id_token)).value_or(ends_at_);
  renewal_due_ = expires_at_ - std::min(kRenewalLead, (expires_at_ - os::wall_now()) / 2);
}

bool TokenViewer::has_ended() const {
  const Time now = os::wall_now();
  return now >= ends_at_ || (now >= expires_at_ && tokens_.refresh_token.empty());
}

Task<> TokenViewer::renew() {
  constexpr Duration kRetryDelay = 5s;
  try {
    take(co_await oidc_.refresh(tokens_.refresh_token));
  } catch (const Error&) {
    // The provider may only be away for a moment.
    renewal_due_ = std::min(os::wall_now() + kRetryDelay, expires_at_);
    if (os::wall_now() >= expires_at_) end();
  }
}

Task<bool> TokenViewer::is_still_in() {
  // A refresh token may work only once.
  const os::Semaphore::Permit permit = co_await checking_.acquire();
  if (!has_ended() && !tokens_.refresh_token.empty() && os::wall_now() >= renewal_due_) co_await renew();
  if (!has_ended() && os::monotonic_now() >= check_due_) {
    try {
      co_await remote::name_in_kubernetes(client());
      check_due_ = os::monotonic_now() + kRightsLife;
    } catch (const kube::ApiError& error) {
      if (error.code() != 401) throw;
      end();
    }
  }
  co_return !has_ended();
}

}  // namespace helio::console
