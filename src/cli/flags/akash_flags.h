#pragma once

#include "akash/export/export.h"
#include "cli/flags/flags.h"

namespace helio::cli {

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

  akash::ExportChoices choices_;
  StringMap counts_;
  Strings gpu_models_;
  std::string token_file_;
};

}  // namespace helio::cli
