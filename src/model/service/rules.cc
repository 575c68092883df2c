#include <fmt/format.h>

#include "base/document.h"
#include "model/kinds.h"
#include "model/name_rules.h"
#include "model/validate.h"

namespace helio::model {
namespace {

void check_serve_config(const ServiceSpec& spec, Problems& problems) {
  const FieldPath path = FieldPath() / "spec" / "serveConfigV2";
  Json config;
  try {
    config = parse_yaml_field(spec.serve_config);
  } catch (const SyntaxError& error) {
    problems.error(path, fmt::format("is not valid YAML: at its {}", error.what()));
    return;
  }
  const std::string fix = "list them under \"applications:\", each with its import_path";
  if (!config.is_null() && !config.is_object()) {
    problems.error(path, "is not a mapping with applications", fix);
  } else if (JsonView(config)["applications"].items().empty()) {
    problems.warn("no-applications", path, "has no applications, so the service will not become ready", fix);
  }
}

void check_request_takers(const ServiceSpec& spec, Problems& problems) {
  if (spec.head_serves || spec.proxy().location != ServeProxy::Location::kHeadOnly) return;
  problems.warn("no-proxy", FieldPath() / "spec" / "excludeHeadPodFromServeSvc",
                "leaves no Pod to take requests, since proxy_location is HeadOnly", "remove one of the two");
}

void check_storage_namespace(const RayService& service, Problems& problems) {
  const ClusterSpec& cluster = service.spec.cluster;
  if (service.spec.strategy == UpgradeStrategy::kNone) return;
  if (!cluster["gcsFaultToleranceOptions"]["storage"]["claimName"].text().empty())
    problems.error(
        cluster.path / "gcsFaultToleranceOptions" / "storage" / "claimName",
        "would be shared by the old and the new cluster of an upgrade, and RocksDB takes one writer",
        "remove it, so that each gets its own, or set upgradeStrategy.type to None");
  if (cluster["gcsFaultToleranceOptions"]["externalStorageNamespace"].text().empty()) return;
  problems.warn("shared-storage", cluster.path / "gcsFaultToleranceOptions" / "externalStorageNamespace",
                "has the old and the new cluster of an upgrade share their state in Redis",
                "remove it, so that each gets its own");
}

void check_gateway_ref(JsonView ref, const FieldPath& path, Problems& problems) {
  constexpr size_t kMaxHostNames = 16;
  constexpr int64_t kMaxPort = 65535;
  for (const std::string_view field : {"name", "namespace", "sectionName"}) {
    const std::string name = ref[field].text();
    if ((!name.empty() || field == "name") &&
        !(field == "namespace" ? is_dns_label(name) : is_dns_subdomain(name)))
      problems.error(path / field, fmt::format("{:?} is not a name", abbreviate(name, 100)),
                     "use lower-case letters, digits and dashes");
  }
  if (ref["port"].integer() > kMaxPort) problems.error(path / "port", "is not a port");
  const Strings hosts = ref["hostnames"].texts();
  if (hosts.size() > kMaxHostNames)
    problems.error(path / "hostnames", fmt::format("has more than {} names", kMaxHostNames));
  for (size_t i = 0; i < hosts.size(); ++i) {
    if (!is_dns_subdomain(hosts[i].substr(hosts[i].starts_with("*.") ? 2 : 0)))
      problems.error(path / "hostnames" / i,
                     fmt::format("{:?} is not a host name", abbreviate(hosts[i], 100)),
                     "write it in lower case, without a scheme or a port");
  }
  if (!ref["pathPrefix"].text_or("/").starts_with('/'))
    problems.error(path / "pathPrefix", "does not start with /");
}

void check_steps(const ServiceSpec& spec, Problems& problems) {
  const FieldPath path = FieldPath() / "spec" / "upgradeStrategy" / "clusterUpgradeOptions";
  const UpgradeSteps& steps = spec.steps;
  if (!spec.cluster.autoscaling) {
    problems.error(spec.cluster.path / "enableInTreeAutoscaling", "is needed for incremental upgrades",
                   "set it to true");
  }
  if (!spec["upgradeStrategy"]["clusterUpgradeOptions"].exists()) {
    problems.error(path, "is needed for incremental upgrades",
                   "add stepSizePercent, intervalSeconds and gatewayClassName");
    return;
  }
  if (steps.capacity < 0 || steps.capacity > 100) {
    problems.error(path / "maxSurgePercent", "is not from 0 to 100");
  } else if (steps.traffic < 0 || steps.traffic > steps.capacity) {
    problems.error(path / "stepSizePercent",
                   fmt::format("is not from 0 to maxSurgePercent, {}", steps.capacity));
  } else if (steps.traffic == 0) {
    problems.warn("stalled-upgrade", path / "stepSizePercent", "is 0, so an upgrade will move no traffic");
  }
  if (steps.interval <= 0s) problems.error(path / "intervalSeconds", "must be at least 1");
  if (steps.gateway_ref.is_null()) {
    if (steps.gateway_class.empty())
      problems.error(path / "gatewayClassName", "is empty",
                     "name a GatewayClass, or a Gateway in gatewayRef");
  } else if (steps.gateway_class.empty()) {
    check_gateway_ref(steps.gateway_ref, path / "gatewayRef", problems);
  } else {
    problems.error(path / "gatewayRef", "cannot be combined with gatewayClassName", "remove one of the two");
  }
}

void check_named_head_service(const RayService& service, Problems& problems) {
  const ServiceSpec& spec = service.spec;
  if (spec.head_service_name.empty()) return;
  check_head_service_name(spec.cluster, spec.head_service_name, problems);
  problems.warn("named-head-service", head_service_name_path(spec.cluster),
                "goes to a Service that follows the active cluster, since each cluster needs its own",
                fmt::format("KubeRay refuses it, so prefer {}-head-svc", service.meta.ref.name));
}

}  // namespace

void check_service(JsonView object, Severity /*mistake_severity*/, Problems& problems) {
  const auto service = RayService::from(object);
  const ServiceSpec& spec = service.spec;
  check_child_cluster_spec(spec.cluster, kRayService, problems);
  check_cluster_annotations(spec.cluster, service.meta.annotations, problems);
  check_named_head_service(service, problems);
  check_serve_config(spec, problems);
  check_request_takers(spec, problems);
  check_storage_namespace(service, problems);
  ServiceOptions::from(service.meta.annotations, problems);
  if (spec.is_incremental()) check_steps(spec, problems);
  if (spec.strategy == UpgradeStrategy::kUnknown) {
    problems.error(FieldPath() / "spec" / "upgradeStrategy" / "type",
                   fmt::format("{:?} is not a strategy", spec["upgradeStrategy"]["type"].text()),
                   "use NewCluster, NewClusterWithIncrementalUpgrade or None");
  }
}

}  // namespace helio::model
