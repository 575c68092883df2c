#pragma once

#include <array>
#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "base/json.h"
#include "base/time.h"
#include "model/service/status.h"
#include "render/pod/auth.h"

/// What planners ask of Ray, what Ray answers, and what they may write to it. A query only reads. A report
/// counts only for exactly the query that it holds, so a planner gets a fresh one by changing the query.
namespace helio::plan {

/// How to reach one head Pod.
struct Head {
  std::string ns;
  std::string service;
  std::string ip;
  std::string uid;
  int64_t dashboard_port = 0;
  int64_t service_port = 0;  ///< The dashboard's port on the Service.
  int64_t gcs_port = 0;
  std::vector<render::TokenSource> token_sources = {};
  bool wants_kubernetes_token = false;
  std::string pod = {};
  std::string account = {};           ///< Its ServiceAccount, if it wants a Kubernetes token.
  bool may_refuse_token = false;      ///< The Pod's spec does not show whether Ray wants a token.
  std::string authority_secret = {};  ///< Set if its GCS wants TLS.

  bool operator==(const Head&) const = default;
};

/// The result of a write to Ray. Each later report for the same query carries it.
struct WriteOutcome {
  enum class Result : uint8_t {
    kNotTried,
    kAccepted,
    kRefused,  ///< Ray will never take this request.
    kFailed,   ///< It may be tried again.
  };

  Result result = Result::kNotTried;
  std::string message = {};
  Time at = {};

  [[nodiscard]] bool is_refused() const { return result == Result::kRefused; }
  [[nodiscard]] bool has_failed() const { return result == Result::kFailed; }
  bool operator==(const WriteOutcome&) const = default;
};

struct JobQuery {
  enum class Purpose : uint8_t { kStatus, kStopping, kLog, kOutputs };

  Head head;
  std::string job_id;
  /// Only an answer given after the submitter ended can show that it never submitted.
  bool submitter_ended = false;
  Purpose purpose = Purpose::kStatus;

  bool operator==(const JobQuery&) const = default;
};

struct JobReport {
  enum class Answer : uint8_t { kFound, kUnknownJob, kError };
  enum class Outputs : uint8_t { kNone, kNotSearched, kPossible };

  JobQuery query;
  Answer answer = Answer::kError;
  std::string status = {};
  std::string message = {};  ///< Ray's message about the job, or the error.
  std::string session = {};  ///< For an unknown job: the Ray session that answered.
  std::optional<Time> start_time = {};
  std::optional<Time> end_time = {};
  std::optional<int64_t> exit_code = {};
  std::string last_log = {};  ///< Set if it was asked for, or if a failed job's `message` lacks it.
  bool ran_on_worker = false;
  Outputs outputs = Outputs::kNone;  ///< Set only for `Purpose::kOutputs`.
  WriteOutcome write = {};

  bool operator==(const JobReport&) const = default;
};

/// Asks which nodes are alive and busy.
struct NodesQuery {
  Head head;
  /// The Pods to drain, with their deadlines. An answer from before a Pod was among them may lack its node.
  std::map<std::string, Time> draining = {};
  bool is_urgent = true;  ///< Otherwise it is asked only now and then.

  bool operator==(const NodesQuery&) const = default;
};

struct NodesReport {
  struct Node {
    bool is_busy = false;
    bool is_draining = false;
    std::string id = {};
    int64_t idle_minutes = 0;
    /// What Ray has given to tasks and actors.
    double cpus = 0;
    double gpus = 0;
    double memory = 0;

    bool operator==(const Node&) const = default;
  };

  NodesQuery query;
  std::string error = {};
  /// The live nodes, each under its Pod's name or, if Ray does not know that, under its address.
  std::map<std::string, Node> nodes = {};
  bool is_stale = false;  ///< Ray has missed the last few questions, so this repeats its answer from before.
  WriteOutcome write = {};

