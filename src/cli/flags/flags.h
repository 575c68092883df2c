#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/error.h"
#include "base/text.h"

namespace CLI {  // NOLINT(readability-identifier-naming): CLI11's
class App;
class Option;
}  // namespace CLI

namespace helio::cli {

/// The command line cannot be understood.
class UsageError : public Error {
 public:
  using Error::Error;
};

/// Declares and parses a verb's flags. It keeps CLI11's header, which is slow to compile, out of the verbs'
/// files. `names` is like "-o,--output"; a variable's value at the time is its default.
class Flags {
 public:
  struct Description {
    Strings names;  ///< The long one last.
    std::string help;
    bool takes_value;
    Strings choices;
  };

  Flags(const std::string& command, const std::string& summary, const std::string& footer);
  Flags(const Flags&) = delete;
  Flags& operator=(const Flags&) = delete;
  ~Flags();

  /// Help lists the flags that follow under this heading, or not at all if it is empty.
  void heading(std::string text) { heading_ = std::move(text); }

  void argument(const std::string& name, std::string& value, const std::string& help);
  void optional_argument(const std::string& name, std::string& value, const std::string& help);
  /// Declares an argument that may be given any number of times.
  void arguments(const std::string& name, Strings& values, const std::string& help);
  /// Stores all words after `--`, unparsed.
  void trailing(Strings& words) { trailing_ = &words; }

  void option(const std::string& names, std::string& value, const std::string& placeholder,
              const std::string& help);
  void option(const std::string& names, int64_t& value, const std::string& help);
  void option(const std::string& names, double& value, const std::string& help);
  void repeated(const std::string& names, Strings& values, const std::string& placeholder,
                const std::string& help);
  /// `k=v,k=v`, repeatable. As in CSV, a pair in double quotes may hold commas.
  void pairs(const std::string& names, StringMap& values, const std::string& help);
  void count(const std::string& names, std::optional<int64_t>& value, const std::string& help);
  void choice(const std::string& names, std::string& value, const Strings& choices, const std::string& help);
  /// Also takes `=true` and `=false`.
  void toggle(const std::string& names, bool& value, const std::string& help);
  /// Accepted for the sake of existing command lines. They do nothing, and help leaves them out.
  void ignored_option(const std::string& names);
  void ignored_toggle(const std::string& names);

  /// Returns the help text if --help was given. Throws UsageError; the flags before the mistake are still
  /// stored.
  std::optional<std::string> parse(Strings words);
  /// The long names of those flags under `heading` that the user gave.
  [[nodiscard]] Strings given_under(std::string_view heading) const;
  [[nodiscard]] bool has_argument(const std::string& name) const;
  [[nodiscard]] std::vector<Description> describe() const;

 private:
  CLI::Option& file(CLI::Option* option);
  [[nodiscard]] Strings as_cli11_reads(const std::string& word) const;
  void refuse_extras() const;

  std::unique_ptr<CLI::App> command_;
  std::string heading_ = "Options";
  std::map<std::string, Strings> choices_;
  Strings* trailing_ = nullptr;
};

}  // namespace helio::cli
