#pragma once

#include <list>

#include "kube/watch/watcher.h"
#include "recorder/cluster_follower.h"
#include "recorder/feed.h"

namespace helio::recorder {

/// Watches Ray's objects and Pods, and gives each run a follower.
class Dispatcher {
 public:
  /// Gives a cache that a watch is to fill as well, or null.
  using CopyTo = std::function<kube::Cache*(const kube::Selection&)>;

  /// An empty namespace stands for all.
  Dispatcher(Context& context, const Strings& namespaces, CopyTo copy_to);

  /// Runs until cancelled.
  Task<> run();

  /// Whether every watch has listed its objects. Until then nothing is recorded.
  [[nodiscard]] bool has_listed() const;
  [[nodiscard]] bool follows(const std::string& run_id) const { return running_.contains(run_id); }
  [[nodiscard]] size_t followers() const { return running_.size(); }
  /// Whether an attempt of the RayJob with this UID has something left to copy.
  [[nodiscard]] bool is_copying(const std::string& job_uid) const;

 private:
  using JobPlace = std::array<std::string, 3>;  ///< A namespace, a cluster's name and a submission id.

  /// A cluster's UID and namespace. The namespace counts, since anybody can write a UID into a Pod's owner.
  using ClusterKey = std::pair<std::string, std::string>;

  struct KnownPod {
    ClusterKey cluster;
    std::string name;
  };

  struct KnownJob {
    std::string run_id;
    JobPlace place;
  };

  void watch(kube::Selection selection, void (Dispatcher::*on_change)(JsonView),
             void (Dispatcher::*on_gone)(const std::string&));
  void on_cluster(JsonView cluster);
  void on_cluster_gone(const std::string& uid);
  void on_pod(JsonView pod);
  void on_pod_gone(const std::string& uid);
  void on_job(JsonView job);
  void on_job_gone(const std::string& uid);
  void on_service(JsonView service);
  void on_service_gone(const std::string& uid);

  void forget_place(const std::string& job_uid);
  std::shared_ptr<ClusterFollower> cluster_at(const ClusterKey& key);
  [[nodiscard]] Follower* follower_of(const std::string& run_id) const;
  void start(const std::shared_ptr<Follower>& follower);
  Task<> follow(std::shared_ptr<Follower> follower);
  Task<> await_lists();

  Context& context_;
  CopyTo copy_to_;
  std::list<Feed> feeds_;
  std::list<kube::Watcher> watchers_;
  std::map<std::string, std::shared_ptr<Follower>> running_;         ///< By run id.
  std::map<ClusterKey, std::shared_ptr<ClusterFollower>> clusters_;  ///< Pods may come before their cluster.
  std::map<std::pair<std::string, std::string>, std::shared_ptr<ClusterFollower>> named_clusters_;
  std::map<std::string, KnownPod> pods_;  ///< By UID, like the next.
  std::map<std::string, KnownJob> jobs_;
  std::multimap<JobPlace, std::string> job_uids_;
  os::Notifier listed_;
  os::TaskGroup tasks_;
};

}  // namespace helio::recorder
