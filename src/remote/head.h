#pragma once

#include <memory>
#include <optional>

#include "kube/client.h"
#include "model/cluster/cluster.h"
#include "ray/dashboard.h"
#include "render/pod/auth.h"

namespace helio::remote {

/// Reads a cluster's token from where `auth` says it is. Empty if it is not stored in Kubernetes. Throws
/// NotFound if its Secret is missing.
Task<std::string> stored_token(kube::Client& client, std::string ns, render::Auth auth);

/// What a user must set for Ray's own client to reach the cluster. Empty if nothing.
std::string advice_for_clients(const render::Auth& auth, const model::RayCluster& cluster);

/// The current head of a cluster, job or service, reached through the API server. It follows a replaced Pod
/// and an upgraded service. Permanent failures are thrown as ray::NoAccess.
class Head {
 public:
  enum class Port : uint8_t { kDashboard, kClient, kServe };

  Head(kube::Client& client, ObjectRef owner) : client_(client), owner_(std::move(owner)) {}

  Task<model::RayCluster> cluster();
  Task<ObjectRef> pod();
  /// Throws Error if Kubernetes cannot be asked.
  Task<bool> is_running();
  Task<std::unique_ptr<net::Pipe>> connect(Port port);

  /// The connection needs no local port. This object must outlive it.
  Task<ray::Dashboard> dashboard(const StringMap& environment);
  /// How the running head authenticates clients or, if none runs, how the next one is likely to.
  Task<render::Auth> auth();
  /// The cluster's token, or else the user's own. Empty if the head asks for none.
  Task<std::string> token(const StringMap& environment);

  void set_serve_port(int64_t port) { serve_port_ = port; }

 private:
  struct Location {
    model::RayCluster cluster;
    ObjectRef pod;
    Instant at;
    Json auth;
  };

  Task<Location> locate();
  [[nodiscard]] int64_t number_of(Port port, const model::RayCluster& cluster) const;

  kube::Client& client_;
  ObjectRef owner_;
  std::optional<Location> last_;
  std::optional<int64_t> serve_port_;
};

}  // namespace helio::remote
