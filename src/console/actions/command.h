#pragma once

#include "base/json.h"

namespace helio::console {

// The files that a command may name. Each stands for a file of the command's own.
inline constexpr const char* kCodeFolder = ".";
inline constexpr const char* kManifestName = "manifest.yaml";
inline constexpr const char* kSecretsName = "secrets.env";

struct Command {
  Strings words;                ///< After "helio", without the flags that choose a cluster.
  std::string entrypoint = {};  ///< Goes last, after "--".
  StringMap secrets = {};       ///< For the file `kSecretsName`.
  bool exits_1_on_findings = false;

  /// As a user would type it. `kube_flags` may hold a token, which is not shown.
  [[nodiscard]] std::string text(const Strings& kube_flags) const;
};

/// The command for a page's request. `is_local` is for the runs on this machine. Throws Error, also for a
/// value that the command would take for a flag.
Command command_for(const std::string& action, JsonView request, bool is_local);

}  // namespace helio::console
