#pragma once

#include <string>

#include "sim/dice.h"
#include "sim/oracle.h"
#include "sim/user.h"
#include "support/model_api_server.h"

namespace helio::testing {

inline constexpr Duration kIdleTimeout = 20s;

/// Makes and edits the cluster `c`, the job `j`, and the cluster `idle`, which has an idle timeout.
class ClusterUser final : public User {
 public:
  ClusterUser(ModelApiServer& server, Dice& dice) : server_(server), dice_(dice) {}

  void create_all() override;
  std::string edit() override;
  void correct_mistakes() override;
  void check_outcome() const override { check_clusters_and_jobs(server_); }

 private:
  JsonArray random_groups(bool may_be_bad);
  Json random_features();
  Json new_job();
  std::string edit_cluster();
  std::string tamper();

  ModelApiServer& server_;
  Dice& dice_;
  bool has_tpus_ = dice_.percent(30);
};

}  // namespace helio::testing
