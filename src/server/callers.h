#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "kube/client.h"

namespace helio::server {

/// The token in the value of an Authorization header, or an empty string.
std::string bearer_token(std::string_view authorization);

/// Throws if Kubernetes does not accept the client's token. Call it before reading a request body, which is
/// the only real cost that an unauthenticated caller could cause.
Task<> authenticate(kube::Client& client);

/// Provides Kubernetes clients that use each caller's own token. Kubernetes therefore authorizes every read
/// and write, and the server needs no RBAC permissions of its own.
class Callers {
 public:
  /// Throws Error if callers' tokens would go unchecked (a plain HTTP address), unless `allow_anonymous`.
  Callers(const kube::Access& access, bool allow_anonymous);

  [[nodiscard]] bool allows_anonymous() const { return own_.has_value(); }
  /// Kubernetes' host and port.
  [[nodiscard]] const std::string& authority() const { return authority_; }
  /// If `token` is empty, returns the server's own client in anonymous mode, and otherwise throws Failure.
  [[nodiscard]] kube::Client client_for(const std::string& token) const;

 private:
  std::string authority_;
  kube::Client nobody_;
  std::optional<kube::Client> own_;
};

}  // namespace helio::server
