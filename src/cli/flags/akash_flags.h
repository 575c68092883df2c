#pragma once

#include "akash/export/export.h"
#include "cli/flags/flags.h"

namespace helio::cli {

/// The flags that say what to lease, for both `render` and `run`.
class HardwareFlags {
 public:
  void declare(Flags& flags);
  /// Completes `choices`, with a new token to spare. Throws UsageError.
  void check();

  akash::ExportChoices choices;

 private:
  StringMap counts_;
  Strings gpu_models_;
};

/// `render --to akash`.
class AkashFlags {
 public:
  static constexpr const char* kHeading = "For Akash";

  void declare(Flags& flags);
  /// Throws UsageError.
  void check();
  /// Prints the SDL. Returns the exit code.
  int render(const model::Manifest& manifest, std::string_view format);

 private:
  void read_token();
  void say_where_token_is(const std::string& token) const;

  HardwareFlags hardware_;
  akash::ExportChoices& choices_ = hardware_.choices;
  std::string token_file_;
};

}  // namespace helio::cli
