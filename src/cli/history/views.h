#pragma once

#include "history/catalog.h"
#include "run/output_folder.h"

/// What the verbs show of a recorded run. These functions throw Error.
namespace helio::cli {

/// The summary of `helio job status`. `live_rows` have what only the RayJob knows.
Task<> print_recorded_status(history::Catalog& catalog, history::Record run, std::vector<Strings> live_rows);

/// Saves the run's output files. Returns false, having said why, if some are missing.
Task<bool> save_recorded_outputs(history::Catalog& catalog, history::Record run, run::OutputChoices choices);

}  // namespace helio::cli
