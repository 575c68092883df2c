#include "history/copy/job_copier.h"

#include "history/conclusion.h"
#include "history/copy/ray_state.h"
#include "history/outputs.h"
#include "history/secrets/withhold.h"
#include "model/stored_code.h"
#include "net/grpc.h"
#include "os/log.h"
#include "ray/gcs_client.h"

namespace helio::history {
namespace {

constexpr Duration kStatusPeriod = 2s;
constexpr Duration kTimeForStatus = 3s;
constexpr Duration kTimeForPackage = 2min;
constexpr Duration kTasksPeriod = 30s;
/// How long a job that is being stopped may take to end. Ray kills it after three seconds.
constexpr Duration kTimeToEnd = 4s;
/// The files of a job that ended longer ago are not looked for, or a new recorder would start a search for
/// each job that a cluster has ever run.
constexpr Duration kOldestWithOutputs = 1h;

}  // namespace

std::string id_of_job(JsonView in_ray) { return in_ray["submission_id"].text_or(in_ray["job_id"].text()); }

std::string job_key(const std::string& cluster_id, JsonView in_ray) {
  return run_id({cluster_id, id_of_job(in_ray), std::to_string(in_ray["start_time"].integer().value_or(0))});
}

bool JobCopier::has_ended() const { return ray::is_final_job_status(JsonView(in_ray_)["status"].text()); }

void JobCopier::observe(JsonView in_ray) {
  if (has_ended()) return;
  if (in_ray_.is_null() && copies_files) {
    unsaved_request_ = withhold_from_request(in_ray, *run_->mask);
    packages_ = model::stored_code::packages_in(in_ray);
    for (const StoredPackage& stored : run_->record.code) std::erase(packages_, stored.name);
  }
  const bool is_first = in_ray_.is_null();
  in_ray_ = job_to_keep(in_ray, *run_->mask);
  run_->record.job_key = job_key(cluster_.id(), in_ray);
  run_->set_entrypoint(JsonView(in_ray_)["entrypoint"].text());
  note_progress(*run_, in_ray_);
  if (is_first || has_ended()) changed_.notify();
}

Task<> JobCopier::finish() {
  keep_earlier(finish_by_, os::monotonic_now() + kTimeToEnd);
  changed_.notify();
  while (!is_done_) co_await changed_.wait();
}

void JobCopier::note_lost() {
  is_lost_ = true;
  changed_.notify();
}

void JobCopier::abandon() {
  is_abandoned_ = true;
  changed_.notify();
}

Task<> JobCopier::run() {
  co_await os::race(follow(), cluster_.until_gone());
  if (!is_abandoned_) co_await copy_the_rest();
  if (!is_claimed_) co_await keep_trying("close a job's run", std::bind_front(&JobCopier::close, this));
  is_done_ = true;
  changed_.notify();
}

Task<> JobCopier::follow() {
  for (Instant tasks_due = os::monotonic_now() + kTasksPeriod; !is_abandoned_;) {
    const bool is_last =
        finish_by_ && (os::monotonic_now() >= finish_by_ || in_ray_.is_null() || cluster_.head() == nullptr);
    try {
      // A job that Ray does not have yet is not asked for again until a node finds its log.
      if (!has_ended() && (!in_ray_.is_null() || finish_by_ || !has_asked_)) co_await poll();
      co_await copy_request();
      if (os::monotonic_now() >= tasks_due) {
        tasks_due = os::monotonic_now() + kTasksPeriod;
        co_await copy_failed_tasks();
      }
      co_await run_->save();
    } catch (const Error& error) {
      log::debug("Cannot follow a job", {{"run", run_->record.id}, {"error", error.what()}});
    }
    if (has_ended() || is_lost_ || is_last) co_return;
    co_await changed_.wait(os::monotonic_now() + (finish_by_ ? kStatusPeriod / 10 : kStatusPeriod));
  }
}

Task<> JobCopier::poll() {
  if (cluster_.head() == nullptr) co_return;
  ray::DashboardClient dashboard = cluster_.head()->dashboard.client(kTimeForStatus);
  const std::optional<Json> found = co_await dashboard.job_record(id_);
  has_asked_ = true;
  const JsonView start = JsonView(in_ray_)["start_time"];
  if (!in_ray_.is_null() && (!found || JsonView(*found)["start_time"].json() != start.json()))
    is_lost_ = is_forgotten_ = true;
  if (found && !is_lost_) observe(*found);
}

Task<> JobCopier::copy_request() {
  if (!unsaved_request_.is_null()) co_await run_->put_json(kRequestFile, unsaved_request_);
  unsaved_request_ = nullptr;
  co_await copy_code();
}

Task<> JobCopier::copy_code() {
  for (; !packages_.empty(); packages_.pop_back()) {
    const HeadLink* head = cluster_.head();
    if (head == nullptr) co_return;
    const HeadLink link = *head;
    const std::string name = packages_.back();
    const os::Semaphore::Permit permit = co_await shared_.code_downloads.acquire(run_->record.scope);
    try {
      if (!link.gcs) throw Error("there is no way to Ray's GCS");
      const auto call = [url = *link.gcs, pipe = link.gcs_pipe, tls = link.gcs_tls](net::Request request) {
        return net::call_grpc(url, std::move(request), pipe, tls);
      };
      const ray::GcsClient gcs(call, *link.dashboard.token, kTimeForPackage);
      const os::TemporaryFolder folder(shared_.scratch);
      const os::Descriptor file = os::create_file(folder.path() / "package");
      const std::function<void(std::string_view)> write =
          [&, room = run_->cap()](std::string_view piece) mutable {
            if (piece.size() > room) throw Error("it is larger than a run may be");
            room -= piece.size();
            os::write_all(file.get(), piece);
          };
      co_await gcs.download("gcs://" + name, write);
      co_await run_->put_code(name, folder.path() / "package");
    } catch (const Error& error) {
      run_->note_gap("The code", error.what());
    }
  }
}

Task<> JobCopier::copy_failed_tasks() {
  if (cluster_.head() == nullptr) co_return;
  ray::DashboardClient dashboard = cluster_.head()->dashboard.client(kTimeForStatus);
  const os::Semaphore::Permit permit = co_await shared_.state_reads.acquire(run_->record.scope);
  try {
    co_await save_failed_tasks(dashboard, *run_);
  } catch (const Error& error) {
    log::debug("Cannot copy a job's failed tasks", {{"run", run_->record.id}, {"error", error.what()}});
  }
}

Task<> JobCopier::download_outputs(ray::Dashboard dashboard, os::Path folder, std::string& trouble) {
  const os::Semaphore::Permit permit = co_await shared_.output_downloads.acquire(run_->record.scope);
  trouble = co_await shared_.download_outputs(dashboard, id_, std::move(folder), run_->cap());
}

Task<> JobCopier::copy_outputs() {
  const ray::JobInfo job = ray::JobInfo::from(in_ray_);
  if (!copies_files || !JsonView(in_ray_)["submission_id"].exists() || cluster_.head() == nullptr ||
      is_lost_ || job.end_time.value_or(os::wall_now()) + kOldestWithOutputs < os::wall_now())
    co_return;
  try {
    const os::TemporaryFolder folder(shared_.scratch);
    std::string trouble = "The cluster went before all output files were copied";
    co_await os::race(download_outputs(cluster_.head()->dashboard, folder.path(), trouble),
                      cluster_.until_gone());
    co_await store_outputs(*run_, folder.path(), trouble);
  } catch (const Error& error) {
    run_->note_gap("The output files", error.what());
  }
}

/// A short job may have ended before its request was stored.
Task<> JobCopier::copy_request_at_last() {
  try {
    co_await os::race(copy_request(), cluster_.until_gone());
  } catch (const Error& error) {
    run_->note_gap("The job's request", error.what());
  }
  if (!packages_.empty()) run_->note_gap("The code", "the head had gone");
}

Task<> JobCopier::copy_the_rest() {
  run_->is_ending = true;
  // A claimed job's cluster is likely to go next, so all of its logs are wanted now.
  const NodeCopier::Depth depth = is_claimed_ ? NodeCopier::Depth::kAllFiles : NodeCopier::Depth::kUsual;
  std::vector<Task<>> copies;
  copies.push_back(cluster_.catch_up(depth));
  copies.push_back(copy_failed_tasks());
  if (is_claimed_) copies.push_back(cluster_.copy_state());
  copies.push_back(copy_outputs());
  copies.push_back(copy_request_at_last());
  co_await os::all(std::move(copies));
  const bool has_log = cluster_.trouble_with_log(id_).empty();
  // Workers report their tasks, and pass on their output, a moment late.
  if (JsonView(in_ray_)["status"].text() == "FAILED") co_await copy_failed_tasks();
  co_await cluster_.catch_up(NodeCopier::Depth::kUsual);
  if (const std::string trouble = cluster_.trouble_with_log(id_); !has_log && !trouble.empty())
    run_->note_gap("The end of the job's output", trouble);
}

Task<> JobCopier::close() {
  const Time now = os::wall_now();
  if (!run_->record.ended_at && is_forgotten_) {
    conclude_as(*run_, Outcome::kLost, "NotRecorded", "Ray forgot the job before its end was seen");
  } else if (!run_->record.ended_at) {
    conclude_plain_job(*run_, in_ray_);
  }
  co_await run_->close(ray::JobInfo::from(in_ray_).end_time.value_or(now));
  if (is_abandoned_) co_await shared_.archive.forget(run_->record);
}

}  // namespace helio::history
