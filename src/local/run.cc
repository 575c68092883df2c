#include "local/run.h"

#include <absl/cleanup/cleanup.h>

#include <csignal>

#include "local/outputs.h"
#include "local/ray_program.h"
#include "os/output.h"
#include "os/signals.h"

namespace helio::local {
namespace {

/// All nodes share this machine, so one proxy serves for them.
void listen_on_loopback(Json& serve_config, uint16_t port) {
  value_at(serve_config, {"proxy_location"}) = "HeadOnly";
  value_at(serve_config, {"http_options", "host"}) = "127.0.0.1";
  value_at(serve_config, {"http_options", "port"}) = port;
}

class Runner {
 public:
  Runner(const Run& run, const StringMap& environment, const work::Console& console)
      : run_(run), environment_(environment), console_(console) {}

  Task<int> run() {
    co_await os::race(find_ray(), signals_.wait());
    for (int64_t attempt = 0; signals_.last() == 0; ++attempt) {
      co_await run_on_new_cluster();
      if (exit_code_ == 0 || out_of_time_ || was_stopped_ || attempt == run_.retries || signals_.last() != 0)
        break;
      console_.note(fmt::format("Retrying on a new cluster ({} of {})", attempt + 1, run_.retries));
    }
    // A signal is the ordinary end of a cluster that has come up and has no job.
    const bool interrupted = signals_.last() != 0 && (run_.job || !cluster_came_up_);
    co_return interrupted ? os::kKilledBySignal + signals_.last() : exit_code_;
  }

 private:
  Task<> find_ray() {
    ray_ = co_await find_or_install_ray(run_.ray_program, run_.workload.spec.ray_version,
                                        run_.service ? "serve" : "default", environment_, console_);
  }

  Task<> run_on_new_cluster() {
    Cluster cluster(run_.workload, ray_, environment_, console_);
    const int64_t workers = run_.workload.spec.desired_worker_pods();
    console_.note(fmt::format("Starting a head{} with {}",
                              workers > 0 ? " and " + counted(workers, "worker") : "", ray_.string()));
    if (!run_.job) {
      co_await os::race(cluster.run(keep_up(cluster)), signals_.wait());
      co_return;
    }
    JobRun job(*run_.job, cluster, console_);
    // However the run ends, since the cluster's folder goes next.
    const absl::Cleanup save = [&] { save_outputs(cluster); };
    co_await os::race(cluster.run(run_job(cluster, job)), stop_when_told(job));
    report(cluster, job);
  }

  void save_outputs(Cluster& cluster) const {
    if (!run_.outputs.are_wanted) return;
    work::OutputFolder folder(run_.outputs, run_.workload.name);
    try {
      move_outputs(cluster.session_folder(), folder);
      if (const std::string summary = folder.summary(); !summary.empty()) console_.note(summary);
    } catch (const Error& error) {
      cluster.keep_logs();
      console_.note(
          fmt::format("The output files could not all be saved ({}). They are in "
                      "{}/runtime_resources_*/working_dir_files",
                      error.what(), cluster.session_folder().string()));
    }
  }

  Task<> announce(Cluster& cluster) {
    cluster_came_up_ = true;
    console_.note("Ready; the dashboard is at " + cluster.dashboard_url());
    const std::string& wanted = run_.workload.spec.ray_version;
    try {
      const ray::HeadInfo head = co_await cluster.dashboard().head();
      if (!wanted.empty() && head.ray_version != wanted) {
        console_.note(fmt::format("This is Ray {}, and the manifest is for {}", head.ray_version, wanted));
      }
    } catch (const Error& error) {
      console_.note(fmt::format("The dashboard does not answer yet: {}", error.what()));
    }
  }

  Task<> serve(work::PreparedService service, Cluster& cluster) {
    const uint16_t port = cluster.claim_port(service.port());
    listen_on_loopback(service.config, port);
    try {
      co_await work::serve(service, cluster.dashboard(), port, console_);
    } catch (const work::DeployFailed& failure) {
      throw Error("{}\nRay's logs are in {}", failure.what(), cluster.keep_logs().string());
    }
  }

  Task<> keep_up(Cluster& cluster) {
    co_await announce(cluster);
    if (run_.service) co_await serve(*run_.service, cluster);
    console_.note("To use it from another shell, run the lines below. Ctrl-C stops it.");
    std::string exports = cluster.client_exports();
    co_await os::drain_to(console_.output, exports);
    co_await os::forever();
  }

  Task<> run_job(Cluster& cluster, JobRun& job) {
    co_await announce(cluster);
    co_await os::race(job.run(), until_stopping());
    if (stopping_) co_await job.stop();
  }

  Task<> until_stopping() {
    while (!stopping_) co_await stop_ordered_.wait();
  }

  /// Ends, and so tears the cluster down, only if stopping the job takes too long or a second signal comes.
  Task<> stop_when_told(const JobRun& job) {
    Task<> deadline = run_.deadline ? os::sleep_for(*run_.deadline) : os::forever();
    co_await os::race(signals_.wait(), std::move(deadline));
    out_of_time_ = signals_.last() == 0;
    if (!job.info()) co_return;
    console_.note("Stopping the job");
    stopping_ = true;
    stop_ordered_.notify();
    co_await os::race(signals_.wait(), os::sleep_for(work::kTimeToStop));
  }

  void report(Cluster& cluster, const JobRun& job) {
    const std::optional<ray::JobInfo>& info = job.info();
    was_stopped_ = info && info->status == "STOPPED";
    if (out_of_time_) {
      exit_code_ = work::kDeadlineExceeded;
      console_.note(
          fmt::format("The job passed its activeDeadlineSeconds, {}", run_.deadline.value_or(0s) / 1s));
    } else if (signals_.last() != 0 || !info) {
      console_.note("Stopped");
    } else if (exit_code_ = exit_code_of(*info); exit_code_ == 0) {
      console_.note("The job succeeded");
    } else if (info->exit_code) {
      console_.note(fmt::format("The job failed with exit code {}", exit_code_));
    } else {
      // The entrypoint never ran, or Ray lost it; only Ray's message and logs can say why.
      console_.note(fmt::format("The job {}: {}\nRay's logs are in {}", to_lower(info->status),
                                trim(info->message), cluster.keep_logs().string()));
    }
  }

  const Run& run_;
  const StringMap& environment_;
  const work::Console& console_;
  os::Signals signals_{SIGINT, SIGTERM, SIGHUP, SIGPIPE};
  os::Path ray_;
  os::Notifier stop_ordered_;
  bool cluster_came_up_ = false;
  bool stopping_ = false;
  bool out_of_time_ = false;
  bool was_stopped_ = false;
  int exit_code_ = 0;
};

}  // namespace

Task<int> run_locally(const Run& run, const StringMap& environment, const work::Console& console) {
  Runner runner(run, environment, console);
  co_return co_await runner.run();
}

}  // namespace helio::local
