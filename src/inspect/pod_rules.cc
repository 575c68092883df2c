#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "base/kubernetes/quantity.h"
#include "inspect/checks.h"
#include "model/name_rules.h"

namespace helio::inspect {
namespace {

/// The rules that relate one field to another.
class PodChecker {
 public:
  PodChecker(JsonView spec, Problems& problems) : spec_(spec), problems_(problems) {
    // The volumes that the operator adds, which containers may mount.
    volumes_ = {"shared-mem", "ray-logs", "ray-token"};
    for (const JsonView volume : spec["volumes"].items()) volumes_.insert(volume["name"].text());
  }

  void walk(JsonView value, const std::string& place, const FieldPath& path) {
    for (size_t i = 0; i < value.items().size(); ++i) walk(value[i], place, path / i);
    if (!value.json().is_object()) return;
    check_pod_values(value, place, path, problems_);
    check_choices(value, place, path);
    check_scheduling(value, place, path);
    if (place == ".spec") check_spec(path);
    if (place == ".spec.containers" || place == ".spec.initContainers")
      check_container(value, place == ".spec.initContainers", path);
    for (const auto& member : value.members())
      walk(member.value(), fmt::format("{}.{}", place, std::string_view(member.key())), path / member.key());
  }

 private:
  void refuse_if(bool is_wrong, const FieldPath& path, std::string cause, std::string fix = {}) {
    if (is_wrong) problems_.error(path, std::move(cause), std::move(fix));
  }

  void require_distinct(JsonView owner, const char* list, const char* field, const FieldPath& path,
                        std::set<std::string>& seen) {
    for (size_t i = 0; i < owner[list].items().size(); ++i) {
      const std::string value = owner[list][i][field].text();
      refuse_if(!value.empty() && !seen.insert(value).second, path / list / i / field,
                fmt::format("{:?} is given twice", value), "change one of them");
    }
  }

  void require_distinct(JsonView owner, const char* list, const char* field, const FieldPath& path) {
    std::set<std::string> seen;
    require_distinct(owner, list, field, path, seen);
  }

  void check_spec(const FieldPath& path) {
    std::set<std::string> names;
    for (const char* list : {"containers", "initContainers"})
      require_distinct(spec_, list, "name", path, names);
    require_distinct(spec_, "volumes", "name", path);
    require_distinct(spec_, "resourceClaims", "name", path);
    const JsonView spreads = spec_["topologySpreadConstraints"];
    std::set<std::pair<std::string, std::string>> spread_by;
    for (size_t i = 0; i < spreads.items().size(); ++i) {
      refuse_if(
          !spread_by.emplace(spreads[i]["topologyKey"].text(), spreads[i]["whenUnsatisfiable"].text()).second,
          path / "topologySpreadConstraints" / i,
          "has the topologyKey and whenUnsatisfiable of an earlier one", "remove it");
    }
    refuse_if(spec_["dnsPolicy"].text() == "None" && spec_["dnsConfig"]["nameservers"].items().empty(),
              path / "dnsPolicy", "None needs dnsConfig.nameservers");
  }

  /// Checks the places where exactly one of several fields must be set.
  void check_choices(JsonView object, std::string_view place, const FieldPath& path) {
    const auto require_one_of = [&](const Strings& fields) {
      const auto given =
          std::ranges::count_if(fields, [&](const std::string& field) { return object[field].exists(); });
      refuse_if(given != 1, path, "needs exactly one of " + join(fields, ", "));
    };
    if (place.ends_with(".valueFrom"))
      require_one_of({"secretKeyRef", "configMapKeyRef", "fieldRef", "resourceFieldRef", "fileKeyRef"});
    if (place.ends_with(".envFrom")) require_one_of({"secretRef", "configMapRef"});
    if (place.ends_with("Probe")) require_one_of({"exec", "httpGet", "tcpSocket", "grpc"});
    if (place.ends_with(".preStop") || place.ends_with(".postStart"))
      require_one_of({"exec", "httpGet", "tcpSocket", "sleep"});
    if (place == ".spec.resourceClaims") require_one_of({"resourceClaimName", "resourceClaimTemplateName"});
    if (place.ends_with(".downwardAPI.items")) require_one_of({"fieldRef", "resourceFieldRef"});
    for (const char* field : {"resourceClaimName", "resourceClaimTemplateName", "mountPropagation"})
      refuse_if(
          object[field].json() == "" && (place == ".spec.resourceClaims" || place.ends_with(".volumeMounts")),
          path / field, "is empty", "remove it");
    refuse_if(place == ".spec.volumes" && object.members().size() > 2, path, "has more than one source",
              "keep one");
    refuse_if(place.ends_with(".env") && !object["value"].text().empty() && object["valueFrom"].exists(),
              path / "valueFrom", "cannot be combined with value");
    refuse_if(place.ends_with(".volumeMounts") && !object["subPath"].text().empty() &&
                  !object["subPathExpr"].text().empty(),
              path / "subPathExpr", "cannot be combined with subPath");
    refuse_if(place.ends_with("Profile") &&
                  (object["type"].text() == "Localhost") != object["localhostProfile"].exists(),
              path, "needs localhostProfile if its type is Localhost, and only then");
  }

