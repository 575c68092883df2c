#include "cli/flags/flags.h"

#include <algorithm>

#include <CLI/CLI.hpp>

namespace helio::cli {
namespace {

/// Splits `a=1,b=2` as kubectl does. If there is only one `=`, commas belong to the value.
Strings split_pairs(const std::string& text) {
  if (std::ranges::count(text, '=') == 1 && !text.starts_with('"')) return {text};
  Strings pairs(1);
  bool is_quoted = false;
  for (size_t i = 0; i < text.size(); ++i) {
    const bool is_doubled_quote = is_quoted && text.substr(i, 2) == "\"\"";
    if (is_doubled_quote) {
      pairs.back() += text[++i];
    } else if (text[i] == '"' && (is_quoted || pairs.back().empty())) {
      is_quoted = !is_quoted;
    } else if (text[i] == ',' && !is_quoted) {
      pairs.emplace_back();
    } else {
      pairs.back() += text[i];
    }
  }
  std::erase(pairs, "");
  return pairs;
}

}  // namespace

Flags::Flags(const std::string& command, const std::string& summary, const std::string& footer)
    : command_(std::make_unique<CLI::App>(summary, command)) {
  command_->footer(footer)->allow_extras();
  command_->option_defaults()->take_last();
  command_->get_formatter()->column_width(44);
}

Flags::~Flags() = default;

CLI::Option& Flags::file(CLI::Option* option) { return *option->group(heading_); }

void Flags::argument(const std::string& name, std::string& value, const std::string& help) {
  command_->add_option(name, value, help)->required()->option_text(" ");
}

void Flags::optional_argument(const std::string& name, std::string& value, const std::string& help) {
  command_->add_option(name, value, help)->option_text(" ");
}

void Flags::arguments(const std::string& name, Strings& values, const std::string& help) {
  file(command_->add_option(name, values, help)).take_all()->option_text(" ");
}

void Flags::option(const std::string& names, std::string& value, const std::string& placeholder,
                   const std::string& help) {
  file(command_->add_option(names, value, help)).type_name(placeholder)->capture_default_str();
}

void Flags::option(const std::string& names, int64_t& value, const std::string& help) {
  file(command_->add_option(names, value, help)).type_name("N")->capture_default_str();
}

void Flags::option(const std::string& names, double& value, const std::string& help) {
  file(command_->add_option(names, value, help)).type_name("N")->capture_default_str();
}

void Flags::repeated(const std::string& names, Strings& values, const std::string& placeholder,
                     const std::string& help) {
  file(command_->add_option(names, values, help)).type_name(placeholder)->take_all()->allow_extra_args(false);
}

void Flags::pairs(const std::string& names, StringMap& values, const std::string& help) {
  const auto store = [&values, names](const std::string& text) {
    for (const std::string& pair : split_pairs(text)) {
      const size_t equals = pair.find('=');
      if (equals == 0 || equals == std::string::npos)
        throw UsageError("{}: write {:?} as KEY=VALUE", names, pair);
      values[pair.substr(0, equals)] = pair.substr(equals + 1);
    }
  };
  file(command_->add_option(names)).description(help)->type_name("K=V,...")->take_all()->each(store);
}

void Flags::count(const std::string& names, std::optional<int64_t>& value, const std::string& help) {
  const auto store = [&value, names](const std::string& text) {
    value = parse_integer(text);
    if (!value || *value > INT32_MAX)
      throw UsageError("{}: {} is not a count", split(names, ',').back(), text);
    if (*value < 0)
      throw UsageError("{} must be greater than or equal to 0; {} is not a count", split(names, ',').back(),
                       text);
  };
  file(command_->add_option_function<std::string>(names, store, help)).type_name("N");
}

void Flags::choice(const std::string& names, std::string& value, const Strings& choices,
                   const std::string& help) {
  CLI::Option& option = file(command_->add_option(names, value, help));
  option.check(CLI::IsMember(choices))->option_text(join(choices, "|") + (value.empty() ? "" : "=" + value));
  choices_[option.get_name()] = choices;
}

void Flags::toggle(const std::string& names, bool& value, const std::string& help) {
  file(command_->add_flag(names, value, help));
}

void Flags::ignored_option(const std::string& names) { command_->add_option(names)->group(""); }

void Flags::ignored_toggle(const std::string& names) { command_->add_flag(names)->group(""); }

/// Translates Go's flag syntax, which users' scripts rely on, for CLI11: -name is --name, -n=x is -n x, and
/// --name= gives an empty value.
Strings Flags::as_cli11_reads(const std::string& word) const {
  const size_t equals = word.find('=');
  std::string name = word.substr(0, equals);
  if (name.size() < 2 || name[0] != '-') return {word};
  if (name.size() > 2 && name[1] != '-') name.insert(0, "-");
  const CLI::Option* option = command_->get_option_no_throw(name);
  if (option == nullptr) return {word};
  if (equals == std::string::npos) return {name};
  if (option->get_items_expected_max() > 0) return {name, word.substr(equals + 1)};
  return {"--" + option->get_single_name() + word.substr(equals)};
}

std::optional<std::string> Flags::parse(Strings words) {
  if (const auto dashes = std::ranges::find(words, "--"); trailing_ != nullptr && dashes != words.end()) {
    trailing_->assign(dashes + 1, words.end());
    words.erase(dashes, words.end());
  }
  Strings reversed;
  for (const std::string& word : words) std::ranges::move(as_cli11_reads(word), std::back_inserter(reversed));
  std::ranges::reverse(reversed);
  try {
    command_->parse(reversed);
  } catch (const CLI::Success&) {
    return command_->help();
  } catch (const CLI::ParseError& error) {
    refuse_extras();
    throw UsageError(error.what());
  }
  refuse_extras();
  return std::nullopt;
}

void Flags::refuse_extras() const {
  Strings extras = command_->remaining();
  std::erase(extras, "--");
  if (extras.empty()) return;
  const std::string name = extras.front().substr(0, extras.front().find('='));
  if (!name.starts_with('-')) throw UsageError("the argument {:?} was not expected", extras.front());
  Strings known;
  for (const Description& flag : describe()) known.push_back(flag.names.back());
  const std::optional<std::string> guess = closest_word(name, known);
  const char* hint =
      trailing_ != nullptr && trailing_->empty() ? " (a command and its flags go after --)" : "";
  throw UsageError("there is no flag {}{}", name, guess ? fmt::format(" (did you mean {}?)", *guess) : hint);
}

Strings Flags::given_under(std::string_view heading) const {
  Strings names;
  for (const CLI::Option* option : command_->get_options()) {
    if (option->get_group() == heading && option->count() > 0) names.push_back(option->get_name());
  }
  return names;
}

bool Flags::has_argument(const std::string& name) const {
  return command_->get_option_no_throw(name) != nullptr;
}

std::vector<Flags::Description> Flags::describe() const {
  std::vector<Description> all;
  for (const CLI::Option* option :
       command_->get_options([](const CLI::Option* one) { return one->nonpositional(); })) {
    Strings names;
    for (const std::string& name : option->get_snames()) names.push_back("-" + name);
    for (const std::string& name : option->get_lnames()) names.push_back("--" + name);
    const auto choices = choices_.find(option->get_name());
    all.push_back({names, option->get_description(), option->get_items_expected_max() > 0,
                   choices == choices_.end() ? Strings() : choices->second});
  }
  return all;
}

}  // namespace helio::cli
