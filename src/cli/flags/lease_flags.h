#pragma once

#include "cli/flags/akash_flags.h"
#include "run/lease/new_lease.h"

namespace helio::cli {

/// `run --on akash`.
class LeaseFlags {
 public:
  static constexpr const char* kHeading = "On Akash";

  void declare(Flags& flags);
  /// Throws UsageError.
  void check();

  /// `deadline` is the job's own, which gives the time limit unless --max-hours does.
  [[nodiscard]] run::lease::LeaseChoices choices(std::optional<Duration> deadline, double ceiling) const;

  HardwareFlags hardware;
  std::optional<double> max_price;  ///< Set by `check`.
  bool is_public = false;
  bool is_dry_run = false;

 private:
  std::string max_price_;
  std::optional<int64_t> max_hours_;
  std::string start_timeout_ = "20m";
  bool agrees_ = false;
};

}  // namespace helio::cli
