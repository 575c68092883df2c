#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "base/document.h"
#include "inspect/causes.h"

namespace helio::inspect {
namespace {

/// What pip, uv, conda, requests, boto3 and sockets say when packets are dropped or rejected.
constexpr std::array kSignsOfNoWayOut = {"connection timed out",
                                         "connecttimeout",
                                         "connect timeout",
                                         "network is unreachable",
                                         "no route to host",
                                         "connection refused",
                                         "failed to establish a new connection",
                                         "could not connect to the endpoint",
                                         "tcp connect error",
                                         "condahttperror",
                                         "urlopen error timed out"};

std::string line_about_connecting(const std::string& text) {
  Strings lines = split(text, '\n');
  std::ranges::reverse(lines);
  const auto found = std::ranges::find_if(lines, [](const std::string& line) {
    return std::ranges::any_of(kSignsOfNoWayOut,
                               [lower = to_lower(line)](const char* sign) { return contains(lower, sign); });
  });
  return found == lines.end() ? "" : abbreviate(*found, 300);
}

/// The field of a runtime environment that Ray must download something for. Empty if there is none.
std::string download_in(JsonView environment) {
  for (const char* field : {"pip", "uv", "conda"}) {
    if (!environment[field].items().empty() || !environment[field].members().empty()) return field;
  }
  const auto is_remote = [](JsonView uri) {
    return contains(uri.text(), "://") && !uri.text().starts_with("gcs://") &&
           !uri.text().starts_with("file://");
  };
  if (is_remote(environment["working_dir"])) return "working_dir";
  return std::ranges::any_of(environment["py_modules"].items(), is_remote) ? "py_modules" : "";
}

std::string pending_download(const Diagnosis& found, const Evidence& evidence) {
  const JsonView spec = JsonView(evidence.object)["spec"];
  if (found.reason == "JobPending") {
    const JsonView known = evidence.ray ? JsonView(evidence.ray->job)["runtime_env"] : JsonView();
    return download_in(known.exists() ? known.json()
                                      : parsed_or_null(parse_yaml_field, spec["runtimeEnvYAML"].text()));
  }
  const Json config =
      parsed_or_null(parse_yaml_field, found.reason == "Deploying" ? spec["serveConfigV2"].text() : "");
  for (const JsonView application : JsonView(config)["applications"].items()) {
    if (std::string field = download_in(application["runtime_env"]); !field.empty()) return field;
  }
  return "";
}

std::string messages_in(const Evidence& evidence) {
  const JsonView status = JsonView(evidence.object)["status"];
  std::string text = status["message"].text();
  if (!evidence.ray) return text;
  text += "\n" + JsonView(evidence.ray->job)["message"].text();
  for (const auto& application : JsonView(evidence.ray->serve)["applications"].members())
    text += "\n" + JsonView(application.value())["message"].text();
  return text;
}

/// A job that has printed more since then has got past it.
std::string last_lines(const std::string& log) {
  constexpr ptrdiff_t kLines = 5;
  const Strings lines = split(log, '\n');
  return join({lines.end() - std::min(kLines, std::ssize(lines)), lines.end()}, "\n");
}

}  // namespace

Diagnosis with_denied_egress(Diagnosis found, const Evidence& evidence) {
  using Outlook = Diagnosis::Outlook;
  // A failed job's cluster may be gone.
  const JsonView spec = evidence.cluster.is_null() ? JsonView(evidence.object)["spec"]["rayClusterSpec"]
                                                   : JsonView(evidence.cluster)["spec"];
  if (!model::ClusterSpec::from(spec, {}).denies_egress()) return found;
  const std::string fix =
      "Allow it in networkPolicy.head.egressRules and networkPolicy.worker.egressRules, or set "
      "networkPolicy.mode to DenyAllIngress.";
  std::string line;
  if (found.reason == "Running" && evidence.ray) line = line_about_connecting(last_lines(evidence.ray->log));
  if (is_one_of(found.reason, {"AppFailed", "BadRuntimeEnv", "ServeFailed"}))
    line = line_about_connecting(messages_in(evidence));
  if (!line.empty())
    return {found.outlook == Outlook::kWell ? Outlook::kWaiting : found.outlook, "EgressDenied",
            "It cannot connect, most likely because the cluster's networkPolicy denies egress: " + line, fix};
  const std::string field = pending_download(found, evidence);
  if (field.empty()) {
    if (found.reason == "Running")
      found.cause +=
          ". If it hangs while it connects to something: the cluster's networkPolicy denies egress";
    return found;
  }
  const JsonView policy = spec["networkPolicy"];
  const bool has_rules = !policy["head"]["egressRules"].items().empty();
  // With rules of its own, the download may be allowed and only slow.
  return {has_rules ? Outlook::kWaiting : Outlook::kStuck, "EgressDenied",
          fmt::format("Ray has to download the {} of its runtime environment, and the cluster's "
                      "networkPolicy denies egress{}",
                      field, has_rules ? " except by its egressRules" : ""),
          fix};
}

}  // namespace helio::inspect
