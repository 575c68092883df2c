#include <fmt/format.h>

#include "base/document.h"
#include "base/kubernetes/quantity.h"
#include "embedded/recorder_yaml.h"
#include "render/install/roles.h"
#include "render/labels.h"
#include "render/object.h"

namespace helio::render {
namespace {

constexpr int kConsolePort = 8090;
constexpr const char* kRbacGroup = "rbac.authorization.k8s.io";

const StringMap& recorder_labels() {
  static const StringMap labels = {
      {label::kAppName, kRecorderName}, {label::kComponent, "history"}, {label::kPartOf, "heliostat"}};
  return labels;
}

/// The binding also names the recorder's account, which tells whose binding it is.
void add_for_everybody(const Json& role, const Installation& installation, std::vector<Json>& objects) {
  add_with_binding(role, kRecorderName, installation, objects);
  array_at(objects.back(), {"subjects"})
      .emplace_back(
          JsonObject{{"apiGroup", kRbacGroup}, {"kind", "Group"}, {"name", "system:authenticated"}});
}

/// The recorder's own rights, and those with which callers find it and make tickets; see
/// remote/history/protocol.h.
void add_recorder_roles(Json role, const Installation& installation, std::vector<Json>& objects) {
  Json callers = role;
  array_at(callers, {"rules"}).clear();
  if (installation.console.is_enabled) {
    allow(role, "ray.io", "raycronjobs", "list, watch");
    allow(role, "heliostat.dev", "rayclusterpools", "list, watch");
    allow(role, "", "events", "watch");
  }
  if (installation.use_kubernetes_proxy) allow(role, "", "pods/portforward", "get, create");
  if (installation.watched_namespaces.empty()) {
    allow(role, "", "namespaces", "list");
    allow(role, "authorization.k8s.io", "subjectaccessreviews", "create");
    allow(role, "certificates.k8s.io", "certificatesigningrequests", "get, delete");
    value_at(callers, {"metadata", "name"}) = fmt::format("{}-caller", kRecorderName);
    allow(callers, "certificates.k8s.io", "certificatesigningrequests", "create");
    allow(callers, kRbacGroup, "clusterrolebindings", "get", kRecorderName);
    add_for_everybody(callers, installation, objects);
  } else {
    allow(role, kRbacGroup, "roles", "get, delete");
    // Nobody is bound to this one, since it lets its holders write in the namespace.
    value_at(callers, {"kind"}) = "Role";
    value_at(callers, {"metadata", "name"}) = fmt::format("{}-reader", kRecorderName);
    allow(callers, kRbacGroup, "roles", "create");
    allow(callers, kRbacGroup, "rolebindings", "get", kRecorderName);
  }
  for (const std::string& ns : installation.watched_namespaces)
    value_at(objects.emplace_back(callers), {"metadata", "namespace"}) = ns;
  add_where_watched(std::move(role), kRecorderName, installation, objects);
}

void add_console(const ConsoleInstallation& console, Json& container) {
  array_at(container, {"ports"})
      .emplace_back(JsonObject{{"name", "console"}, {"containerPort", kConsolePort}});
  array_at(container, {"args"}).emplace_back(fmt::format("--console-addr=:{}", kConsolePort));
  for (const auto& [flag, value] : console.flags) {
    if (!value.empty()) array_at(container, {"args"}).emplace_back(fmt::format("{}={}", flag, value));
  }
  if (!console.secret.empty())
    value_at(array_at(container, {"envFrom"}).emplace_back(nullptr), {"secretRef", "name"}) = console.secret;
}

void complete_recorder_pod(Json& pod, const Installation& installation) {
  const HistoryInstallation& history = installation.history;
  set_labels(pod, recorder_labels());
  Json& container = array_at(pod, {"spec", "containers"}).at(0);
  value_at(container, {"image"}) = installation.image;
  if (!history.secret.empty())
    value_at(array_at(container, {"envFrom"}).emplace_back(nullptr), {"secretRef", "name"}) = history.secret;
  JsonArray& args = array_at(container, {"args"});
  args.emplace_back("--store=" + (history.s3_url.empty() ? "/data/store" : history.s3_url));
  args.emplace_back("--max-age=" + history.max_age);
  // The rest is for the index, the file system's own use, and what comes in between two rounds of retention.
  args.emplace_back(
      fmt::format("--max-size={}", Quantity::parse(history.size).value_or(Quantity()).rounded_up() / 5 * 4));
  if (installation.use_kubernetes_proxy) args.emplace_back("--use-kubernetes-proxy=true");
  if (!installation.watched_namespaces.empty())
    args.emplace_back("--watch-namespace=" + join(installation.watched_namespaces, ","));
  if (installation.console.is_enabled) add_console(installation.console, container);
  if (!history.s3_url.empty())
    array_at(pod, {"spec", "volumes"}).at(0) = JsonObject{{"name", "data"}, {"emptyDir", JsonObject()}};
}

}  // namespace

std::vector<Json> recorder_objects(const Installation& installation) {
  const HistoryInstallation& history = installation.history;
  std::vector<Json> objects;
  if (!history.is_enabled) return objects;
  for (Document& document : parse_documents(embedded::recorder_yaml)) {
    Json& object = document.value;
    const std::string kind = ObjectRef::of(object).kind;
    set_labels(object, recorder_labels());
    if (kind != "ClusterRole") value_at(object, {"metadata", "namespace"}) = installation.ns;
    if (kind == "Deployment") complete_recorder_pod(value_at(object, {"spec", "template"}), installation);
    if (kind == "Service" && installation.console.is_enabled)
      array_at(object, {"spec", "ports"})
          .emplace_back(JsonObject{{"name", "console"}, {"port", kConsolePort}, {"targetPort", "console"}});
    if (kind == "PersistentVolumeClaim") {
      if (!history.s3_url.empty()) continue;
      value_at(object, {"spec", "resources", "requests", "storage"}) = history.size;
      if (!history.storage_class.empty())
        value_at(object, {"spec", "storageClassName"}) = history.storage_class;
    }
    if (kind == "ClusterRole") {
      add_recorder_roles(std::move(object), installation, objects);
    } else if (kind == "Role") {
      add_for_everybody(object, installation, objects);
    } else {
      objects.push_back(std::move(object));
    }
  }
  return objects;
}

}  // namespace helio::render
