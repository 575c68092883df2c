#pragma once

#include <string>

#include "sim/dice.h"
#include "support/model_api_server.h"

namespace helio::testing {

inline constexpr Duration kIdleTimeout = 20s;

/// Makes and edits the cluster `c`, the job `j`, and the cluster `idle`, which has an idle timeout.
class User {
 public:
  User(ModelApiServer& server, Dice& dice) : server_(server), dice_(dice) {}

  /// Whichever of them are missing.
  void create_all();
  /// Returns what it did.
  std::string edit();
  /// Undoes a template that cannot run.
  void correct_templates();

 private:
  JsonArray random_groups(bool may_be_bad);
  Json random_features();
  Json new_job();
  std::string edit_cluster();
  std::string tamper();

  ModelApiServer& server_;
  Dice& dice_;
};

}  // namespace helio::testing
