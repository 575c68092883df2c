#include "remote/run/run.h"

#include <csignal>

#include "os/hangup.h"
#include "os/output.h"
#include "os/process.h"
#include "os/signals.h"
#include "remote/deletion.h"
#include "remote/objects.h"
#include "remote/progress.h"
#include "remote/run/job_lifetime.h"
#include "remote/run/ray_job.h"
#include "remote/session.h"

namespace helio::remote {
namespace {

constexpr Duration kDeletionCheckPeriod = 500ms;

/// One cluster, from its creation to its deletion.
class Attempt {
 public:
  Attempt(kube::Client& client, const Run& run, const StringMap& environment, const work::Console& console,
          os::Signals& signals)
      : client_(client),
        run_(run),
        environment_(environment),
        console_(console),
        signals_(signals),
        outputs_(run.outputs, JsonView(run.object)["metadata"]["name"].text_or(
                                  JsonView(run.object)["metadata"]["generateName"].text() + "run")) {}

  Task<int> run() {
    std::exception_ptr failure;
    try {
      // A signal waits for this: a request that is cut short could leave an object that we do not know of.
      co_await create();
      Task<> task = run_.job ? run_job(*run_.job) : keep_up();
      co_await os::race(std::move(task), signals_.wait());
      if (follower_) co_await os::race(wind_down(), signals_.wait());
    } catch (const std::exception&) {
      failure = std::current_exception();
    }
    const bool has_files_left = retrieval_ && retrieval_->outcome == work::Retrieval::Outcome::kIncomplete;
    const bool may_run_on = failure && follower_ && signals_.last() == 0;
    is_left_ = has_files_left || may_run_on;
    if (!is_left_) co_await clean_up();
    report_what_is_left();
    if (failure) std::rethrow_exception(failure);
    // A signal is the ordinary end of a cluster that has come up and has no job.
    co_return signals_.last() != 0 && !is_kept_up_ ? os::kKilledBySignal + signals_.last() : exit_code_;
  }

  /// Whether its RayJob stays.
  [[nodiscard]] bool is_left() const { return is_left_; }
  [[nodiscard]] bool was_stopped() const { return was_stopped_; }
  os::Descriptor open_log() { return outputs_.create_log(); }

  Task<> until_gone() {
    while (true) {
      const std::optional<Json> object = co_await client_.get(ref_);
      if (!object || ObjectRef::of(*object).uid != ref_.uid) co_return;
      co_await os::sleep_for(kDeletionCheckPeriod);
    }
  }

 private:
  Task<> create() {
    Json object = run_.object;
    if (run_.job) co_await limit_the_wait(client_, object);
    const Json stored = co_await client_.create(std::move(object));
    ref_ = created_.emplace_back(ObjectRef::of(stored));
    head_.emplace(client_, ref_);
    console_.note(fmt::format("Created {} {} in namespace {}", ref_.kind, ref_.name, ref_.ns));
    for (const Json& resource : run_.resources) co_await create_resource(resource);
  }

  Task<> create_resource(Json object) {
    own(object);
    try {
      const Json stored = co_await client_.create(object);
      created_.push_back(ObjectRef::of(stored));
    } catch (const kube::ApiError& error) {
      if (!error.is_conflict()) throw;
      const ObjectRef ref = ObjectRef::of(object);
      console_.note(fmt::format("{} {} exists already, and is used as it is there", ref.kind, ref.name));
    }
  }

  void own(Json& object) const {
    array_at(object, {"metadata", "ownerReferences"})
        .emplace_back(JsonObject{
            {"apiVersion", ref_.api_version}, {"kind", ref_.kind}, {"name", ref_.name}, {"uid", ref_.uid}});
  }

  Head& head() { return head_.value(); }  // NOLINT(bugprone-unchecked-optional-access): set by `create`

  Task<> submit(const work::PreparedJob& job) {
    stored_ = co_await wait_until(client_, ref_, job_can_be_submitted, console_);
    if (job_has_ended(stored_)) {
      report_failure(JsonView(stored_)["status"]["message"].text());
      co_return;
    }
    dashboard_ = co_await head().dashboard(environment_);
    ray::DashboardClient client = dashboard_.client();
    bool may_be_submitted = false;
    co_await work::submit(job, client, console_, may_be_submitted);
    console_.note("Submitted job " + job.id());
    follower_.emplace(dashboard_, job.id(), console_, outcome_lookup_for(client_, ref_));
  }

  Task<> run_job(const work::PreparedJob& job) {
    co_await os::race(submit(job), keep_waiting(client_, ref_));
    if (follower_) report(co_await follower_->follow());
    if (exit_code_ == 0) co_return;
    const Json ended = co_await fetch(client_, ref_);
    if (JsonView(ended)["status"]["reason"].text() == "DeadlineExceeded")
      exit_code_ = work::kDeadlineExceeded;
  }

  void report(const ray::JobInfo& end) {
    exit_code_ = exit_code_of(end);
    was_stopped_ = end.status == "STOPPED";
    if (exit_code_ == 0) {
      console_.note("The job succeeded");
    } else if (end.exit_code) {
      console_.note(fmt::format("The job failed with exit code {}", exit_code_));
    } else {
      console_.note(fmt::format("The job {}: {}", to_lower(end.status), trim(end.message)));
    }
  }

  void report_failure(const std::string& message) {
    exit_code_ = 1;
    console_.note("The job failed: " + message);
  }

  Task<> stop_job() {
    if (!follower_ || !run_.job) co_return;
    console_.note("Stopping the job");
    ray::DashboardClient client = dashboard_.client();
    try {
      co_await work::stop(run_.job->id(), client, /*waits=*/false);
      co_await follower_->follow();
    } catch (const Error& error) {
      console_.note(fmt::format("The job could not be stopped: {}", error.what()));
    }
  }

