#pragma once

#include <optional>
#include <string>

#include "kube/auth/access.h"
#include "os/task.h"

namespace helio::kube {

struct IssuedCredential {
  std::string token;
  std::string certificate;
  std::string key;
  std::optional<Time> expires;
};

/// Runs the plugin once. Throws Error, which never quotes the credential.
Task<IssuedCredential> run_exec_plugin(const ExecPlugin& plugin);

}  // namespace helio::kube
