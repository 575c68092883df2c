#include "cli/menu.h"

#include <algorithm>

#include "base/formats/table.h"
#include "cli/flags/kube_flags.h"
#include "cli/terminal.h"

namespace helio::cli {
namespace {

std::string family_of(const Verb::Help& help) {
  return contains(help.name, " ") ? split(help.name, ' ').front() : "";
}

std::string family_summary(const std::string& family) {
  if (family == "job") return "Submit a job with local code; list, follow and stop jobs";
  if (family == "history") return "List past and present runs, or delete some from the history";
  if (family == "akash")
    return "List, extend and close the leases of helio run --on akash, or come back to one";
  if (family == "get") return "List clusters, groups, nodes, jobs, services or templates, or print a token";
  if (family == "create")
    return "Create a cluster, a group of workers or a compute template, with no manifest";
  return "Change the size of a group of workers";
}

bool is_global_flag_with_value(const std::string& word) {
  Flags flags("", "", "");
  KubeFlags globals;
  globals.declare(flags);
  return std::ranges::any_of(flags.describe(), [&](const Flags::Description& flag) {
    return flag.takes_value && std::ranges::count(flag.names, word) > 0;
  });
}

}  // namespace

std::string examples_section(const Strings& examples) {
  if (examples.empty()) return "";
  return replace_all("Examples:\n  " + join(examples, "\n  "), "helio ", program_name() + " ");
}

Menu::Menu() {
  for (const auto add : {add_run,           add_init,       add_apply,        add_diff,
                         add_replace,       add_job_submit, add_job_verbs,    add_job_rerun,
                         add_history_verbs, add_get_verbs,  add_why,          add_top,
                         add_usage,         add_ui,         add_session,      add_exec_verbs,
                         add_suspend_verbs, add_log,        add_create_verbs, add_template_verbs,
                         add_scale,         add_delete,     add_lease_views,  add_lease_actions,
                         add_lint,          add_render,     add_import,       add_crds,
                         add_install,       add_uninstall,  add_operator,     add_recorder,
                         add_webhook,       add_version,    add_completion}) {
    add(verbs_);
  }
}

bool Menu::step(const std::string& word, Choice& choice) const {
  for (const std::unique_ptr<Verb>& verb : verbs_) {
    const Verb::Help help = verb->help();
    const std::string family = family_of(help);
    if (choice.family.empty() && !family.empty() && family == (word == "list" ? "get" : word)) {
      choice.family = family;
      return true;
    }
    if (choice.family == family &&
        (split(help.name, ' ').back() == word || std::ranges::count(help.aliases, word) > 0)) {
      choice.verb = verb.get();
      return true;
    }
  }
  return false;
}

bool Menu::choose_default(Choice& choice) const { return choice.family == "history" && step("list", choice); }

Menu::Choice Menu::choose(const Strings& words) const {
  Choice choice;
  std::string open_flag;
  for (const std::string& word : words) {
    const std::string flag =
        std::exchange(open_flag, word.starts_with('-') && !contains(word, "=") ? word : "");
    const bool may_name_verb = choice.verb == nullptr && !word.starts_with('-') &&
                               (flag.empty() || !is_global_flag_with_value(flag));
    if (may_name_verb && step(word, choice)) continue;
    if (may_name_verb && flag.empty() && !choose_default(choice)) refuse(word, choice.family);
    choice.rest.push_back(word);
  }
  if (choice.verb == nullptr) choose_default(choice);
  return choice;
}

void Menu::refuse(const std::string& word, const std::string& family) const {
  Strings words;
  for (const Entry& entry : entries(family)) words.push_back(entry.word);
  const std::string command = std::string(trim(program_name() + " " + family));
  const std::optional<std::string> guess = closest_word(word, words);
  throw UsageError("{} has no {}; {}", command, word,
                   guess ? "did you mean " + *guess + "?" : "see " + command + " --help");
}

std::vector<Menu::Entry> Menu::entries(const std::string& family) const {
  std::vector<Entry> found;
  for (const std::unique_ptr<Verb>& verb : verbs_) {
    const Verb::Help help = verb->help();
    const std::string own_family = family_of(help);
    if (own_family == family) {
      found.push_back({split(help.name, ' ').back(), help.summary});
    } else if (family.empty() && std::ranges::count(found, own_family, &Entry::word) == 0) {
      found.push_back({own_family, family_summary(own_family)});
    }
  }
  return found;
}

std::string Menu::help(const std::string& family) const {
  std::vector<Strings> rows;
  for (const Entry& entry : entries(family)) rows.push_back({"  " + entry.word, entry.summary});
  Strings examples;
  for (const std::unique_ptr<Verb>& verb : verbs_) {
    const Verb::Help own = verb->help();
    if (examples.size() < 2 && !own.examples.empty() && (family.empty() || family_of(own) == family))
      examples.push_back(own.examples.front());
  }
  const std::string command = std::string(trim(program_name() + " " + family));
  return fmt::format("{}\nUsage: {} COMMAND [OPTIONS]\n\nCommands:\n{}\n{}\n\nFor more: {} COMMAND --help\n",
                     family.empty()
                         ? "Heliostat runs Ray clusters, jobs and services, here, on Kubernetes or on Akash."
                         : family_summary(family),
                     command, TableWriter().lines(rows), examples_section(examples), command);
}

}  // namespace helio::cli
