#include "console/actions/command.h"

#include "base/formats/env_file.h"
#include "console/call.h"
#include "history/record.h"
#include "model/kinds.h"
#include "remote/objects.h"

namespace helio::console {
namespace {

std::string plain_word(JsonView value, std::string_view what) {
  const std::string word = value.text();
  if (word.empty() || word.starts_with('-') || printable(word) != word)
    throw Error("{}: {:?} is not a value that it takes", what, abbreviate(word, 100));
  return word;
}

void add_flag(const std::string& flag, JsonView value, Command& command) {
  if (!value.text().empty()) command.words.insert(command.words.end(), {flag, plain_word(value, flag)});
}

std::string run_id_in(JsonView request) {
  if (!history::is_run_id(request["run"].text())) throw Error("that is not the id of a run");
  return request["run"].text();
}

std::string reference_in(JsonView request) {
  return remote::reference_to(remote::ray_ref(request["kind"].text(), "", request["name"].text()));
}

/// What `helio run` and `helio job rerun` have in common.
void add_job(JsonView request, Command& command) {
  command.words.insert(command.words.end(), {"--detach", "--no-wait", "--name",
                                             remote::checked_name(model::kRayJob, request["name"].text())});
  command.entrypoint = trim(request["entrypoint"].text());
  for (const JsonView variable : request["variables"].items()) {
    const std::string name = variable["name"].text();
    if (!is_variable_name(name))
      throw Error("a variable's name has only letters, digits and _, and no digit first");
    if (variable["isSecret"].is_true()) {
      command.secrets[name] = variable["value"].text();
    } else {
      command.words.insert(command.words.end(), {"--env", name + "=" + variable["value"].text()});
    }
  }
  if (!command.secrets.empty()) command.words.insert(command.words.end(), {"--env-file", kSecretsName});
  for (const auto& secret : command.secrets)
    command.words.insert(command.words.end(), {"--secret", secret.first});
}

Command submission(JsonView request) {
  Command command{{"run", "--on", "kubernetes", "--working-dir", kCodeFolder}};
  for (const std::string flag : {"pool", "image", "head-cpu", "head-memory", "worker-replicas",
                                 "worker-template", "worker-cpu", "worker-memory", "worker-gpu"})
    add_flag("--" + flag, request["flags"][flag], command);
  add_job(request, command);
  return command;
}

Command scaling(JsonView request) {
  Command command{{"scale", "cluster", remote::checked_name(model::kRayCluster, request["name"].text())}};
  add_flag("--worker-group", request["group"], command);
  add_flag("--replicas", request["replicas"], command);
  add_flag("--min-replicas", request["min"], command);
  add_flag("--max-replicas", request["max"], command);
  return command;
}

Command command_in_namespace(const std::string& action, JsonView request) {
  if (action == "submit") return submission(request);
  if (action == "scale") return scaling(request);
  if (action == "create") return {{"apply", "-f", kManifestName}};
  if (action == "edit") return {{"replace", "-f", kManifestName}};
  if (action == "diff")
    return {.words = {"diff", "--replace", "-f", kManifestName}, .exits_1_on_findings = true};
  if (action == "suspend" || action == "resume") return {{action, reference_in(request)}};
  if (action == "delete") return {{"delete", reference_in(request), "--yes"}};
  if (action == "forget") return {{"history", "delete", run_id_in(request), "--yes"}};
  if (action == "rerun") {
    Command command{{"job", "rerun", run_id_in(request)}};
    add_job(request, command);
    return command;
  }
  if (action != "stop") throw remote::NotFound("the console has no action {:?}", abbreviate(action, 100));
  Command command{{"job", "stop", plain_word(request["name"], "the job's name"), "--no-wait"}};
  add_flag("--cluster-name", request["cluster"], command);
  return command;
}

}  // namespace

std::string Command::text(const Strings& kube_flags) const {
  std::string line = "helio";
  for (const std::string& word : words) line += " " + shell_word(word);
  for (const std::string& flag : kube_flags)
    line += " " + (flag.starts_with("--token=") ? "--token=TOKEN" : shell_word(flag));
  return entrypoint.empty() ? line : line + " -- " + shell_word(entrypoint);
}

Command command_for(const std::string& action, JsonView request, bool is_local) {
  if (is_local && action != "forget")
    throw Error("on this machine the console only deletes runs; start one with helio run");
  if (is_local) return {{"history", "delete", run_id_in(request), "--yes", "--on", "local"}};
  if (action == "lint") return {.words = {"lint", kManifestName, "-o", "json"}, .exits_1_on_findings = true};
  Command command = command_in_namespace(action, request);
  command.words.insert(command.words.end(), {"-n", checked_namespace(request["namespace"].text())});
  return command;
}

}  // namespace helio::console
