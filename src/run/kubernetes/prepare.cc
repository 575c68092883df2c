#include "run/kubernetes/prepare.h"

#include "inspect/group_rules.h"
#include "model/annotations.h"
#include "model/kinds.h"
#include "model/runnable.h"
#include "model/validate.h"
#include "run/kubernetes/job_lifetime.h"

namespace helio::run::kubernetes {
namespace {

using model::ManifestObject;

Json object_like(const ManifestObject& source, std::string_view kind, const std::string& ns, Json spec) {
  Json metadata = JsonObject{{"namespace", ns}};
  for (const char* key : {"name", "generateName", "labels", "annotations"}) {
    if (source["metadata"][key].exists()) value_at(metadata, {key}) = source["metadata"][key].json();
  }
  return JsonObject{{"apiVersion", model::kRayApiVersion},
                    {"kind", kind},
                    {"metadata", std::move(metadata)},
                    {"spec", std::move(spec)}};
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
      value_at(result.resources.emplace_back(object.to_create()), {"metadata", "namespace"}) = ns;
    } else {
      result.left_out.push_back(object["kind"].text() + " " + object["metadata"]["name"].text());
    }
  }
}

}  // namespace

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
  if (job && run.job) {
    result.object = object_like(chosen, model::kRayJob, ns, interactive_spec(*job, cluster, run.job->id()));
    // Have the operator remove the cluster, in case this program is killed.
    object_at(result.object, {"metadata", "annotations"}).erase(annotation::kIdleTimeout);
    plan_cleanup(result.object, {});
  } else if (cluster) {
    result.object = object_like(chosen, model::kRayCluster, ns, cluster->json);
  } else if (!problems.has_errors()) {
    problems.error((job ? job->path : FieldPath()) / "entrypoint",
                   "is missing, and the cluster exists already, so there is nothing to run");
  }
  chosen.locate(problems, result.findings);
  if (cluster) {
    // Report these as warnings, since a mutating webhook may fix them.
    Problems doubts;
    for (const Problems found = inspect::check_groups(*cluster); Problem problem : found.all()) {
      problem.severity = std::min(problem.severity, Severity::kWarning);
      doubts.add(std::move(problem));
    }
    model::cluster_holder(manifest, chosen).locate(doubts, result.findings);
  }
  return result;
}

}  // namespace helio::run::kubernetes
