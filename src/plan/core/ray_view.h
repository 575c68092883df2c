#pragma once

#include <array>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/json.h"
#include "base/time.h"
#include "model/service/status.h"
#include "render/pod/auth.h"

/// What planners ask of Ray itself, and its answers. An answer counts only for exactly the query that it
/// holds.
namespace helio::plan {

/// How to reach one head Pod.
struct Head {
  std::string ns;
  std::string service;
  std::string ip;
  std::string uid;
  int64_t dashboard_port = 0;
  int64_t service_port = 0;  ///< Of the dashboard.
  int64_t gcs_port = 0;
  std::vector<render::TokenSource> token_sources = {};
  bool wants_kubernetes_token = false;
  std::string pod = {};
  bool may_refuse_token = false;  ///< Its spec does not tell whether it asks for one.

  bool operator==(const Head&) const = default;
};

struct JobQuery {
  enum class Errand : uint8_t {
    kNone,
    kStop,
    kFetchLog,
    kFindOutputs,
    kFindOutputsOnWorker,  ///< Makes no search if the job ran on the head.
  };

  Head head;
  std::string job_id;
  /// Only an answer given after the submitter ended can show that it never submitted.
  bool submitter_ended = false;
  Errand errand = Errand::kNone;  ///< Done before the answer is given.

  bool operator==(const JobQuery&) const = default;
};

struct SubmitJob {
  JobQuery query;
  Json request;
  /// If given, the job is sent only to this run of the head: the answer that led to it may be from before a
  /// restart.
  std::string session = {};
};

struct JobReport {
  enum class Answer : uint8_t { kFound, kUnknownJob, kError };

  JobQuery query;
  Answer answer = Answer::kError;
  std::string status = {};
  std::string message = {};  ///< Ray's, or the error. For an unknown job: why its submission was refused.
  std::string session = {};  ///< For an unknown job: which run of the head was asked.
  std::optional<Time> start_time = {};
  std::optional<Time> end_time = {};
  std::optional<int64_t> exit_code = {};
  std::string last_log = {};  ///< If it was asked for, or the job has failed and `message` does not have it.
  bool ran_on_worker = false;
  bool may_have_outputs = false;  ///< If they were searched for.

  bool operator==(const JobReport&) const = default;
};

/// Asks which nodes are alive and busy, and has some of them drained.
struct NodesQuery {
  struct Drain {
    std::string pod;
    std::string ip;
    Time deadline;

    bool operator==(const Drain&) const = default;
  };

  Head head;
  std::vector<Drain> drains = {};

  bool operator==(const NodesQuery&) const = default;
};

struct NodesReport {
  NodesQuery query;
  std::string error = {};
  /// Each live node, under its Pod's name or, if Ray does not know that, its address.
  std::map<std::string, bool> is_busy = {};

  bool operator==(const NodesReport&) const = default;
};

/// Asks whether anything uses the cluster.
struct UsageQuery {
  Head head;
  Duration period;
  /// Set once the idle time is up, so that only an answer given after that can end the cluster.
  bool is_last = false;

  bool operator==(const UsageQuery&) const = default;
};

struct UsageReport {
  UsageQuery query;
  std::optional<bool> is_idle = {};
  std::string message = {};  ///< What uses it, or why that is unknown.
  std::optional<Time> last_job_end = {};

  bool operator==(const UsageReport&) const = default;
};

/// Asks how Serve's applications are doing, and keeps it from being without them.
struct ServeQuery {
  Head head;
  std::string config = {};  ///< As JSON. It is sent whenever Ray has no applications. Empty to send nothing.
  bool is_new = false;      ///< So it is sent once in any case.

  bool operator==(const ServeQuery&) const = default;
};

struct ServeReport {
  ServeQuery query;
  std::string error = {};
  std::string refusal = {};  ///< Why Ray will not take the configuration.
  model::Applications applications = {};
  std::string running_config = {};  ///< As JSON, if the query has none.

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

/// A service asks its active cluster and its pending one.
template <class T>
using PerCluster = std::array<T, 2>;

/// What to keep asking until the next pass.
struct Questions {
  std::optional<JobQuery> job;
  std::optional<NodesQuery> nodes;
  std::optional<UsageQuery> usage;
  PerCluster<std::optional<ServeQuery>> serve;
  PerCluster<std::optional<ProxyQuery>> proxy;
};

/// The last answers, or null.
struct Answers {
  const JobReport* job = nullptr;
  const NodesReport* nodes = nullptr;
  const UsageReport* usage = nullptr;
  PerCluster<const ServeReport*> serve = {};
  PerCluster<const ProxyReport*> proxy = {};
};

/// `report`, if it answers `query`.
template <class Report, class Query>
const Report* answer_to(const Query& query, const Report* report) {
  return report != nullptr && report->query == query ? report : nullptr;
}

}  // namespace helio::plan
