#include "model/kinds.h"
#include "model/validate.h"

namespace helio::model {
namespace {

using namespace shape;  // NOLINT(google-build-using-namespace): the table is written in this vocabulary

Schema deletion_strategy() {
  const Schema policy = one_of({"DeleteCluster", "DeleteWorkers", "DeleteSelf", "DeleteNone"});
  const Schema outcome = object({{"policy", policy, "What to delete."}});
  const Schema condition =
      object({
                 {"jobStatus", one_of({"SUCCEEDED", "FAILED"}), "Ray's verdict to match."},
                 {"jobDeploymentStatus", one_of({"Failed"}), "The operator's verdict to match."},
                 {"ttlSeconds", int32().at_least(0).with_default(0), "How long to wait first."},
             })
          .with_rule("has(self.jobStatus) != has(self.jobDeploymentStatus)",
                     "give exactly one of jobStatus and jobDeploymentStatus");
  const Schema rule = object({
      required("policy", policy, "What to delete."),
      required("condition", condition, "When."),
  });
  return object(
             {
                 {"deletionRules", list_of(rule).at_least(1), "Each rule applies once its condition holds."},
                 {"onSuccess", outcome, "Deprecated: use deletionRules."},
                 {"onFailure", outcome, "Deprecated: use deletionRules."},
             })
      .with_rule(
          "has(self.deletionRules) ? !has(self.onSuccess) && !has(self.onFailure)"
          " : has(self.onSuccess) && has(self.onFailure)",
          "give either deletionRules, or both onSuccess and onFailure");
}

Schema spec() {
  const Schema& cluster = cluster_kind().spec;
  return object({
      {"entrypoint", text(), "The shell command to run in Ray, exactly as written."},
      {"runtimeEnvYAML", text(), "Ray's runtime environment, as YAML text."},
      {"metadata", map_of(text()), "Stored with the job in Ray."},
      {"jobId", text(), "Ray's submission id. Unset generates one."},
      {"entrypointNumCpus", number(), "CPUs reserved for the driver."},
      {"entrypointNumGpus", number(), "GPUs reserved for the driver."},
      {"entrypointResources", text(), "Other resources reserved for the driver, as JSON text."},
      {"rayClusterSpec", cluster, "The cluster to create for this job."},
      {"clusterSelector", map_of(text()), "An existing cluster instead, named by the key ray.io/cluster."},
      {"submissionMode", text().with_default("K8sJobMode"),
       "Who submits: a Kubernetes Job (K8sJobMode), the operator (HTTPMode), you (InteractiveMode), or a "
       "container of the head (SidecarMode)."},
      {"submitterPodTemplate", kubernetes("PodTemplateSpec"), "The Pod of the submitting Job."},
      {"submitterConfig", object({{"backoffLimit", int32(), "Its retries. Unset means 2."}}),
       "Settings of the submitting Job."},
      {"backoffLimit", int32().with_default(0), "Retries of the whole job, each on a new cluster."},
      {"activeDeadlineSeconds", int32(), "Time allowed for an attempt to finish."},
      {"preRunningDeadlineSeconds", int32().at_least(1), "Time allowed for an attempt to start running."},
      {"shutdownAfterJobFinishes", boolean(), "Deletes the cluster when the job has ended."},
      {"ttlSecondsAfterFinished", int32().with_default(0), "How long to wait before that."},
      {"deletionStrategy", deletion_strategy(), "Finer rules for what is deleted, and when."},
      {"suspend", boolean(), "Holds the job without a cluster."},
      *cluster.find_field("managedBy"),
  });
}

Schema status() {
  const Schema ray_times = object({
      {"startTime", timestamp(), "When Ray accepted the job."},
      {"endTime", timestamp(), "When Ray saw it end."},
  });
  return object({
      {"jobStatus", text(), "Ray's view: PENDING, RUNNING, STOPPED, SUCCEEDED or FAILED."},
      {"jobDeploymentStatus", text(),
       "The operator's view, such as Initializing, Running, Complete or Failed."},
      {"reason", text(), "Why it failed, in one word."},
      {"message", text(), "What Ray or the operator has to say."},
      {"jobId", text(), "Submission id of this attempt."},
      {"rayClusterName", text(), "Cluster of this attempt."},
      {"dashboardURL", text(), "Host and port of its dashboard."},
      {"rayClusterStatus", cluster_kind().status, "A copy of that cluster's status."},
      {"startTime", timestamp(), "When this attempt began."},
      {"endTime", timestamp(), "When the job reached a final state."},
      {"rayJobInfo", ray_times, "Ray's own times."},
      {"succeeded", int32().with_default(0), "Attempts that succeeded."},
      {"failed", int32().with_default(0), "Attempts that failed."},
      {"jobStatusCheckFailureStartTime", timestamp(), "Since when the dashboard has not answered."},
      *cluster_kind().status.find_field("conditions"),
      {"observedGeneration", int64(), "The generation that this status is based on."},
  });
}

}  // namespace

const Kind& job_kind() {
  static const Kind kind{
      .name = std::string(kRayJob),
      .description = "One command run in Ray, on a cluster made for it or on an existing one.",
      .spec = spec(),
      .status = status(),
      .columns = {{"job status", "string", ".status.jobStatus"},
                  {"deployment status", "string", ".status.jobDeploymentStatus"},
                  {"ray cluster name", "string", ".status.rayClusterName"},
                  {"start time", "string", ".status.startTime"},
                  {"end time", "string", ".status.endTime"},
                  {"age", "date", ".metadata.creationTimestamp"}},
      .max_name_length = 47,
      .check =
          [](JsonView json, Severity mistake_severity, Problems& problems) {
            check_job(JobSpec::from(json["spec"]), json["metadata"]["annotations"].text_map(),
                      mistake_severity, problems);
          },
      .cluster_spec = [](JsonView json) { return JobSpec::from(json["spec"]).cluster; },
  };
  return kind;
}

}  // namespace helio::model
