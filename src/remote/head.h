#pragma once

#include <memory>
#include <optional>

#include "kube/client.h"
#include "model/cluster/cluster.h"
#include "ray/dashboard.h"
#include "render/pod/auth.h"

namespace helio::remote {

/// The token that a cluster with this way to authenticate keeps. Empty if it keeps none that can be read from
/// Kubernetes. Throws NotFound if its Secret is missing.
Task<std::string> stored_token(kube::Client& client, std::string ns, render::Auth auth);

/// What a user must set for Ray's own client to reach the cluster. Empty if nothing.
std::string advice_for_clients(const render::Auth& auth, const model::RayCluster& cluster);

/// The head that a cluster, a job or a service has at present, reached through the API server. It follows a
/// replaced Pod and an upgraded service. Failures that will last are thrown as ray::NoAccess.
class Head {
 public:
  enum class Port : uint8_t { kDashboard, kClient, kServe };

  Head(kube::Client& client, ObjectRef owner) : client_(client), owner_(std::move(owner)) {}

  Task<model::RayCluster> cluster();
  Task<ObjectRef> pod();
  /// Throws Error if that cannot be told.
  Task<bool> is_running();
  Task<std::unique_ptr<net::Pipe>> connect(Port port);

  /// It needs no local port, and this object must outlive it.
  Task<ray::Dashboard> dashboard(const StringMap& environment);
  /// As the running head has it or, without one, as the next is likely to.
  Task<render::Auth> auth();
  /// The cluster's, or else the user's own. Empty if the head asks for none.
  Task<std::string> token(const StringMap& environment);

  void set_serve_port(int64_t port) { serve_port_ = port; }

 private:
  struct Sighting {
    model::RayCluster cluster;
    ObjectRef pod;
    Instant at;
    Json auth;
  };

  Task<Sighting> locate();
  [[nodiscard]] int64_t number_of(Port port, const model::RayCluster& cluster) const;

  kube::Client& client_;
  ObjectRef owner_;
  std::optional<Sighting> last_;
  std::optional<int64_t> serve_port_;
};

}  // namespace helio::remote
