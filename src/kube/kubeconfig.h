#pragma once

#include <map>
#include <string>

#include "kube/access.h"

namespace helio::kube {

/// Kubeconfig files, merged as kubectl merges them.
class Kubeconfig {
 public:
  /// Adds what `file` defines and no earlier file did. Throws Error if it is missing or malformed.
  void merge(const os::Path& file);

  [[nodiscard]] bool empty() const { return clusters_.empty() && contexts_.empty(); }

  /// For the context of this name, or the current one if the name is empty. Throws Error.
  [[nodiscard]] Access access(const std::string& context_name, const StringMap& environment) const;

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
