#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "kube/client.h"

namespace helio::server {

/// The token in the value of an Authorization header, or an empty string.
std::string bearer_token(std::string_view authorization);

/// Throws if Kubernetes does not know the client's token. For before a body is read, which is the one cost
/// that a stranger could cause.
Task<> authenticate(kube::Client& client);

/// Makes each caller's requests to Kubernetes with that caller's own token. Kubernetes thus judges every read
/// and write, and the server needs no rights.
class Callers {
 public:
  /// Throws Error if Kubernetes would not look at tokens.
  Callers(const kube::Access& access, bool allow_anonymous);

  [[nodiscard]] bool allows_anonymous() const { return own_.has_value(); }
  /// Kubernetes' host and port.
  [[nodiscard]] const std::string& authority() const { return authority_; }
  /// Without a token, the server's own client if that is allowed. Throws Failure.
  [[nodiscard]] kube::Client client_for(const std::string& token) const;

 private:
  std::string authority_;
  kube::Client nobody_;
  std::optional<kube::Client> own_;
};

}  // namespace helio::server
