#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/json.h"
#include "base/time.h"
#include "history/holdings.h"

/// The run history. docs/recorder.md describes what is stored, and where.
namespace helio::history {

/// The kind of a Ray job that no RayJob stands for. Other runs have the kind of their Kubernetes object.
inline constexpr const char* kPlainJob = "Job";
/// The scope of the runs on this machine.
inline constexpr const char* kLocalScope = "local";

/// One entry of a timeline.
struct Moment {
  Time at;
  std::string event;         ///< One word, such as "Scheduled".
  std::string subject = {};  ///< A Pod, a worker group or a cluster.
  std::string detail = {};
};

struct StoredPackage {
  std::string name;  ///< As Ray knows it.
  std::string hash;
  uint64_t bytes = 0;
};

/// A file that is stored once for all runs of a scope, for as long as any of them uses it.
struct SharedFile {
  std::string key;
  std::string hash;
  uint64_t bytes = 0;
};

enum class Outcome : uint8_t { kRunning, kSucceeded, kFailed, kStopped, kEnded, kLost };

std::string_view to_string(Outcome outcome);

/// What is known of one run, apart from its logs and other files.
struct Record {
  std::string id;
  /// The namespace and its UID, as in "team.1c5f...", so that a new namespace of that name starts afresh.
  std::string scope;
  std::string kind;
  std::string name;
  std::string object_uid = {};  ///< The same for all attempts of a job.
  int64_t attempt = 1;
  /// A cluster that a job, a service or a pool has made. It is not listed, and goes with the runs that use
  /// it.
  bool is_part = false;
  StringMap labels = {};
  std::string started_by = {};
  std::string owner = {};  ///< See `annotation::kOwner`.
  Time created_at = {};
  std::optional<Time> ended_at = {};  ///< Set once nothing more will be recorded.
  Outcome outcome = Outcome::kRunning;
  std::optional<int64_t> exit_code = {};
  Json diagnosis = {};  ///< As `helio why -o json` prints it.
  std::string entrypoint = {};
  std::string submission_id = {};
  std::string ray_job_id = {};
  std::string job_key = {};  ///< Identifies the job in Ray, so that it is not recorded twice.
  Strings clusters = {};     ///< The ids of the runs that hold its nodes' logs.
  std::vector<StoredPackage> code = {};
  std::vector<StoredPackage> pages =
      {};                     ///< For a cluster: the files of Ray's dashboard, named by their paths.
  Strings secret_names = {};  ///< The variables that `--secret` gave it.
  StringMap mounts = {};      ///< For a local run: folders, by the paths at which it saw them.
  Json peak_usage = {};
  std::vector<Holding> held = {};  ///< For a cluster on Kubernetes.
  std::vector<Moment> timeline = {};
  Strings gaps = {};       ///< A sentence on each thing that could not be recorded.
  uint64_t bytes = 0;      ///< In the store, without the code.
  uint64_t log_bytes = 0;  ///< Before compression.

  static Record from(JsonView json);
  [[nodiscard]] Json to_json() const;
  /// Like `to_json`, without the parts that only one run at a time is asked for.
  [[nodiscard]] Json to_summary() const;

  [[nodiscard]] std::string ns() const { return cut_at('.', scope).first; }
  [[nodiscard]] bool is_job() const;
  [[nodiscard]] const std::string& whose() const { return owner.empty() ? started_by : owner; }
  [[nodiscard]] std::vector<SharedFile> shared_files() const;
  /// The key of the run's folder in the store.
  [[nodiscard]] std::string folder() const;
  /// The flags that lead a command to this run, each with a space before it.
  [[nodiscard]] std::string place() const { return scope == kLocalScope ? " --on local" : " -n " + ns(); }

  [[nodiscard]] bool has_moment(std::string_view event, std::string_view subject) const;
  /// Adds to the timeline, unless it has this entry. A long timeline keeps its start and its end.
  void note(Moment moment);
  void note_gap(const std::string& sentence);
};

/// The `object_uid` of an object's runs. That is its own UID, unless `helio run` has made it for a retry.
std::string job_uid_of(JsonView object);

/// The id of the run that these words identify. A restarted recorder gets the same one.
std::string run_id(const Strings& identity);
bool is_run_id(std::string_view text);

// Keys in the store.
inline constexpr const char* kVersionFolder = "v1/";
std::string runs_folder(const std::string& scope);
std::string code_key(const std::string& scope, const std::string& hash);
std::string page_key(const std::string& scope, const std::string& hash);
// And in a run's folder.
inline constexpr const char* kRecordFile = "run.json";
inline constexpr const char* kManifestFile = "manifest.json";
inline constexpr const char* kRequestFile = "request.json";
inline constexpr const char* kOutputsFile = "outputs.json";
inline constexpr const char* kFailedTasksFile = "failed-tasks.json";

/// Any text as one segment of a key. `from_segment` gives the text back, unless it was very long.
std::string to_segment(std::string_view text);
std::string from_segment(std::string_view segment);

}  // namespace helio::history
