#pragma once

#include <optional>
#include <string>

#include "base/time.h"

namespace helio::plan {

/// A job to ask a dashboard about. When any of this changes, earlier answers no longer count.
struct JobQuery {
  std::string ns;
  std::string head_service;
  std::string head_ip;
  std::string head_uid;
  int64_t port = 0;
  int64_t service_port = 0;
  std::string token_secret;         ///< Empty unless the cluster keeps a token in one.
  bool token_is_operators = false;  ///< The cluster has Kubernetes verify callers.
  std::string job_id;
  /// Only an answer given after the submitter ended can show that it never submitted.
  bool submitter_ended = false;

  bool operator==(const JobQuery&) const = default;
};

/// What the dashboard last answered.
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

}  // namespace helio::plan
