#include <set>

#include <fmt/format.h>

#include "model/validate.h"

namespace helio::model {
namespace {

void check_directions(const ClusterSpec& spec, JsonView rules, const FieldPath& path, Problems& problems) {
  for (const auto& [field, is_denied] :
       {std::pair("ingressRules", spec.denies_ingress()), std::pair("egressRules", spec.denies_egress())}) {
    if (!is_denied && !rules[field].items().empty())
      problems.error(
          path / field,
          fmt::format("are for a direction that {} leaves open", spec["networkPolicy"]["mode"].text()),
          "remove them, or set mode to DenyAll");
  }
}

void check_reach_of_policy(const ClusterSpec& spec, Problems& problems) {
  for (const GroupSpec* group : spec.groups()) {
    if (JsonView(group->pod_template)["spec"]["hostNetwork"].is_true())
      problems.warn("network-policy", group->path / "template" / "spec" / "hostNetwork",
                    "takes these Pods out of networkPolicy: they stay open, and the cluster's other Pods may "
                    "refuse them",
                    "remove one of the two");
  }
  if (spec.denies_ingress() && spec["headGroupSpec"]["enableIngress"].is_true() &&
      spec["networkPolicy"]["head"]["ingressRules"].items().empty())
    problems.warn("network-policy", spec.head.path / "enableIngress",
                  "leads nowhere, since networkPolicy keeps the ingress controller out",
                  "admit its Pods in networkPolicy.head.ingressRules");
}

}  // namespace

void check_network_policy(const ClusterSpec& spec, Problems& problems) {
  const JsonView policy = spec["networkPolicy"];
  if (!policy.exists()) return;
  const FieldPath path = spec.path / "networkPolicy";
  for (const std::string_view field : {"head", "worker"})
    check_directions(spec, policy[field], path / field, problems);
  std::set<std::string> named;
  for (size_t i = 0; i < policy["workerGroups"].items().size(); ++i) {
    const JsonView rules = policy["workerGroups"][i];
    const std::string name = rules["groupName"].text();
    const FieldPath place = path / "workerGroups" / i;
    check_directions(spec, rules, place, problems);
    if (spec.find_group(name) == nullptr) {
      problems.error(place / "groupName", fmt::format("{:?} is not a worker group", abbreviate(name, 100)));
    } else if (!named.insert(name).second) {
      problems.error(place / "groupName", fmt::format("{} has rules already", name), "join the two entries");
    }
  }
  std::map<std::string, std::string> by_policy_name;
  for (const GroupSpec& group : spec.workers) {
    const std::string& first = by_policy_name.emplace(to_lower(group.name), group.name).first->second;
    if (first != group.name)
      problems.error(
          group.path / "groupName",
          fmt::format("differs from {} only in case, so their NetworkPolicies would have one name", first),
          "rename one of them");
  }
  check_reach_of_policy(spec, problems);
}

void check_tls(const ClusterSpec& spec, Problems& problems) {
  if (!spec.uses_tls()) return;
  const Reserved reserved{"tlsOptions",
                          {"RAY_USE_TLS", "RAY_TLS_SERVER_CERT", "RAY_TLS_SERVER_KEY", "RAY_TLS_CA_CERT"},
                          kTlsVolume,
                          kTlsFolder};
  for (const GroupSpec* group : spec.groups()) {
    check_left_to_operator(group->ray_container(), group->ray_container_path(), reserved, problems);
    check_free_volume_name(*group, kTlsVolume, reserved.feature, problems);
  }
  check_left_to_operator(spec["autoscalerOptions"], spec.path / "autoscalerOptions", reserved, problems);
}

}  // namespace helio::model
