#include "operator/ray/head_access.h"

#include "base/encoding.h"
#include "kube/wire.h"
#include "render/pod/auth.h"

namespace helio::op {
namespace {

constexpr Duration kProxiedTimeout = 10s;

/// The Pod's address, since the Service's name may not resolve for half a minute after the head starts.
net::Url address(const plan::Head& head, int64_t port) {
  return {.scheme = "http", .host = head.ip, .port = static_cast<uint16_t>(port)};
}

}  // namespace

Task<std::string> HeadAccess::token(const plan::Head& head) {
  // Whoever made the cluster chose its image, and the operator's token would give them all of its rights.
  if (head.wants_kubernetes_token)
    throw Error("the operator has no token for a cluster with enableK8sTokenAuth");
  for (const render::TokenSource& source : head.token_sources) {
    if (source.secret.empty()) co_return trim(source.text);
    const ObjectRef ref{"v1", "Secret", head.ns, source.secret};
    const std::optional<Json> secret = co_await client_.get(ref);
    const std::string encoded = secret ? JsonView(*secret)["data"][source.key].text() : "";
    const std::string token(trim(from_base64(encoded).value_or("")));
    if (!token.empty()) co_return token;
    if (!source.is_optional) throw Error("Secret {} has no {}", source.secret, source.key);
  }
  co_return "";
}

HeadAccess::Transport HeadAccess::proxied(const ObjectRef& target, int64_t port) {
  return [this, prefix = fmt::format("{}:{}/proxy", kube::object_path(target), port)](net::Request request) {
    request.target.insert(0, prefix);
    request.timeout = std::max(request.timeout, kProxiedTimeout);
    return client_.send(std::move(request));
  };
}

HeadAccess::Transport HeadAccess::pod_port(const plan::Head& head, int64_t port, bool uses_tls) {
  if (through_api_server_)
    return proxied({"v1", "Pod", head.ns, (uses_tls ? "https:" : "") + head.pod}, port);
  net::Endpoint endpoint{address(head, port)};
  if (uses_tls) endpoint.url.scheme = "https";
  // As for the kubelet's probes: nothing secret is sent, and no certificate names a Pod's address.
  endpoint.tls.insecure = uses_tls;
  return [http = std::make_shared<net::HttpClient>(std::move(endpoint))](net::Request request) {
    return http->send(std::move(request));
  };
}

Task<ray::DashboardClient> HeadAccess::dashboard(const plan::Head& head, Duration timeout) {
  const std::string secret = co_await token(head);
  const ObjectRef service{"v1", "Service", head.ns, head.service};
  co_return ray::DashboardClient(
      through_api_server_ ? proxied(service, head.service_port) : pod_port(head, head.dashboard_port), secret,
      timeout);
}

Task<ray::GcsClient> HeadAccess::gcs(const plan::Head& head, Duration timeout) {
  if (through_api_server_) throw Error("Ray's GCS cannot be reached with --use-kubernetes-proxy");
  // Where the mode comes from a ConfigMap, only the dashboard's answer shows whether the token is wanted.
  ray::DashboardClient client = co_await dashboard(head, timeout);
  if (head.may_refuse_token && !client.token().empty()) co_await client.head();
  co_return ray::GcsClient(address(head, head.gcs_port), client.token(), timeout);
}

}  // namespace helio::op
