#include "sim/cluster_user.h"

#include "support/objects.h"

namespace helio::testing {
namespace {

ObjectRef ref_of(const std::string& name) {
  return {"ray.io/v1", name == "j" ? "RayJob" : "RayCluster", "ns", name};
}

}  // namespace

JsonArray ClusterUser::random_groups(bool may_be_bad) {
  JsonArray groups;
  for (const auto& [name, hosts] : {std::pair("single", 1), std::pair("slice", 3)}) {
    if (dice_.percent(15)) continue;
    const std::string image = may_be_bad && dice_.percent(15) ? "bad" : dice_.pick(Strings{"one", "two"});
    const std::string group = fmt::format(
        "{{groupName: {}, numOfHosts: {}, replicas: {}, template: {{spec: {{containers: [{{name: w, image: "
        "{}}}]}}}}}}",
        name, hosts, dice_.below(4), image);
    groups.push_back(stored_cluster("{}", "{}", group).at_pointer("/spec/workerGroupSpecs/0"));
  }
  if (has_tpus_ && !groups.empty()) {
    Json& group = groups.back();
    Json tpus = stored_tpu_cluster("groupName: tpu").at_pointer("/spec/workerGroupSpecs/0");
    for (const char* kept : {"/replicas", "/template/spec/containers/0/image"})
      tpus.at_pointer(kept) = group.at_pointer(kept);
    group = tpus;
  }
  return groups;
}

/// A merge patch that turns each on or off.
Json ClusterUser::random_features() {
  const auto maybe = [&](size_t chance, const char* value) { return dice_.percent(chance) ? value : "null"; };
  const size_t strategy = dice_.below(4);
  Json changes = yaml(fmt::format(
      "{{metadata: {{annotations: {{heliostat.dev/update-strategy: {}}}}}, spec: {{upgradeStrategy: {}}}}}",
      strategy < 2 ? "RollingUpdate" : "null", strategy == 2 ? "{type: Recreate}" : "null"));
  value_at(changes, {"metadata", "annotations", "heliostat.dev/replace-head"}) = yaml(maybe(50, "'true'"));
  value_at(changes, {"spec", "gcsFaultToleranceOptions"}) = yaml(maybe(30, "redisAddress: redis"));
  value_at(changes, {"spec", "headServiceAnnotations"}) = yaml(maybe(30, "team: a"));
  value_at(changes, {"spec", "headGroupSpec", "enableIngress"}) = yaml(maybe(30, "true"));
  value_at(changes, {"spec", "headGroupSpec", "serviceType"}) = yaml(maybe(20, "NodePort"));
  return changes;
}

Json ClusterUser::new_job() {
  const std::string mode = dice_.pick(Strings{"HTTPMode", "HTTPMode", "K8sJobMode", "SidecarMode"});
  Json job =
      stored_job(fmt::format("spec: {{submissionMode: {}, backoffLimit: {}, shutdownAfterJobFinishes: true}}",
                             mode, dice_.below(3)));
  value_at(job, {"metadata", "annotations", "heliostat.dev/disruption-retries"}) =
      std::to_string(dice_.below(2));
  value_at(job, {"spec", "rayClusterSpec", "workerGroupSpecs"}) = JsonArray();
  return job;
}

void ClusterUser::create_all() {
  if (cast_ != Cast::kJob && !server_.find(ref_of("c"))) {
    Json cluster = stored_cluster();
    merge_patch(cluster, random_features());
    value_at(cluster, {"spec", "workerGroupSpecs"}) = random_groups(false);
    server_.add(cluster);
  }
  if (cast_ != Cast::kCluster && !server_.find(ref_of("j"))) server_.add(new_job());
  if (cast_ == Cast::kAll && !server_.find(ref_of("idle"))) {
    server_.add(
        stored_cluster(fmt::format("{{metadata: {{name: idle, annotations: {{heliostat.dev/idle-timeout: "
                                   "{}}}}}, spec: {{workerGroupSpecs: []}}}}",
                                   format_duration(kIdleTimeout))));
  }
}

std::string ClusterUser::tamper() {
  const ObjectRef service{"v1", "Service", "ns", "c-head-svc"};
  if (ControllerRef::of(server_.find(service).value_or(Json())).uid.empty())
    return "finds no Service of theirs";
  const Strings edits = {"spec: {selector: {extra: x}}", "spec: {ports: []}",
                         "metadata: {annotations: {team: b}}", ""};
  const std::string& edit = dice_.pick(edits);
  if (edit.empty()) {
    server_.erase(service);
  } else {
    server_.edit(service, yaml(edit));
  }
  return "tampers with the Service: " + edit;
}

std::string ClusterUser::edit_cluster() {
  Json changes = dice_.percent(30) ? random_features() : Json();
  if (changes.is_null()) value_at(changes, {"spec", "workerGroupSpecs"}) = random_groups(true);
  server_.edit(ref_of("c"), changes);
  return "edits c: " + to_json_text(changes);
}

std::string ClusterUser::edit() {
  create_all();
  const std::string name = cast_ == Cast::kJob || (cast_ == Cast::kAll && dice_.percent(25)) ? "j" : "c";
  const size_t choice = dice_.below(cast_ == Cast::kJob ? 4 : 12);
  if (choice == 0) {
    server_.erase(ref_of(name));
    create_all();
    return "recreates " + name;
  }
  if (choice < 4) {
    const std::string changes = fmt::format("spec: {{suspend: {}}}", dice_.percent(30));
    server_.edit(ref_of(name), yaml(changes));
    return fmt::format("edits {}: {}", name, changes);
  }
  return choice < 6 ? tamper() : edit_cluster();
}

void ClusterUser::correct_mistakes() {
  const std::optional<Json> cluster = server_.find(ref_of("c"));
  if (!cluster) return;
  Json changes;
  value_at(changes, {"spec"}) =
      parse_json(replace_all(to_json_text(cluster->at("spec")), "\"bad\"", "\"one\""));
  server_.edit(ref_of("c"), changes);
}

void ClusterUser::check_outcome() const {
  const size_t own_clusters = (cast_ != Cast::kJob ? 1U : 0U) + (cast_ == Cast::kAll ? 1U : 0U);
  require(server_.living("RayCluster").size() == own_clusters, "a job left its cluster behind");
  if (cast_ != Cast::kJob) check_cluster(server_);
  if (cast_ == Cast::kAll) check_idle_cluster(server_);
  check_jobs(server_);
}

}  // namespace helio::testing
