#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>

#include "plan/ray_view.h"
#include "sim/dice.h"
#include "support/model_api_server.h"

namespace helio::testing {

/// Everything around the operator: kubelets, the garbage collector, submitter Pods, and Ray on each head.
class World {
 public:
  World(ModelApiServer& server, Dice& dice) : server_(server), dice_(dice) {}

  /// Lets some of them move on, or all. Returns whether anything happened.
  bool step(bool everyone);

  /// A Pod fails, is deleted, or vanishes or hangs with its node; or a head restarts and forgets its jobs.
  std::string cause_accident();

  /// An administrator deletes the dead nodes that hold a head.
  void remove_dead_head_nodes();
  /// Somebody starts or ends a job on the clusters that have an idle timeout.
  void toggle_use();
  /// The longest time without use that the operator could have known of.
  [[nodiscard]] Duration longest_idleness_seen() const { return longest_idleness_seen_; }

  /// What the head at the query's address answers now.
  plan::JobReport ask(const plan::JobQuery& query, bool silent);
  plan::NodesReport ask(const plan::NodesQuery& query, bool silent);
  plan::UsageReport ask(const plan::UsageQuery& query, bool silent);
  void submit(const plan::JobQuery& query);

  /// How often each attempt, named by its cluster, has been started in Ray.
  [[nodiscard]] const std::map<std::string, int>& runs() const { return runs_; }

 private:
  struct Head {
    std::string cluster;
    std::string session;
    StringMap jobs = {};
  };

  void run_kubelet(const Json& pod);
  void run_submitter(const Json& job);
  void collect_if_orphaned(const Json& object);
  bool run_jobs();
  void start_job(Head& head, const std::string& id);
  std::string new_session();

  ModelApiServer& server_;
  Dice& dice_;
  std::map<std::string, Head> heads_;  ///< By address.
  std::map<std::string, int> runs_;
  std::set<std::string> on_dead_nodes_;  ///< Pods, by UID.
  std::set<std::string> drained_;        ///< Pods, by name.
  std::optional<Time> unused_since_ = server_.now;
  Duration longest_idleness_seen_{};
  int sessions_ = 0;
};

}  // namespace helio::testing
