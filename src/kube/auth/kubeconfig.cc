#include "kube/auth/kubeconfig.h"

#include <algorithm>

#include "base/document.h"
#include "base/encoding.h"

namespace helio::kube {
namespace {

using Entry = Kubeconfig::Entry;

constexpr std::string_view kExecV1 = "client.authentication.k8s.io/v1";
constexpr std::string_view kExecV1Beta1 = "client.authentication.k8s.io/v1beta1";

const Entry& named(const std::map<std::string, Entry>& entries, std::string_view what,
                   const std::string& name) {
  if (const auto found = entries.find(name); found != entries.end()) return found->second;
  Strings names;
  for (const auto& [known, entry] : entries) names.push_back(known);
  throw Error("the kubeconfig has no {} named {:?}; it has {}", what, name,
              names.empty() ? "none" : join(names, ", "));
}

/// Applies command-line flags to a kubeconfig entry, and removes the fields that would conflict with them.
Entry overridden(Entry entry, const JsonObject& flags) {
  JsonObject& fields = object_at(entry.fields, {});
  if (flags.contains("token")) fields.erase("tokenFile");
  if (flags.contains("certificate-authority")) fields.erase("insecure-skip-tls-verify");
  for (const auto& flag : flags) {
    fields.erase(std::string(flag.key()) + "-data");
    fields[flag.key()] = flag.value();
  }
  return entry;
}

os::Path path_in(const Entry& entry, JsonView field) {
  return field.text().empty() ? os::Path() : entry.file.parent_path() / field.text();
}

Pem read_pem(const Entry& entry, const std::string& key) {
  const JsonView fields = entry.fields;
  auto text = from_base64(fields[key + "-data"].text());
  if (!text) throw Error("{}: {}-data is not base64", entry.file.string(), key);
  return {.text = std::move(*text), .file = path_in(entry, fields[key])};
}

void read_cluster(const Entry& cluster, Access& access) {
  const JsonView fields = cluster.fields;
  try {
    access.server = net::Url::parse(fields["server"].text(), "https");
    if (!fields["proxy-url"].text().empty())
      access.proxy = net::Url::parse(fields["proxy-url"].text(), "http");
  } catch (const Error& error) {
    throw Error("{}: {}", cluster.file.string(), error.what());
  }
  access.authorities = read_pem(cluster, "certificate-authority");
  access.server_name = fields["tls-server-name"].text();
  access.insecure = fields["insecure-skip-tls-verify"].is_true();
}

Json cluster_info(const Entry& cluster, const Pem& authorities) {
  const JsonView fields = cluster.fields;
  Json info = JsonObject();
  copy_members(fields, {"server", "tls-server-name", "insecure-skip-tls-verify", "proxy-url"}, info);
  const bool in_file = authorities.text.empty() && !authorities.file.empty();
  const std::string pem = in_file ? os::read_file(authorities.file) : authorities.text;
  if (!pem.empty()) value_at(info, {"certificate-authority-data"}) = to_base64(pem);
  const JsonView config =
      fields["extensions"].item_with("name", "client.authentication.k8s.io/exec")["extension"];
  if (config.exists()) value_at(info, {"config"}) = config.json();
  return info;
}

ExecPlugin read_exec_plugin(const Entry& user, const StringMap& environment) {
  const JsonView exec = JsonView(user.fields)["exec"];
  ExecPlugin plugin;
  plugin.command = exec["command"].text();
  if (contains(plugin.command, "/")) plugin.command = path_in(user, exec["command"]);
  plugin.arguments = exec["args"].texts();
  plugin.environment = environment;
  for (const JsonView variable : exec["env"].items())
    plugin.environment[variable["name"].text()] = variable["value"].text();
  plugin.api_version = exec["apiVersion"].text();
  plugin.interactive_mode =
      exec["interactiveMode"].text_or(plugin.api_version == kExecV1Beta1 ? "IfAvailable" : "");
  plugin.install_hint = exec["installHint"].text();

  const std::string file = user.file;
  if (plugin.command.empty()) throw Error("{}: exec.command is required", file);
  if (plugin.api_version != kExecV1 && plugin.api_version != kExecV1Beta1) {
    throw Error("{}: exec.apiVersion is {:?}; use {} or {}", file, plugin.api_version, kExecV1, kExecV1Beta1);
  }
  if (const auto& mode = plugin.interactive_mode;
      mode != "Never" && mode != "IfAvailable" && mode != "Always") {
    throw Error("{}: exec.interactiveMode must be Never, IfAvailable or Always", file);
  }
  return plugin;
}

void read_impersonation(JsonView user, net::Headers& headers) {
  if (!user["as"].text().empty()) headers.emplace_back("Impersonate-User", user["as"].text());
  if (!user["as-uid"].text().empty()) headers.emplace_back("Impersonate-Uid", user["as-uid"].text());
  for (const auto& group : user["as-groups"].texts()) headers.emplace_back("Impersonate-Group", group);
  for (const auto& extra : user["as-user-extra"].members()) {
    for (const auto& value : JsonView(extra.value()).texts()) {
      headers.emplace_back("Impersonate-Extra-" + url_escape(extra.key()), value);
    }
  }
}

void read_user(const Entry& user, const std::string& name, const StringMap& environment, Access& access) {
  const JsonView fields = user.fields;
  access.certificate = read_pem(user, "client-certificate");
  access.key = read_pem(user, "client-key");
  const JsonView provider = fields["auth-provider"];
  access.token = fields["token"].text();
  if (access.token.empty() && provider["name"].text() == "oidc" &&
      !provider["config"]["refresh-token"].text().empty()) {
    access.oidc = {user.file, name, environment};
  } else if (access.token.empty()) {
    access.token = provider["config"]["id-token"].text();
  }
  access.token_file = path_in(user, fields["tokenFile"]);
  if (fields["exec"].exists()) access.exec = read_exec_plugin(user, environment);
  if (provider.exists() && access.token.empty() && !access.oidc) {
    throw Error("{}: the auth-provider {} is not supported; use its exec plugin", user.file.string(),
                provider["name"].text());
  }
  if (!fields["username"].text().empty()) {
    access.headers.emplace_back(
        "Authorization", "Basic " + to_base64(fields["username"].text() + ":" + fields["password"].text()));
  }
}

/// Rejects wrongly typed fields, as kubectl does. Ignoring one could select the wrong namespace or cluster.
void check_types(const Document& document, JsonView value, const FieldPath& path, std::string_view field) {
  static const Strings texts = split(
      "current-context name namespace cluster user server proxy-url tls-server-name token tokenFile username "
      "password as as-uid as-groups command args value certificate-authority client-certificate client-key",
      ' ');
  if (field == "extensions" || !value.exists()) return;
  for (size_t i = 0; i < value.items().size(); ++i) check_types(document, value[i], path / i, field);
  for (const auto& member : value.members())
    check_types(document, member.value(), path / member.key(), member.key());
  const auto refuse = [&](const char* cause, const char* fix) {
    throw SyntaxError(document.source.find(path).position, {path, cause, fix});
  };
  if (std::ranges::count(texts, field) > 0 && (value.json().is_number() || value.json().is_bool()))
    refuse("must be text", "put it in quotes");
  if ((field == "insecure-skip-tls-verify" || field == "provideClusterInfo") && !value.json().is_bool())
    refuse("must be true or false", "remove any quotes");
}

}  // namespace

void Kubeconfig::merge(const os::Path& file) {
  Json config;
  try {
    const std::string text = os::read_file(file);
    config = parse_document(text);
    for (const Document& document : parse_documents(text)) check_types(document, config, {}, "");
  } catch (const SyntaxError& error) {
    throw BadKubeconfig(error.in_file(file).what());
  }
  if (!config.is_null() && !config.is_object()) throw Error("{} is not a kubeconfig", file.string());
  const auto add = [&](const std::string& what, Entries& entries) {
    const JsonView list = JsonView(config)[what + "s"];
    if (list.exists() && !list.json().is_array()) throw Error("{}: {}s must be a list", file.string(), what);
    for (const JsonView item : list.items()) {
      entries.emplace(item["name"].text(), Entry{item[what].json(), std::filesystem::absolute(file)});
    }
  };
  add("cluster", clusters_);
  add("user", users_);
  add("context", contexts_);
  if (current_context_.empty()) current_context_ = JsonView(config)["current-context"].text();
}

void Kubeconfig::apply_user_flags(const AccessOptions& options, Access& access) {
  const Json fields = options.user_fields;
  read_impersonation(fields, access.headers);
  if (!options.user_fields.contains("token")) return;
  access.token = JsonView(fields)["token"].text();
  access.token_file.clear();
}

Access Kubeconfig::access(const AccessOptions& options, const StringMap& environment) const {
  const std::string& name = options.context.empty() ? current_context_ : options.context;
  if (name.empty() && options.cluster.empty() && !options.cluster_fields.contains("server"))
    throw Error("the kubeconfig has no current-context; choose one with kubectl config use-context");
  const JsonView context = name.empty() ? JsonView() : named(contexts_, "context", name).fields;
  const std::string cluster_name = options.cluster.empty() ? context["cluster"].text() : options.cluster;
  const std::string user_name = options.user.empty() ? context["user"].text() : options.user;
  const Entry flags_alone{JsonObject(), "the command line"};
  const bool needs_no_cluster = cluster_name.empty() && options.cluster_fields.contains("server");
  const Entry cluster = overridden(needs_no_cluster ? flags_alone : named(clusters_, "cluster", cluster_name),
                                   options.cluster_fields);
  const Entry user =
      overridden(user_name.empty() ? flags_alone : named(users_, "user", user_name), options.user_fields);

  Access access;
  access.ns = context["namespace"].text_or(access.ns);
  access.context = name;
  read_cluster(cluster, access);
  read_impersonation(user.fields, access.headers);
  // Like kubectl, never send credentials in the clear.
  if (access.server.scheme == "https") read_user(user, user_name, environment, access);
  if (access.exec && JsonView(user.fields)["exec"]["provideClusterInfo"].is_true()) {
    access.exec->cluster_info = cluster_info(cluster, access.authorities);
  }
  return access;
}

}  // namespace helio::kube
