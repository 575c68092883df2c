#include "inspect/listing.h"

#include <algorithm>

#include <fmt/format.h>

#include "model/annotations.h"
#include "model/cluster/compute_template.h"
#include "model/cluster/tpu.h"
#include "model/cron_job/cron_job.h"
#include "model/job/job.h"
#include "model/pool/pool.h"
#include "model/service/status.h"
#include "plan/core/observed.h"
#include "render/labels.h"
#include "render/pod/amounts.h"
#include "render/pod/pod.h"

namespace helio::inspect {
namespace {

namespace label = render::label;

constexpr size_t kMaxCellBytes = 100;

Listing::Row row_of(const Json& object, Strings cells) {
  const ObjectRef ref = ObjectRef::of(object);
  return {ref.name, fmt::format("{}/{}", to_lower(ref.kind), ref.name), ref.ns + "/" + ref.name, object,
          std::move(cells)};
}

std::string or_zero(const std::string& amount) { return amount.empty() ? "0" : amount; }

std::string first_line(const std::string& text) {
  return abbreviate(text.substr(0, text.find('\n')), kMaxCellBytes);
}

/// Appends the CPUS, GPUS, TPUS and MEMORY cells.
void add_amounts(render::Amounts amounts, Strings& cells) {
  Quantity gpus;
  for (const auto& [name, amount] : amounts) {
    if (model::is_gpu_resource(name)) gpus += amount;
  }
  cells.insert(cells.end(), {amounts["cpu"].text(), gpus.text(), amounts[model::kTpuResource].text(),
                             amounts["memory"].text()});
}

std::string leading_condition(const model::Conditions& conditions) {
  for (const std::string_view type : {model::kProvisioned, model::kHeadPodReady, model::kReplicaFailure,
                                      model::kClusterSuspended, model::kClusterSuspending}) {
    if (conditions.is_true(type)) return std::string(type);
  }
  return "";
}

std::string why_not_ready(const model::Conditions& conditions) {
  const model::Condition* ready = conditions.find(model::kReady);
  return ready == nullptr || conditions.is_true(model::kReady) ? "" : ready->reason;
}

}  // namespace

std::string pod_state(JsonView pod) {
  if (pod["metadata"]["deletionTimestamp"].exists()) return "Terminating";
  if (pod["status"]["conditions"].item_with("type", "Ready")["status"].text() == "True") return "Ready";
  if (const plan::Trouble trouble = plan::trouble_of(pod);
      trouble && pod["status"]["phase"].text() != "Succeeded")
    return trouble.reason;
  return pod["status"]["phase"].text() == "Running" ? "Starting" : pod["status"]["phase"].text_or("Pending");
}

std::string cluster_state(const model::ClusterStatus& status) {
  const model::Conditions& conditions = status.conditions;
  if (status.state == model::kStateSuspended && conditions.is_true(model::kClusterSuspended))
    return status.state;
  std::string cause = why_not_ready(conditions);
  const model::Condition* head = conditions.find(model::kHeadPodReady);
  const bool is_head_down = head != nullptr && !conditions.is_true(model::kHeadPodReady);
  if (cause == "PodsStarting")
    return status.state == model::kStateReady && !is_head_down ? status.state : cause;
  // KubeRay sets no Ready condition, so fall back on HeadPodReady.
  if (cause.empty() && is_head_down && status.state != model::kStateSuspended) return head->reason;
  return cause.empty() ? status.state : cause;
}

Listing list_clusters(const std::vector<Json>& clusters, Time now) {
  Listing listing{
      .headings = {"NAME", "NAMESPACE", "DESIRED WORKERS", "AVAILABLE WORKERS", "CPUS", "GPUS", "TPUS",
                   "MEMORY", "CONDITION", "STATUS", "AGE", "RAY", "HEAD POD", "NOT READY"},
      .wide_columns = 3};
  for (const Json& json : clusters) {
    const auto& [meta, spec, status] = model::RayCluster::from(json);
    listing.rows.push_back(row_of(
        json, {meta.ref.name, meta.ref.ns, std::to_string(status.desired_workers),
               std::to_string(status.available_workers), or_zero(status.desired_cpu),
               or_zero(status.desired_gpu), or_zero(status.desired_tpu), or_zero(status.desired_memory),
               leading_condition(status.conditions), cluster_state(status), format_age(now - meta.created_at),
               spec.ray_version, status.head_pod_name, why_not_ready(status.conditions)}));
  }
  return listing;
}

Json summary_of(JsonView pod, bool with_object) {
  const JsonView metadata = pod["metadata"];
  Json ray_alone;
  array_at(ray_alone, {"spec", "containers"}).push_back(render::ray_container_of(pod).json());
  render::Amounts amounts;
  render::add_requests(ray_alone, 1, amounts);
  Strings cells;
  add_amounts(amounts, cells);
  Json summary = JsonObject{{"namespace", metadata["namespace"].text()},
                            {"name", metadata["name"].text()},
                            {"amounts", to_json(cells)},
                            {"cluster", metadata["labels"][label::kCluster].text()},
                            {"type", metadata["labels"][label::kNodeType].text()},
                            {"group", metadata["labels"][label::kGroup].text()},
                            {"createdAt", metadata["creationTimestamp"].text()},
                            {"state", pod_state(pod)},
                            {"ip", pod["status"]["podIP"].text()},
                            {"node", pod["spec"]["nodeName"].text()}};
  if (with_object) {
    value_at(summary, {"object"}) = pod.json();
    object_at(summary, {"object", "metadata"}).stable_erase("managedFields");
  }
  return summary;
}

Listing list_groups(const std::vector<Json>& clusters, const std::vector<Json>& pods) {
  std::map<Strings, int64_t> ready;
  for (const JsonView pod : pods) {
    if (pod["state"].text() == "Ready")
      ++ready[{pod["namespace"].text(), pod["cluster"].text(), pod["group"].text()}];
  }
  Listing listing{.headings = {"NAMESPACE", "NAME", "MIN", "MAX", "REPLICAS", "CPUS", "GPUS", "TPUS",
                               "MEMORY", "CLUSTER", "HOSTS", "IMAGE"},
                  .wide_columns = 2,
                  .starts_with_namespace = true};
  for (const Json& json : clusters) {
    const auto cluster = model::RayCluster::from(json);
    const ObjectRef& ref = cluster.meta.ref;
    for (size_t i = 0; i < cluster.spec.workers.size(); ++i) {
      const model::GroupSpec& group = cluster.spec.workers[i];
      const int64_t wanted = cluster.spec.suspended ? 0 : group.desired_pods();
      Strings cells = {ref.ns, group.name, std::to_string(group.min_replicas),
                       std::to_string(group.max_replicas),
                       fmt::format("{}/{}", ready[{ref.ns, ref.name, group.name}], wanted)};
      render::Amounts amounts;
      render::add_requests(group.pod_template, wanted, amounts);
      add_amounts(amounts, cells);
      cells.insert(cells.end(),
                   {ref.name, std::to_string(group.hosts), group.ray_container()["image"].text()});
      Json object = JsonObject{
          {"namespace", ref.ns}, {"cluster", ref.name}, {"readyPods", ready[{ref.ns, ref.name, group.name}]}};
      merge_patch(object, cluster.spec["workerGroupSpecs"][i].json());
      listing.rows.push_back({group.name, "workergroup/" + group.name,
                              fmt::format("{}/{}/{}", ref.ns, ref.name, group.name), std::move(object),
                              std::move(cells)});
    }
  }
  return listing;
}

Listing list_nodes(const std::vector<Json>& pods, Time now) {
  Listing listing{.headings = {"NAMESPACE", "NAME", "CPUS", "GPUS", "TPUS", "MEMORY", "CLUSTER", "TYPE",
                               "WORKER GROUP", "AGE", "STATE", "IP", "NODE"},
                  .wide_columns = 3,
                  .starts_with_namespace = true};
  for (const JsonView pod : pods) {
    const std::string name = pod["name"].text();
    Strings cells = {pod["namespace"].text(), name};
    cells.reserve(listing.headings.size());
    for (const JsonView amount : pod["amounts"].items()) cells.push_back(amount.text());
    cells.insert(cells.end(), {pod["cluster"].text(), pod["type"].text(), pod["group"].text(),
                               format_age(now - plan::time_in(pod["createdAt"])), pod["state"].text(),
                               pod["ip"].text(), pod["node"].text()});
    listing.rows.push_back(
        {name, "pod/" + name, cells[0] + "/" + name, pod["object"].json(), std::move(cells)});
  }
  return listing;
}

Listing list_jobs(const std::vector<Json>& jobs, Time now) {
  Listing listing{.headings = {"NAMESPACE", "NAME", "JOB STATUS", "DEPLOYMENT STATUS", "CLUSTER", "AGE",
                               "SUBMISSION ID", "ENTRYPOINT"},
                  .wide_columns = 2,
                  .starts_with_namespace = true};
  for (const Json& json : jobs) {
    const auto job = model::RayJob::from(json);
    const bool is_edited = job.was_edited_since_it_ran();
    const std::string entrypoint =
        is_edited ? lookup(job.meta.annotations, annotation::kRanEntrypoint) : job.spec.entrypoint;
    listing.rows.push_back(row_of(
        json, {job.meta.ref.ns, job.meta.ref.name, job.status.ray_status,
               JsonView(json)["status"]["jobDeploymentStatus"].text() + (is_edited ? " (edited since)" : ""),
               job.status.cluster_name, format_age(now - job.meta.created_at), job.status.job_id,
               first_line(entrypoint)}));
  }
  return listing;
}

Listing list_services(const std::vector<Json>& services, Time now) {
  Listing listing{.headings = {"NAMESPACE", "NAME", "READY", "ENDPOINTS", "CLUSTER", "PENDING CLUSTER", "AGE",
                               "NOT READY"},
                  .wide_columns = 1,
                  .starts_with_namespace = true};
  for (const Json& json : services) {
    const ObjectMeta meta = ObjectMeta::of(json);
    const auto status = model::ServiceStatus::from(JsonView(json)["status"]);
    listing.rows.push_back(row_of(
        json, {meta.ref.ns, meta.ref.name, status.conditions.is_true(model::kReady) ? "True" : "False",
               std::to_string(status.endpoints), status.active.cluster_name, status.pending.cluster_name,
               format_age(now - meta.created_at), why_not_ready(status.conditions)}));
  }
  return listing;
}

Listing list_cron_jobs(const std::vector<Json>& cron_jobs, Time now) {
  Listing listing{.headings = {"NAMESPACE", "NAME", "SCHEDULE", "TIME ZONE", "SUSPENDED", "LAST SCHEDULE",
                               "AGE", "ENTRYPOINT"},
                  .wide_columns = 1,
                  .starts_with_namespace = true};
  for (const Json& json : cron_jobs) {
    const auto cron = model::RayCronJob::from(json);
    listing.rows.push_back(
        row_of(json, {cron.meta.ref.ns, cron.meta.ref.name, cron.schedule, cron.time_zone.value_or(""),
                      cron.suspended ? "True" : "False",
                      cron.status.last_schedule_time ? format_age(now - *cron.status.last_schedule_time) : "",
                      format_age(now - cron.meta.created_at), first_line(cron.job.entrypoint)}));
  }
  return listing;
}

Listing list_pools(const std::vector<Json>& pools, Time now) {
  Listing listing{.headings = {"NAMESPACE", "NAME", "READY", "AGE", "NOT READY"},
                  .starts_with_namespace = true};
  for (const Json& json : pools) {
    const auto pool = model::RayClusterPool::from(json);
    listing.rows.push_back(row_of(
        json, {pool.meta.ref.ns, pool.meta.ref.name, fmt::format("{}/{}", pool.status.ready, pool.size),
               format_age(now - pool.meta.created_at), why_not_ready(pool.status.conditions)}));
  }
  return listing;
}

Listing list_any(const std::vector<Json>& objects, Time now) {
  Listing listing{.headings = {"NAMESPACE", "NAME", "AGE"}, .starts_with_namespace = true};
  for (const Json& json : objects) {
    const ObjectMeta meta = ObjectMeta::of(json);
    listing.rows.push_back(row_of(json, {meta.ref.ns, meta.ref.name, format_age(now - meta.created_at)}));
  }
  return listing;
}

Listing list_templates(const std::vector<Json>& config_maps, Time now, Strings& unreadable) {
  Listing listing{.headings = {"NAMESPACE", "NAME", "CPUS", "MEMORY", "DEVICES", "TOLERATIONS", "AGE"},
                  .starts_with_namespace = true};
  for (const Json& json : config_maps) {
    try {
      const auto one = model::ComputeTemplate::from(json);
      Strings devices;
      Strings taints;
      for (const auto& [resource, count] : one.devices())
        devices.push_back(fmt::format("{}={}", resource, count));
      for (const model::Toleration& toleration : one.tolerations) taints.push_back(toleration.text());
      listing.rows.push_back(row_of(
          json, {one.ns, one.name, std::to_string(one.cpu), std::to_string(one.memory) + one.memory_unit,
                 join(devices, ","), join(taints, ","), format_age(now - ObjectMeta::of(json).created_at)}));
      listing.rows.back().reference = "template/" + one.name;
    } catch (const model::UnreadableTemplate& error) {
      unreadable.emplace_back(error.what());
    }
  }
  return listing;
}

Listing list_ray_jobs(JsonView jobs, Time now) {
  Listing listing{.headings = {"SUBMISSION ID", "STATUS", "AGE", "ENTRYPOINT", "MESSAGE"}, .wide_columns = 1};
  JsonArray by_age = jobs.items();
  std::ranges::stable_sort(by_age, {}, [](JsonView job) { return job["start_time"].integer(); });
  for (const JsonView job : by_age) {
    // A driver that was not started through the Jobs API has no submission id, only a job id.
    const std::string id = job["submission_id"].text_or(job["job_id"].text());
    const int64_t start = job["start_time"].integer().value_or(0);
    listing.rows.push_back(
        {id,
         id,
         id,
         job.json(),
         {id, job["status"].text(), start > 0 ? format_age(now - Time(Duration(start))) : "",
          first_line(job["entrypoint"].text()), first_line(job["message"].text())}});
  }
  return listing;
}

}  // namespace helio::inspect
