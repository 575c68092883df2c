#include "sim/service_user.h"

#include "sim/oracle.h"
#include "support/check.h"

namespace helio::testing {
namespace {

std::string image_of(const model::ClusterSpec& spec) { return spec.head.ray_container()["image"].text(); }

}  // namespace

Json ServiceUser::version(const std::string& image, const std::string& application) {
  Json changes;
  value_at(changes, {"spec", "serveConfigV2"}) =
      fmt::format("applications: [{{name: {}, needs: {}}}]", application, image);
  value_at(changes, {"spec", "rayClusterConfig", "headGroupSpec", "template", "spec", "containers"}) =
      yaml(fmt::format("[{{name: head, image: {}}}]", image));
  return changes;
}

model::RayService ServiceUser::service() const {
  return model::RayService::from(must(stage_.server.find(ref())));
}

void ServiceUser::create_all() {
  if (stage_.server.find(ref())) return;
  Json service =
      stored_service("spec: {rayClusterDeletionDelaySeconds: 10, rayClusterConfig: {workerGroupSpecs: []}}");
  merge_patch(service, version("one", "first"));
  if (is_incremental_) {
    service = with(service, R"(spec: {rayClusterConfig: {enableInTreeAutoscaling: true}, upgradeStrategy: {
        type: NewClusterWithIncrementalUpgrade,
        clusterUpgradeOptions: {maxSurgePercent: 60, stepSizePercent: 40, intervalSeconds: 3, gatewayClassName: g}}})");
  }
  stage_.server.add(service);
}

std::string ServiceUser::edit() {
  create_all();
  Dice& dice = stage_.dice;
  const size_t choice = dice.below(20);
  if (choice == 0) {
    stage_.server.erase(ref());
    return "deletes s";
  }
  if (choice == 3) {
    const model::ServiceStatus status = service().status;
    delete_cluster((dice.percent(50) ? status.active : status.pending).cluster_name);
    return "deletes a cluster";
  }
  Json changes =
      version(choice < 10 ? dice.pick(Strings{"one", "two", "three"}) : image_of(service().spec.cluster),
              dice.pick(Strings{"first", "second", "first", "second", "broken", "refused"}));
  if (choice == 1 || service().spec.suspended)
    changes = yaml(fmt::format("spec: {{suspend: {}}}", !service().spec.suspended));
  if (choice == 2) changes = yaml("metadata: {annotations: {heliostat.dev/upgrade-deadline: 20s}}");
  stage_.server.edit(ref(), changes);
  return "edits s: " + to_json_text(changes);
}

void ServiceUser::delete_cluster(const std::string& name) {
  deleted_by_hand_.insert(name);
  stage_.server.erase({"ray.io/v1", "RayCluster", "ns", name});
}

void ServiceUser::correct_mistakes() {
  if (!stage_.server.find(ref())) return;
  const Json changes =
      version(image_of(service().spec.cluster), stage_.dice.pick(Strings{"first", "second"}));
  stage_.server.edit(ref(), with(changes, "spec: {suspend: false}"));
  stage_.server.edit(ref(), yaml("metadata: {annotations: {heliostat.dev/upgrade-deadline: null}}"));
}

int64_t ServiceUser::share_of(const std::string& cluster) const {
  const Json found = stage_.server
                         .find(is_incremental_ ? ObjectRef{"", "HTTPRoute", "ns", "s-httproute"}
                                               : ObjectRef{"", "Service", "ns", "s-serve-svc"})
                         .value_or(Json());
  const JsonView spec = JsonView(found)["spec"];
  if (spec["selector"]["ray.io/cluster"].text() == cluster) return 100;
  return spec["rules"][0]["backendRefs"]
      .item_with("name", cluster + "-serve-svc")["weight"]
      .integer()
      .value_or(0);
}

void ServiceUser::check_change(const ModelApiServer::Change& change) {
  if (JsonView(change.object)["kind"].text() != "RayCluster") return;
  const auto cluster = model::RayCluster::from(change.object);
  images_[cluster.meta.ref.name] = image_of(cluster.spec);
  if (!cluster.meta.deleting || deleted_by_hand_.contains(cluster.meta.ref.name) ||
      !stage_.server.find(ref()))
    return;
  const model::RayService owner = service();
  const bool all_go = owner.meta.deleting || owner.meta.ref.uid != cluster.meta.controller.uid ||
                      owner.status.conditions.is_true(model::kServiceSuspending);
  require(all_go || share_of(cluster.meta.ref.name) == 0,
          cluster.meta.ref.name + " was deleted while it served");
}

void ServiceUser::check_safety() {
  const auto& history = stage_.server.history();
  const bool has_changed = checked_changes_ < history.size();
  for (; checked_changes_ < history.size(); ++checked_changes_) check_change(history[checked_changes_]);
  const auto& deployments = stage_.world.deployments();
  for (; checked_deployments_ < deployments.size(); ++checked_deployments_) {
    const auto& [cluster, config] = deployments[checked_deployments_];
    require(JsonView(config)["applications"][0]["needs"].text() == images_.at(cluster),
            cluster + " got the configuration of another cluster");
    require(JsonView(config)["target_capacity"].integer().value_or(100) >= share_of(cluster),
            cluster + " lost capacity that it needed");
  }
  if (!has_changed) return;
  for (const auto& [cluster, image] : images_)
    require(share_of(cluster) == 0 || stage_.world.has_served(cluster),
            "requests went to " + cluster + " too soon");
}

void ServiceUser::check_outcome() const {
  const model::RayService wanted = service();
  const std::vector<Json> clusters = stage_.server.all("RayCluster");
  require(clusters.size() == 1, "there are " + counted(std::ssize(clusters), "cluster"));
  const auto cluster = model::RayCluster::from(clusters[0]);
  const std::string& name = cluster.meta.ref.name;
  Json config = yaml(wanted.spec.serve_config);
  if (is_incremental_) value_at(config, {"target_capacity"}) = 100;
  require(image_of(cluster.spec) == image_of(wanted.spec.cluster), "the cluster is out of date");
  require(stage_.world.serve_config_of(name) == config,
          "Serve runs " + to_json_text(stage_.world.serve_config_of(name)));
  require(share_of(name) == 100 && wanted.status.active.cluster_name == name, "it is not active");
  const model::Conditions& conditions = wanted.status.conditions;
  require(conditions.is_true(model::kReady), "it is not ready");
  for (const std::string_view type : {model::kUpgradeInProgress, model::kRollbackInProgress,
                                      model::kUpgradeFailed, model::kServeConfigRefused})
    require(!conditions.is_true(type), std::string(type) + " has stayed");
}

}  // namespace helio::testing
