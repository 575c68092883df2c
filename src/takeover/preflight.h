#pragma once

#include "kube/client.h"
#include "operator/settings.h"
#include "render/install.h"

namespace helio::takeover {

/// What would happen if the operator took over now.
struct Preflight {
  std::map<std::string, int64_t> counts;  ///< By kind.
  int64_t pods = 0;
  bool has_predecessor = false;
  Strings changes;         ///< What it would do at once.
  Strings getting_tokens;  ///< Objects whose next clusters would ask for a token, though they do not say so.
  Strings afterwards;      ///< What to do once it has.
  Strings obstacles;       ///< What it would not look after, or would get wrong as it is to be installed.
};

/// Runs the real planners on what is stored, and writes nothing. Throws Error.
Task<Preflight> run_preflight(kube::Client& client, op::Settings settings, render::Installation installation);

}  // namespace helio::takeover
