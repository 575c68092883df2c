#pragma once

#include "base/json.h"
#include "cli/flags/flags.h"
#include "model/job/job.h"

namespace helio::cli {

/// Throws UsageError, which names `flag`.
Json json_object_in(const std::string& text, std::string_view flag);

/// The request that a job's spec stands for, with the entrypoint as it is written.
Json request_in(const model::JobSpec& spec, const std::string& id);
/// Writes a request back into a job's spec, apart from its `entrypoint_memory`, for which there is no field.
void write_request(JsonView request, Json& spec);
/// A shell command line of these words. One word is taken as a command line already.
std::string command_line_of(const Strings& words);

/// The flags that say what Ray is to run.
class JobRequestFlags {
 public:
  static constexpr const char* kHeading = "The job";

  void declare(Flags& flags);

  /// Overrides `request`, which may come from a manifest, with the flags. Keeps local paths. Throws Error.
  [[nodiscard]] Json applied_to(Json request) const;
  [[nodiscard]] bool has_command() const { return !command_.empty(); }
  [[nodiscard]] const std::string& working_dir() const { return working_dir_; }
  /// The words before `--` that no flag or argument took.
  [[nodiscard]] const Strings& stray_words() const { return stray_words_; }
  /// Whether the flags replace the whole runtime environment, whose paths then start at the current folder.
  [[nodiscard]] bool has_runtime_env() const {
    return !runtime_env_file_.empty() || !runtime_env_json_.empty();
  }
  /// Makes --working-dir mean the same when other paths start at a manifest's folder.
  void make_working_dir_absolute();

 private:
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
