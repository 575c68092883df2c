#include "recorder/cluster_follower.h"

#include <absl/cleanup/cleanup.h>

#include "history/conclusion.h"
#include "inspect/causes.h"
#include "kube/pod_streams.h"
#include "kube/tls_secret.h"
#include "layout/ports.h"
#include "model/kinds.h"
#include "remote/head.h"
#include "remote/objects.h"
#include "render/labels.h"
#include "render/pod/tls.h"

namespace helio::recorder {
namespace {

/// How long the Pods of a deleted cluster are followed, in case they print something as they stop.
constexpr Duration kTimeForPodsToGo = 1min;
/// A mounted Secret may be given new values.
constexpr Duration kSecretsPeriod = 1min;
/// A container that keeps crashing says the same each time.
constexpr int64_t kMostCrashesKept = 10;

net::Url url_of(const PodFacts& pod, int64_t port) {
  return {.scheme = "http", .host = pod.node.ip, .port = static_cast<uint16_t>(port)};
}

int64_t agent_port_of(const PodFacts& pod, const model::ClusterSpec& spec) {
  for (const model::GroupSpec* group : spec.groups()) {
    if (pod.node.is_head ? group->is_head : group->name == pod.group)
      return layout::port_param(*group, "dashboard-agent-listen-port", layout::kAgentPort);
  }
  return layout::kAgentPort;
}

}  // namespace

void ClusterFollower::observe_pod(JsonView pod) {
  meter_.observe(pod);
  PodFacts facts = PodFacts::of(pod);
  const std::string name = facts.node.name;
  if (const auto linked = linked_.find(name); linked != linked_.end()) {
    // These two cannot wait for the next step, which may be held up by the API server.
    if (facts.is_deleting && !pods_[name].is_deleting) copier_->hurry_node(name);
    if (!facts.is_running || linked->second != facts.uid) release_pod(name);
  }
  pods_[name] = std::move(facts);
  changed_pods_.insert(name);
  wake();
}

void ClusterFollower::forget_pod(const std::string& name, const std::string& uid) {
  meter_.forget(uid, os::wall_now());
  // A new Pod of this name may have been seen first.
  if (const auto known = pods_.find(name); known == pods_.end() || known->second.uid != uid) return;
  release_pod(name);
  const auto pod = pods_.extract(name);
  changed_pods_.erase(name);
  wake();
  if (!is_recording() || is_gone()) return;
  for (const history::Moment& moment : pod.mapped().moments) note(moment);
  note({os::wall_now(), "PodRemoved", name});
}

void ClusterFollower::release_pod(const std::string& name) {
  if (linked_.erase(name) == 0) return;
  copier_->remove_node(name);
  if (name != head_) return;
  head_.clear();
  copier_->set_head(std::nullopt);
  if (!is_fault_tolerant_) copier_->note_jobs_lost();
}

void ClusterFollower::settle_meter() {
  meter_.settle(object(), copier_ ? copier_->idle_gpus() : std::map<std::string, double>(), os::wall_now(),
                open_run()->record.held);
}

void ClusterFollower::note(history::Moment moment) {
  if (moment.at == Time()) moment.at = os::wall_now();
  open_run()->note(std::move(moment));
}

history::ClusterCopier* ClusterFollower::copier() const {
  return has_stepped_ && !copier_->has_ended() ? copier_.get() : nullptr;
}

std::vector<history::Moment> ClusterFollower::timeline() const {
  return open_run() ? open_run()->record.timeline : std::vector<history::Moment>();
}

Task<> ClusterFollower::until_up_to_date() {
  while (is_starting() || (copier() != nullptr && (is_stepping_ || !changed_pods_.empty())))
    co_await progress_.wait(os::monotonic_now() + 1s);
}

Task<bool> ClusterFollower::describe(history::Record& record) {
  const ObjectMeta meta = ObjectMeta::of(object());
  record.is_part =
      model::find_kind(meta.controller.kind) != nullptr ||
      is_one_of(lookup(meta.labels, render::label::kOriginKind), {model::kRayJob, model::kRayService});
  record.note({meta.created_at, "Created"});
  co_return true;
}

Task<> ClusterFollower::work() {
  while (!copier_) co_await progress_.wait();
  co_await copier_->run();
  is_copied_ = true;
  progress_.notify();
  co_await os::forever();
}

Task<bool> ClusterFollower::step() {
  if (!copier_) {
    copier_ = std::make_unique<history::ClusterCopier>(open_run(), context.copy);
    copier_->is_reserved = std::bind_front(context.is_ray_jobs, ref().ns, ref().name);
  }
  is_stepping_ = true;
  const absl::Cleanup report = [this] {
    is_stepping_ = false;
    has_stepped_ = true;
    progress_.notify();
  };
  settle_meter();
  const auto cluster = model::RayCluster::from(object());
  is_fault_tolerant_ = model::is_fault_tolerant(cluster.spec, cluster.meta.annotations);
  if (!pods_.empty() && os::monotonic_now() >= secrets_due_) {
    co_await learn_secrets(context.client, secrets_, *open_run());
    secrets_due_ = os::monotonic_now() + kSecretsPeriod;
  }
  co_await take_changed_pods(cluster);
  if (cluster.spec.suspended && pods_.empty()) co_await copier_->close_forgotten_jobs();
  const bool is_ready = cluster.status.state == "ready";
  if (is_ready) note({Time(), "Ready"});
  if (!open_run()->record.is_part)
    co_await keep_diagnosis(cluster.status.conditions.is_true(model::kReady) || cluster.spec.suspended);
  if (is_gone()) keep_earlier(last_wait_until_, os::monotonic_now() + kTimeForPodsToGo);
  co_return !is_gone() || (!pods_.empty() && os::monotonic_now() < last_wait_until_);
}

Task<> ClusterFollower::take_changed_pods(const model::RayCluster& cluster) {
  // A Pod that fails is tried again in the next step, so that it does not keep the others from being copied.
  Strings failed;
  std::exception_ptr failure;
  while (!changed_pods_.empty()) {
    // The head comes first, since it has the token for all.
    const auto head = std::ranges::find_if(changed_pods_,
                                           [&](const std::string& name) { return pods_[name].node.is_head; });
    const std::string name =
        changed_pods_.extract(head == changed_pods_.end() ? changed_pods_.begin() : head).value();
    try {
      co_await take_pod(pods_[name], cluster);
    } catch (const Error&) {
      failure = std::current_exception();
      failed.push_back(name);
    }
  }
  for (const std::string& name : failed) {
    if (pods_.contains(name)) changed_pods_.insert(name);
  }
  if (failure) std::rethrow_exception(failure);
}

Task<> ClusterFollower::learn_secrets_of(const PodFacts& pod) {
  // A Secret that was missing a moment ago must exist once a Pod runs with it.
  const bool is_known = std::ranges::includes(secrets_.secrets, pod.references.secrets);
  if (is_known || (!pod.is_running && pod.crashes.empty())) co_return;
  co_await learn_secrets(context.client, pod.references, *open_run());
  secrets_.secrets.insert(pod.references.secrets.begin(), pod.references.secrets.end());
}

Task<> ClusterFollower::take_pod(PodFacts pod, const model::RayCluster& cluster) {
  const std::string& name = pod.node.name;
  co_await learn_secrets_of(pod);
  for (const history::Moment& moment : pod.moments) {
    // The Pods of a cluster that is being deleted do not die of anything.
    if (!is_gone() && !cluster.meta.deleting) note(moment);
  }
  if (pod.is_running && !linked_.contains(name)) {
    if (pod.node.is_head || !has_token_) co_await read_token(pod, cluster);
    if (pod.node.is_head) co_await read_authority(pod, cluster);
    // The Pod may have gone meanwhile.
    if (const auto now = pods_.find(name);
        now != pods_.end() && now->second.is_running && now->second.uid == pod.uid)
      link(pod, cluster);
  }
  co_await store_crashes(pod);
  if ((pod.is_running || !pod.crashes.empty()) && images_noted_.insert(pod.subject()).second)
    co_await note_image(pod);
}

Task<> ClusterFollower::read_token(const PodFacts& pod, const model::RayCluster& cluster) {
  const Json head = pod.auth.empty() ? Json() : parse_json(pod.auth);
  const render::Auth auth(cluster, {}, head);
  token_.clear();
  try {
    // The cluster's author chose its image, and would gain all the recorder's rights from its own token.
    if (auth.uses_kubernetes_tokens()) {
      open_run()->note_gap("What Ray knows",
                           "the recorder has no token for a cluster with enableK8sTokenAuth");
    } else if (auth.requires_token() != false) {
      token_ = co_await remote::stored_token(context.client, ref().ns, auth);
    }
  } catch (const remote::NotFound& error) {
    open_run()->note_gap("What Ray knows", error.what());
  }
  open_run()->mask->add(token_);
  has_token_ = true;
}

Task<> ClusterFollower::read_authority(const PodFacts& head, const model::RayCluster& cluster) {
  gcs_tls_.reset();
  if (!render::uses_tls(cluster, parse_json(head.auth))) co_return;
  try {
    gcs_tls_ =
        co_await kube::client_of_authority(context.client, ref().ns, render::authority_secret_name(cluster));
  } catch (const Error& error) {
    open_run()->note_gap("The code of its jobs", error.what());
  }
}

net::OpenPipe ClusterFollower::pipe_to(const PodFacts& pod, int64_t port) const {
  if (!context.uses_kubernetes_proxy) return {};
  return [&client = context.client, where = ObjectRef{"v1", "Pod", ref().ns, pod.node.name}, port] {
    return kube::forward_port(client, where, port);
  };
}

std::shared_ptr<net::HttpClient> ClusterFollower::http_to(const PodFacts& pod, int64_t port) const {
  return std::make_shared<net::HttpClient>(net::Endpoint{url_of(pod, port)}, pipe_to(pod, port));
}

void ClusterFollower::link(const PodFacts& pod, const model::RayCluster& cluster) {
  linked_[pod.node.name] = pod.uid;
  const ray::Dashboard agent{
      http_to(pod, agent_port_of(pod, cluster.spec)), {}, std::make_shared<std::string>(token_)};
  copier_->add_node(pod.node, history::agent_log_files(agent.client()));
  if (!pod.node.is_head) return;
  head_ = pod.node.name;
  history::HeadLink head{
      {http_to(pod, layout::dashboard_port(cluster.spec)), {}, std::make_shared<std::string>(token_)}};
  const int64_t gcs_port = layout::port_param(cluster.spec.head, "port", layout::kGcsPort);
  head.gcs = url_of(pod, gcs_port);
  head.gcs_pipe = pipe_to(pod, gcs_port);
  head.gcs_tls = gcs_tls_;
  copier_->set_head(std::move(head));
}

Task<> ClusterFollower::note_image(const PodFacts& pod) {
  const kube::Selection pulls{"v1", "Event", ref().ns, "", "reason=Pulled,involvedObject.uid=" + pod.uid};
  const std::vector<Json> events = co_await context.client.list(pulls);
  if (events.empty() || open_run()->record.has_moment("ImagePulled", pod.subject())) co_return;
  const JsonView first = *std::ranges::min_element(events, {}, inspect::last_seen);
  note({inspect::last_seen(first), "ImagePulled", pod.subject(), first["message"].text()});
}

Task<> ClusterFollower::store_crashes(const PodFacts& pod) {
  const ObjectRef where{"v1", "Pod", ref().ns, pod.node.name};
  for (const PodFacts::Crash& crash : pod.crashes) {
    const history::LogName log{pod.node.name,
                               fmt::format("container-{}-{}.log", crash.container, crash.number)};
    const std::optional<history::Cursor> stored = co_await open_run()->logs.cursor(log);
    if (stored || crash.number >= kMostCrashesKept) continue;
    const StringMap options = {{"container", crash.container},
                               {"previous", crash.is_previous ? "true" : "false"}};
    try {
      co_await store_container_output(context.client, where, options, log, *open_run());
    } catch (const kube::ApiError& error) {
      open_run()->note_gap(fmt::format("The output of {} in {}", crash.container, pod.node.name),
                           error.what());
    }
  }
}

Task<Time> ClusterFollower::finish() {
  settle_meter();
  if (copier_) copier_->end();
  while (copier_ && !is_copied_) co_await progress_.wait();
  linked_.clear();
  history::conclude_as(*open_run(), history::Outcome::kEnded, "Deleted", "The cluster was deleted");
  co_return os::wall_now();
}

}  // namespace helio::recorder
