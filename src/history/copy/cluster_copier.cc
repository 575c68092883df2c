#include "history/copy/cluster_copier.h"

#include "history/conclusion.h"
#include "os/log.h"
#include "plan/cluster/policies.h"
#include "ray/helper_jobs.h"

namespace helio::history {
namespace {

constexpr Duration kTimeForHead = 5s;
constexpr Duration kTimeToCatchUp = 2min;
constexpr Duration kUsagePeriod = 10s;
constexpr Duration kStatePeriod = 30s;
constexpr Duration kIdleStatePeriod = 3min;
constexpr size_t kMaxJobStringBytes = size_t{256} << 10U;
constexpr size_t kMaxListedJobs = 1000;
constexpr size_t kMaxJobsAtOnce = 1000;
/// Beyond this, what is remembered of ended jobs is dropped, and found again in the index.
constexpr size_t kMaxRemembered = 100'000;

Task<> until_all_caught_up(std::vector<std::pair<std::shared_ptr<NodeCopier>, int64_t>> rounds) {
  for (const auto& round : rounds) co_await round.first->until_caught_up(round.second);
}

}  // namespace

Task<> ClusterCopier::run() { return tasks_.run(supervise()); }

Task<> ClusterCopier::supervise() {
  co_await os::race(keep_sampling(), until_gone());
  run_->is_ending = true;
  co_await catch_up(NodeCopier::Depth::kAllFiles);
  while (!jobs_.empty()) co_await changed_.wait();
  while (!nodes_.empty()) remove_node(nodes_.begin()->first);
  while (tasks_running_ > 0) co_await changed_.wait();
}

void ClusterCopier::end() {
  has_ended_ = true;
  set_head(std::nullopt);
}

Task<> ClusterCopier::until_gone() {
  while (!has_ended_) co_await changed_.wait();
}

void ClusterCopier::set_head(std::optional<HeadLink> head) {
  head_ = std::move(head);
  if (head_) run_->mask->add(*head_->dashboard.token);
  changed_.notify();
}

void ClusterCopier::note_jobs_lost() {
  for (const auto& job : jobs_) {
    if (!job.second->in_ray().is_null()) job.second->note_lost();
  }
  known_ids_.clear();
}

void ClusterCopier::add_node(const NodeFacts& facts, std::unique_ptr<LogFiles> files) {
  const auto copier = std::make_shared<NodeCopier>(facts.name, facts.is_head, std::move(files), run_, *this,
                                                   shared_.large_reads);
  nodes_[facts.name] = {facts, copier};
  if (names_.by_address.size() == kMaxRemembered) names_.by_address.clear();
  names_.by_address[facts.ip] = facts.name;
  ++tasks_running_;
  tasks_.spawn(follow_node(copier));
}

Task<> ClusterCopier::follow_node(std::shared_ptr<NodeCopier> node) {
  co_await node->run();
  --tasks_running_;
  changed_.notify();
}

void ClusterCopier::hurry_node(const std::string& name) {
  const auto node = nodes_.find(name);
  if (node == nodes_.end()) return;
  node->second.copier->hurry(NodeCopier::Depth::kAllFiles);
  if (!node->second.facts.is_head) return;
  for (const auto& job : jobs_) job.second->hurry();
}

void ClusterCopier::remove_node(const std::string& name) {
  if (const auto node = nodes_.extract(name)) node.mapped().copier->stop();
}

void ClusterCopier::wake(const std::set<std::string>& pids) {
  if (pids.empty()) return;
  for (const auto& node : nodes_) node.second.copier->wake(pids);
}

Task<> ClusterCopier::catch_up(NodeCopier::Depth depth) {
  std::vector<std::pair<std::shared_ptr<NodeCopier>, int64_t>> rounds;
  rounds.reserve(nodes_.size());
  for (const auto& node : nodes_) rounds.emplace_back(node.second.copier, node.second.copier->hurry(depth));
  co_await os::race(until_all_caught_up(std::move(rounds)), os::sleep_for(kTimeToCatchUp));
}

std::string ClusterCopier::trouble_with_log(const std::string& job_id) const {
  for (const auto& node : nodes_) {
    if (std::string trouble = node.second.copier->trouble_with_log(job_id); !trouble.empty()) return trouble;
  }
  return "";
}

std::shared_ptr<JobCopier> ClusterCopier::claim(const std::string& id, const std::shared_ptr<OpenRun>& run) {
  run_->mask->add_all(*run->mask);
  run->mask = run_->mask;
  run->record.submission_id = id;
  run->is_ending = false;
  if (std::ranges::count(run->record.clusters, run_->record.id) == 0)
    run->record.clusters.push_back(run_->record.id);
  std::shared_ptr<JobCopier>& job = jobs_[id];
  if (job && !job->is_claimed()) job->abandon();
  job = std::make_shared<JobCopier>(id, run, /*is_claimed=*/true, *this, shared_);
  ++tasks_running_;
  tasks_.spawn(follow_job(id, job));
  return job;
}

Task<> ClusterCopier::follow_job(std::string id, std::shared_ptr<JobCopier> job) {
  co_await job->run();
  if (!job->in_ray().is_null()) taken_keys_.insert(job->open_run()->record.job_key);
  if (const auto known = jobs_.find(id); known != jobs_.end() && known->second == job) jobs_.erase(known);
  --tasks_running_;
  changed_.notify();
}

std::shared_ptr<OpenRun> ClusterCopier::run_of(const std::string& submission_id) {
  const auto job = jobs_.find(submission_id);
  return job == jobs_.end() || job->second->open_run()->record.ended_at ? nullptr : job->second->open_run();
}

Task<bool> ClusterCopier::learn_of_job(std::string id) {
  const os::Semaphore::Permit permit = co_await learning_.acquire();
  if (known_ids_.contains(id)) co_return true;
  if (!head_ || os::monotonic_now() < head_silent_until_) co_return false;
  ray::DashboardClient dashboard = head_->dashboard.client(kTimeForHead);
  try {
    std::optional<Json> found = co_await dashboard.job_record(id);
    bool is_taken = true;
    if (found) is_taken = co_await take_job(std::move(*found));
    if (!is_taken) co_return false;
  } catch (const Error&) {
    head_silent_until_ = os::monotonic_now() + 1s;
    co_return false;
  }
  if (known_ids_.size() == kMaxRemembered) known_ids_.clear();
  known_ids_.insert(std::move(id));
  co_return true;
}

bool ClusterCopier::is_news(JsonView in_ray) const {
  const std::string id = id_of_job(in_ray);
  if (id.empty() || id == plan::kWarmUpJob || ray::is_helper(in_ray)) return false;
  const auto job = jobs_.find(id);
  if (job != jobs_.end()) return job->second->in_ray().is_null();
  return !taken_keys_.contains(job_key(run_->record.id, in_ray)) && !is_reserved(id);
}

Task<bool> ClusterCopier::take_job(Json in_ray) {
  const std::string id = id_of_job(in_ray);
  const std::string key = job_key(run_->record.id, in_ray);
  const Record& cluster = run_->record;
  // This teaches the mask the job's secrets, whichever run takes the job.
  const ray::JobInfo job = ray::JobInfo::from(job_to_keep(in_ray, *run_->mask));
  if (!is_news(in_ray)) co_return true;
  if (!jobs_.contains(id)) {
    const std::optional<Record> earlier = shared_.archive.index().with_job_key(cluster.scope, key);
    if (!earlier && job.end_time && shared_.archive.is_partial()) co_return false;
    bool is_settled = earlier && (earlier->ended_at || earlier->kind != kPlainJob);
    if (!earlier && job.end_time)
      is_settled = co_await shared_.archive.is_unwanted(cluster.scope, key, *job.end_time);
    if (taken_keys_.size() == kMaxRemembered) taken_keys_.clear();
    if (is_settled) taken_keys_.insert(key);
    if (is_settled || jobs_.size() >= kMaxJobsAtOnce) co_return true;
    Record fresh{.id = key,
                 .scope = cluster.scope,
                 .kind = kPlainJob,
                 .name = abbreviate(printable(id), 200),
                 .object_uid = cluster.object_uid,
                 .labels = cluster.labels,
                 .started_by = abbreviate(JsonView(in_ray)["metadata"]["user"].text(), 100),
                 .created_at = job.start_time.value_or(os::wall_now()),
                 .submission_id = id,
                 .job_key = key};
    fresh.clusters.push_back(cluster.id);
    const std::shared_ptr<OpenRun> run = co_await OpenRun::open(shared_.archive, std::move(fresh));
    if (run->record.ended_at) taken_keys_.insert(key);
    if (run->record.ended_at || jobs_.contains(id)) co_return true;
    run->mask = run_->mask;
    jobs_[id] = std::make_shared<JobCopier>(id, run, /*is_claimed=*/false, *this, shared_);
    ++tasks_running_;
    tasks_.spawn(follow_job(id, jobs_[id]));
  }
  jobs_[id]->observe(in_ray);
  co_return true;
}

Task<> ClusterCopier::keep_sampling() {
  Instant state_due;
  while (true) {
    while (!head_) co_await changed_.wait();
    const Instant began = os::monotonic_now();
    try {
      co_await sample_usage();
      if (began >= state_due) {
        co_await read_state();
        state_due = began + (jobs_.empty() ? kIdleStatePeriod : kStatePeriod);
      }
      if (!jobs_.empty()) state_due = std::min(state_due, began + kStatePeriod);
    } catch (const Error& error) {
      idle_gpus_.clear();
      log::debug("Cannot copy a cluster's state", {{"run", run_->record.id}, {"error", error.what()}});
    }
    // The answers grow with the cluster, and so does the pause.
    const Duration pause = run_->record.peak_usage.is_null() ? kUsagePeriod / 5 : kUsagePeriod;
    co_await os::sleep_for(pause + 100ms * nodes_.size());
  }
}

Task<> ClusterCopier::sample_usage() {
  const os::Semaphore::Permit permit = co_await shared_.state_reads.acquire(run_->record.scope);
  if (!head_) {
    idle_gpus_.clear();
    co_return;
  }
  ray::DashboardClient dashboard = head_->dashboard.client(kTimeForHead);
  const Json summary = co_await dashboard.get("/nodes?view=summary");
  const os::Semaphore::Permit turn = co_await sampling_.acquire();
  std::vector<NodeFacts> facts;
  facts.reserve(nodes_.size());
  for (const auto& node : nodes_) facts.push_back(node.second.facts);
  const UsageSample sample = read_usage(summary, facts, os::wall_now());
  idle_gpus_ = sample.idle_gpus;
  raise_peak(run_->record.peak_usage, sample.total);
  for (const auto& job : jobs_) {
    if (!job.second->in_ray().is_null()) raise_peak(job.second->open_run()->record.peak_usage, sample.total);
  }
  const LogName log{kUsageLogs, "usage.jsonl"};
  const Cursor none;
  co_await run_->logs.append(log, sample.lines, none, 0);
}

Task<> ClusterCopier::copy_state() {
  try {
    co_await read_state();
    co_await sample_usage();
  } catch (const Error& error) {
    log::debug("Cannot copy a cluster's state", {{"run", run_->record.id}, {"error", error.what()}});
  }
}

Task<> ClusterCopier::read_state() {
  const os::Semaphore::Permit permit = co_await shared_.state_reads.acquire(run_->record.scope);
  if (!head_) co_return;
  ray::DashboardClient dashboard = head_->dashboard.client(kTimeForHead);
  std::multimap<int64_t, Json> newest;
  Strings news;
  const std::function<void(JsonView)> visit = [&](JsonView job) {
    if (ray::is_helper(job)) return;
    newest.emplace(job["start_time"].integer().value_or(0), job_to_keep(job, *run_->mask));
    if (newest.size() > kMaxListedJobs) newest.erase(newest.begin());
    if (is_news(job) && news.size() < kMaxJobsAtOnce) news.push_back(id_of_job(job));
  };
  co_await dashboard.for_each_job(kMaxJobStringBytes, visit);
  std::string unread;
  for (const std::string& id : news) {
    known_ids_.erase(id);
    const bool is_known = co_await learn_of_job(id);
    if (!is_known) unread = id;
  }
  if (!unread.empty()) throw Error("job {} cannot be read", unread);
  if (!has_listed_jobs_ && !shared_.archive.is_partial()) {
    co_await close_forgotten_jobs();
    has_listed_jobs_ = true;
  }
  JsonArray jobs;
  for (auto& job : newest) jobs.push_back(std::move(job.second));
  co_await save_ray_state(dashboard, *run_, std::move(jobs), names_);
  co_await shared_.pages.copy(dashboard, *run_);
}

Task<> ClusterCopier::close_forgotten_jobs() {
  for (const Record& job : shared_.archive.index().unended_users_of(run_->record)) {
    if (job.kind == kPlainJob && !jobs_.contains(job.submission_id))
      co_await close_as_lost(shared_.archive, job, "It ended while the recorder was down");
  }
}

}  // namespace helio::history
