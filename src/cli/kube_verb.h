#pragma once

#include "cli/flags/kube_flags.h"
#include "cli/terminal.h"
#include "cli/verb.h"
#include "kube/client.h"

namespace helio::cli {

inline constexpr const char* kReferenceHelp = "A cluster's name, rayjob/NAME or rayservice/NAME";

/// A verb that may talk to Kubernetes. It reads no kubeconfig until it does.
class KubeVerb : public Verb {
 public:
  void declare(Flags& flags) final;
  int run(const StringMap& environment) final;
  std::optional<Strings> complete(const std::string& flag, const std::string& typed,
                                  const StringMap& environment) final;

 protected:
  kube::Client& client();
  const kube::Access& access();
  const std::string& ns() { return access().ns; }
  /// False if there is none at all. Throws Error for one that is faulty.
  bool has_kubeconfig();
  /// Like `ns`, but works without a kubeconfig, for `--dry-run`.
  std::string ns_if_configured();
  /// The namespace for a file that says `written`. That overrides the context, and must match --namespace.
  std::string ns_for(const std::string& written);
  [[nodiscard]] const StringMap& environment() const { return environment_; }
  [[nodiscard]] const Flags& flags() const { return *flags_; }
  [[nodiscard]] std::string place(const std::string& ns) const { return kube_flags_.place(ns); }
  [[nodiscard]] Strings kube_words() const { return kube_flags_.words(); }

  Strings names_of(std::string_view kind);
  Strings template_names() { return names_of("ConfigMap"); }
  Strings group_names(const std::string& cluster_name);

  const os::Console console = terminal_console();

 private:
  virtual void declare_own(Flags& flags) = 0;
  virtual Task<int> perform() = 0;
  /// Completes this verb's own flags and arguments. By default, an argument called REF completes to the names
  /// of clusters, jobs and services.
  virtual std::optional<Strings> suggest(const std::string& flag, const std::string& typed);

  /// Throws Error if a missing CRD is the real cause of something not being found.
  void require_ray_kinds();
  /// Completions for REF: clusters as NAME, and all kinds as KIND/NAME.
  Strings references(const std::string& typed);
  std::vector<Json> list_briefly(kube::Selection selection);

  KubeFlags kube_flags_;
  const Flags* flags_ = nullptr;
  StringMap environment_;
  std::shared_ptr<kube::Credentials> credentials_;
  std::optional<kube::Client> client_;
};

}  // namespace helio::cli
