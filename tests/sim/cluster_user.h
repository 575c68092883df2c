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
  /// With one object and few steps, a run is short enough for a million of them.
  enum class Cast : uint8_t { kAll, kCluster, kJob };

  ClusterUser(ModelApiServer& server, Dice& dice, Cast cast) : server_(server), dice_(dice), cast_(cast) {}

  void create_all() override;
  std::string edit() override;
  void correct_mistakes() override;
  [[nodiscard]] size_t chance_of_progress() const override { return cast_ == Cast::kAll ? 0 : 3; }
  [[nodiscard]] size_t most_steps() const override { return cast_ == Cast::kAll ? User::most_steps() : 110; }
  void check_outcome() const override;

 private:
  JsonArray random_groups(bool may_be_bad);
  Json random_features();
  Json new_job();
  std::string edit_cluster();
  std::string tamper();

  ModelApiServer& server_;
  Dice& dice_;
  Cast cast_;
  bool has_tpus_ = dice_.percent(30);
};

}  // namespace helio::testing