  Task<> wind_down() {
    // From here on, another signal leaves the files on the cluster.
    work::Retrieval& retrieval = retrieval_.emplace();
    if (!outputs_.is_wanted()) retrieval = {work::Retrieval::Outcome::kComplete, ""};
    if (signals_.last() != 0) co_await os::race(stop_job(), os::sleep_for(work::kTimeToStop));
    co_await bring_outputs(client_, ref_, dashboard_, outputs_, console_, retrieval);
  }

  void report_what_is_left() const {
    const std::string handle = fmt::format("-n {} {}", ref_.ns, ref_.name);
    if (retrieval_) {
      const std::string way_on = way_to_outputs(stored_, retrieval_->command_to_go_on(handle));
      work::report_outputs(*retrieval_, outputs_, way_on, console_);
    } else if (is_left_) {
      console_.note(fmt::format(
          "The RayJob is left as it is, since its job may still run; see helio job status {}", handle));
    }
  }

  Task<> keep_up() {
    co_await wait_until(client_, ref_, is_provisioned, console_);
    Session session(head(), console_);
    const uint16_t dashboard_port = session.forward(Head::Port::kDashboard);
    console_.note(fmt::format("Ready; the dashboard is at http://127.0.0.1:{}", dashboard_port));
    is_kept_up_ = true;
    if (run_.service) {
      head().set_serve_port(run_.service->port());
      const uint16_t serve_port = session.forward(Head::Port::kServe);
      dashboard_ = co_await head().dashboard(environment_);
      ray::DashboardClient client = dashboard_.client();
      co_await os::race(session.run(), work::serve(*run_.service, client, serve_port, console_));
    }
    std::string exports =
        fmt::format("export RAY_ADDRESS=ray://127.0.0.1:{} RAY_API_SERVER_ADDRESS=http://127.0.0.1:{}\n",
                    session.forward(Head::Port::kClient), dashboard_port);
    const model::RayCluster cluster = co_await head().cluster();
    const render::Auth auth = co_await head().auth();
    if (const std::string advice = advice_for_clients(auth, cluster); !advice.empty()) console_.note(advice);
    console_.note("To use it from another shell, run the line below. Ctrl-C deletes it.");
    co_await os::drain_to(console_.output, exports);
    co_await session.run();
  }

  Task<> clean_up() {
    for (const ObjectRef& ref : created_) {
      try {
        const std::string holdup = co_await remove_and_wait(client_, ref, environment_, console_);
        if (ref == ref_)
          console_.note(holdup.empty() ? fmt::format("Deleted {} {}", ref.kind, ref.name)
                                       : fmt::format("{} {} {}", ref.kind, ref.name, holdup));
      } catch (const Error& error) {
        console_.note(
            fmt::format("{} {} is left in namespace {}: {}", ref.kind, ref.name, ref.ns, error.what()));
      }
    }
  }

  kube::Client& client_;
  const Run& run_;
  const StringMap& environment_;
  const work::Console& console_;
  os::Signals& signals_;
  ObjectRef ref_;
  Json stored_;  ///< The RayJob, as it was when its cluster became ready.
  std::vector<ObjectRef> created_;
  std::optional<Head> head_;
  ray::Dashboard dashboard_;
  std::optional<work::Follower> follower_;
  work::OutputFolder outputs_;
  std::optional<work::Retrieval> retrieval_;
  bool is_kept_up_ = false;
  bool is_left_ = false;
  bool was_stopped_ = false;
  int exit_code_ = 0;
};

class JobRunner {
 public:
  JobRunner(kube::Client& client, const Run& run, const StringMap& environment, const work::Console& console)
      : client_(client), run_(run), environment_(environment), console_(console) {}

  Task<int> run() {
    co_await os::race(try_until_done(), hangup_.watch());
    co_return exit_code_;
  }

 private:
  Task<> try_until_done() {
    for (int64_t retries = 0; signals_.last() == 0; ++retries) {
      Attempt& attempt = attempt_.emplace(client_, run_, environment_, console_, signals_);
      exit_code_ = co_await attempt.run();
      if (exit_code_ == 0 || exit_code_ == work::kDeadlineExceeded || retries == run_.retries ||
          attempt.was_stopped() || signals_.last() != 0)
        co_return;
      if (attempt.is_left()) {
        console_.note("The job is not retried, since that would delete those files");
        co_return;
      }
      console_.note(fmt::format("Retrying on a new cluster ({} of {})", retries + 1, run_.retries));
      co_await os::race(attempt.until_gone(), signals_.wait());
    }
    exit_code_ = os::kKilledBySignal + signals_.last();
  }

  kube::Client& client_;
  const Run& run_;
  const StringMap& environment_;
  const work::Console& console_;
  os::Signals signals_{SIGINT, SIGTERM};
  std::optional<Attempt> attempt_;
  os::HangupGuard hangup_{
      [this] { return attempt_ ? attempt_->open_log() : throw Error("there is no run yet"); }};
  int exit_code_ = 0;
};

}  // namespace

Task<int> run_on_kubernetes(kube::Client& client, const Run& run, const StringMap& environment,
                            const work::Console& console) {
  if (run.job) {
    JobRunner runner(client, run, environment, console);
    co_return co_await runner.run();
  }
  // A cluster or a service is there for this terminal, and must not stay on the bill without it.
  os::Signals signals{SIGINT, SIGTERM, SIGHUP, SIGPIPE};
  Attempt attempt(client, run, environment, console, signals);
  co_return co_await attempt.run();
}

}  // namespace helio::remote
