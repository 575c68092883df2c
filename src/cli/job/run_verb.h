#pragma once

#include "cli/flags/launch_flags.h"
#include "cli/flags/lease_flags.h"
#include "cli/flags/output_flags.h"
#include "cli/flags/sizing_flags.h"
#include "cli/history/verb.h"
#include "cli/job/request.h"
#include "run/kubernetes/prepare.h"
#include "run/local/prepare.h"
#include "run/project.h"

namespace helio::cli {

/// `helio run`: makes one object of a manifest or a folder and the flags, and runs it on the chosen target.
class RunVerb : public HistoryVerb {
 public:
  [[nodiscard]] Help help() const override;

 protected:
  // For `helio job rerun`, which loads its manifest from the history.
  void declare_settings(Flags& flags);
  void declare_job(Flags& flags);
  /// Reads what is to run, and sets `folder`. Returns nothing if it has errors, which it prints.
  virtual Task<std::optional<model::Manifest>> load();

  std::string file;
  std::string name;
  run::Settings settings;
  JobRequestFlags request_flags;
  os::Path folder;  ///< Where the manifest's relative paths start.
  Json entrypoint_memory;
  std::vector<ray::Package> packed_code;  ///< Packages that the manifest names by their gcs:// URIs.

 private:
  [[nodiscard]] bool runs_here() const { return target_name == "local"; }
  [[nodiscard]] bool runs_on_akash() const { return target_name == "akash"; }

  void declare_own(Flags& flags) override;
  void check_flags() const;
  void check_target_flags() const;
  void check_pool_flags() const;
  /// Without size flags, a local cluster is one node that has the whole machine.
  Json cluster_from_flags(const run::Project& project);
  /// A RayJob for this folder, on this cluster or else on one from the flags.
  Json job_for_folder(JsonView cluster);
  /// The object to run. --name renames it, unless the file has one of that name.
  [[nodiscard]] model::ManifestObject choose(const model::Manifest& manifest) const;
  void apply_job_flags(model::ManifestObject& chosen);
  /// Leaves the manifest with one Ray object, which has all that the flags ask for.
  void settle(model::Manifest& manifest);
  void limit_workers(Json& object) const;
  static void check_names_and_sizes(const Json& object);
  /// What this machine's history keeps of a run. Nothing if the user has turned that off.
  [[nodiscard]] std::optional<run::Provenance> provenance_of(const model::Manifest& manifest,
                                                             const run::Run& planned) const;
  static Strings secret_values_in(const model::Manifest& manifest);
  Task<int> perform() override;
  Json read_service_again();
  void finish(run::Run& planned);
  /// A Secret that the file does not have is read from Kubernetes.
  Task<> fetch_secrets(model::Manifest& manifest);
  Task<int> run_here(model::Manifest& manifest);
  /// Returns false if the manifest has errors, which it prints.
  bool finish(run::kubernetes::Preparation& prepared);
  Task<int> run_there(const model::Manifest& manifest);
  /// Checks the flags for a lease, and keeps the API key out of all that goes to the provider.
  void prepare_for_akash();
  /// Returns nothing if the cluster cannot be leased, and prints why.
  std::optional<run::lease::Tender> tender_for(const model::Manifest& manifest, const run::Run& planned);
  Task<int> run_on_akash(model::Manifest& manifest);

  std::string ray_;
  std::string pool_;
  Json pool_template_;
  bool reloads_ = false;
  bool never_waits_ = false;
  LifetimeFlags lifetime_;
  OutputFlags outputs_;
  SettingFlags setting_flags_;
  SizingFlags sizing_;
  LeaseFlags lease_;
  std::optional<akash::SdlFile> sdl_;  ///< The file, if it is an SDL that is to be leased.

  std::string run_name_;
};

}  // namespace helio::cli
