#include "cli/flags/kube_flags.h"

#include "model/name_rules.h"

namespace helio::cli {
namespace {

/// Makes paths absolute, since a relative one would be resolved against the kubeconfig's folder.
JsonObject as_in_kubeconfig(const StringMap& flags) {
  JsonObject fields;
  for (const auto& [key, value] : flags) {
    const bool is_path = key.starts_with("client-") || key == "certificate-authority";
    if (!value.empty()) fields[key] = is_path ? std::filesystem::absolute(value).string() : value;
  }
  return fields;
}

}  // namespace

void KubeFlags::declare(Flags& flags) {
  flags.heading(kHeading);
  flags.option("-n,--namespace", namespace_, "NAME",
               "The namespace; by default that of the kubeconfig's context");
  flags.option("--context", context_, "NAME", "The kubeconfig's context to use; by default the current one");
  flags.option("--kubeconfig", kubeconfig_, "FILE",
               "The kubeconfig; by default KUBECONFIG, or else ~/.kube/config");
  flags.heading("");
  flags.option("--cluster", cluster_, "NAME", "The kubeconfig's cluster to use");
  flags.option("--user", user_, "NAME", "The kubeconfig's user to use");
  flags.option("-s,--server", cluster_fields_["server"], "URL", "The API server's address");
  flags.option("--certificate-authority", cluster_fields_["certificate-authority"], "FILE",
               "The CA that signed the API server's certificate");
  flags.option("--tls-server-name", cluster_fields_["tls-server-name"], "NAME",
               "The name in the server's certificate");
  flags.toggle("--insecure-skip-tls-verify", insecure_, "Do not check the API server's certificate");
  flags.option("--token", user_fields_["token"], "TOKEN", "A bearer token");
  flags.option("--client-certificate", user_fields_["client-certificate"], "FILE",
               "A client certificate for TLS");
  flags.option("--client-key", user_fields_["client-key"], "FILE", "The client certificate's private key");
  flags.option("--as", user_fields_["as"], "USER", "Act as this user");
  flags.option("--as-uid", user_fields_["as-uid"], "UID", "Act with this UID");
  flags.repeated("--as-group", groups_, "GROUP", "Act as a member of this group");
  flags.option("--request-timeout", request_timeout_, "DURATION", "The time limit for each request");
  flags.ignored_option("--cache-dir");
  flags.ignored_toggle("--disable-compression");
}

kube::AccessOptions KubeFlags::options() const {
  kube::AccessOptions options{.kubeconfig = kubeconfig_,
                              .context = context_,
                              .cluster = cluster_,
                              .user = user_,
                              .cluster_fields = as_in_kubeconfig(cluster_fields_),
                              .user_fields = as_in_kubeconfig(user_fields_),
                              .prefers_home_file = true};
  if (insecure_) options.cluster_fields["insecure-skip-tls-verify"] = true;
  if (!groups_.empty()) options.user_fields["as-groups"] = to_json(groups_);
  return options;
}

kube::Access KubeFlags::access(const StringMap& environment) const {
  if (!namespace_.empty() && !model::is_dns_label(namespace_))
    throw UsageError("--namespace: {:?} is not a namespace's name", namespace_);
  const std::optional<Duration> timeout = parse_duration(request_timeout_.empty() ? "0" : request_timeout_);
  if (!timeout) throw UsageError("--request-timeout: {:?} is not a duration such as 30s", request_timeout_);
  kube::Access access = kube::find_access(options(), environment);
  if (!namespace_.empty()) access.ns = namespace_;
  if (*timeout > 0s) access.request_timeout = *timeout;
  return access;
}

Strings KubeFlags::words() const {
  StringMap given = {
      {"context", context_}, {"kubeconfig", kubeconfig_}, {"cluster", cluster_}, {"user", user_}};
  given.insert(cluster_fields_.begin(), cluster_fields_.end());
  given.insert(user_fields_.begin(), user_fields_.end());
  Strings all;
  for (const auto& [name, value] : given) {
    if (!value.empty()) all.push_back(fmt::format("--{}={}", name, value));
  }
  for (const std::string& group : groups_) all.push_back("--as-group=" + group);
  if (insecure_) all.emplace_back("--insecure-skip-tls-verify");
  return all;
}

std::string KubeFlags::place(const std::string& ns) const {
  std::string flags = " -n " + ns;
  for (const std::string& word : words()) {
    const auto [name, value] = cut_at('=', word);
    flags += " " + name + (value.empty() ? "" : " " + (name == "--token" ? "TOKEN" : shell_word(value)));
  }
  return flags;
}

}  // namespace helio::cli
