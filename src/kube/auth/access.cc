#include "kube/auth/access.h"

#include "kube/auth/kubeconfig.h"
#include "net/proxy_rules.h"

namespace helio::kube {
namespace {

std::optional<Access> in_cluster_access(const os::Path& folder, const StringMap& environment) {
  const std::string host = lookup(environment, "KUBERNETES_SERVICE_HOST");
  const std::string port = lookup(environment, "KUBERNETES_SERVICE_PORT");
  if (host.empty() || port.empty() || !exists(folder / "token")) return std::nullopt;
  Access access{
      .server = net::Url::parse((contains(host, ":") ? "[" + host + "]" : host) + ":" + port, "https"),
      .authorities = {.file = folder / "ca.crt"},
      .token_file = folder / "token"};
  std::string ns = lookup(environment, "POD_NAMESPACE");
  if (ns.empty() && exists(folder / "namespace")) ns = trim(os::read_file(folder / "namespace"));
  if (!ns.empty()) access.ns = ns;
  return access;
}

Access choose_source(const AccessOptions& options, const StringMap& environment) {
  Kubeconfig config;
  if (!options.kubeconfig.empty()) {
    config.merge(options.kubeconfig);
    return config.access(options, environment);
  }
  const Strings listed = split(lookup(environment, "KUBECONFIG"), ':');
  for (const auto& file : listed) {
    if (std::filesystem::exists(file)) config.merge(file);
  }
  const os::Path home_file = os::Path(lookup(environment, "HOME")) / ".kube" / "config";
  const bool has_home_file = listed.empty() && exists(home_file);
  const bool names_server = options.cluster_fields.contains("server");
  if (config.empty() && !names_server && !(has_home_file && options.prefers_home_file)) {
    if (auto access = in_cluster_access(options.service_account_folder, environment)) {
      Kubeconfig::apply_user_flags(options, *access);
      return std::move(*access);
    }
  }
  if (has_home_file) config.merge(home_file);
  if (config.empty() && !names_server) {
    throw Error(
        "no Kubernetes cluster is configured in {}; name a kubeconfig with --kubeconfig or KUBECONFIG",
        listed.empty() ? home_file.string() : join(listed, " or "));
  }
  return config.access(options, environment);
}

}  // namespace

Access find_access(const AccessOptions& options, const StringMap& environment) {
  Access access = choose_source(options, environment);
  if (!access.proxy) access.proxy = net::proxy_from_environment(access.server, environment);
  return access;
}

}  // namespace helio::kube
