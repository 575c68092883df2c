#include "run/loop.h"

#include <csignal>

#include "os/process.h"
#include "os/terminal/hangup.h"
#include "run/follower.h"
#include "run/recording.h"

namespace helio::run {
namespace {

using Topic = Target::Topic;

/// The exit code of a job that ran out of time, as `timeout` has it.
constexpr int kDeadlineExceeded = 124;
/// Ray sends SIGTERM, and SIGKILL three seconds later.
constexpr Duration kTimeToStop = 10s;

/// One cluster, from its start to its end.
class Attempt {
 public:
  Attempt(const Run& run, Target& target, os::Signals& signals, int64_t number)
      : run_(run),
        target_(target),
        console_(target.console),
        signals_(signals),
        outputs_{{run.outputs, run.name}},
        recording_(run, target, number) {}

  /// Returns the exit code.
  Task<int> perform() {
    co_await os::race(run_and_clean_up(), recording_.work());
    // A signal is the ordinary end of a cluster that has come up and has no job.
    co_return is_signalled() && !is_kept_up_ ? os::kKilledBySignal + signals_.last() : exit_code_;
  }

  [[nodiscard]] bool is_worth_retrying() const {
    return exit_code_ != 0 && !is_out_of_time_ && !is_interrupted() && (!stop_ || stop_->allows_retry) &&
           !(end_ && end_->status == "STOPPED");
  }
  Outputs& outputs() { return outputs_; }

 private:
  [[nodiscard]] bool is_signalled() const { return signals_.last() != 0; }
  [[nodiscard]] bool is_stopped(Stop::Kind kind) const { return stop_ && stop_->kind == kind; }
  [[nodiscard]] bool is_interrupted() const {
    return is_signalled() || is_stopped(Stop::Kind::kAskedTo) || run_.stops_job;
  }
  [[nodiscard]] std::string id() const { return run_.job ? run_.job->id() : ""; }

  Task<> run_and_clean_up() {
    std::exception_ptr failure;
    try {
      co_await start_and_use_cluster();
    } catch (const std::exception& error) {
      failure = std::current_exception();
      error_ = error.what();
    }
    if (run_.detaches) {
      report_detachment(failure != nullptr);
    } else {
      co_await clean_up(failure != nullptr);
    }
    if (failure) std::rethrow_exception(failure);
  }

  Task<> start_and_use_cluster() {
    co_await os::race(target_.prepare(), signals_.wait());
    if (is_signalled()) co_return;
    Task<> interruption = run_.detaches ? signals_.wait() : os::forever();
    co_await os::race(target_.create(), std::move(interruption));
    if (is_signalled()) co_return;
    is_created_ = true;
    co_await os::race(use_cluster(), target_.supervise());
    if (is_out_of_time_ && !is_kept_up_) exit_code_ = kDeadlineExceeded;
    if (is_signalled() && run_.job && !target_.outlives_command()) console_.note("Stopped");
  }

  Task<> use_cluster() {
    co_await recording_.begin();
    std::exception_ptr failure;
    try {
      Task<> work = run_.job ? run_job(*run_.job) : keep_up();
      co_await os::race(std::move(work), os::race(signals_.wait(), until_stopped()));
    } catch (const Error&) {
      if (!target_.ends_with_its_files()) throw;
      failure = std::current_exception();
    }
    if (stop_) report_stop(*stop_);
    if (follower_ && (end_ || !run_.detaches) && !is_stopped(Stop::Kind::kClusterLost))
      co_await os::race(wind_down(*follower_), signals_.wait_for_request_to_stop());
    if (failure) std::rethrow_exception(failure);
  }

  Task<> until_stopped() { return os::race(until_deadline(), until_target_stops()); }

  Task<> until_deadline() {
    if (!run_.job || !run_.deadline) co_return co_await os::forever();
    const Duration deadline = *run_.deadline;
    co_await os::sleep_for(deadline);
    stop_ = {Stop::Kind::kTimeIsUp,
             fmt::format("The job passed its activeDeadlineSeconds, {}", deadline / 1s)};
  }

  Task<> until_target_stops() { stop_ = co_await target_.until_stopped(); }

  void report_stop(const Stop& stop) {
    console_.note(stop.cause);
    is_out_of_time_ = stop.kind == Stop::Kind::kTimeIsUp;
    exit_code_ = is_kept_up_ && stop.kind != Stop::Kind::kClusterLost ? 0 : 1;
    if (stop.kind != Stop::Kind::kClusterLost) return;
    error_ = stop.cause;
    if (follower_ && run_.outputs.are_wanted) outputs_.set_lost("the cluster is gone");
  }