  void check_scheduling(JsonView object, std::string_view place, const FieldPath& path) {
    const std::string relation = object["operator"].text();
    if (place == ".spec.tolerations") {
      refuse_if(object["key"].text().empty() && relation != "Exists", path,
                "needs a key, or the operator Exists");
      refuse_if(relation == "Exists" && !object["value"].text().empty(), path / "value",
                "cannot be combined with the operator Exists", "remove it");
      refuse_if(object["tolerationSeconds"].exists() && object["effect"].text() != "NoExecute",
                path / "tolerationSeconds", "needs the effect NoExecute");
    }
    if (!place.ends_with(".matchExpressions")) return;
    const size_t values = object["values"].items().size();
    if (relation == "In" || relation == "NotIn") {
      refuse_if(values == 0, path / "values", "is required with the operator " + relation);
    } else if (relation == "Exists" || relation == "DoesNotExist") {
      refuse_if(values > 0, path / "values", "cannot be combined with the operator " + relation, "remove it");
    } else if (!place.ends_with(".labelSelector.matchExpressions") &&
               (relation == "Gt" || relation == "Lt")) {
      refuse_if(values != 1, path / "values", "must be one number with the operator " + relation);
    } else {
      problems_.error(path / "operator", "must be In, NotIn, Exists or DoesNotExist");
    }
  }

  void check_container(JsonView container, bool is_init, const FieldPath& path) {
    require_distinct(container, "ports", "name", path);
    require_distinct(container, "volumeMounts", "mountPath", path);
    check_mounts(container, path / "volumeMounts");
    check_ports(container["ports"], path / "ports");
    check_resources(container["resources"], path / "resources");
    const JsonView security = container["securityContext"];
    refuse_if(security["privileged"].is_true() && security["allowPrivilegeEscalation"].boolean() == false,
              path / "securityContext" / "privileged",
              "cannot be combined with allowPrivilegeEscalation: false");
    for (const char* field : {"livenessProbe", "readinessProbe", "startupProbe", "lifecycle"}) {
      refuse_if(is_init && container[field].exists() && container["restartPolicy"].text() != "Always",
                path / field, "is only for an init container whose restartPolicy is Always");
    }
  }

  void check_mounts(JsonView container, const FieldPath& path) {
    const JsonView mounts = container["volumeMounts"];
    for (size_t i = 0; i < mounts.items().size(); ++i) {
      const std::string name = mounts[i]["name"].text();
      refuse_if(!name.empty() && !volumes_.contains(name), path / i / "name",
                fmt::format("no volume is called {:?}", name), "add it to the Pod's volumes");
      refuse_if(mounts[i]["mountPropagation"].text() == "Bidirectional" &&
                    !container["securityContext"]["privileged"].is_true(),
                path / i / "mountPropagation", "Bidirectional needs a privileged container");
    }
  }

  void check_ports(JsonView ports, const FieldPath& path) {
    for (size_t i = 0; i < ports.items().size(); ++i) {
      const JsonView port = ports[i];
      const int64_t on_host = port["hostPort"].integer().value_or(0);
      if (on_host == 0) continue;
      refuse_if(spec_["hostNetwork"].is_true() && on_host != port["containerPort"].integer(),
                path / i / "hostPort", "must equal containerPort with hostNetwork");
      const std::string address =
          fmt::format("{}/{}/{}", port["hostIP"].text(), on_host, port["protocol"].text_or("TCP"));
      refuse_if(!host_ports_.insert(address).second, path / i / "hostPort", "is given twice");
    }
  }

  void check_resources(JsonView resources, const FieldPath& path) {
    for (const char* side : {"requests", "limits"}) {
      for (const auto& member : resources[side].members()) {
        const std::string_view name = member.key();
        const FieldPath at = path / side / name;
        const Quantity amount = Quantity::from(member.value()).value_or(Quantity());
        const std::optional<Quantity> limit = Quantity::from(resources["limits"][name]);
        const bool is_device = model::is_extended_resource_name(name);
        const bool is_exact = is_device || model::is_huge_page_resource(name);
        refuse_if(!is_exact && name != "cpu" && name != "memory" && name != "ephemeral-storage" &&
                      !contains(name, "kubernetes.io/"),
                  at, "is not a resource",
                  "use cpu, memory, ephemeral-storage, or a name such as nvidia.com/gpu");
        refuse_if(amount.is_negative(), at, "is negative");
        refuse_if(is_device && amount != Quantity::parse(std::to_string(amount.rounded_up())), at,
                  "must be a whole number");
        refuse_if(is_exact && limit != amount, at, "needs a limit that is the same");
        refuse_if(!is_exact && limit && amount > *limit, at, "is more than its limit");
      }
    }
    std::set<std::pair<std::string, std::string>> claimed;
    for (size_t i = 0; i < resources["claims"].items().size(); ++i) {
      const JsonView claim = resources["claims"][i];
      refuse_if(!claimed.emplace(claim["name"].text(), claim["request"].text()).second, path / "claims" / i,
                "is given twice", "remove it");
      refuse_if(!spec_["resourceClaims"].item_with("name", claim["name"].text()).exists(),
                path / "claims" / i / "name", "is not among the Pod's resourceClaims");
    }
  }

  JsonView spec_;
  Problems& problems_;
  std::set<std::string> volumes_;
  std::set<std::string> host_ports_;
};

}  // namespace

void check_pod_template(JsonView pod_template, const FieldPath& path, Problems& problems) {
  PodChecker(pod_template["spec"], problems).walk(pod_template, "", path);
}

}  // namespace helio::inspect
