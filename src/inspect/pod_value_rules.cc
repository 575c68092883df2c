#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "inspect/checks.h"
#include "model/name_rules.h"

namespace helio::inspect {
namespace {

struct Form {
  bool (*fits)(JsonView);
  const char* description;
};

bool goes_up(const std::string& path) { return contains("/" + path + "/", "/../"); }

bool is_port_name(const std::string& name) {
  constexpr size_t kLongest = 15;
  return name.size() <= kLongest && model::is_dns_label(name) && !contains(name, "--") &&
         name.find_first_not_of("0123456789-") != std::string::npos;
}

template <int64_t Least, int64_t Most = INT32_MAX>
bool is_between(JsonView value) {
  return value.integer() >= Least && value.integer() <= Most;
}

bool is_pod_field(JsonView value) {
  static const Strings fields = split(
      "metadata.name metadata.namespace metadata.uid metadata.labels metadata.annotations spec.nodeName "
      "spec.serviceAccountName status.hostIP status.hostIPs status.podIP status.podIPs",
      ' ');
  const std::string path = value.text();
  return std::ranges::count(fields, path.substr(0, path.find("['"))) > 0;
}

bool is_container_resource(JsonView value) {
  const Strings parts = split(value.text(), '.');
  return parts.size() == 2 && (parts[0] == "limits" || parts[0] == "requests") &&
         (parts[1] == "cpu" || parts[1] == "memory" || parts[1] == "ephemeral-storage" ||
          model::is_huge_page_resource(parts[1]));
}

constexpr Form kAnything{[](JsonView) { return true; }, ""};
constexpr Form kLabel{[](JsonView v) { return model::is_dns_label(v.text()); },
                      "at most 63 lower-case letters, digits and dashes"};
constexpr Form kObjectName{[](JsonView v) { return model::is_dns_subdomain(v.text()); },
                           "a name of lower-case letters, digits, dashes and dots"};
constexpr Form kLabelKey{[](JsonView v) { return model::is_label_key(v.text()); }, "the key of a label"};
constexpr Form kLabelValue{[](JsonView v) { return model::is_label_value(v.text()); },
                           "the value of a label"};
constexpr Form kDataKey{
    [](JsonView v) { return is_alphanumeric_or("-_.", v.text()) && !v.text().starts_with(".."); },
    "letters, digits, dashes, dots and underscores"};
constexpr Form kVariable{[](JsonView v) { return !contains(v.text(), "="); }, "a name without ="};
constexpr Form kImage{[](JsonView v) { return v.text() == trim(v.text()); }, "free of spaces"};
constexpr Form kPortName{[](JsonView v) { return is_port_name(v.text()); },
                         "at most 15 lower-case letters, digits and dashes"};
constexpr Form kPort{is_between<1, UINT16_MAX>, "from 1 to 65535"};
constexpr Form kHostPort{is_between<0, UINT16_MAX>, "from 1 to 65535"};
constexpr Form kPortOrName{[](JsonView v) { return is_between<1, UINT16_MAX>(v) || is_port_name(v.text()); },
                           "from 1 to 65535, or a port's name"};
constexpr Form kFromZero{is_between<0>, "from 0 to 2147483647"};
constexpr Form kFromOne{is_between<1>, "at least 1"};
constexpr Form kWeight{is_between<1, 100>, "from 1 to 100"};
constexpr Form kOne{is_between<0, 1>, "1"};
constexpr Form kFileMode{is_between<0, 0777>, "a file mode up to 0777"};
constexpr Form kInnerPath{[](JsonView v) { return !v.text().starts_with('/') && !goes_up(v.text()); },
                          "a relative path without .."};
constexpr Form kPlainPath{[](JsonView v) { return !goes_up(v.text()); }, "a path without .."};
constexpr Form kFullPath{[](JsonView v) { return v.text().starts_with('/'); }, "an absolute path"};
constexpr Form kSize{[](JsonView v) { return !v.text().starts_with('-') && v.number().value_or(0) >= 0; },
                     "at least 0"};
constexpr Form kAddress{[](JsonView v) {
                          return v.text().find_first_not_of("0123456789abcdefABCDEF.:") ==
                                     std::string::npos &&
                                 v.text().find_first_of(".:") != std::string::npos;
                        },
                        "an IP address"};
constexpr Form kHeaderName{[](JsonView v) { return is_alphanumeric_or("-", v.text()); },
                           "letters, digits and dashes"};
constexpr Form kPodField{is_pod_field, "a field such as metadata.name or status.podIP"};
constexpr Form kContainerResource{is_container_resource, "a resource such as limits.cpu"};

struct Rule {
  std::string_view places;  ///< Space-separated suffixes of the paths that the rule applies to.
  std::string_view fields;
  Form form;
  bool is_required = false;
};

constexpr bool kRequired = true;
constexpr auto kValueRules = std::to_array<Rule>({
    {".spec", "serviceAccountName priorityClassName runtimeClassName nodeName", kObjectName},
    {".spec", "hostname subdomain", kLabel},
    {".spec", "activeDeadlineSeconds", kFromOne},
    {".containers .initContainers .volumes .resourceClaims", "name", kLabel, kRequired},
    {".containers .initContainers", "image", kImage, kRequired},
    {".ports", "name", kPortName},
    {".ports", "containerPort", kPort},
    {".ports", "hostPort", kHostPort},
    {".env", "name", kVariable, kRequired},
    {".secretKeyRef .configMapKeyRef .secretRef .configMapRef", "name", kObjectName, kRequired},
    {".secretKeyRef .configMapKeyRef", "key", kDataKey, kRequired},
    {".fieldRef", "fieldPath", kPodField, kRequired},
    {".resourceFieldRef", "resource", kContainerResource, kRequired},
    {".volumeMounts", "name mountPath", kAnything, kRequired},
    {".volumeMounts", "subPath subPathExpr", kInnerPath},
    {"Probe", "initialDelaySeconds timeoutSeconds periodSeconds successThreshold failureThreshold",
     kFromZero},
    {".livenessProbe .startupProbe", "successThreshold", kOne},
    {".httpGet .tcpSocket .grpc", "port", kPortOrName, kRequired},
    {".httpHeaders", "name", kHeaderName, kRequired},
    {".exec", "command", kAnything, kRequired},
    {".securityContext", "runAsUser runAsGroup fsGroup supplementalGroups", kFromZero},
    {"Profile", "type", kAnything, kRequired},
    {".resourceClaims", "resourceClaimName resourceClaimTemplateName", kObjectName},
    {".hostPath", "path", kPlainPath, kRequired},
    {".emptyDir", "sizeLimit", kSize},
    {".volumes.configMap .sources.configMap .sources.secret", "name", kAnything, kRequired},
    {".volumes.secret", "secretName", kAnything, kRequired},
    {".persistentVolumeClaim", "claimName", kAnything, kRequired},
    {".configMap .secret .projected .downwardAPI .items", "defaultMode mode", kFileMode},
    {".configMap.items .secret.items", "key", kAnything, kRequired},
    {".items .serviceAccountToken", "path", kInnerPath, kRequired},
    {".nfs", "server", kAnything, kRequired},
    {".nfs", "path", kFullPath, kRequired},
    {".csi", "driver", kAnything, kRequired},
    {".tolerations", "key", kLabelKey},
    {".tolerations", "value", kLabelValue},
    {".matchExpressions", "key", kLabelKey, kRequired},
    {".nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution", "nodeSelectorTerms", kAnything,
     kRequired},
    {".preferredDuringSchedulingIgnoredDuringExecution", "weight", kWeight},
    {".nodeSelectorTerms.matchExpressions .labelSelector.matchExpressions", "values", kLabelValue},
    {".podAffinityTerm .podAffinity.requiredDuringSchedulingIgnoredDuringExecution "
     ".podAntiAffinity.requiredDuringSchedulingIgnoredDuringExecution",
     "topologyKey", kLabelKey, kRequired},
    {".topologySpreadConstraints", "topologyKey whenUnsatisfiable", kAnything, kRequired},
    {".topologySpreadConstraints", "maxSkew", kFromOne},
    {".hostAliases", "ip", kAddress, kRequired},
    {".hostAliases", "hostnames", kObjectName},
    {".dnsConfig", "nameservers", kAddress},
    {".dnsConfig.options", "name", kAnything, kRequired},
});

void apply(const Rule& rule, JsonView value, const FieldPath& path, Problems& problems) {
  const bool is_empty = !value.exists() || value.json() == "" || value.json() == JsonArray();
  if (is_empty) {
    if (rule.is_required) problems.error(path, "is required", "add it");
    return;
  }
  const auto check = [&](JsonView one, const FieldPath& at) {
    if (!rule.form.fits(one)) problems.error(at, fmt::format("must be {}", rule.form.description));
  };
  if (!value.json().is_array()) check(value, path);
  for (size_t i = 0; i < value.items().size(); ++i) check(value[i], path / i);
}

}  // namespace

void check_pod_values(JsonView object, std::string_view place, const FieldPath& path, Problems& problems) {
  static const std::vector<std::pair<Strings, Strings>> words = [] {
    std::vector<std::pair<Strings, Strings>> all;
    all.reserve(kValueRules.size());
    for (const Rule& rule : kValueRules) all.emplace_back(split(rule.places, ' '), split(rule.fields, ' '));
    return all;
  }();
  for (size_t i = 0; i < kValueRules.size(); ++i) {
    if (std::ranges::none_of(words[i].first,
                             [&](const std::string& ending) { return place.ends_with(ending); }))
      continue;
    for (const std::string& field : words[i].second)
      apply(kValueRules.at(i), object[field], path / field, problems);
  }
  if (!place.ends_with(".labels") && !place.ends_with(".nodeSelector") && !place.ends_with(".matchLabels") &&
      !place.ends_with(".annotations"))
    return;
  for (const auto& [key, value] : object.text_map()) {
    const bool is_annotation = place.ends_with(".annotations");
    if (!model::is_label_key(is_annotation ? to_lower(key) : key) ||
        !(is_annotation || model::is_label_value(value)))
      problems.error(path / key, is_annotation ? "is not a valid key" : "is not a valid label",
                     "use at most 63 letters, digits, dashes, dots and underscores");
  }
}

}  // namespace helio::inspect
