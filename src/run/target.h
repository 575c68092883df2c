#pragma once

#include "history/record.h"
#include "os/event_loop.h"
#include "run/outputs.h"

namespace helio::run {

/// How later commands name a job, as in `helio job status {job}{flags}`.
struct JobHandle {
  std::string job;
  std::string flags = {};  ///< Each with a space before it.

  [[nodiscard]] std::string text() const { return job + flags; }
};

/// What a target takes from the command that uses it.
struct Context {
  const StringMap& environment;
  const os::Console& console;
};

/// Why a target ends a run before its job has ended.
struct Stop {
  enum class Kind : uint8_t {
    kTimeIsUp,
    kAskedTo,      ///< By another command.
    kClusterLost,  ///< There is nothing left to stop or to fetch.
  };

  Kind kind;
  std::string cause;  ///< A sentence.
  bool allows_retry = false;
};

/// What `end` would cut short.
struct Unfinished {
  bool has_outputs = false;  ///< Output files are still on the cluster.
  bool may_run_on = false;   ///< The command has failed, but perhaps not the job.
  bool is_interrupted = false;
};

/// A cluster elsewhere that this command records.
struct RemoteCluster {
  struct Node {
    std::string name;
    std::string ip;
    bool is_head = false;
    ray::Dashboard agent;
  };

  std::string id;
  std::vector<Node> nodes = {};
  Strings secret_values = {};
};

/// A place to run: it starts a cluster, reaches its head and ends it. For each attempt, the run loop calls
/// these in the order in which they are declared. The defaults suit a cluster that somebody else runs.
class Target {
 public:
  /// What the loop may have to tell the user about the cluster.
  enum class Topic : uint8_t {
    kCreated,      ///< What `create` made.
    kUnsubmitted,  ///< What happens to it if the job is never submitted.
    kOutputs,      ///< How long it keeps output files that nobody has fetched.
    kCleanup,      ///< When it goes after the job's end.
  };

  explicit Target(Context context) : environment(context.environment), console(context.console) {}
  virtual ~Target() = default;

  /// Whatever must come before `create` and is safe to interrupt.
  virtual Task<> prepare() { co_return; }
  /// Asks for the cluster. Ctrl-C waits for this unless the run detaches, so `end` knows what to delete.
  virtual Task<> create() { co_return; }
  /// Runs for as long as the cluster is in use. Throws Error if the cluster dies.
  virtual Task<> supervise() { return os::forever(); }
  /// Runs beside the job, and returns if the target has to end the run.
  virtual Task<Stop> until_stopped() {
    co_await os::forever();
    co_return Stop();
  }
  /// Runs until the job is submitted, to tell the cluster that this command is still waiting.
  virtual Task<> hold() { return os::forever(); }
  /// Says meanwhile what it waits for. Returns false, having said why, if the attempt has failed already.
  virtual Task<bool> wait_until_ready() = 0;
  virtual Task<ray::Dashboard> dashboard() = 0;
  virtual void note_submitted() {}
  /// For a run without a job: serves its service, or prints how to connect. Runs until cancelled.
  virtual Task<> keep_up() { return os::forever(); }
  /// Ray's log folder, if it is on this machine. Otherwise a job's log is read through the dashboard.
  [[nodiscard]] virtual os::Path log_folder() const { return {}; }
  /// The files on this machine that hold what each node's `ray start` printed.
  [[nodiscard]] virtual std::vector<os::Path> node_outputs() const { return {}; }
  [[nodiscard]] virtual std::optional<net::Url> gcs() const { return std::nullopt; }
  /// Set once the cluster is ready, if this command is to record it from afar.
  [[nodiscard]] virtual std::optional<RemoteCluster> remote_cluster() const { return std::nullopt; }
  /// How the job ended, if the target has recorded that. It may know when Ray no longer answers.
  virtual Task<std::optional<ray::JobInfo>> recorded_end() { co_return std::nullopt; }
  virtual Task<bool> has_passed_deadline() { co_return false; }
  virtual Task<> fetch_outputs(ray::Dashboard dashboard, std::string job_id, Outputs& outputs) {
    return download_outputs(std::move(dashboard), std::move(job_id), outputs, console);
  }
  /// Returns true if the cluster is to stay, and `end` is not to be called.
  virtual bool stays_for(Unfinished unfinished, const Outputs& /*outputs*/) {
    return outlives_command() && (unfinished.has_outputs || unfinished.may_run_on);
  }
  /// Removes the cluster, if it is this run's to remove. Also called after a failure at any earlier step.
  virtual Task<> end(Outputs& /*outputs*/) { co_return; }

  /// Whether the cluster can go on without this command.
  [[nodiscard]] virtual bool outlives_command() const { return true; }
  /// Whether `end` destroys output files that were not fetched, even after a failure.
  [[nodiscard]] virtual bool ends_with_its_files() const { return false; }
  [[nodiscard]] virtual JobHandle handle(const std::string& job_id) const { return {job_id}; }
  [[nodiscard]] virtual std::string command_to_fetch(const std::string& job_id) const {
    return "helio job outputs " + handle(job_id).text();
  }
  /// Hands over what the run's timeline is to say of the cluster.
  virtual std::vector<history::Moment> take_moments() { return {}; }
  /// Whether a recorder keeps the job's logs and output files.
  virtual Task<bool> is_recorded() { co_return false; }
  /// A sentence, or "" if there is nothing to say.
  [[nodiscard]] virtual std::string describe(Topic /*topic*/) const { return ""; }
  /// Keeps Ray's own logs past `end`, if it can. Returns a newline and a sentence on where they are, or "".
  virtual std::string keep_logs() { return ""; }

  const StringMap& environment;
  const os::Console& console;
};

}  // namespace helio::run
