#include "remote/head.h"

#include "base/encoding.h"
#include "kube/pod_streams.h"
#include "layout/ports.h"
#include "model/kinds.h"
#include "remote/objects.h"
#include "render/labels.h"
#include "render/names.h"
#include "render/pod/auth.h"
#include "render/pod/pod.h"

namespace helio::remote {
namespace {

/// How long the head's Pod is cached, since a browser opens many connections at once.
constexpr Duration kLocationLifetime = 2s;

/// The cluster, or its head Pod, is not there at present.
class NoHead : public Error {
 public:
  using Error::Error;
};

class ClusterIsGone : public ray::NoAccess {
 public:
  using NoAccess::NoAccess;
};

template <class T>
Task<T> marking_permanent_failures(Task<T> task) {
  try {
    co_return co_await std::move(task);
  } catch (const NotFound& error) {
    throw ClusterIsGone(error.what());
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
  throw NoHead(message);
}

}  // namespace

Task<std::string> stored_token(kube::Client& client, std::string ns, render::Auth auth) {
  for (const render::TokenSource& source : auth.token_sources()) {
    if (source.secret.empty()) co_return trim(source.text);
    const ObjectRef ref{"v1", "Secret", ns, source.secret};
    const std::optional<Json> secret = co_await client.get(ref);
    const std::string token(
        trim(from_base64(secret ? JsonView(*secret)["data"][source.key].text() : "").value_or("")));
    if (!token.empty()) co_return token;
    if (source.is_optional) continue;
    if (!secret) throw NotFound("Secret {} not found in namespace {}", ref.name, ns);
    throw Error("Secret {} has no {}", ref.name, source.key);
  }
  co_return "";
}

std::string advice_for_clients(const render::Auth& auth, const model::RayCluster& cluster) {
  if (auth.requires_token() == false && cluster.spec.has_ray_that_defaults_to_tokens())
    return "The cluster takes no token, so Ray's client needs: export RAY_AUTH_MODE=disabled";
  if (auth.requires_token() != true || auth.token_sources().empty()) return "";
  return fmt::format(
      "Ray's own clients need the cluster's token: export RAY_AUTH_MODE=token RAY_AUTH_TOKEN=$(helio get "
      "token -n {} {})",
      cluster.meta.ref.ns, cluster.meta.ref.name);
}

Task<model::RayCluster> Head::cluster() { return marking_permanent_failures(find_cluster(client_, owner_)); }

Task<Head::Location> Head::locate() {
  if (last_ && os::monotonic_now() < last_->at + kLocationLifetime) co_return *last_;
  const model::RayCluster found = co_await cluster();
  kube::Selection heads = ray_pods(owner_.ns, found.meta.ref.name);
  heads.labels += fmt::format(",{}=head", render::label::kNodeType);
  heads.fields = "status.phase=Running";
  const std::vector<Json> pods = co_await marking_permanent_failures(client_.list(heads));
  for (const Json& pod : pods) {
    if (!ObjectMeta::of(pod).deleting)
      co_return last_.emplace(
          Location{found, ObjectRef::of(pod), os::monotonic_now(),
                   render::auth_settings_of(render::ray_container_of(pod), JsonView(pod)["spec"])});
  }
  throw NoHead("RayCluster {} has no running head", found.meta.ref.name);
}

Task<ObjectRef> Head::pod() {
  const Location location = co_await locate();
  co_return location.pod;
}

Task<bool> Head::is_running() {
  try {
    co_await locate();
  } catch (const NoHead&) {
    co_return false;
  } catch (const ClusterIsGone&) {
    co_return false;
  }
  co_return true;
}

int64_t Head::number_of(Port port, const model::RayCluster& cluster) const {
  if (port == Port::kDashboard) return layout::dashboard_port(cluster.spec);
  if (port == Port::kServe) return serve_port_.value_or(layout::serve_port(cluster, cluster.spec.head));
  return layout::client_port(cluster.spec);
}

Task<std::unique_ptr<net::Pipe>> Head::connect(Port port) {
  const Location location = co_await locate();
  co_return co_await marking_permanent_failures(
      kube::forward_port(client_, location.pod, number_of(port, location.cluster)));
}

Task<render::Auth> Head::auth() {
  const model::RayCluster found = co_await cluster();
  Json running;
  try {
    const Location location = co_await locate();
    running = location.auth;
  } catch (const Error&) {
    running = nullptr;
  }
  co_return render::Auth(found, {}, running);
}

Task<std::string> Head::token(const StringMap& environment) {
  const render::Auth how = co_await auth();
  if (how.requires_token() == false) co_return "";
  try {
    const std::string stored = co_await stored_token(client_, owner_.ns, how);
    co_return stored.empty() ? ray::users_token(environment) : stored;
  } catch (const kube::ApiError& error) {
    std::string own = ray::users_token(environment);
    if (own.empty() && how.requires_token() == true)
      throw ray::TokenRefused("cannot read the cluster's token: {}", error.what());
    co_return own;
  }
}

Task<ray::Dashboard> Head::dashboard(const StringMap& environment) {
  const net::Endpoint endpoint{.url = {"http", "ray-head", layout::kDashboardPort}};
  ray::Dashboard reached{
      std::make_shared<net::HttpClient>(endpoint, [this] { return connect(Port::kDashboard); }), {}};
  *reached.token = co_await token(environment);
  co_return reached;
}

}  // namespace helio::remote
