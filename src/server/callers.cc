#include "server/callers.h"

#include <algorithm>

#include "server/failure.h"

namespace helio::server {
namespace {

kube::Client client_with(kube::Access access) {
  return {std::make_shared<kube::Credentials>(std::move(access)), std::nullopt};
}

}  // namespace

std::string bearer_token(std::string_view authorization) {
  constexpr std::string_view kScheme = "bearer ";
  if (to_lower(authorization.substr(0, kScheme.size())) != kScheme) return "";
  return std::string(trim(authorization.substr(kScheme.size())));
}

Task<> authenticate(kube::Client& client) {
  const net::Request request{.target = "/version"};
  const net::Response response = co_await client.send(request);
  if (response.status == 401) throw Failure(Code::kUnauthenticated, "Kubernetes does not accept the token");
}

Callers::Callers(const kube::Access& access, bool allow_anonymous)
    : authority_(access.server.authority()), nobody_(client_with(access.without_identity())) {
  if (allow_anonymous) {
    own_ = client_with(access);
  } else if (access.server.scheme != "https") {
    // A plain HTTP address is something like `kubectl proxy`, which gives everyone its own permissions.
    throw Error(
        "Kubernetes is at http://{}, where callers' tokens would not be checked; give an https address, or "
        "--allow-anonymous",
        access.server.authority());
  }
}

kube::Client Callers::client_for(const std::string& token) const {
  if (token.empty() && own_) return *own_;
  if (token.empty())
    throw Failure(Code::kUnauthenticated,
                  "this needs a Kubernetes token, in the header Authorization: Bearer TOKEN");
  if (!std::ranges::all_of(token, [](char c) { return c > ' ' && c < '\x7f'; }))
    throw Failure(Code::kUnauthenticated, "the token has characters that no token has");
  return nobody_.with_token(token);
}

}  // namespace helio::server
