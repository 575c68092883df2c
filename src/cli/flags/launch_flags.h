#pragma once

#include "base/time.h"
#include "cli/flags/flags.h"
#include "run/settings.h"

namespace helio::cli {

/// The flags for a run's variables, secrets and storage.
class SettingFlags {
 public:
  void declare(Flags& flags);
  /// Reads the files and the environment that the flags name. Throws Error, which never shows a value.
  [[nodiscard]] run::Settings settings(const StringMap& environment) const;

 private:
  void read_env_files(run::Settings& settings) const;

  Strings variables_;
  Strings env_files_;
  Strings secrets_;
  Strings secrets_from_;
  Strings mounts_;
};

/// The flags that say what happens before and after a run.
struct LifetimeFlags {
  void declare(Flags& flags);
  /// Throws UsageError.
  [[nodiscard]] std::optional<Duration> idle_time() const;

  std::string keep;
  bool detaches = false;
  bool replaces = false;
};

inline constexpr const char* kReplaceHelp = "End a run of this name that is still going";

}  // namespace helio::cli
