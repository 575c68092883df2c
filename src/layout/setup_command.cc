#include "layout/setup_command.h"

#include <algorithm>
#include <cctype>
#include <set>

namespace helio::layout {
namespace {

/// Whether a script could end the shell that is to start Ray afterwards.
bool may_end_its_shell(std::string script) {
  std::ranges::replace_if(script, [](unsigned char c) { return std::isalnum(c) == 0; }, ' ');
  return std::ranges::any_of(split(script, ' '),
                             [](const std::string& word) { return word == "exit" || word == "exec"; });
}

/// `sh -c SCRIPT` or `bash -c -- SCRIPT`, with no other option or argument.
bool is_plain_shell_call(const Strings& words) {
  const std::string program = words[0].substr(words[0].rfind('/') + 1);
  return (program == "sh" || program == "bash") &&
         (words.size() == 3 || (words.size() == 4 && words[2] == "--")) && words[1] == "-c";
}

}  // namespace

Strings command_words(JsonView container) {
  Strings words = container["command"].texts();
  std::ranges::move(container["args"].texts(), std::back_inserter(words));
  return words;
}

std::string setup_script(const Strings& words) {
  // No program has such a name. Manifests written for KubeRay put shell text there.
  if (words.empty() || words[0].empty() || words[0].find_first_of(" \t\n;&|<>$") != std::string::npos)
    return std::string(trim(join(words, " ")));
  // In the same shell, so that Ray gets the variables and the folder that the script sets.
  if (is_plain_shell_call(words) && !may_end_its_shell(words.back()))
    return "eval " + shell_quote(words.back()) + "; set +eu";
  static const std::set<std::string> operators = {"&&", "||", ";", "|", "&", ">", ">>", "<", "2>&1"};
  Strings quoted;
  for (const std::string& word : words) quoted.push_back(operators.contains(word) ? word : shell_word(word));
  return join(quoted, " ");
}

}  // namespace helio::layout
