#pragma once

#include <fstream>
#include <optional>
#include <vector>

#include "local/cluster.h"
#include "ray/package.h"

namespace helio::local {

/// A job that is ready to be sent: its request names no local file.
struct PreparedJob {
  Json request;
  std::vector<ray::Package> packages;
};

/// One attempt of a job on a local cluster.
class JobRun {
 public:
  JobRun(const PreparedJob& job, Cluster& cluster, const Console& console);

  /// Uploads, submits, and copies the job's output until it ends.
  Task<> run();
  /// Has Ray stop the job, and copies what it still prints.
  Task<> stop();

  /// What Ray last said, if the job was submitted.
  [[nodiscard]] const std::optional<ray::JobInfo>& info() const { return info_; }

 private:
  Task<> submit();
  Task<> follow();
  Task<> copy_new_output();

  const PreparedJob& job_;
  Cluster& cluster_;
  const Console& console_;
  std::string id_;
  bool may_be_submitted_ = false;
  std::optional<ray::JobInfo> info_;
  std::ifstream log_;
  std::string unwritten_;
};

/// What a shell would report had it run the entrypoint itself.
int exit_code_of(const ray::JobInfo& job);

}  // namespace helio::local
