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
  explicit Stage(uint64_t seed) : dice(seed) { server.checks_outlines = seed % 7 == 0; }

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
  size_t interleaved_passes = 0;  ///< Passes that began while another was waiting for a reply.
  Time planned_since;             ///< No pass that may still write was planned before this.
  bool deposed_leader_wrote = false;
  Strings trace;
};

/// One life of the real reconciler, executor, caches, queue and pollers, between faulty connections to the
/// model's API server and heads. A request may be held up, and other passes then run in the meantime.
class OperatorProcess final : private kube::Api, private op::HeadNetwork {
 public:
  explicit OperatorProcess(Stage& stage);
  OperatorProcess(const OperatorProcess&) = delete;
  OperatorProcess& operator=(const OperatorProcess&) = delete;
  /// Kills it wherever it is.
  ~OperatorProcess() override;

  // Each returns whether there was anything to do, and throws Crash if the process has died.
  /// Starts a pass, or lets one that is held up go on.
  bool run_one_pass();
  bool deliver_events(bool all);
  /// Lets each poller ask once more.
  bool poll_ray();

  /// Its lease has run out while it was paused.
  void depose() { leads_ = false; }

  /// As after an expired watch: events that were not delivered are never seen.
  void relist_one_feed();
  [[nodiscard]] std::optional<Time> next_timer();

 private:
  using Waiting = std::vector<os::Notifier>;

  Task<std::optional<Json>> get(ObjectRef ref) override;
  Task<kube::VersionedList> list_with_version(kube::Selection selection) override;
  Task<Json> create(Json object) override;
  Task<Json> try_create(Json object) override { return stage_.server.try_create(std::move(object)); }
  Task<Json> patch(ObjectRef ref, Json changes) override;
  Task<Json> replace_status(ObjectRef ref, std::string resource_version, Json status) override;
  Task<std::optional<Json>> remove(ObjectRef ref, std::string resource_version) override;

  Transport dashboard(const plan::Head& head) override;
  Transport pod_port(const plan::Head& head, int64_t port, bool uses_tls) override;
  ray::GcsClient::Transport gcs(const plan::Head& head) override;

  Task<> live();
  Task<> run_pass(kube::WorkKey key);
  /// Runs every coroutine until it waits again.
  void run_ready_tasks() const;
  [[noreturn]] void crash();
  /// Sometimes waits in `queue` until the simulation picks it.
  Task<> maybe_hold_up(Waiting& queue, size_t percent);
  /// `answer` gives the head's reply.
  template <class Answer>
  Task<std::invoke_result_t<Answer, net::Request>> call_head(std::string ip, net::Request request,
                                                             Answer answer);
  template <class Reply>
  Task<Reply> write(std::string description, Task<Reply> request);
  Task<Json> create_unheard(Json pod);
  void maybe_recreate(const ObjectRef& ref);
  void relist(size_t feed);
  /// How far this feed gets in one delivery.
  size_t next_stop(size_t feed, bool all);
  [[nodiscard]] bool was_selected_before(size_t change, const kube::Selection& selection) const;
  bool fault(size_t percent) { return stage_.faults && stage_.dice.percent(percent); }

  Stage& stage_;
  bool leads_ = true;
  bool is_dead_ = false;
  bool has_ended_ = false;
  bool has_new_work_ = false;
  bool head_was_silent_ = false;
  op::HeadAccess heads_{*this, *this, [this] { return leads_; }};
  op::Reconciler reconciler_;
  std::vector<size_t> delivered_;  ///< How far each feed has come in the server's history.
  Waiting held_passes_;
  Waiting waiting_pollers_;
  os::Notifier killed_;
  os::TaskGroup tasks_;
};

}  // namespace helio::testing
