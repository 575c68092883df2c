#pragma once

#include "history/copy/cluster_copier.h"
#include "model/cluster/cluster.h"
#include "recorder/follower.h"
#include "recorder/meter.h"
#include "recorder/pod_facts.h"

namespace helio::recorder {

/// Records a RayCluster: keeps a `ClusterCopier` told of its Pods, and adds what only Kubernetes knows.
class ClusterFollower final : public Follower {
 public:
  ClusterFollower(Context& given, const std::string& uid) : Follower(given, history::run_id({uid})) {}

  void observe_pod(JsonView pod);
  void forget_pod(const std::string& name, const std::string& uid);
  [[nodiscard]] bool has_pods() const { return !pods_.empty(); }

  /// Null unless a job can be claimed: before the Pods have been looked at, and after the cluster has gone.
  [[nodiscard]] history::ClusterCopier* copier() const;
  /// Whether `copier` is yet to be set.
  [[nodiscard]] bool is_starting() const { return !has_stepped_ && !is_gone(); }
  [[nodiscard]] std::vector<history::Moment> timeline() const;
  /// Returns once what the watch has shown of the Pods is recorded.
  Task<> until_up_to_date();

 private:
  Task<bool> describe(history::Record& record) override;
  Task<bool> step() override;
  Task<Time> finish() override;
  Task<> work() override;

  Task<> take_changed_pods(const model::RayCluster& cluster);
  Task<> take_pod(PodFacts pod, const model::RayCluster& cluster);
  Task<> learn_secrets_of(const PodFacts& pod);
  Task<> read_authority(const PodFacts& head, const model::RayCluster& cluster);
  Task<> read_token(const PodFacts& pod, const model::RayCluster& cluster);
  /// Gives the copier a way to the Pod.
  void link(const PodFacts& pod, const model::RayCluster& cluster);
  /// A moment without a time gets the present one.
  void note(history::Moment moment);
  void settle_meter();
  [[nodiscard]] net::OpenPipe pipe_to(const PodFacts& pod, int64_t port) const;
  void release_pod(const std::string& name);
  Task<> note_image(const PodFacts& pod);
  Task<> store_crashes(const PodFacts& pod);
  [[nodiscard]] std::shared_ptr<net::HttpClient> http_to(const PodFacts& pod, int64_t port) const;

  std::map<std::string, PodFacts> pods_;
  std::set<std::string> changed_pods_;
  std::map<std::string, std::string> linked_;  ///< The UID of each Pod that the copier has, by name.
  std::set<std::string> images_noted_;
  Meter meter_;
  References secrets_;
  Instant secrets_due_ = {};
  std::string head_;
  std::string token_;
  std::optional<net::TlsOptions> gcs_tls_;
  bool has_token_ = false;
  bool is_fault_tolerant_ = false;
  bool has_stepped_ = false;
  bool is_stepping_ = false;
  bool is_copied_ = false;
  std::optional<Instant> last_wait_until_;
  std::unique_ptr<history::ClusterCopier> copier_;
  os::Notifier progress_;
};

}  // namespace helio::recorder
