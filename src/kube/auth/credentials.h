#pragma once

#include <optional>
#include <string>

#include "kube/auth/issuers.h"
#include "os/event_loop.h"

namespace helio::kube {

struct Identity {
  std::string token;
  net::TlsOptions tls;

  bool operator==(const Identity&) const = default;
};

/// Provides the credentials for requests, and refreshes them when files rotate or issued tokens expire.
class Credentials {
 public:
  explicit Credentials(Access access) : access_(std::move(access)) {}

  [[nodiscard]] const Access& access() const { return access_; }

  /// Throws Error only if no credentials are available. If a file cannot be reread, its old content is used.
  Task<Identity> get(Instant now, Time wall_now);
  /// Reports that the server rejected `used`, so that the next `get` reloads the credentials.
  void reject(const Identity& used);

 private:
  void reread_token(Instant now);
  void reread_certificates(Instant now);
  /// Gets a credential from the exec plugin or the OIDC issuer, unless the last one is still valid.
  Task<> have_one_issued(Time wall_now);
  [[nodiscard]] Identity current() const;

  Access access_;
  Identity from_files_;
  std::optional<Instant> token_read_at_;
  std::optional<Instant> certificates_read_at_;
  bool has_read_certificates_ = false;
  std::optional<IssuedCredential> issued_;
  std::string refused_token_;
  bool is_issuing_ = false;
  os::Notifier issuing_ended_;
};

}  // namespace helio::kube
