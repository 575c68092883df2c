#include "render/install.h"

#include <fmt/format.h>

#include "base/document.h"
#include "embedded/install_yaml.h"
#include "model/kinds.h"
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

void add_with_binding(const Json& role, const Installation& installation, std::vector<Json>& objects) {
  const ObjectRef ref = ObjectRef::of(role);
  Json binding = JsonObject{
      {"apiVersion", ref.api_version}, {"kind", ref.kind + "Binding"}, {"metadata", role.at("metadata")}};
  value_at(binding, {"roleRef"}) =
      JsonObject{{"apiGroup", "rbac.authorization.k8s.io"}, {"kind", ref.kind}, {"name", ref.name}};
  array_at(binding, {"subjects"})
      .emplace_back(
          JsonObject{{"kind", "ServiceAccount"}, {"name", "heliostat"}, {"namespace", installation.ns}});
  objects.push_back(role);
  objects.push_back(std::move(binding));
}

void add_main_roles(Json role, const Installation& installation, std::vector<Json>& objects) {
  const auto allow = [&](std::string_view group, std::string_view resources, std::string_view verbs) {
    array_at(role, {"rules"})
        .push_back(parse_document(
            fmt::format("{{apiGroups: ['{}'], resources: [{}], verbs: [{}]}}", group, resources, verbs)));
  };
  for (const model::Kind* kind : model::all_kinds()) {
    if (kind->api_version != model::kOwnApiVersion) continue;
    const std::string plural = to_lower(kind->name) + "s";
    allow("heliostat.dev", plural, "get, list, watch");
    allow("heliostat.dev", fmt::format("{0}/status, {0}/finalizers", plural), "update");
  }
  if (installation.use_kubernetes_proxy) {
    allow("", "services/proxy", "get, create, update");
    allow("", "pods/proxy", "get");
  }
  const std::string_view pod_groups = scheduler_named(installation.batch_scheduler).pod_group_api_version();
  if (!pod_groups.empty())
    allow(pod_groups.substr(0, pod_groups.find('/')), "podgroups", "get, list, watch, create, patch, delete");
  if (installation.watched_namespaces.empty()) add_with_binding(role, installation, objects);
  for (const std::string& ns : installation.watched_namespaces) {
    value_at(role, {"kind"}) = "Role";
    value_at(role, {"metadata", "namespace"}) = ns;
    add_with_binding(role, installation, objects);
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
  if (installation.use_kubernetes_proxy) args.emplace_back("--use-kubernetes-proxy=true");
  if (!installation.watched_namespaces.empty())
    args.emplace_back("--watch-namespace=" + join(installation.watched_namespaces, ","));
  if (!installation.feature_gates.empty()) args.emplace_back("--feature-gates=" + installation.feature_gates);
}

}  // namespace

std::vector<Json> operator_objects(const Installation& installation) {
  std::vector<Json> objects;
  for (Document& document : parse_documents(embedded::install_yaml)) {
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
      add_with_binding(object, installation, objects);
    } else {
      objects.push_back(std::move(object));
    }
  }
  return objects;
}

}  // namespace helio::render
