#include "model/kinds.h"
#include "model/validate.h"

namespace helio::model {
namespace {

using namespace shape;  // NOLINT(google-build-using-namespace): the table is written in this vocabulary

Schema upgrade_strategy() {
  const Schema gateway = object({
      required("name", text(), "Its name."),
      {"namespace", text(), "Its namespace. Unset means the service's."},
      {"sectionName", text(), "The listener to attach to. Unset means all."},
      {"port", int32().at_least(1), "The port of the listeners to attach to."},
      {"hostnames", list_of(text()), "Up to 16 host names to match. Unset matches any."},
      {"pathPrefix", text(), "The paths to match. Unset means /."},
  });
  const Schema options = object({
      {"maxSurgePercent", int32().with_default(100), "Capacity added to the new cluster at a time."},
      required("stepSizePercent", int32(), "Traffic moved at a time."),
      required("intervalSeconds", int32(), "Time between two moves."),
      {"gatewayClassName", text(), "The class of the Gateway to create, which splits the traffic."},
      {"gatewayRef", gateway, "An existing Gateway instead. It is never changed."},
  });
  return object({
      {"type", text(), "NewCluster (the default), NewClusterWithIncrementalUpgrade or None."},
      {"clusterUpgradeOptions", options, "The steps of an incremental upgrade."},
  });
}

Schema spec() {
  const Schema& cluster = cluster_kind().spec;
  return object({
      required("rayClusterConfig", cluster, "The cluster to serve from."),
      {"serveConfigV2", text(), "Ray Serve's configuration, as YAML text."},
      {"upgradeStrategy", upgrade_strategy(), "What an edit of rayClusterConfig does."},
      {"serveService", kubernetes("Service"), "The base of the Service that takes requests."},
      {"excludeHeadPodFromServeSvc", boolean(), "Keeps requests off the head."},
      {"rayClusterDeletionDelaySeconds", int32().at_least(0),
       "How long a replaced cluster stays. Unset means 60."},
      {"suspend", boolean(), "Deletes the clusters and Services, until it is unset."},
      *cluster.find_field("managedBy"),
      {"serviceUnhealthySecondThreshold", int32(), "Ignored."},
      {"deploymentUnhealthySecondThreshold", int32(), "Ignored."},
  });
}

Schema status() {
  const Schema deployment = object({
      {"status", text(), "Serve's view, such as UPDATING or HEALTHY."},
      {"message", text(), "What Serve has to say."},
  });
  const Schema application = object({
      {"status", text(), "Serve's view, such as DEPLOYING or RUNNING."},
      {"message", text(), "What Serve has to say."},
      {"serveDeploymentStatuses", map_of(deployment), "Its deployments, by name."},
  });
  const Schema serving = object({
      {"rayClusterName", text(), "The cluster."},
      {"rayClusterStatus", cluster_kind().status, "A copy of its status."},
      {"applicationStatuses", map_of(application),
       "Serve's status and message for each application and deployment."},
      {"targetCapacity", int32(), "With incremental upgrades, the percentage of replicas that it runs."},
      {"trafficRoutedPercent", int32(), "With incremental upgrades, its share of the requests."},
      {"lastTrafficMigratedTime", timestamp(), "When that share last changed."},
  });
  return object({
      {"serviceStatus", text(), "Running while Ready is true."},
      {"numServeEndpoints", int32(), "Ready Pods that take requests."},
      {"activeServiceStatus", serving, "The cluster that serves."},
      {"pendingServiceStatus", serving, "The one that is to replace it, with the same fields."},
      *cluster_kind().status.find_field("conditions"),
      {"lastUpdateTime", timestamp(), "When this status last changed."},
      {"observedGeneration", int64(), "The generation that this status is based on."},
  });
}

}  // namespace

const Kind& service_kind() {
  static const Kind kind{
      .name = std::string(kRayService),
      .description =
          "Ray Serve applications behind a stable Service, on a cluster that can be replaced while it "
          "serves.",
      .spec = spec(),
      .status = status(),
      .columns = {{"service status", "string", ".status.serviceStatus"},
                  {"num serve endpoints", "string", ".status.numServeEndpoints"}},
      .max_name_length = 47,
      .check = check_service,
      .cluster_spec = [](JsonView json) { return std::optional(ServiceSpec::from(json["spec"]).cluster); },
  };
  return kind;
}

}  // namespace helio::model
