#include "operator/ray/head_access.h"

#include "base/encoding.h"
#include "kube/pod_streams.h"
#include "kube/tls_secret.h"
#include "kube/wire.h"
#include "net/grpc.h"

namespace helio::op {
namespace {

constexpr Duration kProxiedTimeout = 10s;

/// Uses the Pod IP, since the Service's name may not resolve for half a minute after the head starts.
net::Url address(const plan::Head& head, int64_t port) {
  return {.scheme = "http", .host = head.ip, .port = static_cast<uint16_t>(port)};
}

Task<std::string> call_gcs(kube::Api& api, plan::Head head, net::Request request, net::OpenPipe forward) {
  std::optional<net::TlsOptions> tls;
  if (!head.authority_secret.empty())
    tls = co_await kube::client_of_authority(api, head.ns, head.authority_secret);
  co_return co_await net::call_grpc(address(head, head.gcs_port), std::move(request), std::move(forward),
                                    std::move(tls));
}

}  // namespace

HeadNetwork::Transport HeadNetwork::recorder(const std::string& url) {
  return [http = std::make_shared<net::HttpClient>(net::Endpoint{net::Url::parse(url, "http")})](
             net::Request request) { return http->send(std::move(request)); };
}

PodNetwork::Transport PodNetwork::proxied(const ObjectRef& target, int64_t port) {
  return [this, prefix = fmt::format("{}:{}/proxy", kube::object_path(target), port)](net::Request request) {
    request.target.insert(0, prefix);
    request.timeout = std::max(request.timeout, kProxiedTimeout);
    return client_.send(std::move(request));
  };
}

PodNetwork::Transport PodNetwork::pod_port(const plan::Head& head, int64_t port, bool uses_tls) {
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

PodNetwork::Transport PodNetwork::dashboard(const plan::Head& head) {
  return through_api_server_ ? proxied({"v1", "Service", head.ns, head.service}, head.service_port)
                             : pod_port(head, head.dashboard_port, /*uses_tls=*/false);
}

ray::GcsClient::Transport PodNetwork::gcs(const plan::Head& head) {
  net::OpenPipe forward;
  // The API server's proxy does not carry gRPC.
  if (through_api_server_)
    forward = [this, pod = ObjectRef{"v1", "Pod", head.ns, head.pod}, port = head.gcs_port] {
      return kube::forward_port(client_, pod, port);
    };
  return [this, head, forward](net::Request request) {
    return call_gcs(client_, head, std::move(request), forward);
  };
}

Task<std::string> HeadNetwork::account_token(plan::Head head) {
  throw Error("there is no token for {}", head.pod);
}

Task<std::string> PodNetwork::account_token(plan::Head head) {
  constexpr int64_t kLifetimeSeconds = 3600;
  Json wanted = JsonObject{{"apiVersion", "authentication.k8s.io/v1"}, {"kind", "TokenRequest"}};
  value_at(wanted, {"spec", "expirationSeconds"}) = kLifetimeSeconds;
  // The API server issues it only if that very Pod runs as the account, and it ends with the Pod.
  value_at(wanted, {"spec", "boundObjectRef"}) =
      JsonObject{{"apiVersion", "v1"}, {"kind", "Pod"}, {"name", head.pod}, {"uid", head.uid}};
  const ObjectRef account{"v1", "ServiceAccount", head.ns, head.account};
  const Json issued =
      co_await client_.call("POST", kube::object_path(account) + "/token", to_json_text(wanted));
  co_return JsonView(issued)["status"]["token"].text();
}

Task<std::string> HeadAccess::token(const plan::Head& head) {
  if (head.wants_kubernetes_token) co_return co_await network_.account_token(head);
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
