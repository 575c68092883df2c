#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "model/service/service.h"
#include "plan/cluster/pods.h"
#include "plan/core/pass.h"
#include "plan/core/plan.h"

namespace helio::plan {

inline constexpr const char* kNoGateway = "NoGateway";

/// The active or the pending cluster of a service, as one pass finds it.
struct Member {
  size_t slot;  ///< The index in `Questions::serve` and `Questions::proxy`.
  model::ServingStatus& status;
  const model::RayCluster* cluster = nullptr;  ///< Null if it is missing or being deleted.
  ClusterPods pods = {};
  int64_t endpoints = 0;
  bool is_current = false;  ///< It matches the spec, apart from fields that can be changed in place.
  bool has_config = false;  ///< Its head has accepted the Serve configuration that it should run.
  bool must_move =
      false;  ///< Its head is about to go, and only a new cluster can keep the service answering.
  const ServeReport* report = nullptr;  ///< Null unless Serve has just answered.
  std::string serve_trouble = {};
  std::set<std::string> excused = {};  ///< Applications that need not run for it to take requests.

  /// Whether it has its configuration, and the applications that are not excused (at least one) all run.
  [[nodiscard]] bool is_settled() const;
  [[nodiscard]] bool can_serve() const { return is_settled() && endpoints > 0; }
  [[nodiscard]] std::string why_it_cannot_serve() const;
};

struct ServicePass : Pass<model::RayService> {
  ServicePass(const model::RayService& stored, JsonView stored_json, const Inputs& given);
  ServicePass(const ServicePass&) = delete;
  ServicePass& operator=(const ServicePass&) = delete;

  const model::RayService& service = object;
  std::vector<model::RayCluster> clusters;  ///< Every cluster of the service, also the retired ones.
  Member active{0, status.active};
  Member pending{1, status.pending};
  bool is_cut_off = false;  ///< The Gateway of `gatewayRef` does not have the route.
  std::string obstacle;     ///< What keeps requests from reaching a cluster that could serve them.

  void stamp_status() { status.last_update_time = inputs.now; }
  void set(std::string_view condition, std::optional<bool> holds, std::string reason,
           std::string_view message) {
    status.conditions.set(condition, holds, std::move(reason), message, inputs.now, service.meta.generation);
  }

  /// Sets one annotation of a cluster. Null removes it.
  void annotate(const ObjectRef& cluster, std::string_view key, Json value);
  [[nodiscard]] const model::RayCluster* find_cluster(const std::string& name) const;
  /// The number of a cluster's ready Pods that take requests.
  [[nodiscard]] int64_t endpoints_of(const std::string& cluster) const;
  /// Whether an edit of the cluster's spec leads to a new cluster.
  [[nodiscard]] bool upgrades() const;
  [[nodiscard]] bool has_given_up() const { return status.conditions.is_true(model::kUpgradeFailed); }
  /// False also if the pending cluster was begun for a head that has since come back.
  [[nodiscard]] bool wants_pending() const;

  /// After either call, `active` and `pending` must not be used in this pass.
  void promote_pending();
  void drop_pending();
};

}  // namespace helio::plan
