#include "run/local/target.h"

#include "os/output.h"
#include "run/local/cluster.h"
#include "run/local/outputs.h"
#include "run/local/ray_program.h"

namespace helio::run::local {
namespace {

class LocalTarget final : public Target {
 public:
  LocalTarget(const Preparation& prepared, std::string ray_program, Context context)
      : Target(context),
        run_(prepared.run),
        workload_(prepared.workload),
        ray_program_(std::move(ray_program)) {}

  Task<> prepare() override {
    if (!ray_.empty()) co_return;
    const std::string extra = run_.service ? "serve" : "default";
    ray_ =
        co_await find_or_install_ray(ray_program_, workload_.spec.ray_version, extra, environment, console);
  }

  Task<> create() override {
    cluster_ = std::make_unique<Cluster>(workload_, ray_, environment, console);
    const int64_t workers = workload_.spec.desired_worker_pods();
    console.note(fmt::format("Starting a head{} with {}",
                             workers > 0 ? " and " + counted(workers, "worker") : "", ray_.string()));
    co_return;
  }

  Task<> supervise() override { return cluster_->run(); }

  Task<bool> wait_until_ready() override {
    co_await cluster_->wait_until_ready();
    console.note("Ready; the dashboard is at " + cluster_->dashboard_url());
    co_return true;
  }

  Task<ray::Dashboard> dashboard() override {
    const std::string& wanted = workload_.spec.ray_version;
    try {
      ray::DashboardClient client = cluster_->dashboard().client();
      const ray::HeadInfo head = co_await client.head();
      if (!wanted.empty() && head.ray_version != wanted)
        console.note(fmt::format("This is Ray {}, and the manifest is for {}", head.ray_version, wanted));
    } catch (const Error& error) {
      console.note(fmt::format("The dashboard does not answer yet: {}", error.what()));
    }
    co_return cluster_->dashboard();
  }

  Task<> keep_up() override {
    const ray::Dashboard reached = co_await dashboard();
    if (run_.service) co_await serve_on_loopback(*run_.service, reached.client());
    console.note("To use it from another shell, run the lines below. Ctrl-C stops it.");
    std::string exports = cluster_->client_exports();
    co_await os::drain_to(console.output, exports);
    co_await os::forever();
  }

  [[nodiscard]] os::Path log_file(const std::string& job_id) const override {
    return cluster_->session_folder() / "logs" / fmt::format("job-driver-{}.log", job_id);
  }

  /// Nothing is downloaded: `end` moves the files, once no process can write to them.
  Task<> fetch_outputs(ray::Dashboard /*dashboard*/, std::string /*job_id*/, Outputs& /*outputs*/) override {
    co_return;
  }

  Task<> end(Outputs& outputs) override {
    const std::unique_ptr<Cluster> cluster = std::move(cluster_);
    if (!cluster || !run_.job || !run_.outputs.are_wanted) co_return;
    try {
      move_outputs(cluster->session_folder(), outputs.folder);
      outputs.set(Outputs::State::kComplete);
    } catch (const Error& error) {
      cluster->keep_logs();
      outputs.folder.reset_count();
      outputs.set(Outputs::State::kLost,
                  fmt::format("The output files could not all be saved ({}). They are in "
                              "{}/runtime_resources_*/working_dir_files",
                              error.what(), cluster->session_folder().string()));
    }
  }

  [[nodiscard]] bool outlives_command() const override { return false; }
  std::string keep_logs() override { return "\nRay's logs are in " + cluster_->keep_logs().string(); }

 private:
  /// All nodes share this machine, so only the head runs a proxy.
  Task<> serve_on_loopback(PreparedService service, ray::DashboardClient client) {
    const uint16_t port = cluster_->claim_port(service.port());
    value_at(service.config, {"proxy_location"}) = "HeadOnly";
    value_at(service.config, {"http_options", "host"}) = "127.0.0.1";
    value_at(service.config, {"http_options", "port"}) = port;
    try {
      co_await serve(service, client, port, console);
    } catch (const DeployFailed& failure) {
      throw Error(failure.what() + keep_logs());
    }
  }

  const Run& run_;
  const Workload& workload_;
  std::string ray_program_;
  os::Path ray_;
  std::unique_ptr<Cluster> cluster_;
};

}  // namespace

std::unique_ptr<Target> new_cluster(const Preparation& prepared, std::string ray_program, Context context) {
  return std::make_unique<LocalTarget>(prepared, std::move(ray_program), context);
}

}  // namespace helio::run::local
