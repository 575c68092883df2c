#include "cli/verb.h"

#include <algorithm>

#include <CLI/CLI.hpp>

#include "cli/terminal.h"

namespace helio::cli {
namespace {

constexpr int kUsageError = 2;

/// The flags of KubeRay and of Google's webhook are Go's, for which -name and --name are the same.
void double_the_dashes(const CLI::App& command, Strings& arguments) {
  for (auto& argument : arguments) {
    if (argument.size() > 2 && argument[0] == '-' && argument[1] != '-' &&
        command.get_option_no_throw("-" + argument.substr(0, argument.find('='))) != nullptr) {
      argument.insert(0, "-");
    }
  }
}

std::string usage_error(const CLI::App& program, const CLI::ParseError& error, const Strings& verb_names) {
  if (!program.get_subcommands().empty()) {
    return std::string(error.what()) + "; see helio " + program.get_subcommands().front()->get_name() +
           " --help";
  }
  const Strings unknown = program.remaining();
  if (unknown.empty()) return std::string(error.what()) + "; see helio --help";
  const auto guess = closest_word(unknown.front(), verb_names);
  return "helio has no " + unknown.front() +
         (guess ? "; did you mean " + *guess + "?" : "; see helio --help");
}

}  // namespace

void Flags::argument(const std::string& name, std::string& value, const std::string& help) {
  command_.add_option(name, value, help)->required()->option_text(" ");
}

void Flags::option(const std::string& names, std::string& value, const std::string& placeholder,
                   const std::string& help) {
  command_.add_option(names, value, help)->type_name(placeholder)->capture_default_str();
}

void Flags::option(const std::string& names, int64_t& value, const std::string& help) {
  command_.add_option(names, value, help)->type_name("N")->capture_default_str();
}

void Flags::option(const std::string& names, double& value, const std::string& help) {
  command_.add_option(names, value, help)->type_name("N")->capture_default_str();
}

void Flags::repeated(const std::string& names, Strings& values, const std::string& placeholder,
                     const std::string& help) {
  command_.add_option(names, values, help)->type_name(placeholder)->take_all()->allow_extra_args(false);
}

void Flags::count(const std::string& names, std::optional<int64_t>& value, const std::string& help) {
  const auto store = [&value, names](const std::string& text) {
    value = parse_integer(text);
    if (value.value_or(-1) < 0) throw CLI::ValidationError(names, text + " is not a count");
  };
  command_.add_option_function<std::string>(names, store, help)->type_name("N");
}

void Flags::choice(const std::string& names, std::string& value, const Strings& choices,
                   const std::string& help) {
  command_.add_option(names, value, help)
      ->check(CLI::IsMember(choices))
      ->option_text(join(choices, "|") + "=" + value);
}

void Flags::toggle(const std::string& names, bool& value, const std::string& help) {
  command_.add_flag(names, value, help);
}

void Flags::ignored_option(const std::string& names) { command_.add_option(names)->group(""); }

void Flags::ignored_toggle(const std::string& names) { command_.add_flag(names)->group(""); }

int run_command_line(Strings arguments, const StringMap& environment) {
  CLI::App program("Heliostat runs Ray clusters and jobs from ray.io/v1 manifests, here or on Kubernetes.",
                   "helio");
  program.set_version_flag("--version", "helio " HELIO_VERSION);
  program.require_subcommand(1);
  program.option_defaults()->take_last();
  program.get_formatter()->column_width(40);

  std::map<std::string, std::unique_ptr<Verb>> verbs;
  Strings verb_names;
  for (const auto make : {run_verb, render_verb, crds_verb, install_verb, operator_verb, webhook_verb}) {
    std::unique_ptr<Verb> verb = make();
    const Verb::Help help = verb->help();
    Flags flags(*program.add_subcommand(help.name, help.summary)->footer(help.footer));
    verb->declare(flags);
    verb_names.push_back(help.name);
    verbs[help.name] = std::move(verb);
  }

  if (arguments.empty()) arguments.emplace_back("--help");
  if (verbs.contains(arguments.front()))
    double_the_dashes(*program.get_subcommand(arguments.front()), arguments);
  std::ranges::reverse(arguments);
  Strings reversed;
  for (const std::string& argument : arguments) {
    // CLI11 would give `--flag=` the next word; Helm charts mean the empty text by it.
    const bool empty_value = argument.starts_with("--") && argument.find('=') == argument.size() - 1;
    if (empty_value) reversed.emplace_back();
    reversed.push_back(argument.substr(0, argument.size() - (empty_value ? 1 : 0)));
  }
  try {
    program.parse(reversed);
  } catch (const CLI::Success& request) {
    return program.exit(request);
  } catch (const CLI::ParseError& error) {
    print_error(usage_error(program, error, verb_names));
    return kUsageError;
  }
  return verbs.at(program.get_subcommands().front()->get_name())->run(environment);
}

}  // namespace helio::cli
