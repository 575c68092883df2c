#include "model/service/service.h"

#include <algorithm>
#include <limits>

#include "model/annotation_reader.h"

namespace helio::model {
namespace {

Duration seconds_or(JsonView value, int64_t fallback) {
  constexpr int64_t kMost = std::numeric_limits<int32_t>::max();
  return std::chrono::seconds(std::clamp(value.integer().value_or(fallback), -kMost, kMost));
}

}  // namespace

ServiceOptions ServiceOptions::from(const StringMap& annotations, Problems& problems) {
  AnnotationReader reader(annotations, problems);
  ServiceOptions options;
  if (!lookup(annotations, annotation::kInitializingTimeout).empty())
    options.initializing_timeout = reader.duration(annotation::kInitializingTimeout);
  options.upgrade_deadline = reader.duration(annotation::kUpgradeDeadline);
  reader.warn_of_misspellings();
  return options;
}

ServiceSpec ServiceSpec::from(JsonView spec) {
  // In the order of UpgradeStrategy.
  static const Strings strategies = {"", "NewCluster", "NewClusterWithIncrementalUpgrade", "None"};
  const JsonView steps = spec["upgradeStrategy"]["clusterUpgradeOptions"];
  ServiceSpec service;
  service.json = spec.json();
  Json cluster = spec["rayClusterConfig"].json();
  service.head_service_name = JsonView(cluster)["headGroupSpec"]["headService"]["metadata"]["name"].text();
  if (!service.head_service_name.empty())
    object_at(cluster, {"headGroupSpec", "headService", "metadata"}).erase("name");
  service.cluster = ClusterSpec::from(cluster, FieldPath() / "spec" / "rayClusterConfig");
  service.serve_config = spec["serveConfigV2"].text();
  service.strategy = static_cast<UpgradeStrategy>(
      std::ranges::find(strategies, spec["upgradeStrategy"]["type"].text()) - strategies.begin());
  service.steps = {.capacity = steps["maxSurgePercent"].integer().value_or(100),
                   .traffic = steps["stepSizePercent"].integer().value_or(0),
                   .interval = seconds_or(steps["intervalSeconds"], 0),
                   .gateway_class = steps["gatewayClassName"].text(),
                   .gateway_ref = steps["gatewayRef"].json()};
  service.deletion_delay = seconds_or(spec["rayClusterDeletionDelaySeconds"], 60);
  service.head_serves = !spec["excludeHeadPodFromServeSvc"].is_true();
  service.suspended = spec["suspend"].is_true();
  return service;
}

RayService RayService::from(JsonView object) {
  Problems reported_elsewhere;
  return {.meta = ObjectMeta::of(object),
          .spec = ServiceSpec::from(object["spec"]),
          .options = ServiceOptions::from(object["metadata"]["annotations"].text_map(), reported_elsewhere),
          .status = ServiceStatus::from(object["status"])};
}

}  // namespace helio::model
