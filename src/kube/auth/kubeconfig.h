#pragma once

#include <map>
#include <string>

#include "kube/auth/access.h"

namespace helio::kube {

/// The kubeconfig file exists, but is malformed.
class BadKubeconfig : public Error {
 public:
  using Error::Error;
};

/// Kubeconfig files, merged as kubectl merges them.
class Kubeconfig {
 public:
  /// Adds what `file` defines and no earlier file did. Throws Error if it is missing or malformed.
  void merge(const os::Path& file);

  [[nodiscard]] bool empty() const { return clusters_.empty() && contexts_.empty(); }

  /// Resolves the context that `options` names, or else the current context. Throws Error.
  [[nodiscard]] Access access(const AccessOptions& options, const StringMap& environment) const;
  /// Applies the user overrides in `options` to an Access that did not come from a kubeconfig.
  static void apply_user_flags(const AccessOptions& options, Access& access);

  struct Entry {
    Json fields;
    os::Path file;  ///< Relative paths in `fields` start from its folder.
  };

 private:
  using Entries = std::map<std::string, Entry>;

  Entries clusters_;
  Entries users_;
  Entries contexts_;
  std::string current_context_;
};

}  // namespace helio::kube
