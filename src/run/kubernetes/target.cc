#include "run/kubernetes/target.h"

#include "model/annotations.h"
#include "model/kinds.h"
#include "os/output.h"
#include "remote/deletion.h"
#include "remote/history/client.h"
#include "remote/objects.h"
#include "remote/progress.h"
#include "remote/session.h"
#include "render/object.h"
#include "run/kubernetes/attachments.h"
#include "run/kubernetes/job_lifetime.h"
#include "run/kubernetes/ray_job.h"

namespace helio::run::kubernetes {
namespace {

using Port = remote::Head::Port;

constexpr Duration kTimeForHistory = 2s;

class Existing : public AddressTarget {
 public:
  Existing(kube::Client& api, ObjectRef object, Json stored, Address where, Context context)
      : AddressTarget(std::move(where), context),
        client(api),
        ref(std::move(object)),
        ray_job(std::move(stored)) {}

  Task<> hold() override { return is_job() ? keep_waiting(client, ref) : os::forever(); }

  Task<bool> wait_until_ready() override {
    if (is_job()) {
      ray_job = co_await remote::wait_until(client, ref, remote::job_can_be_submitted, console);
      if (remote::job_has_ended(ray_job)) report_early_end(JsonView(ray_job)["status"]["message"].text());
      co_return !remote::job_has_ended(ray_job);
    }
    const Json cluster = co_await remote::fetch(client, ref);
    // Without a RayJob to claim it, the pool would hand the used cluster to the next job.
    if (const ControllerRef owner = ControllerRef::of(cluster); owner.kind == model::kRayClusterPool)
      throw Error("RayCluster {} is a spare; take one with --pool {}", ref.name, owner.name);
    if (model::RayCluster::from(cluster).was_suspended_when_idle()) co_await wake(cluster);
    co_await remote::wait_until(client, ref, remote::is_provisioned, console);
    if (!address.url.empty()) co_await AddressTarget::wait_until_ready();
    co_return true;
  }

  Task<ray::Dashboard> dashboard() override {
    ray::Dashboard reached;
    if (address.url.empty()) {
      reached = co_await head().dashboard(environment);
    } else {
      reached = ray::Dashboard::at(address.url, address.verify, environment);
      // ~/.ray/auth_token is more likely left from a local cluster than meant for this one.
      if (environment.contains("RAY_AUTH_TOKEN") || environment.contains("RAY_AUTH_TOKEN_PATH"))
        *reached.token = ray::users_token(environment);
      if (reached.token->empty()) *reached.token = co_await head().token(environment);
    }
    reached.headers = address.headers;
    co_return reached;
  }

  Task<std::optional<ray::JobInfo>> recorded_end() override {
    if (!is_job()) co_return std::nullopt;
    const model::JobStatus status = co_await job_status();
    if (!has_ended(status.phase)) co_return std::nullopt;
    co_return kubernetes::recorded_end(status);
  }

  Task<> fetch_outputs(ray::Dashboard reached, std::string job_id, Outputs& outputs) override {
    if (is_job()) return fetch_and_release(client, ref, std::move(reached), outputs, console);
    return download_outputs(std::move(reached), std::move(job_id), outputs, console);
  }

  Task<bool> is_recorded() override {
    bool is_found = false;
    co_await os::race(look_in_history(is_found), os::sleep_for(kTimeForHistory));
    co_return is_found;
  }

  [[nodiscard]] JobHandle handle(const std::string& job_id) const override {
    return {is_job() ? ref.name : shell_word(job_id), address.flags};
  }

  [[nodiscard]] std::string describe(Topic topic) const override {
    if (topic == Topic::kOutputs) return describe_wait_for_outputs(ray_job);
    return topic == Topic::kCleanup ? describe_cleanup(ray_job) : "";
  }

 protected:
  [[nodiscard]] bool is_job() const { return ref.kind == model::kRayJob; }
  remote::Head& head() { return known_head ? *known_head : known_head.emplace(client, ref); }

  Task<model::JobStatus> job_status() {
    const Json object = co_await remote::fetch(client, ref);
    co_return model::JobStatus::from(JsonView(object)["status"]);
  }

  kube::Client& client;
  ObjectRef ref;
  Json ray_job;  ///< As last read. Null for a RayCluster.
  std::optional<remote::Head> known_head;

 private:
  Task<> look_in_history(bool& is_found) {
    try {
      const std::unique_ptr<remote::History> recorder =
          co_await remote::History::of_namespace(client, ref.ns);
      // On a standing cluster this asks for the cluster, since a short job may not be listed yet.
      const history::Query query{.ns = ref.ns, .name = ref.name};
      const std::vector<history::Record> runs = co_await recorder->find(query);
      is_found = !runs.empty();
    } catch (const Error&) {
      co_return;
    }
  }

  Task<> wake(Json cluster) {
    Json changes;
    value_at(changes, {"spec"}) = model::resuming_changes(JsonView(cluster)["spec"]);
    co_await client.patch(ObjectRef::of(cluster), std::move(changes));
    console.note(fmt::format("Waking RayCluster {}, which was suspended when it was idle", ref.name));
  }

  virtual void report_early_end(const std::string& message) const {
    throw Error("RayJob {} ended before its job was submitted: {}", ref.name, message);
  }
};

class NewRayJob final : public Existing {
 public:
  NewRayJob(kube::Client& api, Launch launch, PreparedJob& job, Address where, Context context)
      : Existing(api, ObjectRef::of(launch.object), launch.object, std::move(where), context),
        launch_(std::move(launch)),
        job_(job) {}

