#pragma once

#include "base/json.h"
#include "cli/flags/flags.h"

namespace helio::cli {

/// Throws UsageError, which names `flag`.
Json json_object_in(const std::string& text, std::string_view flag);

/// The flags that say what Ray is to run.
class JobRequestFlags {
 public:
  void declare(Flags& flags);

  /// Overrides `request`, which may come from a manifest, with the flags. Keeps local paths. Throws Error.
  [[nodiscard]] Json applied_to(Json request) const;

 private:
  [[nodiscard]] std::string entrypoint() const;
  void apply_runtime_env(Json& request) const;
  void apply_resources(Json& request) const;

  Strings command_;
  Strings stray_words_;
  std::string id_;
  std::string working_dir_;
  std::string runtime_env_file_;
  std::string runtime_env_json_;
  std::string cpus_;
  std::string gpus_;
  std::string memory_;
  std::string resources_;
  std::string metadata_;
};

}  // namespace helio::cli
