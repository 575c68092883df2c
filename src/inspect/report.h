#pragma once

#include <string>
#include <vector>

#include "inspect/evidence.h"

namespace helio::inspect {

struct Section {
  std::string title;
  std::vector<Strings> rows;
};

/// Summarizes the evidence for a diagnosis, cut to fit a screen. Empty sections are left out.
std::vector<Section> summarize(const Evidence& evidence);

}  // namespace helio::inspect
