#include <fmt/format.h>

#include "base/document.h"
#include "embedded/operator_yaml.h"
#include "model/kinds.h"
#include "render/install/install.h"
#include "render/install/roles.h"
#include "render/labels.h"
#include "render/object.h"
#include "render/scheduler.h"

namespace helio::render {
namespace {

/// Tools made for KubeRay find the operator by its component label.
const StringMap& operator_labels() {
  static const StringMap labels = {{label::kAppName, "heliostat"},
                                   {"app.kubernetes.io/instance", "heliostat"},
                                   {label::kComponent, label::kCreatedByValue},
                                   {label::kPartOf, "heliostat"}};
  return labels;
}

void add_main_roles(Json role, const Installation& installation, std::vector<Json>& objects) {
  for (const model::Kind* kind : model::all_kinds()) {
    if (kind->api_version != model::kOwnApiVersion) continue;
    const std::string plural = to_lower(kind->name) + "s";
    allow(role, "heliostat.dev", plural, "get, list, watch, patch");
    allow(role, "heliostat.dev", fmt::format("{0}/status, {0}/finalizers", plural), "patch, update");
  }
  if (installation.use_kubernetes_proxy) {
    allow(role, "", "services/proxy", "get, create, update");
    allow(role, "", "pods/proxy", "get");
    allow(role, "", "pods/portforward", "get, create");
  }
  if (installation.watched_namespaces.empty()) {
    allow(role, "", "nodes", "list, watch");
    allow(role, "discovery.k8s.io", "endpointslices", "list, watch", "kubernetes");
  }
  const std::string_view pod_groups = scheduler_named(installation.batch_scheduler).pod_group_api_version();
  if (!pod_groups.empty())
    allow(role, pod_groups.substr(0, pod_groups.find('/')), "podgroups",
          "get, list, watch, create, patch, delete");
  add_where_watched(std::move(role), "heliostat", installation, objects);
}

/// Roles that Kubernetes adds to its own `admin`, `edit` and `view`.
void add_users_roles(std::vector<Json>& objects) {
  for (const auto& [name, verbs] : {std::pair("view", "get, list, watch"),
                                    std::pair("edit", "create, update, patch, delete, deletecollection")}) {
    Json role = JsonObject{{"apiVersion", "rbac.authorization.k8s.io/v1"}, {"kind", "ClusterRole"}};
    value_at(role, {"metadata", "name"}) = fmt::format("heliostat-{}", name);
    set_labels(role, operator_labels());
    set_labels(role, {{fmt::format("rbac.authorization.k8s.io/aggregate-to-{}", name), "true"}});
    allow(role, "ray.io", "rayclusters, rayjobs, rayservices, raycronjobs", verbs);
    for (const model::Kind* kind : model::all_kinds()) {
      if (kind->api_version == model::kOwnApiVersion)
        allow(role, "heliostat.dev", fmt::format("{0}s, {0}s/scale", to_lower(kind->name)), verbs);
    }
    objects.push_back(std::move(role));
  }
}

void complete_pod(Json& pod, const Installation& installation) {
  set_labels(pod, operator_labels());
  Json& container = array_at(pod, {"spec", "containers"}).at(0);
  value_at(container, {"image"}) = installation.image;
  for (const auto& [name, value] : installation.environment)
    array_at(container, {"env"}).emplace_back(JsonObject{{"name", name}, {"value", value}});
  JsonArray& args = array_at(container, {"args"});
  if (!installation.batch_scheduler.empty())
    args.insert(args.begin() + 1, Json("--batch-scheduler=" + installation.batch_scheduler));
  if (installation.history.is_enabled)
    args.emplace_back(fmt::format("--recorder=http://{}.{}.svc:8080", kRecorderName, installation.ns));
  if (installation.use_kubernetes_proxy) args.emplace_back("--use-kubernetes-proxy=true");
  if (!installation.watched_namespaces.empty())
    args.emplace_back("--watch-namespace=" + join(installation.watched_namespaces, ","));
  if (!installation.feature_gates.empty()) args.emplace_back("--feature-gates=" + installation.feature_gates);
}

}  // namespace

std::vector<Json> operator_objects(const Installation& installation) {
  std::vector<Json> objects;
  for (Document& document : parse_documents(embedded::operator_yaml)) {
    Json& object = document.value;
    const std::string kind = ObjectRef::of(object).kind;
    set_labels(object, operator_labels());
    if (kind == "ClusterRole") {
      add_main_roles(std::move(object), installation, objects);
      continue;
    }
    value_at(object, {"metadata", "namespace"}) = installation.ns;
    if (kind == "Deployment") complete_pod(value_at(object, {"spec", "template"}), installation);
    if (kind == "Role") {
      add_with_binding(object, "heliostat", installation, objects);
    } else {
      objects.push_back(std::move(object));
    }
  }
  if (installation.watched_namespaces.empty()) add_users_roles(objects);
  return objects;
}

}  // namespace helio::render
