#include "sim/disruption_user.h"

#include <fmt/format.h>

#include "model/service/service.h"
#include "sim/oracle.h"
#include "support/check.h"
#include "support/objects.h"

namespace helio::testing {
namespace {

constexpr Duration kFallbackAfter = 4s;
constexpr int64_t kMostOfA100 = 1;

ObjectRef the_cluster() { return {"ray.io/v1", "RayCluster", "ns", "c"}; }

}  // namespace

DisruptionUser::DisruptionUser(Stage& stage) : stage_(stage) {
  stage.world.has_nodes = true;
  // No group falls back under a batch scheduler.
  if (!is_service_) stage.settings.planning.render.batch_scheduler.clear();
  if (!is_service_ && stage.dice.percent(60)) stage.world.scarce = {"h100"};
  stage.server.on_remove = [this](const Json& object) { check_deletion(object); };
  stage.server.admit = [this](const Json& object, bool is_new) {
    if (!is_new) check_edit(object);
  };
}

JsonArray DisruptionUser::groups() const {
  JsonArray all;
  for (const auto& [name, replicas, most] :
       {std::tuple("h100", replicas_, int64_t{9}), std::tuple("a100", int64_t{0}, kMostOfA100),
        std::tuple("l4", int64_t{0}, int64_t{9})}) {
    all.push_back(
        yaml(fmt::format("{{groupName: {0}, replicas: {1}, maxReplicas: {2}, numOfHosts: {3}, template: "
                         "{{spec: {{containers: [{{name: w, image: {0}}}]}}}}}}",
                         name, replicas, most, hosts_)));
    if (is_service_) break;
  }
  return all;
}

void DisruptionUser::create_all() {
  if (!stage_.server.history().empty() &&
      !stage_.server.living(is_service_ ? "RayService" : "RayCluster").empty())
    return;
  Json object = is_service_
                    ? stored_service("spec: {rayClusterDeletionDelaySeconds: 2}")
                    : stored_cluster(fmt::format(
                          "{{metadata: {{annotations: {{heliostat.dev/fallback: 'h100=a100,l4', "
                          "heliostat.dev/fallback-after: {}}}}}, spec: {{enableInTreeAutoscaling: {}}}}}",
                          format_duration(kFallbackAfter), is_autoscaled_));
  Json& spec = is_service_ ? value_at(object, {"spec", "rayClusterConfig"}) : value_at(object, {"spec"});
  value_at(spec, {"workerGroupSpecs"}) = groups();
  stage_.server.add(object);
}

std::string DisruptionUser::edit() {
  Dice& dice = stage_.dice;
  if (is_service_ || dice.percent(65)) return "sees that " + stage_.world.disrupt();
  if (dice.percent(60)) {
    const std::string image = dice.pick(Strings{"h100", "a100", "l4"});
    if (stage_.world.scarce.erase(image) == 0) stage_.world.scarce.insert(image);
    return fmt::format("sees that {} is {}", image, stage_.world.scarce.contains(image) ? "scarce" : "there");
  }
  // Only Ray's autoscaler shrinks an autoscaled group.
  const int64_t before =
      std::exchange(replicas_, is_autoscaled_ ? 3 : static_cast<int64_t>(1 + dice.below(3)));
  has_shrunk_ |= replicas_ < before;
  Json changes;
  value_at(changes, {"spec", "workerGroupSpecs"}) = groups();
  generation_ = ObjectMeta::of(stage_.server.edit(the_cluster(), changes)).generation;
  return fmt::format("scales to {}", replicas_);
}

void DisruptionUser::correct_mistakes() {
  stage_.world.scarce.erase("l4");
  if (stage_.dice.percent(50)) stage_.world.end_announced_nodes();
}

/// Neither a cordon nor a fallback is a reason.
void DisruptionUser::check_reason_to_end(const plan::PodView& pod) {
  if (!pod.is_worker || pod.phase != plan::PodView::Phase::kRunning || pod.deleting || hosts_ > 1) return;
  if (!has_shrunk_ && !stage_.world.has_had_notice(pod.node))
    violation_ = pod.name + " is ended for no reason";
}

void DisruptionUser::check_deletion(const Json& object) {
  if (ObjectRef::of(object).kind != "Pod") return;
  const auto pod = plan::PodView::of(object);
  check_reason_to_end(pod);
  if (pod.is_head && pod.phase == plan::PodView::Phase::kRunning && !pod.deleting)
    violation_ = "a running head is deleted";
  if (pod.unschedulable && pod.phase == plan::PodView::Phase::kPending && !pod.deleting && !has_shrunk_ &&
      hosts_ == 1 && stage_.server.now < pod.unschedulable->since + kFallbackAfter)
    violation_ = pod.name + " falls back too soon";
}

void DisruptionUser::check_edit(const Json& object) {
  const ObjectRef ref = ObjectRef::of(object);
  if (ref.kind != "Pod") return;
  const auto before = plan::PodView::of(must(stage_.server.find(ref)));
  const auto after = plan::PodView::of(object);
  if (after.drain_until && !before.drain_until) check_reason_to_end(before);
  if (before.is_head && before.is_evicted && before.is_serving() && !after.is_held) {
    const Json service = stage_.server.find({"v1", "Service", "ns", "s-serve-svc"}).value_or(Json());
    if (JsonView(service)["spec"]["selector"]["ray.io/cluster"].text() == before.cluster)
      violation_ = before.name + " is released while requests still go to its cluster";
  }
}

void DisruptionUser::check_safety() {
  require(violation_.empty(), violation_);
  if (is_service_ ||
      std::exchange(checked_changes_, stage_.server.history().size()) == stage_.server.history().size())
    return;
  require(stage_.server.living("RayCluster").at(0)->meta.generation == generation_, "the spec was rewritten");
  std::set<std::string> replicas;
  for (const auto* last : stage_.server.living("Pod")) {
    if (*last->pod.made_from == "a100" && !last->pod.deleting)
      replicas.insert(hosts_ > 1 ? last->pod.replica_name : last->pod.name);
  }
  require(std::ssize(replicas) <= kMostOfA100, "a100 is over its maximum");
}

void DisruptionUser::check_cluster_outcome(const model::RayCluster& cluster) const {
  int64_t workers = 0;
  for (const auto* last : stage_.server.living("Pod")) {
    const plan::PodView& pod = last->pod;
    // The rest are stuck on dead nodes.
    if (pod.cluster.empty() || pod.deleting) continue;
    require(pod.ready, pod.name + " is not ready");
    if (pod.is_head && !is_service_) continue;
    require(!pod.drain_until &&
                !plan::Notice::of(stage_.server.find({"v1", "Node", "", pod.node}).value_or(Json())),
            pod.name + " has not left");
    if (pod.is_head) continue;
    const bool is_busy = pod.name.back() < 'g';
    require(is_service_ || (pod.pins[1] == plan::PodView::Pin::kSet) == is_busy,
            pod.name + " is pinned wrongly");
    ++workers;
  }
  require(workers == replicas_ * hosts_, fmt::format("there are {} workers", workers));
  require(cluster.status.conditions.is_true(model::kReady), "the cluster is not ready");
  require(cluster.status.conditions.find("FallingBack-h100") == nullptr, "it still falls back");
}

void DisruptionUser::check_outcome() const {
  const std::vector<Json> clusters = stage_.server.all("RayCluster");
  require(clusters.size() == 1, "there are " + counted(std::ssize(clusters), "cluster"));
  check_cluster_outcome(model::RayCluster::from(clusters[0]));
  if (!is_service_) return;
  require(
      model::RayService::from(stage_.server.all("RayService").at(0)).status.conditions.is_true(model::kReady),
      "the service is not ready");
  require(
      JsonView(stage_.server.all("PodDisruptionBudget").at(0))["spec"]["minAvailable"].integer() == replicas_,
      "its budget allows no drain");
}

}  // namespace helio::testing
