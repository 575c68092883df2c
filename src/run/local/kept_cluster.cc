#include "run/local/kept_cluster.h"

#include <csignal>

#include "base/encoding.h"
#include "model/kinds.h"
#include "os/system.h"
#include "ray/usage.h"
#include "run/local/cluster.h"
#include "run/local/outputs.h"
#include "run/local/ray_program.h"

namespace helio::run::local {
namespace {

namespace fs = std::filesystem;

constexpr Duration kCheckPeriod = 100ms;
constexpr Duration kLongestBetweenLooks = 10s;

// The files in a kept cluster's folder.
constexpr const char* kKeeperLock = "keeper.lock";  ///< Held while the keeper lives.
constexpr const char* kRunLock = "run.lock";        ///< Held by the command that uses the cluster.
constexpr const char* kShape = "shape";
constexpr const char* kIdleTime = "idle-time";
constexpr const char* kStop = "stop";
constexpr const char* kStarted = "started";
constexpr const char* kRecord = "record.json";  ///< Written by the keeper once the cluster is ready.
constexpr const char* kLog = "keeper.log";

Json description_of(const Workload& workload, const os::Path& ray) {
  return JsonObject{{"name", workload.name},
                    {"namespace", workload.ns},
                    {"spec", workload.spec.json},
                    {"objects", JsonArray(workload.other_objects.begin(), workload.other_objects.end())},
                    {"mounts", to_json(workload.mounts)},
                    {"ray", fs::absolute(ray).string()},
                    {"current_folder", fs::current_path().string()}};
}

Workload workload_in(JsonView description) {
  return {.name = description["name"].text(),
          .ns = description["namespace"].text(),
          .creator_kind = std::string(model::kRayJob),
          .spec = model::ClusterSpec::from(description["spec"], {}),
          .other_objects = {description["objects"].items().begin(), description["objects"].items().end()},
          .mounts = description["mounts"].text_map()};
}

std::string shape_of(const Workload& workload, const os::Path& ray) {
  return to_hex(Sha1().add(to_json_text(description_of(workload, ray))).digest());
}

/// A lock that somebody only tests is free again in a moment.
Task<os::Descriptor> take_lock(os::Path file) {
  constexpr int kTries = 5;
  os::Descriptor lock = os::try_lock(file);
  for (int tries = 1; !lock && tries < kTries; ++tries) {
    co_await os::sleep_for(kCheckPeriod);
    lock = os::try_lock(file);
  }
  co_return lock;
}

void write_whole(const os::Path& file, std::string_view content) {
  os::write_private_file(file.string() + ".new", content);
  fs::rename(file.string() + ".new", file);
}

class Keeper {
 public:
  Keeper(JsonView description, const StringMap& environment)
      : folder_(description["folder"].text()),
        workload_(workload_in(description)),
        cluster_(workload_, description["ray"].text(), environment, console_) {}

  Task<> run() {
    os::Signals signals{SIGTERM, SIGINT};
    try {
      co_await os::race(os::race(cluster_.run(), until_idle()), os::race(until_stopped(), signals.wait()));
    } catch (const Error& error) {
      console_.note(error.what());
    }
    OutputFolder leftovers({}, workload_.name);
    try {
      move_outputs(cluster_.session_folder(), leftovers);
    } catch (const Error& error) {
      console_.note(
          fmt::format("Output files are left in {}: {}", cluster_.keep_logs().string(), error.what()));
    }
  }

 private:
  Task<> until_stopped() {
    while (fs::exists(folder_) && !fs::exists(folder_ / kStop)) co_await os::sleep_for(kCheckPeriod);
  }

  Task<bool> is_in_use() {
    try {
      ray::DashboardClient client = cluster_.dashboard().client();
      const ray::Usage usage = co_await ray::find_usage(client);
      co_return !usage.user.empty();
    } catch (const Error&) {
      co_return true;
    }
  }

