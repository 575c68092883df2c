#include "cli/command_line.h"

#include <algorithm>

#include "cli/commands/completion.h"
#include "cli/menu.h"
#include "cli/terminal.h"
#include "ray/code/confinement.h"
#include "ray/dashboard_client.h"

namespace helio::cli {
namespace {

constexpr int kUsageError = 2;

int answer_without_verb(const Menu& menu, const Menu::Choice& choice) {
  const auto has = [&](const char* flag) { return std::ranges::count(choice.rest, flag) > 0; };
  if (has("--version")) {
    print_result("helio " HELIO_VERSION "\n");
  } else if (choice.rest.empty() || has("--help") || has("-h")) {
    print_result(menu.help(choice.family));
  } else {
    throw UsageError("a command is missing; see {} --help", trim(program_name() + " " + choice.family));
  }
  return 0;
}

int run_verb(Verb& verb, Strings words, const StringMap& environment) {
  const Verb::Help help = verb.help();
  const std::string command = program_name() + " " + help.name;
  Flags flags(command, help.summary,
              as_invoked(help.footer) + (help.footer.empty() || help.examples.empty() ? "" : "\n\n") +
                  examples_section(help.examples));
  verb.declare(flags);
  try {
    const std::optional<std::string> help_text = flags.parse(std::move(words));
    if (!help_text) return verb.run(environment);
    print_result(*help_text);
    return 0;
  } catch (const UsageError& error) {
    throw UsageError("{}; see {} --help", error.what(), command);
  } catch (const ray::TokenRefused& error) {
    throw Error("{}; put the cluster's token in RAY_AUTH_TOKEN", error.what());
  }
}

}  // namespace

int run_command_line(const std::string& program, Strings words, const StringMap& environment) {
  const std::string file = os::Path(program).filename();
  const bool is_plugin = file.starts_with("kubectl");
  if (is_plugin) set_program_name("kubectl ray");
  if (file.starts_with("kubectl_complete")) words.insert(words.begin(), "__complete");
  ray::confine_code_to(lookup(environment, ray::kCodeRootVariable));
  const Menu menu;
  std::optional<int> error_code;
  if (!words.empty() && words.front().starts_with("__complete")) {
    print_result(complete(menu, {words.begin() + 1, words.end()}, environment));
    return 0;
  }
  if (!words.empty() && words.front() == "help") {
    words.erase(words.begin());
    words.emplace_back("--help");
  }
  try {
    Menu::Choice choice = menu.choose(words);
    if (choice.verb == nullptr) return answer_without_verb(menu, choice);
    error_code = choice.verb->error_code();
    return run_verb(*choice.verb, std::move(choice.rest), environment);
  } catch (const UsageError& error) {
    print_error(error.what());
    return error_code.value_or(is_plugin ? 1 : kUsageError);
  } catch (const std::exception& error) {
    if (!error_code) throw;
    print_error(error.what());
    return *error_code;
  }
}

}  // namespace helio::cli
