#include "kube/auth/issuers.h"
#include "os/process.h"
#include "os/system.h"

namespace helio::kube {
namespace {

/// Applies only to non-interactive runs, in which nobody can be typing a password.
constexpr Duration kUnattendedTimeout = 120s;

os::Command command_for(const ExecPlugin& plugin, bool interactive) {
  const auto program = os::find_program(plugin.command, lookup(plugin.environment, "PATH"));
  if (!program) {
    throw Error("the credential plugin {} is not installed{}", plugin.command,
                plugin.install_hint.empty() ? "" : "\n" + plugin.install_hint);
  }
  Json info = JsonObject{{"apiVersion", plugin.api_version}, {"kind", "ExecCredential"}};
  value_at(info, {"spec", "interactive"}) = interactive;
  if (!plugin.cluster_info.is_null()) value_at(info, {"spec", "cluster"}) = plugin.cluster_info;

  os::Command command{.argv = plugin.arguments, .environment = plugin.environment};
  command.argv.insert(command.argv.begin(), *program);
  command.environment["KUBERNETES_EXEC_INFO"] = to_json_text(info);
  return command;
}

IssuedCredential read_reply(const ExecPlugin& plugin, const os::Output& output) {
  if (output.exit_code != 0) throw Error("it exited with code {}", output.exit_code);
  const Json json = parse_json(output.text);
  const JsonView reply = json;
  if (reply["apiVersion"].text() != plugin.api_version) {
    throw Error("it answered in {:?}, but the kubeconfig says {}", reply["apiVersion"].text(),
                plugin.api_version);
  }
  const JsonView status = reply["status"];
  IssuedCredential issued{.token = status["token"].text(),
                          .certificate = status["clientCertificateData"].text(),
                          .key = status["clientKeyData"].text(),
                          .expires = parse_time(status["expirationTimestamp"].text())};
  if (issued.certificate.empty() != issued.key.empty() || (issued.token.empty() && issued.key.empty())) {
    throw Error("it gave neither a token nor a certificate with its key");
  }
  return issued;
}

}  // namespace

Task<IssuedCredential> run_exec_plugin(const ExecPlugin& plugin) {
  const bool interactive = plugin.interactive_mode != "Never" && ::isatty(STDIN_FILENO) == 1;
  if (plugin.interactive_mode == "Always" && !interactive) {
    throw Error("the credential plugin {} needs a terminal, and there is none", plugin.command);
  }
  const os::Command command = command_for(plugin, interactive);
  const auto timeout = interactive ? std::nullopt : std::optional(kUnattendedTimeout);
  try {
    const os::Output output = co_await os::capture_output(command, interactive, timeout);
    co_return read_reply(plugin, output);
  } catch (const Error& error) {
    throw Error("the credential plugin {} failed: {}", plugin.command, error.what());
  }
}

}  // namespace helio::kube
