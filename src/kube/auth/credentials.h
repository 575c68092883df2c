#pragma once

#include <optional>
#include <string>

#include "kube/auth/exec_plugin.h"
#include "os/event_loop.h"

namespace helio::kube {

struct Identity {
  std::string token;
  net::TlsOptions tls;

  bool operator==(const Identity&) const = default;
};

/// The secrets that a request needs, kept fresh as files rotate and plugins' answers expire.
class Credentials {
 public:
  explicit Credentials(Access access) : access_(std::move(access)) {}

  [[nodiscard]] const Access& access() const { return access_; }

  /// Throws Error only when there is nothing to go on with.
  Task<Identity> get(Instant now, Time wall_now);
  /// The server has refused `used`: the next `get` looks again.
  void reject(const Identity& used);

 private:
  void reread_token(Instant now);
  void reread_certificates(Instant now);
  /// By the exec plugin or the OIDC issuer.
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
