#pragma once

#include <string>
#include <vector>

#include "inspect/evidence.h"

namespace helio::inspect {

struct Section {
  std::string title;
  std::vector<Strings> rows;
};

/// What stands behind a diagnosis, cut to fit a screen. Sections with nothing to show are left out.
std::vector<Section> summarize(const Evidence& evidence);

}  // namespace helio::inspect
