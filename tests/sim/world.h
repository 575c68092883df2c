#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>

#include "net/http.h"
#include "sim/dice.h"
#include "support/model_api_server.h"

namespace helio::testing {

/// Everything around the operator: kubelets, the garbage collector, submitters, a Gateway's controller, and
/// Ray on each head.
class World {
 public:
  World(ModelApiServer& server, Dice& dice) : server_(server), dice_(dice) {}

  /// Lets some of them move on, or all. Returns whether anything happened.
  bool step(bool everyone);

  /// A Pod fails, is deleted, or vanishes or hangs with its node; or a head restarts and forgets its jobs.
  std::string cause_accident();

  /// The object goes, and one that has nothing to do with Ray takes its name. False if it is not the
  /// operator's, or cannot go at once.
  bool give_name_to_foreign_object(const ObjectRef& ref);
  void add_foreign(const ObjectRef& ref);
  /// Their owners delete those that have a name which the operator needs.
  void remove_foreign_objects_in_the_way();
  /// Whether it was made by `add_foreign`, and is to be there still.
  [[nodiscard]] bool is_foreign(const ObjectRef& ref) const { return foreign_.contains(ref.uid); }

  /// An administrator deletes the dead nodes that hold a head or a host of a TPU slice.
  void remove_dead_nodes_in_the_way();
  /// Somebody starts or ends a job on the clusters that have an idle timeout.
  void toggle_use();
  /// The longest time without use that the operator could have known of.
  [[nodiscard]] Duration longest_idleness_seen() const { return longest_idleness_seen_; }

  /// Which run of Ray the head at this address has. Empty if nothing listens there.
  [[nodiscard]] std::string session_at(const std::string& ip) const;
  // What a head that listens at `ip` answers, as Ray's dashboard, its GCS and Serve's proxy.
  net::Response answer_dashboard(const std::string& ip, const net::Request& request);
  std::string answer_gcs(const net::Request& request);
  [[nodiscard]] net::Response answer_proxy(const std::string& ip) const;

  /// What Serve runs on the head of a cluster, or null.
  [[nodiscard]] Json serve_config_of(const std::string& cluster) const;
  /// Each configuration that any head was sent, with its cluster.
  [[nodiscard]] const std::vector<std::pair<std::string, Json>>& deployments() const { return deployments_; }
  [[nodiscard]] bool has_served(const std::string& cluster) const { return have_served_.contains(cluster); }

  /// How often each attempt, named by its cluster, has been started in Ray.
  [[nodiscard]] const std::map<std::string, int>& runs() const { return runs_; }

  // With `has_nodes`:

  /// A Pod is evicted, or a node is cordoned, gets a notice, loses its notice, or ends.
  std::string disrupt();
  /// The nodes that have a notice end.
  void end_announced_nodes();
  [[nodiscard]] bool has_had_notice(const std::string& node) const { return noticed_.contains(node); }
  [[nodiscard]] size_t drains() const { return drained_.size(); }

  bool has_gateway_controller = true;
  bool jobs_end = true;
  /// Pods are scheduled onto Nodes, and take their time to terminate.
  bool has_nodes = false;
  /// The images whose Pods no node has room for.
  std::set<std::string> scarce;

 private:
  struct Head {
    std::string cluster;
    std::string session;
    StringMap jobs = {};
    Json serve_config = {};
    bool is_deployed = false;
  };

  net::Response answer_about_jobs(Head& head, const net::Request& request);
  net::Response answer_about_serve(Head& head, const net::Request& request);
  void run_kubelet(const ModelApiServer::Change& last);
  /// Returns the node, or "" if the Pod is unschedulable.
  std::string schedule(const ModelApiServer::Change& pod);
  [[nodiscard]] bool lingers(const plan::PodView& pod) const;
  void end_node(const std::string& name);
  void run_submitter(const Json& job);
  void run_sidecar(const Json& pod);
  void accept(const Json& gateway_or_route);
  bool run_serve();
  void collect_if_orphaned(const ObjectMeta& meta);
  bool run_jobs();
  void start_job(Head& head, const std::string& id);
  std::string new_session();

  ModelApiServer& server_;
  Dice& dice_;
  std::map<std::string, Head> heads_;  ///< By address.
  std::map<std::string, int> runs_;
  std::vector<std::pair<std::string, Json>> deployments_;
  std::set<std::string> have_served_;
  std::set<std::string> foreign_;        ///< By UID.
  std::set<std::string> on_dead_nodes_;  ///< Pods, by UID.
  std::set<std::string> drained_;        ///< Pods, by name.
  std::set<std::string> noticed_;        ///< Nodes, by name.
  std::optional<Time> unused_since_ = server_.now;
  Duration longest_idleness_seen_{};
  int sessions_ = 0;
};

}  // namespace helio::testing
