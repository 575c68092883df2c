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

/// The one thing that most needs saying. It rests on Pods and events rather than on conditions, so it holds
/// under KubeRay too.
Diagnosis diagnose(const Evidence& evidence);

}  // namespace helio::inspect
