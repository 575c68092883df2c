#include "cli/flags/launch_flags.h"

#include <algorithm>

#include "base/formats/env_file.h"
#include "base/redaction.h"
#include "cli/terminal.h"
#include "os/files.h"
#include "ray/code/confinement.h"

namespace helio::cli {
namespace {

/// Ray passes a job's variables to each worker in one argument, of which Linux allows 128 KiB.
constexpr size_t kMaxVariableBytes = size_t{96} << 10U;

std::string checked_name(const std::string& name, const char* flag) {
  if (!is_variable_name(name))
    throw UsageError("{}: a variable's name has only letters, digits and _, and no digit first", flag);
  return name;
}

run::Mount mount_in(const std::string& text) {
  const size_t colon = text.rfind(':');
  const os::Path path = colon == std::string::npos
                            ? ""
                            : (os::Path(text.substr(colon + 1)) / "").lexically_normal().parent_path();
  if (colon == 0 || !path.is_absolute() || !path.has_filename())
    throw UsageError("--mount: write {:?} as SOURCE:PATH, with an absolute PATH, such as data:/data", text);
  return {text.substr(0, colon), path};
}

void check_size(const StringMap& values, const char* what) {
  size_t bytes = 0;
  for (const auto& [name, value] : values) {
    if (contains(value, std::string_view("\0", 1))) throw Error("the value of {} is not text", name);
    bytes += name.size() + value.size();
  }
  if (bytes > kMaxVariableBytes)
    throw Error("the {} take {}, and the limit is {}; put large values in files", what, format_bytes(bytes),
                format_bytes(kMaxVariableBytes));
}

}  // namespace

void SettingFlags::declare(Flags& flags) {
  flags.heading("Variables, secrets and data (each may be repeated)");
  flags.repeated("-e,--env", variables_, "NAME=VALUE", "Set an environment variable");
  flags.repeated("--env-file", env_files_, "FILE",
                 "Set the variables in this .env file; tokens and keys become secrets");
  flags.repeated("--secret", secrets_, "NAME",
                 "Pass on this variable of your shell, and keep its value out of records and logs");
  flags.repeated("--secret-from", secrets_from_, "SECRET",
                 "Set each key of this Kubernetes Secret as a variable");
  flags.repeated(
      "--mount", mounts_, "SOURCE:PATH",
      "Give every node this storage at PATH: a PersistentVolumeClaim on Kubernetes, a folder here");
}

void SettingFlags::read_env_files(run::Settings& settings) const {
  for (const std::string& file : env_files_) {
    Strings hidden;
    try {
      for (auto& [name, value] : parse_env_file(os::read_file(file))) {
        const bool is_secret = looks_secret(name, value);
        (is_secret ? settings.variables : settings.secrets).erase(name);
        (is_secret ? settings.secrets : settings.variables)[name] = std::move(value);
        if (is_secret) hidden.push_back(name);
      }
    } catch (const SyntaxError& error) {
      throw error.in_file(file);
    }
    if (hidden.empty()) continue;
    settings.secret_files.emplace_back(file);
    print_note(fmt::format("Passed as secrets from {}: {}", file, abbreviate(join(hidden, ", "), 500)));
  }
}

run::Settings SettingFlags::settings(const StringMap& environment) const {
  run::Settings settings{.secrets_from = secrets_from_};
  read_env_files(settings);
  for (const std::string& text : variables_) {
    const size_t equals = text.find('=');
    const std::string name = checked_name(text.substr(0, equals), "--env");
    if (equals == std::string::npos && !environment.contains(name))
      throw UsageError("--env: write {0}=VALUE, or export {0}", name);
    settings.variables[name] =
        equals == std::string::npos ? lookup(environment, name) : text.substr(equals + 1);
    settings.secrets.erase(name);
  }
  for (const std::string& name : secrets_) {
    // The word may be the value, as after --secret $HF_TOKEN, so it is shown only if it looks like a name.
    const bool is_shown = is_variable_name(name) &&
                          std::ranges::none_of(name, [](unsigned char c) { return std::islower(c) != 0; });
    const bool is_in_file = settings.variables.contains(name) || settings.secrets.contains(name);
    if (!is_variable_name(name) || (lookup(environment, name).empty() && !is_in_file))
      throw UsageError("--secret takes the name of a variable that you have exported, without its value{}",
                       is_shown ? fmt::format(", and {} is not set", name) : "");
    // The console passes what was typed in a file. Its own variables may be its kubeconfig's credentials.
    const bool is_for_console = environment.contains(ray::kCodeRootVariable);
    if (!is_for_console && !lookup(environment, name).empty())
      settings.secrets[name] = lookup(environment, name);
    settings.secrets.emplace(name, lookup(settings.variables, name));
    settings.variables.erase(name);
  }
  for (const std::string& text : mounts_) {
    const run::Mount mount = mount_in(text);
    if (std::ranges::count(settings.mounts, mount.path, &run::Mount::path) > 0)
      throw UsageError("--mount: {} is given twice", mount.path);
    settings.mounts.push_back(mount);
  }
  check_size(settings.variables, "variables");
  check_size(settings.secrets, "secrets");
  return settings;
}

void LifetimeFlags::declare(Flags& flags) {
  flags.option(
      "--keep", keep, "DURATION",
      "Keep the cluster for the next run of this name, until it has been idle this long, such as 30m");
  flags.toggle("-d,--detach", detaches, "Return once the run can go on without this command");
  flags.toggle("--replace", replaces, kReplaceHelp);
}

std::optional<Duration> LifetimeFlags::idle_time() const {
  if (keep.empty()) return std::nullopt;
  if (parse_duration(keep) < 1s || parse_real(keep))
    throw UsageError("--keep: {:?} is not a duration such as 30m or 2h", keep);
  return parse_duration(keep);
}

}  // namespace helio::cli
