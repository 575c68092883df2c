#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/time.h"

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
  std::string token_secret;  ///< Empty unless the cluster keeps a token in one.
  bool wants_kubernetes_token = false;

  bool operator==(const Head&) const = default;
};

struct JobQuery {
  Head head;
  std::string job_id;
  /// Only an answer given after the submitter ended can show that it never submitted.
  bool submitter_ended = false;

  bool operator==(const JobQuery&) const = default;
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

/// What to keep asking until the next pass.
struct Questions {
  std::optional<JobQuery> job;
  std::optional<NodesQuery> nodes;
  std::optional<UsageQuery> usage;
};

/// The last answers, or null.
struct Answers {
  const JobReport* job = nullptr;
  const NodesReport* nodes = nullptr;
  const UsageReport* usage = nullptr;
};

}  // namespace helio::plan
