#include "render/pod/autoscaler.h"

#include <algorithm>

#include "model/cluster/tpu.h"
#include "render/names.h"
#include "render/object.h"
#include "render/pod/container.h"

namespace helio::render {
namespace {

constexpr std::string_view kRbacGroup = "rbac.authorization.k8s.io";
constexpr std::string_view kRbacVersion = "rbac.authorization.k8s.io/v1";

JsonObject rule(const std::string& group, const std::string& resource, const Strings& verbs) {
  return {{"apiGroups", to_json(Strings{group})},
          {"resources", to_json(Strings{resource})},
          {"verbs", to_json(verbs)}};
}

}  // namespace

Json autoscaler_sidecar(const model::RayCluster& cluster, const Settings& settings, Json& pod_spec) {
  const std::string command =
      "ray kuberay-autoscaler --cluster-name $(RAY_CLUSTER_NAME) --cluster-namespace "
      "$(RAY_CLUSTER_NAMESPACE)";
  Json container = JsonObject{{"name", "autoscaler"},
                              {"image", cluster.spec.head.ray_container()["image"].text()},
                              {"resources", fixed_resources("500m", "512Mi")}};
  set_shell_command(container, command, settings);
  add_variables(container, {{"RAY_CLUSTER_NAME", layout::NodeFact::kClusterName},
                            {"RAY_CLUSTER_NAMESPACE", layout::NodeFact::kNamespace},
                            {"RAY_HEAD_POD_NAME", layout::NodeFact::kNodeName},
                            {"KUBERAY_CRD_VER", "v1"},
                            {"KUBERAY_GEN_AUTOSCALER_START_CMD", command}});

  const JsonView options = cluster.spec["autoscalerOptions"];
  copy_members(options, {"image", "imagePullPolicy", "resources", "securityContext"}, container);
  for (const std::string_view field : {"command", "args"}) {
    if (!options[field].items().empty()) value_at(container, {field}) = options[field].json();
  }
  for (const std::string_view field : {"env", "envFrom", "volumeMounts"}) {
    for (const Json& item : options[field].items()) array_at(container, {field}).push_back(item);
  }
  const JsonView ray = cluster.spec.head.ray_container();
  run_like(ray, container, pod_spec);
  if (!JsonView(container)["imagePullPolicy"].exists())
    value_at(container, {"imagePullPolicy"}) = "IfNotPresent";
  // Ray launches ten Pods at a time, rounded down to whole slices, so a larger slice would never start.
  if (std::ranges::any_of(cluster.spec.workers, model::has_tpu_slices))
    default_env(container, {{"name", kLaunchLimit}, {"value", "1000000"}});
  return container;
}

std::vector<Json> autoscaler_rbac(const model::RayCluster& cluster) {
  const std::string name = tail50(cluster.meta.ref.name);
  const StringMap labels = cluster_labels(cluster.meta);
  std::vector<Json> objects;
  if (JsonView(cluster.spec.head.pod_template)["spec"]["serviceAccountName"].text().empty()) {
    objects.push_back(owned_object("v1", "ServiceAccount", name, labels, cluster.meta));
  }

  Json role = owned_object(kRbacVersion, "Role", name, labels, cluster.meta);
  Strings verbs = {"get", "patch"};
  if (cluster.spec["idleTerminationOptions"]["policy"].text() == "Delete") verbs.emplace_back("delete");
  JsonObject own_cluster = rule("ray.io", "rayclusters", verbs);
  own_cluster["resourceNames"] = to_json(Strings{cluster.meta.ref.name});
  value_at(role, {"rules"}) = JsonArray{rule("", "pods", {"get", "list", "watch", "patch"}),
                                        rule("", "pods/resize", {"patch"}), own_cluster};
  objects.push_back(std::move(role));

  Json binding = owned_object(kRbacVersion, "RoleBinding", name, labels, cluster.meta);
  array_at(binding, {"subjects"})
      .emplace_back(JsonObject{{"kind", "ServiceAccount"},
                               {"name", autoscaler_account_name(cluster)},
                               {"namespace", cluster.meta.ref.ns}});
  value_at(binding, {"roleRef"}) = JsonObject{{"apiGroup", kRbacGroup}, {"kind", "Role"}, {"name", name}};
  objects.push_back(std::move(binding));
  return objects;
}

}  // namespace helio::render
