#pragma once

#include <map>
#include <vector>

#include "operator/reconciler.h"
#include "sim/world.h"

namespace helio::testing {

/// Thrown through a pass, past every handler in it.
struct Crash {};

/// What all incarnations of the operator share with the simulation.
struct Stage {
  explicit Stage(uint64_t seed) : dice(seed) {}

  [[nodiscard]] Instant instant() const { return Instant(server.now.time_since_epoch()); }

  Dice dice;
  ModelApiServer server;
  World world{server, dice};
  op::Settings settings;
  bool faults = true;
  /// Many replies about Pods are lost, and the watch that would tell what came of them hardly moves.
  bool is_blind_to_pods = false;
  bool has_webhook = false;
  size_t writes = 0;
  Strings trace;
};

/// One life of the real reconciler, caches and queue, between faulty connections to the model's API server
/// and dashboards.
class OperatorProcess final : private kube::Api, private op::RayObserver {
 public:
  explicit OperatorProcess(Stage& stage);

  // Each returns whether there was anything to do.
  bool run_one_pass();
  bool deliver_events(bool all);
  bool poll_ray();

  /// As after an expired watch: events that were not delivered are never seen.
  void relist_one_feed();
  [[nodiscard]] std::optional<Time> next_timer();

 private:
  struct Poll {
    plan::Questions questions;
    std::optional<plan::JobReport> job;
    std::optional<plan::NodesReport> nodes;
    std::optional<plan::UsageReport> usage;
    plan::PerCluster<std::optional<plan::ServeReport>> serve;
    plan::PerCluster<std::optional<plan::ProxyReport>> proxy;
    plan::PerCluster<bool> must_send = {};
    std::optional<plan::SubmitJob> submitting = {};
  };

  Task<std::optional<Json>> get(ObjectRef ref) override;
  Task<kube::VersionedList> list_with_version(kube::Selection selection) override;
  Task<Json> create(Json object) override;
  Task<Json> try_create(Json object) override { return stage_.server.try_create(std::move(object)); }
  Task<Json> patch(ObjectRef ref, Json changes) override;
  Task<Json> replace_status(ObjectRef ref, std::string resource_version, Json status) override;
  Task<std::optional<Json>> remove(ObjectRef ref, std::string resource_version) override;

  void follow(const kube::WorkKey& key, const plan::Questions& questions) override;
  [[nodiscard]] plan::Answers answers(const kube::WorkKey& key) const override;
  void submit(const kube::WorkKey& key, plan::SubmitJob job) override;

  template <class Reply>
  Task<Reply> write(std::string description, Task<Reply> request);
  Task<Json> create_unheard(Json pod);
  void maybe_recreate(const ObjectRef& ref);
  void send_submission(const plan::SubmitJob& job);
  /// Returns whether the answer has changed.
  template <class Query, class Report>
  bool refresh(const std::optional<Query>& query, std::optional<Report>& report);
  bool refresh_serve(Poll& poll, size_t slot);
  void relist(size_t feed);
  /// How far this feed gets in one delivery.
  size_t next_stop(size_t feed, bool all);
  [[nodiscard]] bool was_selected_before(size_t change, const kube::Selection& selection) const;
  bool fault(size_t percent) { return stage_.faults && stage_.dice.percent(percent); }

  Stage& stage_;
  op::Reconciler reconciler_;
  std::vector<size_t> delivered_;  ///< How far each feed has come in the server's history.
  std::map<kube::WorkKey, Poll> polls_;
};

}  // namespace helio::testing
