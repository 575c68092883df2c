#pragma once

#include "ray/dashboard.h"

namespace helio::ray {

/// The name of a job's log in the log folder of the node that runs its driver.
std::string job_log_file(std::string_view id);

/// Copies a job's log to a file descriptor. Ray always sends the log from its start, and what was already
/// copied is skipped, so failed, cancelled or repeated calls never lose or duplicate bytes. Throws Error.
class JobLog {
 public:
  JobLog(std::string id, int output) : id_(std::move(id)), output_(output) {}

  /// Follows the log until Ray closes the stream. That does not mean that the job has ended: Ray also closes
  /// it on invalid UTF-8, for example.
  Task<> tail(Dashboard dashboard);
  /// Copies everything that the log holds now.
  Task<> catch_up(Dashboard dashboard);
  [[nodiscard]] size_t progress() const { return taken_.other_bytes; }
  /// Whether output is waiting to be written. After an Error, this means that the descriptor failed.
  [[nodiscard]] bool is_backed_up() const { return !unwritten_.empty(); }

 private:
  /// A position in the log. Newlines are counted separately, because Ray turns "\r\n" into one or two of them
  /// depending on when it reads the file.
  struct Position {
    size_t other_bytes = 0;
    size_t newlines_since = 0;

    auto operator<=>(const Position&) const = default;
  };

  Task<bool> download_file(Dashboard dashboard);
  /// Writes the part of `bytes` that is new. `position` is where they start in the log, and is advanced.
  Task<> copy(std::string_view bytes, Position& position);

  std::string id_;
  std::string node_;  ///< Where the job runs, once that is known.
  int output_;
  Position taken_;
  std::string unwritten_;
};

}  // namespace helio::ray
