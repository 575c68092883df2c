#include "remote/run.h"

#include <csignal>

#include "os/output.h"
#include "os/process.h"
#include "os/signals.h"
#include "remote/deletion.h"
#include "remote/objects.h"
#include "remote/progress.h"
#include "remote/ray_job.h"
#include "remote/session.h"

namespace helio::remote {
namespace {

constexpr Duration kDeletionCheckPeriod = 500ms;

/// One cluster, from its creation to its deletion.
class Attempt {
 public:
  Attempt(kube::Client& client, const Run& run, const StringMap& environment, const work::Console& console,
          os::Signals& signals)
      : client_(client), run_(run), environment_(environment), console_(console), signals_(signals) {}

  Task<int> run() {
    std::exception_ptr failure;
    try {
      // A signal waits for this: a request that is cut short could leave an object that we do not know of.
      co_await create();
      Task<> task = run_.job ? run_job(*run_.job) : keep_up();
      co_await os::race(std::move(task), signals_.wait());
      if (signals_.last() != 0 && follower_)
        co_await os::race(stop_job(), os::race(signals_.wait(), os::sleep_for(work::kTimeToStop)));
    } catch (const std::exception&) {
      failure = std::current_exception();
    }
    co_await clean_up();
    if (failure) std::rethrow_exception(failure);
    // A signal is the ordinary end of a cluster that has come up and has no job.
    co_return signals_.last() != 0 && !is_kept_up_ ? os::kKilledBySignal + signals_.last() : exit_code_;
  }

  Task<> until_gone() {
    while (true) {
      const std::optional<Json> object = co_await client_.get(ref_);
      if (!object || ObjectRef::of(*object).uid != ref_.uid) co_return;
      co_await os::sleep_for(kDeletionCheckPeriod);
    }
  }

 private:
  Task<> create() {
    const Json stored = co_await client_.create(run_.object);
    ref_ = created_.emplace_back(ObjectRef::of(stored));
    head_.emplace(client_, ref_);
    console_.note(fmt::format("Created {} {} in namespace {}", ref_.kind, ref_.name, ref_.ns));
    for (const Json& companion : run_.companions) co_await create_companion(companion);
  }

  Task<> create_companion(Json object) {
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

  Task<> run_job(const work::PreparedJob& job) {
    const Json object = co_await wait_until(client_, ref_, job_can_be_submitted, console_);
    if (job_has_ended(object)) {
      report_failure(JsonView(object)["status"]["message"].text());
    } else {
      dashboard_ = co_await head().dashboard(environment_);
      ray::DashboardClient client = dashboard_.client();
      co_await work::submit(job, client);
      console_.note("Submitted job " + job.id());
      report(co_await follower_.emplace(dashboard_, job.id(), console_, witness_of(client_, ref_)).follow());
    }
    if (exit_code_ == 0) co_return;
    const Json ended = co_await fetch(client_, ref_);
    if (JsonView(ended)["status"]["reason"].text() == "DeadlineExceeded")
      exit_code_ = work::kDeadlineExceeded;
  }

  void report(const ray::JobInfo& end) {
    exit_code_ = exit_code_of(end);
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
    co_await client.stop(run_.job->id());
    co_await follower_->follow();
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
  std::vector<ObjectRef> created_;
  std::optional<Head> head_;
  ray::Dashboard dashboard_;
  std::optional<work::Follower> follower_;
  bool is_kept_up_ = false;
  int exit_code_ = 0;
};

}  // namespace

Task<int> run_on_kubernetes(kube::Client& client, const Run& run, const StringMap& environment,
                            const work::Console& console) {
  // A closed terminal or pipe must not leave a cluster on the bill.
  os::Signals signals{SIGINT, SIGTERM, SIGHUP, SIGPIPE};
  for (int64_t retries = 0;; ++retries) {
    Attempt attempt(client, run, environment, console, signals);
    const int exit_code = co_await attempt.run();
    if (exit_code == 0 || exit_code == work::kDeadlineExceeded || retries == run.retries ||
        signals.last() != 0)
      co_return exit_code;
    console.note(fmt::format("Retrying on a new cluster ({} of {})", retries + 1, run.retries));
    co_await os::race(attempt.until_gone(), signals.wait());
    if (signals.last() != 0) co_return os::kKilledBySignal + signals.last();
  }
}

}  // namespace helio::remote
