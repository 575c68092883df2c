#include "cli/commands/completion.h"

#include <algorithm>

#include "cli/terminal.h"

namespace helio::cli {
namespace {

constexpr const char* kOfferFiles = ":0\n";
constexpr const char* kOfferNoFiles = ":4\n";

constexpr const char* kBash = R"sh(_helio() {
  local line words
  read -ra words <<<"${COMP_LINE:0:COMP_POINT}"
  [[ ${COMP_LINE:COMP_POINT-1:1} != ' ' ]] || words+=('')
  COMPREPLY=()
  while IFS= read -r line; do
    case $line in
      :0) compopt -o default 2>/dev/null || true ;;
      :*) ;;
      *) COMPREPLY+=("${line%%$'\t'*}") ;;
    esac
  done < <("$1" __complete "${words[@]:1}" 2>/dev/null)
}
complete -F _helio helio
)sh";

constexpr const char* kZsh = R"sh(#compdef helio
_helio() {
  local -a lines=("${(@f)$($words[1] __complete "${(@)words[2,CURRENT]}" 2>/dev/null)}")
  if [[ $lines[-1] == :0 ]]; then _files; return; fi
  [[ $words[CURRENT] == -*=* ]] && compset -P 1 '*='
  lines=("${(@)lines[1,-2]//:/\\:}")
  lines=("${(@)lines//$'\t'/:}")
  _describe helio lines
}
compdef _helio helio
)sh";

constexpr const char* kFish = R"sh(function __helio_complete
    set -l words (commandline -opc)
    set -l typed (commandline -ct)
    set -l lines ($words[1] __complete $words[2..-1] "$typed" 2>/dev/null)
    if test "$lines[-1]" = :0
        __fish_complete_path "$typed"
    else
        set -l flag (string match -r -- '^-[^=]*=' "$typed")
        string match -v -- ':*' $lines | string replace -r -- '^' "$flag"
    end
end
complete -c helio -f -a '(__helio_complete)'
)sh";

std::string offer(const std::vector<Menu::Entry>& entries, const std::string& typed) {
  std::string lines;
  for (const Menu::Entry& entry : entries) {
    // Names come from the cluster and end up on the command line, so skip any with shell syntax.
    const bool is_plain = entry.word == printable(entry.word) &&
                          entry.word.find_first_of(" $`;&|<>()'\"\\") == std::string::npos;
    if (is_plain && entry.word.starts_with(typed))
      lines += entry.word + (entry.summary.empty() ? "" : "\t" + entry.summary) + "\n";
  }
  return lines + kOfferNoFiles;
}

std::string offer(const std::optional<Strings>& words, const std::string& typed) {
  if (!words) return kOfferFiles;
  std::vector<Menu::Entry> entries;
  for (const std::string& word : *words) entries.push_back({word, ""});
  return offer(entries, typed);
}

std::string complete_for(Verb& verb, Strings before, std::string typed, const StringMap& environment) {
  if (std::ranges::count(before, "--") > 0) return kOfferFiles;
  Flags flags("", "", "");
  verb.declare(flags);
  const std::vector<Flags::Description> known = flags.describe();
  if (const size_t equals = typed.find('='); typed.starts_with('-') && equals != std::string::npos) {
    before.push_back(typed.substr(0, equals));
    typed.erase(0, equals + 1);
  }
  const auto open = std::ranges::find_if(known, [&](const auto& flag) {
    return flag.takes_value && !before.empty() && std::ranges::count(flag.names, before.back()) > 0;
  });
  if (open == known.end() && typed.starts_with('-')) {
    std::vector<Menu::Entry> entries;
    entries.reserve(known.size());
    for (const Flags::Description& flag : known) entries.push_back({flag.names.back(), flag.help});
    return offer(entries, typed);
  }
  if (open != known.end() && !open->choices.empty()) return offer(open->choices, typed);
  if (open != known.end()) before.pop_back();
  try {
    flags.parse(std::move(before));
  } catch (const UsageError&) {  // NOLINT(bugprone-empty-catch): the line is not finished yet
  }
  return offer(verb.complete(open == known.end() ? "" : open->names.back(), typed, environment), typed);
}

class Completion final : public Verb {
 public:
  [[nodiscard]] Help help() const override {
    return {
        .name = "completion",
        .summary = "Print a shell script that completes commands, flags and names",
        .footer =
            "For kubectl ray, put kubectl_complete-ray on your PATH; kubectl's own completion then uses it.",
        .examples = {"helio completion bash > ~/.local/share/bash-completion/completions/helio",
                     "source <(helio completion zsh)"}};
  }

  void declare(Flags& flags) override { flags.argument("SHELL", shell_, "bash, zsh or fish"); }

  int run(const StringMap& /*environment*/) override {
    const std::string script = lookup({{"bash", kBash}, {"zsh", kZsh}, {"fish", kFish}}, shell_);
    if (script.empty()) throw UsageError("{:?} is not bash, zsh or fish", shell_);
    print_result(script);
    return 0;
  }

  std::optional<Strings> complete(const std::string& /*flag*/, const std::string& /*typed*/,
                                  const StringMap& /*environment*/) override {
    return Strings{"bash", "zsh", "fish"};
  }

 private:
  std::string shell_;
};

}  // namespace

std::string complete(const Menu& menu, Strings words, const StringMap& environment) try {
  if (words.empty()) words.emplace_back();
  const std::string typed = words.back();
  words.pop_back();
  Menu::Choice choice = menu.choose(words);
  if (choice.verb == nullptr) return offer(menu.entries(choice.family), typed);
  return complete_for(*choice.verb, std::move(choice.rest), typed, environment);
} catch (const Error&) {
  return kOfferNoFiles;
}

void add_completion(Verbs& verbs) { verbs.push_back(std::make_unique<Completion>()); }

}  // namespace helio::cli
