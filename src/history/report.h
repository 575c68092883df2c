#pragma once

#include "history/catalog.h"

/// What `helio why` and the console say of a recorded run. These functions throw Error.
namespace helio::history {

/// A report like `inspect::report`.
Task<Json> recorded_report(Catalog& catalog, Record run);
/// The first and the last entries, if there are more than `most`.
std::vector<Strings> timeline_rows(const Record& run, size_t most);
/// What could not be recorded of the run, or of its clusters.
Task<Strings> gaps_of(Catalog& catalog, const Record& run);

}  // namespace helio::history