  Task<> keep_up() {
    is_kept_up_ = co_await target_.wait_until_ready();
    if (run_.provenance) {
      dashboard_ = co_await target_.dashboard();
      co_await recording_.attach(dashboard_);
    }
    co_await target_.keep_up();
  }

  Task<> run_job(const PreparedJob& job) {
    if (run_.detaches) console_.result("Generated submission ID for Ray job: " + id());
    if (const std::string created = target_.describe(Topic::kCreated); !created.empty())
      console_.result(created);
    co_await os::race(submit_when_ready(job), target_.hold());
    if (!run_.follows || run_.stops_job) co_return;
    exit_code_ = 1;
    if (follower_) {
      if (run_.detaches) console_.note("Submitted; its output follows");
      if (!run_.detaches && target_.outlives_command()) console_.note("Submitted job " + id());
      end_ = co_await follower_->follow();
    }
    if (run_.detaches) co_return;
    if (end_) report_end(*end_);
    if (exit_code_ != 0) is_out_of_time_ = co_await target_.has_passed_deadline();
  }

  Task<> submit_when_ready(const PreparedJob& job) {
    if (run_.pack) run_.pack();
    const bool is_ready = co_await target_.wait_until_ready();
    if (!is_ready) co_return;
    dashboard_ = co_await target_.dashboard();
    co_await recording_.attach(dashboard_);
    ray::DashboardClient client = dashboard_.client();
    if (!run_.is_submitted) co_await submit(job, client, console_, may_be_submitted_);
    follower_.emplace(target_, dashboard_, id());
    target_.note_submitted();
  }

  void report_end(const ray::JobInfo& end) {
    exit_code_ = exit_code_of(end);
    if (exit_code_ == 0) {
      console_.note("The job succeeded");
    } else if (end.exit_code) {
      console_.note(fmt::format("The job failed with exit code {}", exit_code_));
    } else {
      // The entrypoint never ran, or Ray lost it; only Ray's message and logs can say why.
      console_.note(
          fmt::format("The job {}: {}{}", to_lower(end.status), trim(end.message), target_.keep_logs()));
    }
  }

  /// Stops the job if it still runs, and fetches its files. Another signal leaves them on the cluster.
  Task<> wind_down(Follower& follower) {
    if (run_.outputs.are_wanted)
      outputs_.set(Outputs::State::kIncomplete, "The output files were not fetched");
    if (!end_) co_await os::race(stop_job(follower), os::sleep_for(kTimeToStop));
    if (run_.outputs.are_wanted) co_await target_.fetch_outputs(dashboard_, id(), outputs_);
    co_await recording_.copy_job();
    is_recorded_ = co_await target_.is_recorded();
    if (!run_.detaches) co_return;
    co_await target_.end(outputs_);
    const ray::JobInfo end = end_.value_or(ray::JobInfo());
    console_.result(fmt::format("Job {} finished with status {}.", id(), end.status));
    if (!outputs_.are_on_cluster()) console_.note(target_.describe(Topic::kCleanup));
    say_how_to_look_back();
    exit_code_ = report_failure(id(), end, console_);
  }

  Task<> stop_job(Follower& follower) {
    console_.note("Stopping the job");
    ray::DashboardClient client = dashboard_.client();
    try {
      co_await stop(id(), client, /*waits=*/false);
      co_await follower.follow();
    } catch (const Error& error) {
      console_.note(fmt::format("The job could not be stopped: {}", error.what()));
    }
  }

  /// Ends the cluster, unless that would lose output files or kill a job that may still be running.
  Task<> clean_up(bool has_failed) {
    const Unfinished unfinished{outputs_.are_on_cluster(), has_failed && follower_ && !is_signalled(),
                                is_interrupted() || stop_};
    const bool is_left = target_.stays_for(unfinished, outputs_);
    co_await recording_.copy_the_rest();
    if (!is_left) co_await target_.end(outputs_);
    const Recording::Ending ending{exit_code_, error_, is_out_of_time_,
                                   stop_ && is_stopped(Stop::Kind::kTimeIsUp) ? stop_->cause : ""};
    co_await recording_.close(ending, outputs_);
    say_how_to_look_back();
    report_outputs(outputs_, target_, id());
    if (is_left && target_.outlives_command() && !outputs_.are_on_cluster())
      console_.note("The RayJob is left as it is, since its job may still run; see helio job status " +
                    target_.handle(id()).text());
  }

  void say_how_to_look_back() const {
    if (!follower_ || (!is_recorded_ && !recording_.has_recorded())) return;
    console_.note(fmt::format("To see it again: helio job logs {0}; helio job outputs {0}",
                              target_.handle(id()).text()));
  }