  bool operator==(const NodesReport&) const = default;
};

/// Asks whether anything uses the cluster.
struct UsageQuery {
  Head head;
  Duration period;
  /// Set once the idle timeout has passed, so that only a fresh answer can suspend or delete the cluster.
  bool is_last = false;

  bool operator==(const UsageQuery&) const = default;
};

struct UsageReport {
  UsageQuery query;
  std::optional<bool> is_idle = {};
  std::string message = {};  ///< What uses the cluster, or why that is unknown.
  std::optional<Time> last_job_end = {};

  bool operator==(const UsageReport&) const = default;
};

/// Asks how Serve's applications are doing.
struct ServeQuery {
  Head head;
  std::string config_hash = {};  ///< The hash of the configuration that Serve should run, if known.

  bool operator==(const ServeQuery&) const = default;
};

struct ServeReport {
  ServeQuery query;
  std::string error = {};
  model::Applications applications = {};
  std::vector<model::ReplicaPlaces> replicas = {};
  std::string running_config = {};  ///< As JSON, if the query has no hash.
  WriteOutcome write = {};

  bool operator==(const ServeReport&) const = default;
};

/// Asks whether Serve's proxy on the head can take requests.
struct ProxyQuery {
  Head head;
  int64_t port = 0;
  bool uses_tls = false;

  bool operator==(const ProxyQuery&) const = default;
};

struct ProxyReport {
  ProxyQuery query;
  std::optional<bool> is_healthy = {};

  bool operator==(const ProxyReport&) const = default;
};

/// Asks whether a recorder still has something to copy from a RayJob's cluster.
struct RecorderQuery {
  Strings urls;
  std::string job_uid;

  bool operator==(const RecorderQuery&) const = default;
};

struct RecorderReport {
  RecorderQuery query;
  bool is_copying = false;  ///< False too if no recorder answers.

  bool operator==(const RecorderReport&) const = default;
};

struct SubmitJob {
  JobQuery query;
  Json request;
  /// If set, the job is sent only to this Ray session: the head may have restarted since it last answered.
  std::string session = {};
  std::string stored_code = {};  ///< If set, this code is uploaded first; see `annotation::kStoredCode`.
};

struct StopJob {
  JobQuery query;
};

/// Starts a short job that looks for another job's output files.
struct FindOutputs {
  JobQuery query;
  bool holds_node = false;  ///< If the search finds files, it keeps the autoscaler from removing their node.
};

struct DrainNodes {
  NodesQuery query;
  std::map<std::string, Time> deadlines;  ///< By node id.
};

struct DeployServe {
  ServeQuery query;
  std::string config;            ///< As JSON.
  std::string stored_code = {};  ///< As in SubmitJob.
};

/// A write to Ray. It is sent in the background, and only while the plan also asks its `query`, whose next
/// report tells the outcome. Each kind is safe to repeat.
using RayWrite = std::variant<SubmitJob, StopJob, FindOutputs, DrainNodes, DeployServe>;

/// One entry for a RayService's active cluster, and one for its pending cluster.
template <class T>
using PerCluster = std::array<T, 2>;

/// What to keep asking until the next pass.
struct Questions {
  std::optional<JobQuery> job;
  std::optional<NodesQuery> nodes;
  std::optional<UsageQuery> usage;
  PerCluster<std::optional<ServeQuery>> serve;
  PerCluster<std::optional<ProxyQuery>> proxy;
  std::optional<RecorderQuery> recorder;
};

/// The last answers, or null.
struct Answers {
  const JobReport* job = nullptr;
  const NodesReport* nodes = nullptr;
  const UsageReport* usage = nullptr;
  PerCluster<const ServeReport*> serve = {};
  PerCluster<const ProxyReport*> proxy = {};
  const RecorderReport* recorder = nullptr;
};

/// Returns `report` if it answers `query`, and else null.
template <class Report, class Query>
const Report* answer_to(const Query& query, const Report* report) {
  return report != nullptr && report->query == query ? report : nullptr;
}

}  // namespace helio::plan
