#pragma once

#include <map>
#include <string>

#include "kube/auth/access.h"

namespace helio::kube {

/// The file is there, but cannot be understood.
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

  /// For the context that the options name, or else the current one. Throws Error.
  [[nodiscard]] Access access(const AccessOptions& options, const StringMap& environment) const;
  /// For access that comes from no kubeconfig.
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
