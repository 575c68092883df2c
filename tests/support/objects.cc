#include "support/objects.h"

#include "base/document.h"
#include "model/cluster/tpu.h"

namespace helio::testing {

Json yaml(std::string_view text) { return parse_document(text); }

Json with(Json object, std::string_view patch) {
  merge_patch(object, yaml(patch));
  return object;
}

Json stored_cluster(std::string_view patch, std::string_view head_container, std::string_view group) {
  Json cluster = yaml(R"(
    apiVersion: ray.io/v1
    kind: RayCluster
    metadata: {namespace: ns, name: c, uid: c-uid, generation: 1, resourceVersion: "7"}
    spec: {rayVersion: 2.54.0})");
  array_at(cluster, {"spec", "headGroupSpec", "template", "spec", "containers"})
      .push_back(with(yaml("{name: head, image: ray}"), head_container));
  array_at(cluster, {"spec", "workerGroupSpecs"})
      .push_back(with(
          yaml("{groupName: g, replicas: 2, template: {spec: {containers: [{name: worker, image: ray}]}}}"),
          group));
  return with(cluster, patch);
}

Json stored_job(std::string_view patch) {
  Json job = yaml(R"(
    apiVersion: ray.io/v1
    kind: RayJob
    metadata: {namespace: ns, name: j, uid: j-uid, generation: 1, resourceVersion: "7"}
    spec: {entrypoint: python main.py})");
  value_at(job, {"spec", "rayClusterSpec"}) = stored_cluster().at("spec");
  return with(job, patch);
}

Json stored_tpu_cluster(std::string_view group, std::string_view accelerator, std::string_view topology,
                        const std::vector<int>& chips_of_containers) {
  Json cluster = stored_cluster("{}", "{}", "{numOfHosts: 2, template: null}");
  Json& workers = cluster.at_pointer("/spec/workerGroupSpecs/0");
  Json& pod = value_at(workers, {"template", "spec"});
  if (!accelerator.empty()) value_at(pod, {"nodeSelector", model::kTpuAccelerator}) = accelerator;
  if (!topology.empty()) value_at(pod, {"nodeSelector", model::kTpuTopology}) = topology;
  for (const int chips : chips_of_containers) {
    JsonArray& containers = array_at(pod, {"containers"});
    containers.push_back(
        yaml(fmt::format("{{name: c{}, image: ray, resources: {{limits: {{google.com/tpu: {}}}}}}}",
                         containers.size(), chips)));
  }
  merge_patch(workers, yaml(group));
  return cluster;
}

Strings texts_of(const Problems& problems) {
  Strings texts;
  for (const Problem& problem : problems.all()) {
    texts.push_back((problem.severity == Severity::kError ? "error: " : "warning: ") + problem.text());
  }
  return texts;
}

Json stored_service(std::string_view patch) {
  Json service = yaml(R"(
    apiVersion: ray.io/v1
    kind: RayService
    metadata: {namespace: ns, name: s, uid: s-uid, generation: 1, resourceVersion: "7"}
    spec: {serveConfigV2: "applications: [{name: a, import_path: 'main:app'}]"})");
  value_at(service, {"spec", "rayClusterConfig"}) = stored_cluster().at("spec");
  return with(service, patch);
}

Json stored_pool(std::string_view patch) {
  Json pool = yaml(R"(
    apiVersion: heliostat.dev/v1alpha1
    kind: RayClusterPool
    metadata: {namespace: ns, name: pool, uid: pool-uid, generation: 1}
    spec: {size: 2})");
  value_at(pool, {"spec", "template"}) = stored_cluster().at("spec");
  return with(pool, patch);
}

Json stored_cron_job(std::string_view patch) {
  Json cron = yaml(R"(
    apiVersion: ray.io/v1
    kind: RayCronJob
    metadata: {namespace: ns, name: cron, uid: cron-uid, generation: 1, creationTimestamp: "2030-01-01T00:00:00Z"}
    spec: {schedule: "@hourly"})");
  value_at(cron, {"spec", "jobTemplate"}) = stored_job().at("spec");
  return with(cron, patch);
}

}  // namespace helio::testing
