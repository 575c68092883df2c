#include "operator/ray/head_access.h"

#include "base/encoding.h"

namespace helio::op {

Task<std::string> HeadAccess::token(const plan::Head& head) {
  // The cluster's author chose its image, and would gain all the operator's rights from its token.
  if (head.wants_kubernetes_token)
    throw Error("the operator has no token for a cluster with enableK8sTokenAuth");
  for (const render::TokenSource& source : head.token_sources) {
    if (source.secret.empty()) co_return trim(source.text);
    const ObjectRef ref{"v1", "Secret", head.ns, source.secret};
    const std::optional<Json> secret = co_await api_.get(ref);
    const std::string encoded = secret ? JsonView(*secret)["data"][source.key].text() : "";
    const std::string token(trim(from_base64(encoded).value_or("")));
    if (!token.empty()) co_return token;
    if (!source.is_optional) throw Error("Secret {} has no {}", source.secret, source.key);
  }
  co_return "";
}

template <class Transport>
Transport HeadAccess::behind_lease(Transport transport) {
  return [this, send = std::move(transport)](net::Request request) {
    if (request.method != "GET" && !leads_()) throw Error("this operator no longer holds the lease");
    return send(std::move(request));
  };
}

Task<ray::DashboardClient> HeadAccess::dashboard(const plan::Head& head, Duration timeout) {
  const std::string secret = co_await token(head);
  co_return ray::DashboardClient(behind_lease(network_.dashboard(head)), secret, timeout);
}

Task<ray::GcsClient> HeadAccess::gcs(const plan::Head& head, Duration timeout) {
  ray::GcsClient::Transport transport = behind_lease(network_.gcs(head));
  // If the auth mode comes from a ConfigMap, only the dashboard's answer shows whether a token is wanted.
  ray::DashboardClient client = co_await dashboard(head, timeout);
  if (head.may_refuse_token && !client.token().empty()) co_await client.head();
  co_return ray::GcsClient(std::move(transport), client.token(), timeout);
}

}  // namespace helio::op
