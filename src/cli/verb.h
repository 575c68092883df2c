#pragma once

#include <memory>
#include <string>
#include <vector>

#include "cli/flags/flags.h"

namespace helio::cli {

class Verb {
 public:
  struct Help {
    std::string name;     ///< One word, or a family's and its own: "get cluster".
    std::string summary;  ///< One sentence, without a full stop.
    std::string footer = {};
    Strings aliases = {};   ///< Other spellings of the last word.
    Strings examples = {};  ///< A few whole command lines.
  };

  virtual ~Verb() = default;

  [[nodiscard]] virtual Help help() const = 0;
  /// `flags` outlives the run.
  virtual void declare(Flags& flags) = 0;
  /// Returns the exit code. Throws Error.
  virtual int run(const StringMap& environment) = 0;
  /// The exit code for any error, if 1 means something else for this verb.
  [[nodiscard]] virtual std::optional<int> error_code() const { return std::nullopt; }
  /// Shell completions for `flag`'s value, or for an argument if `flag` is empty. With nullopt, the shell
  /// offers files.
  virtual std::optional<Strings> complete(const std::string& /*flag*/, const std::string& /*typed*/,
                                          const StringMap& /*environment*/) {
    return std::nullopt;
  }
};

using Verbs = std::vector<std::unique_ptr<Verb>>;

void add_run(Verbs& verbs);
void add_init(Verbs& verbs);
void add_apply(Verbs& verbs);
void add_job_submit(Verbs& verbs);
void add_job_verbs(Verbs& verbs);
void add_job_rerun(Verbs& verbs);
void add_history_verbs(Verbs& verbs);
void add_get_verbs(Verbs& verbs);
void add_why(Verbs& verbs);
void add_diff(Verbs& verbs);
void add_replace(Verbs& verbs);
void add_ui(Verbs& verbs);
void add_top(Verbs& verbs);
void add_usage(Verbs& verbs);
void add_session(Verbs& verbs);
void add_exec_verbs(Verbs& verbs);
void add_suspend_verbs(Verbs& verbs);
void add_log(Verbs& verbs);
void add_create_verbs(Verbs& verbs);
void add_template_verbs(Verbs& verbs);
void add_scale(Verbs& verbs);
void add_delete(Verbs& verbs);
void add_lease_views(Verbs& verbs);
void add_lease_actions(Verbs& verbs);
void add_lint(Verbs& verbs);
void add_render(Verbs& verbs);
void add_import(Verbs& verbs);
void add_crds(Verbs& verbs);
void add_install(Verbs& verbs);
void add_uninstall(Verbs& verbs);
void add_operator(Verbs& verbs);
void add_recorder(Verbs& verbs);
void add_webhook(Verbs& verbs);
void add_version(Verbs& verbs);
void add_completion(Verbs& verbs);

}  // namespace helio::cli
