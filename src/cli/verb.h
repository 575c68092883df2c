#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "base/text.h"

namespace CLI {  // NOLINT(readability-identifier-naming): CLI11's
class App;
}

namespace helio::cli {

/// Declares a verb's flags. It keeps CLI11's header, which is slow to compile, out of the verbs' files.
/// `names` is like "-o,--output"; a variable's value at the time is its default.
class Flags {
 public:
  explicit Flags(CLI::App& command) : command_(command) {}

  void argument(const std::string& name, std::string& value, const std::string& help);
  void option(const std::string& names, std::string& value, const std::string& placeholder,
              const std::string& help);
  void option(const std::string& names, int64_t& value, const std::string& help);
  void option(const std::string& names, double& value, const std::string& help);
  void repeated(const std::string& names, Strings& values, const std::string& placeholder,
                const std::string& help);
  void count(const std::string& names, std::optional<int64_t>& value, const std::string& help);
  void choice(const std::string& names, std::string& value, const Strings& choices, const std::string& help);
  /// Also takes `=true` and `=false`.
  void toggle(const std::string& names, bool& value, const std::string& help);
  /// Accepted for the sake of existing command lines. They do nothing, and help leaves them out.
  void ignored_option(const std::string& names);
  void ignored_toggle(const std::string& names);

 private:
  CLI::App& command_;
};

class Verb {
 public:
  struct Help {
    std::string name;
    std::string summary;
    std::string footer;
  };

  virtual ~Verb() = default;

  [[nodiscard]] virtual Help help() const = 0;
  virtual void declare(Flags& flags) = 0;
  /// Returns the exit code. Throws Error.
  virtual int run(const StringMap& environment) = 0;
};

std::unique_ptr<Verb> run_verb();
std::unique_ptr<Verb> render_verb();
std::unique_ptr<Verb> crds_verb();
std::unique_ptr<Verb> install_verb();
std::unique_ptr<Verb> operator_verb();
std::unique_ptr<Verb> webhook_verb();

/// Parses a command line, without the program's name, and runs its verb.
int run_command_line(Strings arguments, const StringMap& environment);

}  // namespace helio::cli