  void report_detachment(bool has_failed) const {
    if (has_failed) {
      if (is_created_ && !follower_) console_.note(target_.describe(Topic::kUnsubmitted));
    } else if (end_) {
      report_outputs(outputs_, target_, id());
    } else if (follower_) {
      say_how_to_come_back(target_.handle(id()), console_);
      console_.note(target_.describe(Topic::kOutputs));
    } else {
      console_.note(may_be_submitted_ ? "The job may have been submitted; see helio job status " +
                                            target_.handle(id()).text()
                                      : "The job is not submitted");
      console_.note(target_.describe(Topic::kUnsubmitted));
    }
  }

  const Run& run_;
  Target& target_;
  const os::Console& console_;
  os::Signals& signals_;
  Outputs outputs_;
  Recording recording_;
  std::string error_;
  ray::Dashboard dashboard_;
  std::optional<Follower> follower_;  ///< Set once the job is submitted.
  std::optional<ray::JobInfo> end_;   ///< Set if the job ended before anything interrupted the run.
  std::optional<Stop> stop_;
  bool is_created_ = false;
  bool may_be_submitted_ = false;
  bool is_kept_up_ = false;
  bool is_recorded_ = false;
  bool is_out_of_time_ = false;
  int exit_code_ = 0;
};

/// `attempt` is always the current one. It belongs to the caller, which needs it when the terminal closes.
Task<> try_until_done(const Run& run, Target& target, os::Signals& signals, std::unique_ptr<Attempt>& attempt,
                      int& exit_code) {
  for (int64_t retries = 0;; ++retries) {
    exit_code = co_await attempt->perform();
    if (retries == run.retries || !attempt->is_worth_retrying()) co_return;
    if (attempt->outputs().are_on_cluster()) {
      target.console.note("The job is not retried, since that would delete those files");
      co_return;
    }
    target.console.note(fmt::format("Retrying on a new cluster ({} of {})", retries + 1, run.retries));
    attempt.reset();
    attempt = std::make_unique<Attempt>(run, target, signals, retries + 2);
  }
}

}  // namespace

Task<int> execute(const Run& run, Target& target) {
  // Only a job goes on when the terminal closes. A cluster or a service would cost money with nobody using
  // it.
  const bool survives_hangup = run.job && target.outlives_command();
  os::Signals signals =
      survives_hangup ? os::Signals{SIGINT, SIGTERM} : os::Signals{SIGINT, SIGTERM, SIGHUP, SIGPIPE};
  auto attempt = std::make_unique<Attempt>(run, target, signals, 1);
  std::optional<os::HangupGuard> hangup;
  if (survives_hangup) hangup.emplace([&attempt] { return attempt->outputs().folder.create_log(); });
  Task<> watch = hangup ? hangup->watch() : os::forever();
  int exit_code = 0;
  co_await os::race(try_until_done(run, target, signals, attempt, exit_code), std::move(watch));
  co_return exit_code;
}

void say_how_to_come_back(const JobHandle& handle, const os::Console& console) {
  console.note(
      fmt::format("The job goes on. To come back to it:\n  helio job logs -f {0}\n  helio job status {0}\n  "
                  "helio job outputs {0}\n  helio job stop {0}\n  helio job list{1}",
                  handle.text(), handle.flags));
}

int report_failure(const std::string& id, const ray::JobInfo& end, const os::Console& console) {
  if (end.status == "SUCCEEDED") return 0;
  // With an exit code, the rest of Ray's message is the log that has just been shown.
  const std::string cause = end.exit_code
                                ? fmt::format("its entrypoint exited with code {}", ray::exit_code_of(end))
                                : std::string(trim(end.message));
  console.error(end.status == "STOPPED" ? fmt::format("job {} was stopped", id)
                                        : fmt::format("job {} failed: {}", id, cause));
  return 1;
}

void report_outputs(const Outputs& outputs, const Target& target, const std::string& job_id) {
  Strings sentences = {outputs.folder.summary(), outputs.trouble};
  if (outputs.are_on_cluster()) {
    const uintmax_t needed = outputs.needed_bytes;
    sentences.push_back(target.describe(Topic::kOutputs));
    sentences.push_back("To fetch them: " + target.command_to_fetch(job_id) +
                        (needed > 0 ? fmt::format(" --max-outputs {}Gi", (needed >> 30U) + 1) : ""));
  }
  std::erase(sentences, "");
  target.console.note(join(sentences, ". "));
}

}  // namespace helio::run
