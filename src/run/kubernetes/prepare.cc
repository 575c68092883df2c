#include "run/kubernetes/prepare.h"

#include "inspect/group_rules.h"
#include "model/annotations.h"
#include "model/cron_job/cron_job.h"
#include "model/kinds.h"
#include "model/runnable.h"
#include "model/validate.h"
#include "os/system.h"
#include "render/names.h"
#include "run/kubernetes/apply.h"
#include "run/kubernetes/job_lifetime.h"

namespace helio::run::kubernetes {
namespace {

using model::ManifestObject;

Json object_like(const ManifestObject& source, std::string_view kind, const std::string& ns, Json spec) {
  Json object = JsonObject{{"apiVersion", model::kRayApiVersion}, {"kind", kind}, {"spec", std::move(spec)}};
  for (const char* key : {"name", "generateName", "labels", "annotations"}) {
    if (source["metadata"][key].exists())
      value_at(object, {"metadata", key}) = source["metadata"][key].json();
  }
  name_object(object, ns);
  return object;
}

Json interactive_spec(const model::JobSpec& job, const std::optional<model::ClusterSpec>& cluster,
                      const std::string& id) {
  Json spec =
      JsonObject{{"submissionMode", "InteractiveMode"}, {"jobId", id}, {"entrypoint", job.entrypoint}};
  for (const char* key : {"activeDeadlineSeconds", "preRunningDeadlineSeconds"}) {
    if (job[key].exists()) value_at(spec, {key}) = job[key].json();
  }
  if (cluster) {
    value_at(spec, {"rayClusterSpec"}) = cluster->json;
  } else {
    value_at(spec, {"clusterSelector"}) = job["clusterSelector"].json();
  }
  return spec;
}

/// Picks the ConfigMaps and Secrets to create. Other kinds are not safe to delete afterwards.
void sort_resources(const model::Manifest& manifest, const std::string& ns, Preparation& result) {
  for (const ManifestObject& object : manifest.other_objects) {
    if ((object.is("ConfigMap") || object.is("Secret")) &&
        object["metadata"]["namespace"].text_or(ns) == ns) {
      value_at(result.launch.resources.emplace_back(object.to_create()), {"metadata", "namespace"}) = ns;
    } else {
      result.left_out.push_back(object["kind"].text() + " " + object["metadata"]["name"].text());
    }
  }
}

/// Reports these as warnings, since a mutating webhook may fix them.
void check_groups(const ManifestObject& holder, model::Findings& findings) {
  const std::optional<model::ClusterSpec> cluster = model::cluster_spec_in(holder.json);
  if (!cluster) return;
  Problems doubts;
  for (const Problems found = inspect::check_groups(*cluster); Problem problem : found.all()) {
    problem.severity = std::min(problem.severity, Severity::kWarning);
    doubts.add(std::move(problem));
  }
  holder.locate(doubts, findings);
}

/// Sets the clean-up of `result`'s object, which comes from `source`, and packs its code.
void hand_over(const ManifestObject& source, const RunChoices& choices, const StringMap& environment,
               Preparation& result) {
  Json& object = result.launch.object;
  if (Json* spec = job_spec_of(object)) {
    Json job = JsonObject{{"metadata", JsonView(object)["metadata"].json()}, {"spec", *spec}};
    plan_cleanup(job, choices.lifetime);
    // Nobody waits for a schedule's files, so a head would pile up for each job.
    if (source.is(model::kRayCronJob) &&
        !source["metadata"]["annotations"][annotation::kKeepOutputs].exists())
      stop_keeping_outputs(job);
    *spec = JsonView(job)["spec"].json();
    value_at(object, {"metadata"}) = JsonView(job)["metadata"].json();
  }
  try {
    pack_for_operator(result.launch, choices.manifest_folder, environment);
  } catch (const Error& error) {
    const std::optional<model::JobSpec> job = model::job_of(source);
    Problems problems;
    problems.error(job ? job->path / "runtimeEnvYAML" : FieldPath() / "spec" / "serveConfigV2", error.what());
    source.locate(problems, result.findings);
  }
}

}  // namespace

void name_object(Json& object, const std::string& ns) {
  const JsonView metadata = JsonView(object)["metadata"];
  const std::string name =
      metadata["name"].text_or(metadata["generateName"].text() + render::name_suffix(os::random_bytes(8)));
  value_at(object, {"metadata", "name"}) = name;
  value_at(object, {"metadata", "namespace"}) = ns;
}

void take_over_retries(Json& ray_job, int64_t retries) {
  JsonObject& annotations = object_at(ray_job, {"metadata", "annotations"});
  annotations.erase(annotation::kDisruptionRetries);
  annotations.erase(annotation::kBackoffLimit);
  if (retries > 0) annotations[annotation::kBackoffLimit] = std::to_string(retries);
}

Preparation prepare_to_apply(const ManifestObject& object, const RunChoices& choices,
                             const StringMap& environment) {
  Preparation result;
  result.launch.object = object.to_create();
  result.launch.code = choices.packed_code;
  name_object(result.launch.object, choices.ns);
  hand_over(object, choices, environment, result);
  check_groups(object, result.findings);
  return result;
}

Preparation prepare_detached(const model::Manifest& manifest, const RunChoices& choices,
                             const StringMap& environment) {
  ManifestObject chosen = model::object_to_run(manifest, choices.name);
  if (chosen.is(model::kRayCronJob)) {
    const auto cron = model::RayCronJob::from(chosen.json);
    chosen.json = object_like(chosen, model::kRayJob, choices.ns, cron.job.json);
    for (const std::string_view part : {"labels", "annotations"}) {
      for (const auto& member : JsonView(cron.job_metadata)[part].members())
        value_at(chosen.json, {"metadata", part, member.key()}) = member.value();
    }
    chosen.source = chosen.source.find(cron.job.path);
  }
  Preparation result = prepare_to_apply(chosen, choices, environment);
  sort_resources(manifest, choices.ns, result);
  return result;
}

Preparation prepare(const model::Manifest& manifest, const RunChoices& choices,
                    const StringMap& environment) {
  Preparation result;
  Run& run = result.run;
  const ManifestObject& chosen = model::object_to_run(manifest, choices.name);
  const std::optional<model::JobSpec> job = model::job_of(chosen);
  const std::optional<model::ClusterSpec> cluster =
      model::cluster_spec_in(model::cluster_holder(manifest, chosen).json);
  const std::string& ns = choices.ns;
  sort_resources(manifest, ns, result);

  Problems problems;
  run = Run::from(chosen, new_submission_id(), choices.manifest_folder, environment, problems);
  run.name = chosen["metadata"]["name"].text_or(chosen["metadata"]["generateName"].text() + "run");
  Json& object = result.launch.object;
  if (job && run.job) {
    object = object_like(chosen, model::kRayJob, ns, interactive_spec(*job, cluster, run.job->id()));
    // Have the operator remove the cluster, in case this program is killed.
    object_at(object, {"metadata", "annotations"}).erase(annotation::kIdleTimeout);
    plan_cleanup(object, choices.lifetime);
    take_over_retries(object, run.retries);
  } else if (cluster) {
    object = object_like(chosen, model::kRayCluster, ns, cluster->json);
  } else if (!problems.has_errors()) {
    problems.error((job ? job->path : FieldPath()) / "entrypoint",
                   "is missing, and the cluster exists already, so there is nothing to run");
  }
  chosen.locate(problems, result.findings);
  check_groups(model::cluster_holder(manifest, chosen), result.findings);
  return result;
}

}  // namespace helio::run::kubernetes