  Task<> prepare() override { return save_earlier_outputs(client, launch_, {environment, console}); }

  Task<> create() override {
    is_requested_ = true;
    const Context context{environment, console};
    ray_job = co_await kubernetes::create(client, launch_, context);
    ref = ObjectRef::of(ray_job);
    known_head.reset();
    is_stored_ = true;
    value_at(job_.request, {"submission_id"}) = JsonView(ray_job)["spec"]["jobId"].text();
  }

  Task<> end(Outputs& /*outputs*/) override { return let_status_catch_up(client, ref); }

  [[nodiscard]] std::string describe(Topic topic) const override {
    if (topic == Topic::kCreated) return fmt::format("Submitted RayJob {}.", ref.name);
    if (topic != Topic::kUnsubmitted || !is_requested_) return Existing::describe(topic);
    const bool waits_long = model::RayJob::from(ray_job).options.submit_within >= 1h;
    return fmt::format(
        "RayJob {} {} and ends in {} unless its job is submitted. Run this command "
        "again to go on, or: helio delete {}{}",
        ref.name, is_stored_ ? "stays," : "may exist,", waits_long ? "a day" : "a few minutes",
        remote::reference_to(ref), address.flags);
  }

 private:
  Launch launch_;
  PreparedJob& job_;
  bool is_requested_ = false;
  bool is_stored_ = false;
};

class NewCluster final : public Existing {
 public:
  NewCluster(kube::Client& api, const Preparation& prepared, Address where, Context context)
      : Existing(api, {}, nullptr, std::move(where), context), prepared_(prepared) {}

  Task<> prepare() override { return save_earlier_outputs(client, prepared_.launch, {environment, console}); }

  Task<> create() override {
    const Context context{environment, console};
    Launch launch = prepared_.launch;
    if (!ray_job.is_null())
      render::set_annotations(launch.object, {{annotation::kRetryOf, history::job_uid_of(ray_job)}});
    ray_job = co_await kubernetes::create(client, std::move(launch), context);
    ref = ObjectRef::of(ray_job);
    is_created_ = true;
    known_head.reset();
    console.note(fmt::format("Created {} {} in namespace {}", ref.kind, ref.name, ref.ns));
  }

  Task<> keep_up() override {
    remote::Session session(head(), console);
    const uint16_t dashboard_port = session.forward(Port::kDashboard);
    console.note(fmt::format("Ready; the dashboard is at http://127.0.0.1:{}", dashboard_port));
    if (const std::optional<PreparedService>& service = prepared_.run.service) {
      head().set_serve_port(service->port());
      const uint16_t serve_port = session.forward(Port::kServe);
      const ray::Dashboard reached = co_await dashboard();
      ray::DashboardClient api = reached.client();
      co_await os::race(session.run(), serve(*service, api, serve_port, console));
    }
    std::string exports =
        fmt::format("export RAY_ADDRESS=ray://127.0.0.1:{} RAY_API_SERVER_ADDRESS=http://127.0.0.1:{}\n",
                    session.forward(Port::kClient), dashboard_port);
    const model::RayCluster cluster = co_await head().cluster();
    const render::Auth auth = co_await head().auth();
    console.note(remote::advice_for_clients(auth, cluster));
    console.note("To use it from another shell, run the line below. Ctrl-C deletes it.");
    co_await os::drain_to(console.output, exports);
    co_await session.run();
  }

  Task<bool> has_passed_deadline() override {
    const model::JobStatus status = co_await job_status();
    co_return status.reason == "DeadlineExceeded";
  }

  Task<> end(Outputs& /*outputs*/) override {
    if (!std::exchange(is_created_, false)) co_return;
    // The head is first looked for when the job is about to be submitted.
    if (prepared_.run.keep && known_head) {
      co_await let_status_catch_up(client, ref);
      co_return console.note(describe(Topic::kCleanup));
    }
    try {
      const std::string holdup = co_await remote::remove_and_wait(client, ref, environment, console);
      console.note(holdup.empty() ? fmt::format("Deleted {} {}", ref.kind, ref.name)
                                  : fmt::format("{} {} {}", ref.kind, ref.name, holdup));
      co_await remove_attached(client, prepared_.launch.resources, ref);
    } catch (const Error& error) {
      console.note(
          fmt::format("{} {} is left in namespace {}: {}", ref.kind, ref.name, ref.ns, error.what()));
    }
  }

 private:
  void report_early_end(const std::string& message) const override {
    console.note("The job failed: " + message);
  }

  const Preparation& prepared_;
  bool is_created_ = false;
};

}  // namespace

std::unique_ptr<Target> existing(kube::Client& client, ObjectRef ref, Json ray_job, Address address,
                                 Context context) {
  return std::make_unique<Existing>(client, std::move(ref), std::move(ray_job), std::move(address), context);
}

std::unique_ptr<Target> new_ray_job(kube::Client& client, Launch launch, PreparedJob& job, Address address,
                                    Context context) {
  return std::make_unique<NewRayJob>(client, std::move(launch), job, std::move(address), context);
}

std::unique_ptr<Target> new_cluster(kube::Client& client, const Preparation& prepared, Address address,
                                    Context context) {
  return std::make_unique<NewCluster>(client, prepared, std::move(address), context);
}

}  // namespace helio::run::kubernetes
