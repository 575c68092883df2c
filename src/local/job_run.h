#pragma once

#include <fstream>
#include <optional>

#include "local/cluster.h"
#include "work/job.h"

namespace helio::local {

/// One attempt of a job on a local cluster.
class JobRun {
 public:
  JobRun(const work::PreparedJob& job, Cluster& cluster, const work::Console& console);

  /// Uploads, submits, and copies the job's output until it ends.
  Task<> run();
  /// Has Ray stop the job, and copies what it still prints.
  Task<> stop();

  /// What Ray last said, if the job was submitted.
  [[nodiscard]] const std::optional<ray::JobInfo>& info() const { return info_; }

 private:
  Task<> follow();
  Task<> copy_new_output();

  const work::PreparedJob& job_;
  Cluster& cluster_;
  const work::Console& console_;
  std::string id_;
  std::optional<ray::JobInfo> info_;
  std::ifstream log_;
  std::string unwritten_;
};

}  // namespace helio::local
