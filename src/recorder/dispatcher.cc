#include "recorder/dispatcher.h"

#include "model/kinds.h"
#include "os/log.h"
#include "recorder/job_follower.h"
#include "recorder/service_follower.h"
#include "remote/objects.h"

namespace helio::recorder {

Dispatcher::Dispatcher(Context& context, const Strings& namespaces, CopyTo copy_to)
    : context_(context), copy_to_(std::move(copy_to)) {
  context.find_cluster = [this](const std::string& ns, const std::string& name) {
    const auto found = named_clusters_.find({ns, name});
    return found == named_clusters_.end() ? nullptr : found->second;
  };
  context.is_ray_jobs = [this](const std::string& ns, const std::string& cluster, const std::string& id) {
    return job_uids_.contains({ns, cluster, id});
  };
  for (const std::string& ns : namespaces) {
    watch(remote::all_of_kind(model::kRayCluster, ns), &Dispatcher::on_cluster, &Dispatcher::on_cluster_gone);
    watch(remote::all_of_kind(model::kRayJob, ns), &Dispatcher::on_job, &Dispatcher::on_job_gone);
    watch(remote::all_of_kind(model::kRayService, ns), &Dispatcher::on_service, &Dispatcher::on_service_gone);
    watch(remote::ray_pods(ns, ""), &Dispatcher::on_pod, &Dispatcher::on_pod_gone);
  }
}

void Dispatcher::watch(kube::Selection selection, void (Dispatcher::*on_change)(JsonView),
                       void (Dispatcher::*on_gone)(const std::string&)) {
  Feed& feed = feeds_.emplace_back(std::bind_front(on_change, this), std::bind_front(on_gone, this),
                                   copy_to_(selection));
  tasks_.spawn(watchers_.emplace_back(context_.client, std::move(selection), feed).run());
}

Task<> Dispatcher::run() { return tasks_.run(await_lists()); }

bool Dispatcher::has_listed() const { return std::ranges::all_of(feeds_, &Feed::has_listed); }

Task<> Dispatcher::await_lists() {
  while (!has_listed()) co_await os::sleep_for(20ms);
  log::info("Recording");
  listed_.notify();
  co_await os::forever();
}

Follower* Dispatcher::follower_of(const std::string& run_id) const {
  const auto found = running_.find(run_id);
  return found == running_.end() ? nullptr : found->second.get();
}

bool Dispatcher::is_copying(const std::string& job_uid) const {
  const auto job = jobs_.find(job_uid);
  const Follower* follower = job == jobs_.end() ? nullptr : follower_of(job->second.run_id);
  return follower != nullptr && follower->is_recording();
}

void Dispatcher::start(const std::shared_ptr<Follower>& follower) {
  if (running_.emplace(follower->id(), follower).second) tasks_.spawn(follow(follower));
}

Task<> Dispatcher::follow(std::shared_ptr<Follower> follower) {
  while (!has_listed()) co_await listed_.wait();
  co_await follower->run();
  running_.erase(follower->id());
}

std::shared_ptr<ClusterFollower> Dispatcher::cluster_at(const ClusterKey& key) {
  std::shared_ptr<ClusterFollower>& cluster = clusters_[key];
  if (!cluster) cluster = std::make_shared<ClusterFollower>(context_, key.first);
  return cluster;
}

void Dispatcher::on_cluster(JsonView cluster) {
  const ObjectRef ref = ObjectRef::of(cluster);
  const std::shared_ptr<ClusterFollower> follower = cluster_at({ref.uid, ref.ns});
  const bool is_new = follower->ref().uid.empty();
  follower->observe(cluster);
  if (!is_new) return;
  named_clusters_[{ref.ns, ref.name}] = follower;
  start(follower);
  // Its job may have been seen first.
  for (auto job = job_uids_.lower_bound({ref.ns, ref.name, ""});
       job != job_uids_.end() && job->first[0] == ref.ns && job->first[1] == ref.name; ++job) {
    if (Follower* waiting = follower_of(jobs_.at(job->second).run_id)) waiting->wake();
  }
}

void Dispatcher::on_cluster_gone(const std::string& uid) {
  const auto found = std::find_if(clusters_.lower_bound({uid, ""}), clusters_.end(), [&](const auto& one) {
    return one.first.first != uid || one.second->ref().uid == uid;
  });
  if (found == clusters_.end() || found->first.first != uid) return;
  const std::shared_ptr<ClusterFollower> cluster = found->second;
  cluster->note_gone();
  const auto named = named_clusters_.find({cluster->ref().ns, cluster->ref().name});
  if (named != named_clusters_.end() && named->second == cluster) named_clusters_.erase(named);
  if (!cluster->has_pods()) clusters_.erase(found);
}

void Dispatcher::on_pod(JsonView pod) {
  const ControllerRef owner = ControllerRef::of(pod);
  const ObjectRef ref = ObjectRef::of(pod);
  const ClusterKey key{owner.uid, ref.ns};
  if (const auto known = pods_.find(ref.uid); known != pods_.end() && known->second.cluster != key)
    on_pod_gone(ref.uid);
  if (owner.kind != model::kRayCluster) return;
  pods_[ref.uid] = {key, ref.name};
  cluster_at(key)->observe_pod(pod);
}

void Dispatcher::on_pod_gone(const std::string& uid) {
  const auto pod = pods_.extract(uid);
  if (!pod) return;
  const std::shared_ptr<ClusterFollower> cluster = cluster_at(pod.mapped().cluster);
  cluster->forget_pod(pod.mapped().name, uid);
  if (!cluster->has_pods() && (cluster->ref().uid.empty() || cluster->is_gone()))
    clusters_.erase(pod.mapped().cluster);
}

void Dispatcher::on_job(JsonView job) {
  const ObjectRef ref = ObjectRef::of(job);
  const auto status = model::JobStatus::from(job["status"]);
  const std::string id = JobFollower::has_run(job) ? history::run_id({ref.uid, attempt_key(status)}) : "";
  const auto before = jobs_.find(ref.uid);
  const bool is_new = before == jobs_.end() || before->second.run_id != id;
  const JobPlace place{ref.ns, status.cluster_name,
                       status.job_id.empty() ? job["spec"]["jobId"].text() : status.job_id};
  if (is_new) {
    on_job_gone(ref.uid);
  } else {
    forget_place(ref.uid);
  }
  if (id.empty()) return;
  jobs_[ref.uid] = {id, place};
  job_uids_.emplace(place, ref.uid);
  if (is_new && !context_.copy.archive.index().has_ended(id))
    start(std::make_shared<JobFollower>(context_, id));
  if (Follower* follower = follower_of(id)) follower->observe(job);
}

void Dispatcher::forget_place(const std::string& job_uid) {
  const auto [first, last] = job_uids_.equal_range(jobs_.at(job_uid).place);
  job_uids_.erase(std::find_if(first, last, [&](const auto& one) { return one.second == job_uid; }));
}

void Dispatcher::on_job_gone(const std::string& uid) {
  const auto job = jobs_.find(uid);
  if (job == jobs_.end()) return;
  if (Follower* follower = follower_of(job->second.run_id)) follower->note_gone();
  forget_place(uid);
  jobs_.erase(job);
}

void Dispatcher::on_service(JsonView service) {
  const std::string id = history::run_id({ObjectRef::of(service).uid});
  if (!follows(id)) start(std::make_shared<ServiceFollower>(context_, id));
  follower_of(id)->observe(service);
}

void Dispatcher::on_service_gone(const std::string& uid) {
  if (Follower* follower = follower_of(history::run_id({uid}))) follower->note_gone();
}

}  // namespace helio::recorder
