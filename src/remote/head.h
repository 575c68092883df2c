#pragma once

#include <memory>
#include <optional>

#include "kube/client.h"
#include "model/cluster.h"
#include "ray/dashboard.h"

namespace helio::remote {

/// The cluster's own token, from its Secret.
Task<std::string> cluster_token(kube::Client& client, model::RayCluster cluster);

/// The head that a cluster, a job or a service has at present, reached through the API server. It follows a
/// replaced Pod and an upgraded service. Failures that will last are thrown as ray::NoAccess.
class Head {
 public:
  enum class Port : uint8_t { kDashboard, kClient, kServe };

  Head(kube::Client& client, ObjectRef owner) : client_(client), owner_(std::move(owner)) {}

  Task<model::RayCluster> cluster();
  Task<ObjectRef> pod();
  Task<std::unique_ptr<net::Pipe>> connect(Port port);

  /// It needs no local port, and this object must outlive it.
  Task<ray::Dashboard> dashboard(const StringMap& environment);
  /// The cluster's, or else the user's own.
  Task<std::string> token(const StringMap& environment);

  void set_serve_port(int64_t port) { serve_port_ = port; }

 private:
  struct Sighting {
    model::RayCluster cluster;
    ObjectRef pod;
    Instant at;
  };

  Task<Sighting> locate();
  [[nodiscard]] int64_t number_of(Port port, const model::ClusterSpec& spec) const;

  kube::Client& client_;
  ObjectRef owner_;
  std::optional<Sighting> last_;
  std::optional<int64_t> serve_port_;
};

}  // namespace helio::remote
