#pragma once

#include "os/console.h"
#include "ray/dashboard.h"
#include "run/output_folder.h"

namespace helio::run {

/// A job's output files: the folder that they go to, and whether they have all arrived.
struct Outputs {
  enum class State : uint8_t {
    kComplete,    ///< Also if there are none, or none are wanted.
    kIncomplete,  ///< Some are still on the cluster, or may be.
    kLost,        ///< The node that had them is gone.
  };

  OutputFolder folder;
  State state = State::kComplete;
  std::string trouble = {};    ///< A sentence on what went wrong.
  uintmax_t needed_bytes = 0;  ///< The size of all the files, if that was over the limit.

  void set(State new_state, std::string new_trouble = "") {
    state = new_state;
    trouble = std::move(new_trouble);
  }
  void set_lost(std::string_view why) {
    set(State::kLost, fmt::format("Any output files are lost, since {}", why));
  }
  void set_failed(const Error& error) {
    set(State::kIncomplete, fmt::format("The output files could not be fetched: {}", error.what()));
  }
  [[nodiscard]] bool are_on_cluster() const { return state == State::kIncomplete; }
};

/// Downloads the files that a job created or changed in its working directory. It needs only the dashboard.
/// A failure is recorded in `outputs`, not thrown.
Task<> download_outputs(ray::Dashboard dashboard, std::string job_id, Outputs& outputs,
                        const os::Console& console);

}  // namespace helio::run
