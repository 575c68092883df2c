#pragma once

#include "cli/flags/flags.h"
#include "kube/auth/access.h"

namespace helio::cli {

/// kubectl's global flags.
class KubeFlags {
 public:
  static constexpr const char* kHeading = "Kubernetes (kubectl's other global flags work too)";

  void declare(Flags& flags);

  /// Throws Error.
  [[nodiscard]] kube::Access access(const StringMap& environment) const;
  /// Empty unless it was given.
  [[nodiscard]] const std::string& given_namespace() const { return namespace_; }
  /// The flags that a suggested command needs to reach the same cluster, such as " -n NS --context NAME".
  [[nodiscard]] std::string place(const std::string& ns) const;
  /// The flags that were given, apart from the namespace, each as one word. They may hold a token.
  [[nodiscard]] Strings words() const;

 private:
  [[nodiscard]] kube::AccessOptions options() const;

  std::string namespace_;
  std::string kubeconfig_;
  std::string context_;
  std::string cluster_;
  std::string user_;
  std::string request_timeout_;
  StringMap cluster_fields_;
  StringMap user_fields_;
  Strings groups_;
  bool insecure_ = false;
};

}  // namespace helio::cli
