#pragma once

#include "model/service/service.h"
#include "sim/operator_process.h"
#include "sim/user.h"

namespace helio::testing {

/// Makes and edits the service `s`. Each of its configurations names the image that it needs.
class ServiceUser final : public User {
 public:
  ServiceUser(Stage& stage, bool is_incremental) : stage_(stage), is_incremental_(is_incremental) {}

  static ObjectRef ref() { return {"ray.io/v1", "RayService", "ns", "s"}; }
  /// A merge patch for a cluster with this image, and an application of this name on it.
  static Json version(const std::string& image, const std::string& application);

  void create_all() override;
  std::string edit() override;
  void correct_mistakes() override;
  [[nodiscard]] size_t chance_of_progress() const override { return 10; }
  void check_safety() override;
  void check_outcome() const override;

  void delete_cluster(const std::string& name);
  [[nodiscard]] model::RayService service() const;
  /// The percentage of the requests that go to a cluster.
  [[nodiscard]] int64_t share_of(const std::string& cluster) const;

 private:
  void check_change(const ModelApiServer::Change& change);

  Stage& stage_;
  bool is_incremental_;
  std::set<std::string> deleted_by_hand_;
  StringMap images_;  ///< Of every cluster so far.
  size_t checked_changes_ = 0;
  size_t checked_deployments_ = 0;
};

}  // namespace helio::testing
