#pragma once

#include "ray/dashboard.h"

namespace helio::ray {

/// Copies a job's log to a descriptor. Ray always sends it from the start, so however often these are called,
/// fail or are cancelled, no byte is lost or written twice. They throw Error.
class JobLog {
 public:
  JobLog(std::string id, int output) : id_(std::move(id)), output_(output) {}

  /// Until Ray closes the stream, which says nothing about the job. It does so at a byte that is not UTF-8,
  /// for one.
  Task<> tail(Dashboard dashboard);
  /// All that there is by now.
  Task<> catch_up(Dashboard dashboard);
  [[nodiscard]] size_t progress() const { return taken_.other_bytes; }
  /// After an Error: whether it was the descriptor's.
  [[nodiscard]] bool is_backed_up() const { return !unwritten_.empty(); }

 private:
  /// Newlines do not move the first figure, since Ray makes one or two of "\r\n", depending on when it reads
  /// them.
  struct Position {
    size_t other_bytes = 0;
    size_t newlines_since = 0;

    auto operator<=>(const Position&) const = default;
  };

  Task<bool> download_file(Dashboard dashboard);
  /// `position` is where in the log `bytes` belong, and is moved past them.
  Task<> copy(std::string_view bytes, Position& position);

  std::string id_;
  int output_;
  Position taken_;
  std::string unwritten_;
};

}  // namespace helio::ray
