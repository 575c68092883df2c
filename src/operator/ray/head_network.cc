#include "operator/ray/head_network.h"

#include "kube/wire.h"
#include "net/grpc.h"

namespace helio::op {
namespace {

constexpr Duration kProxiedTimeout = 10s;

/// Uses the Pod IP, since the Service's name may not resolve for half a minute after the head starts.
net::Url address(const plan::Head& head, int64_t port) {
  return {.scheme = "http", .host = head.ip, .port = static_cast<uint16_t>(port)};
}

}  // namespace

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
  if (through_api_server_) throw Error("Ray's GCS cannot be reached with --use-kubernetes-proxy");
  return std::bind_front(net::call_grpc, address(head, head.gcs_port));
}

}  // namespace helio::op
