#include "akash/ray_start.h"

#include <algorithm>

#include <fmt/format.h>

namespace helio::akash {
namespace {

/// The colon keeps the block from being empty, should the script be only comments.
constexpr std::string_view kBlockStart = "{ :\n";
constexpr std::string_view kBlockEnd = "\n}";
constexpr std::string_view kSeparators = ";&|\n()<>";

struct Token {
  size_t start;
  std::string_view text;  ///< Including any quotes.

  [[nodiscard]] bool is_separator() const { return contains(kSeparators, text.substr(0, 1)); }
};

size_t end_of_word(std::string_view script, size_t at) {
  std::string closers;
  for (; at < script.size(); ++at) {
    const char c = script[at];
    const char open = closers.empty() ? '\0' : closers.back();
    if (open != '\0' && c == open) {
      closers.pop_back();
    } else if (open == '\'') {
      continue;
    } else if (c == '\\') {
      ++at;
    } else if (const std::string_view two = script.substr(at, 2); two == "$(" || two == "${") {
      closers += script[++at] == '(' ? ')' : '}';
    } else if (c == '"' || c == '`' || (c == '\'' && open != '"')) {
      closers += c;
    } else if (open == '\0' && (c == ' ' || c == '\t' || contains(kSeparators, {&c, 1}))) {
      break;
    }
  }
  return std::min(at, script.size());
}

std::vector<Token> tokens_of(std::string_view script) {
  std::vector<Token> tokens;
  for (size_t at = 0; at < script.size();) {
    if (script[at] == ' ' || script[at] == '\t' || script.substr(at, 2) == "\\\n") {
      at += script[at] == '\\' ? 2 : 1;
    } else if (script[at] == '#') {
      at = std::min(script.find('\n', at), script.size());
    } else {
      tokens.push_back({at, script.substr(at, std::max<size_t>(end_of_word(script, at) - at, 1))});
      at += tokens.back().text.size();
    }
  }
  return tokens;
}

/// Removes the quotes from a word that is quoted as a whole and has nothing for the shell to expand.
std::optional<std::string> unquoted(std::string_view word) {
  if (word.size() < 2 || word.front() != word.back()) return std::nullopt;
  const std::string_view inner = word.substr(1, word.size() - 2);
  if (word.front() == '\'' && !contains(inner, "'")) return std::string(inner);
  if (word.front() == '"' && inner.find_first_of("\"$`\\") == std::string_view::npos)
    return std::string(inner);
  return std::nullopt;
}

/// Parses `words` into `flags`. Returns whether every word was understood.
bool read_flags(const Strings& words, layout::StartFlags& flags) {
  bool is_understood = true;
  for (size_t i = 0; i < words.size(); ++i) {
    const std::optional<std::string> literal = unquoted(words[i]);
    const std::string word = literal.value_or(words[i]);
    const size_t equals = word.find('=');
    if (!word.starts_with("--")) {
      is_understood = false;
    } else if (equals != std::string::npos) {
      flags[word.substr(2, equals - 2)] =
          literal ? shell_word(word.substr(equals + 1)) : word.substr(equals + 1);
    } else {
      const bool is_switch = word == "--head" || word == "--block" || word.starts_with("--no-") ||
                             word.starts_with("--disable-");
      const bool has_value = !is_switch && i + 1 < words.size() &&
                             !unquoted(words[i + 1]).value_or(words[i + 1]).starts_with('-');
      flags[word.substr(2)] = has_value ? words[++i] : "true";
    }
  }
  return is_understood;
}

bool is_ray(std::string_view word) { return word == "ray" || word.ends_with("/ray"); }

std::string without_last_separator(std::string_view text) {
  text = trim(text);
  if (text.ends_with("&&")) text.remove_suffix(2);
  if (text.ends_with(';')) text.remove_suffix(1);
  return std::string(trim(text));
}

/// Converts `sh OPTION... SCRIPT` to a Script. Options such as -e become a `set` line at its start.
std::optional<Script> script_for_shell(const Strings& options, const std::string& text) {
  Script script;
  std::string settings;
  bool takes_script = false;
  for (const std::string& option : options) {
    const bool is_short = option.starts_with('-') && !option.starts_with("--");
    if (settings.ends_with('o')) {
      settings += " " + option;
    } else if (is_short) {
      std::string letters = option;
      takes_script = std::erase(letters, 'c') > 0 || takes_script;
      script.needs_login = std::erase(letters, 'l') > 0 || script.needs_login;
      std::erase(letters, 'i');
      if (letters != "-") settings += " " + letters;
    } else if (option == "--login") {
      script.needs_login = true;
    } else if (option != "--") {
      return std::nullopt;
    }
  }
  script.text = settings.empty() ? text : fmt::format("set{}\n{}", settings, text);
  return takes_script ? std::optional(script) : std::nullopt;
}

}  // namespace

std::optional<RayStart> RayStart::in(std::string_view script) {
  const std::vector<Token> tokens = tokens_of(script);
  const auto ray = std::ranges::adjacent_find(
      tokens, [](const Token& one, const Token& next) { return is_ray(one.text) && next.text == "start"; });
  if (ray == tokens.end()) return std::nullopt;
  const auto end = std::find_if(ray, tokens.end(), std::mem_fn(&Token::is_separator));
  Strings words;
  std::transform(ray + 2, end, std::back_inserter(words),
                 [](const Token& token) { return std::string(token.text); });
  RayStart start;
  const bool is_understood = read_flags(words, start.flags);
  start.flags_at = ray[1].start + ray[1].text.size();
  start.is_head = start.flags.erase("head") > 0;

  const auto first = ray != tokens.begin() && std::prev(ray)->text == "exec" ? std::prev(ray) : ray;
  start.before = without_last_separator(script.substr(0, first->start));
  const bool starts_command =
      first == tokens.begin() || (std::prev(first)->is_separator() && !start.before.ends_with('|'));
  const bool is_last = std::all_of(
      end, tokens.end(), [](const Token& token) { return token.text == "\n" || token.text == ";"; });
  start.is_plain = is_understood && starts_command && is_last && ray->text == "ray" &&
                   !contains(start.before, "ray start");
  return start;
}

std::string RayStart::flag(std::string_view name) const {
  const std::string word = lookup(flags, name);
  return unquoted(word).value_or(word);
}

int64_t RayStart::number(std::string_view name, int64_t fallback) const {
  return parse_integer(flag(name)).value_or(fallback);
}

std::string RayStart::joining(const layout::HeadAddress& head, const std::string& script) const {
  const std::string address = flag("address");
  const size_t at = script.find(address, script.find("--address", flags_at));
  if (is_head || address.empty() || contains(address, "$") || at == std::string::npos) return script;
  return std::string(script).replace(at, address.size(), head.text());
}

Script Script::of(const Strings& words) {
  const std::string program = words.empty() ? "" : words.front().substr(words.front().rfind('/') + 1);
  if (words.size() >= 3 && (program == "sh" || program == "bash")) {
    if (std::optional<Script> script = script_for_shell({words.begin() + 1, words.end() - 1}, words.back()))
      return *script;
  }
  Strings quoted;
  std::ranges::transform(words, std::back_inserter(quoted), shell_word);
  return {join(quoted, " ")};
}

std::string wait_for(const layout::HeadAddress& head) {
  // Wait in a loop, because a provider ends the lease of a service that keeps exiting.
  return fmt::format(
      "until ray health-check --address={0} >/dev/null 2>&1; do echo Waiting for {0}; sleep 2; done\n",
      head.text());
}

std::string without_added_lines(std::string_view script, const layout::HeadAddress& head) {
  std::string rest = std::string(script) + "\n";
  for (const std::string& line : {wait_for(head), std::string(kRaiseFileLimit), std::string(kRefuseOldRay)})
    rest = replace_all(rest, line, "");
  return std::string(trim(rest));
}

std::string as_one_command(const std::string& script) {
  const bool is_simple = script.find_first_of("\n#") == std::string::npos && !script.ends_with('&');
  return is_simple ? script : fmt::format("{}{}{}", kBlockStart, script, kBlockEnd);
}

std::string from_one_command(std::string_view command) {
  if (!command.starts_with(kBlockStart) || !command.substr(kBlockStart.size()).ends_with(kBlockEnd))
    return std::string(command);
  return std::string(
      command.substr(kBlockStart.size(), command.size() - kBlockStart.size() - kBlockEnd.size()));
}

}  // namespace helio::akash
