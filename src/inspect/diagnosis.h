#pragma once

#include <string>

#include "inspect/evidence.h"

namespace helio::inspect {

struct Diagnosis {
  enum class Outlook : uint8_t { kWell, kWaiting, kStuck, kFailed };

  Outlook outlook;
  std::string reason;  ///< One word.
  std::string cause;
  std::string next_step = {};
};

/// Returns the most important thing to tell the user about the object. It relies on Pods and events rather
/// than on conditions, so it also works under KubeRay.
Diagnosis diagnose(const Evidence& evidence);

}  // namespace helio::inspect
