#include "remote/head.h"

#include "base/encoding.h"
#include "kube/pod_streams.h"
#include "layout/ports.h"
#include "model/kinds.h"
#include "remote/objects.h"
#include "render/auth.h"
#include "render/labels.h"
#include "render/names.h"

namespace helio::remote {
namespace {

/// A browser opens many connections at once.
constexpr Duration kSightingLifetime = 2s;

template <class T>
Task<T> telling_lasting_failures(Task<T> task) {
  try {
    co_return co_await std::move(task);
  } catch (const NotFound& error) {
    throw ray::NoAccess(error.what());
  } catch (const kube::ApiError& error) {
    if (error.code() == 401 || error.code() == 403) throw ray::NoAccess(error.what());
    throw;
  }
}

Task<model::RayCluster> find_cluster(kube::Client& client, ObjectRef owner) {
  Json object = co_await fetch(client, owner);
  const Strings names = cluster_names_of(object);
  if (names.empty())
    throw Error("{} {} has no cluster; see helio why -n {} {}", owner.kind, owner.name, owner.ns,
                reference_to(owner));
  if (owner.kind == model::kRayCluster) co_return model::RayCluster::from(object);
  const std::optional<Json> cluster =
      co_await client.get(ray_ref(model::kRayCluster, owner.ns, names.front()));
  if (cluster) co_return model::RayCluster::from(*cluster);
  const std::string message = fmt::format("the cluster of {} {} does not exist", owner.kind, owner.name);
  if (JsonView(object)["status"]["endTime"].exists()) throw NotFound(message + " any more");
  throw Error(message);
}

}  // namespace

Task<std::string> cluster_token(kube::Client& client, model::RayCluster cluster) {
  const ObjectRef& ref = cluster.meta.ref;
  if (!cluster.spec.auth.token)
    throw Error("RayCluster {} has no token, since its authOptions.mode is not token", ref.name);
  if (!cluster.spec.auth.uses_secret())
    throw Error("RayCluster {} has no token of its own, since it takes those of Kubernetes", ref.name);
  const ObjectRef secret_ref{"v1", "Secret", ref.ns, render::auth_secret_name(cluster)};
  const Json secret = co_await fetch(client, secret_ref);
  const std::string token = from_base64(JsonView(secret)["data"][render::kAuthTokenKey].text()).value_or("");
  if (token.empty()) throw Error("Secret {} has no auth_token", secret_ref.name);
  co_return token;
}

Task<model::RayCluster> Head::cluster() { return telling_lasting_failures(find_cluster(client_, owner_)); }

Task<Head::Sighting> Head::locate() {
  if (last_ && os::monotonic_now() < last_->at + kSightingLifetime) co_return *last_;
  const model::RayCluster found = co_await cluster();
  kube::Selection heads = ray_pods(owner_.ns, found.meta.ref.name);
  heads.labels += fmt::format(",{}=head", render::label::kNodeType);
  heads.fields = "status.phase=Running";
  const std::vector<Json> pods = co_await telling_lasting_failures(client_.list(heads));
  for (const Json& pod : pods) {
    if (!ObjectMeta::of(pod).deleting)
      co_return last_.emplace(Sighting{found, ObjectRef::of(pod), os::monotonic_now()});
  }
  throw Error("RayCluster {} has no running head", found.meta.ref.name);
}

Task<ObjectRef> Head::pod() {
  const Sighting sighting = co_await locate();
  co_return sighting.pod;
}

int64_t Head::number_of(Port port, const model::ClusterSpec& spec) const {
  if (port == Port::kDashboard) return layout::dashboard_port(spec);
  if (port == Port::kServe) return serve_port_.value_or(layout::serve_port(spec.head));
  return layout::port_param(spec.head, "ray-client-server-port", layout::kClientPort);
}

Task<std::unique_ptr<net::Pipe>> Head::connect(Port port) {
  const Sighting sighting = co_await locate();
  co_return co_await telling_lasting_failures(
      kube::forward_port(client_, sighting.pod, number_of(port, sighting.cluster.spec)));
}

Task<std::string> Head::token(const StringMap& environment) {
  const model::RayCluster found = co_await cluster();
  if (!found.spec.auth.uses_secret()) co_return ray::users_token(environment);
  try {
    const std::string stored = co_await cluster_token(client_, found);
    co_return trim(stored);
  } catch (const kube::ApiError& error) {
    std::string own = ray::users_token(environment);
    if (own.empty()) throw ray::TokenRefused("cannot read the cluster's token: {}", error.what());
    co_return own;
  }
}

Task<ray::Dashboard> Head::dashboard(const StringMap& environment) {
  const net::Endpoint endpoint{.url = {"http", "ray-head", layout::kDashboardPort}};
  ray::Dashboard way{
      std::make_shared<net::HttpClient>(endpoint, [this] { return connect(Port::kDashboard); }), {}};
  way.authenticate(co_await token(environment));
  co_return way;
}

}  // namespace helio::remote