  Task<> until_idle() {
    co_await cluster_.wait_until_ready();
    write_whole(folder_ / kRecord, to_json_text(JsonObject{{"url", cluster_.dashboard_url()},
                                                           {"token", *cluster_.dashboard().token},
                                                           {"session", cluster_.session_folder().string()}}));
    // A run writes this file as it ends, and the keeper touches it whenever something else uses the cluster.
    const os::Path idle_file = folder_ / kIdleTime;
    while (true) {
      const Duration idle_time = parse_duration(os::read_file(idle_file)).value_or(0s);
      co_await os::sleep_for(std::clamp<Duration>(idle_time / 10, kCheckPeriod, kLongestBetweenLooks));
      const bool is_used = co_await is_in_use();
      os::Descriptor no_run = os::try_lock(folder_ / kRunLock);
      if (is_used || !no_run) fs::last_write_time(idle_file, fs::file_time_type::clock::now());
      if (fs::last_write_time(idle_file) + idle_time > fs::file_time_type::clock::now()) continue;
      // From here on no run will use it.
      fs::remove(folder_ / kShape);
      co_return;
    }
  }

  const os::Console console_{
      .note = [](std::string_view line) { os::write_all(STDERR_FILENO, fmt::format("{}\n", line)); },
      .output = STDOUT_FILENO};
  os::Path folder_;
  Workload workload_;
  Cluster cluster_;
};

}  // namespace

int run_as_keeper(const StringMap& environment) {
  const Json description = parse_json(os::read_standard_input());
  const os::Path folder = JsonView(description)["folder"].text();
  const os::Descriptor lock = os::block_on(take_lock(folder / kKeeperLock));
  if (!lock) throw Error("another cluster is kept under this name");
  os::write_private_file(folder / kStarted, "");
  os::block_on(Keeper(description, environment).run());
  for (const char* file : {kShape, kRecord}) fs::remove(folder / file);
  return 0;
}

KeptCluster::KeptCluster(const std::string& name, const StringMap& environment)
    : name_(name),
      environment_(environment),
      folder_(cache_folder(environment) / "kept" / os::host_name() / name) {}

bool KeptCluster::exists() const {
  return fs::exists(folder_ / kKeeperLock) && !os::try_lock(folder_ / kKeeperLock);
}

bool KeptCluster::is_ready() const { return exists() && fs::exists(folder_ / kRecord); }

Task<bool> KeptCluster::reserve() {
  fs::create_directories(folder_);
  fs::permissions(folder_, fs::perms::owner_all);
  if (!reservation_) reservation_ = co_await take_lock(folder_ / kRunLock);
  co_return static_cast<bool>(reservation_);
}

bool KeptCluster::matches(const Workload& workload, const os::Path& ray) const {
  return exists() && fs::exists(folder_ / kShape) &&
         os::read_file(folder_ / kShape) == shape_of(workload, ray);
}

void KeptCluster::keep_for(Duration idle_time) const {
  write_whole(folder_ / kIdleTime, format_duration(idle_time));
}

void KeptCluster::start(const Workload& workload, const os::Path& ray) const {
  for (const char* file : {kStop, kStarted, kRecord}) fs::remove(folder_ / file);
  os::write_private_file(folder_ / kShape, shape_of(workload, ray));
  Json description = description_of(workload, ray);
  value_at(description, {"folder"}) = fs::absolute(folder_).string();
  // It goes through a pipe, since it holds the secret values.
  os::start_daemon(kKeeperName, environment_, to_json_text(description), folder_ / kLog);
}

Task<> KeptCluster::wait_until_ready() {
  while (!fs::exists(folder_ / kRecord)) co_await os::sleep_for(kCheckPeriod);
  record_ = parse_json(os::read_file(folder_ / kRecord));
}

Task<> KeptCluster::supervise() const {
  constexpr Duration kTimeToStart = 30s;
  for (const Instant deadline = os::monotonic_now() + kTimeToStart;
       !fs::exists(folder_ / kStarted) && os::monotonic_now() < deadline;)
    co_await os::sleep_for(kCheckPeriod);
  while (exists()) co_await os::sleep_for(kCheckPeriod);
  throw Error("the kept cluster {} has stopped. {}", name_, trim(os::read_file(folder_ / kLog)));
}

Task<> KeptCluster::stop() const {
  if (fs::exists(folder_)) os::write_private_file(folder_ / kStop, "");
  while (exists()) co_await os::sleep_for(kCheckPeriod);
}

ray::Dashboard KeptCluster::dashboard() const {
  ray::Dashboard reached = ray::Dashboard::at(JsonView(record_)["url"].text(), "true", {});
  *reached.token = JsonView(record_)["token"].text();
  return reached;
}

}  // namespace helio::run::local
