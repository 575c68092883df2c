#include "layout/setup_command.h"

#include <algorithm>
#include <cctype>

namespace helio::layout {
namespace {

/// Whether `script` might `exit` or `exec`, and so end the shell before it starts Ray.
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
  // Such a first word is not a program's name: manifests written for KubeRay put shell scripts there.
  if (words.empty() || words[0].empty() || words[0].find_first_of(" \t\n;&|<>$") != std::string::npos)
    return std::string(trim(join(words, " ")));
  // Run it in the same shell, so that Ray inherits the variables and working directory that it sets.
  if (is_plain_shell_call(words) && !may_end_its_shell(words.back()))
    return "eval " + shell_quote(words.back()) + "; set +eu";
  Strings quoted;
  for (const std::string& word : words)
    quoted.push_back(is_one_of(word, {"&&", "||", ";", "|", "&", ">", ">>", "<", "2>&1"}) ? word
                                                                                          : shell_word(word));
  return join(quoted, " ");
}

}  // namespace helio::layout
