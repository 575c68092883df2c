#include "proto/job.pb.h"
#include "server/convert/cluster_spec.h"
#include "server/convert/objects.h"

namespace helio::server {
namespace {

using model::kRayJob;

constexpr const char* kSubmitterCpu = "1";
constexpr const char* kSubmitterMemory = "1Gi";

void read_submitter(JsonView container, proto::RayJobSubmitter& submitter) {
  submitter.set_image(container["image"].text());
  const JsonView limits = container["resources"]["limits"];
  if (const std::string cpu = quantity_in(limits["cpu"]); cpu != kSubmitterCpu) submitter.set_cpu(cpu);
  if (const std::string memory = quantity_in(limits["memory"]); memory != kSubmitterMemory)
    submitter.set_memory(memory);
}

void read_spec(JsonView spec, proto::RayJob& job) {
  job.set_entrypoint(spec["entrypoint"].text());
  copy_texts(spec["metadata"], *job.mutable_metadata());
  job.set_runtime_env(spec["runtimeEnvYAML"].text());
  job.set_shutdown_after_job_finishes(spec["shutdownAfterJobFinishes"].is_true());
  job.set_ttl_seconds_after_finished(int32_in(spec["ttlSecondsAfterFinished"]));
  job.set_activedeadlineseconds(int32_in(spec["activeDeadlineSeconds"]));
  job.set_entrypointnumcpus(static_cast<float>(spec["entrypointNumCpus"].number().value_or(0)));
  job.set_entrypointnumgpus(static_cast<float>(spec["entrypointNumGpus"].number().value_or(0)));
  job.set_entrypointresources(spec["entrypointResources"].text());
  copy_texts(spec["clusterSelector"], *job.mutable_cluster_selector());
  job.set_version(spec["rayClusterSpec"]["rayVersion"].text());
  if (spec["rayClusterSpec"].exists()) read_cluster_spec(spec["rayClusterSpec"], *job.mutable_cluster_spec());
  if (const JsonView submitter = spec["submitterPodTemplate"]; submitter.exists())
    read_submitter(submitter["spec"]["containers"][0], *job.mutable_jobsubmitter());
}

proto::RayJob message_of(JsonView object) {
  const JsonView status = object["status"];
  proto::RayJob job;
  read_metadata(object, job);
  job.set_allocated_delete_at(new_timestamp(object["metadata"]["deletionTimestamp"]));
  read_spec(object["spec"], job);
  job.set_job_id(status["jobId"].text_or(object["spec"]["jobId"].text()));
  job.set_job_status(status["jobStatus"].text());
  job.set_job_deployment_status(status["jobDeploymentStatus"].text());
  job.set_message(status["message"].text());
  job.set_ray_cluster_name(status["rayClusterName"].text());
  job.set_allocated_start_time(new_timestamp(status["startTime"]));
  job.set_allocated_end_time(new_timestamp(status["endTime"]));
  return job;
}

Json submitter_of(const proto::RayJobSubmitter& submitter, const FieldPath& path) {
  require(submitter.image(), path / "image");
  const Json resources =
      fixed_resources(submitter.cpu().empty() ? kSubmitterCpu : submitter.cpu(),
                      submitter.memory().empty() ? kSubmitterMemory : submitter.memory(), path);
  Json pod;
  value_at(pod, {"spec", "restartPolicy"}) = "Never";
  array_at(pod, {"spec", "containers"})
      .emplace_back(
          JsonObject{{"name", "ray-job-submitter"}, {"image", submitter.image()}, {"resources", resources}});
  return pod;
}

Json spec_of(const proto::RayJob& job, const FieldPath& path) {
  if (!job.has_cluster_spec() && job.cluster_selector().empty())
    refuse(path / "cluster_spec", "it is required, unless cluster_selector is given");
  if (job.ttl_seconds_after_finished() < 0) refuse(path / "ttl_seconds_after_finished", "it is negative");
  if (job.activedeadlineseconds() < 0) refuse(path / "activeDeadlineSeconds", "it is negative");
  Json spec = JsonObject();
  set_if_any(spec, {"entrypoint"}, Json(job.entrypoint()));
  set_if_any(spec, {"metadata"}, to_json(sorted(job.metadata())));
  set_if_any(spec, {"runtimeEnvYAML"}, Json(job.runtime_env()));
  set_if_any(spec, {"jobId"}, Json(job.job_id()));
  set_if_any(spec, {"shutdownAfterJobFinishes"}, job.shutdown_after_job_finishes());
  set_if_any(spec, {"ttlSecondsAfterFinished"}, job.ttl_seconds_after_finished());
  set_if_any(spec, {"activeDeadlineSeconds"}, job.activedeadlineseconds());
  set_if_any(spec, {"entrypointNumCpus"},
             checked_amount(job.entrypointnumcpus(), path / "entrypointNumCpus"));
  set_if_any(spec, {"entrypointNumGpus"},
             checked_amount(job.entrypointnumgpus(), path / "entrypointNumGpus"));
  set_if_any(spec, {"entrypointResources"}, Json(job.entrypointresources()));
  set_if_any(spec, {"clusterSelector"}, to_json(sorted(job.cluster_selector())));
  if (job.has_jobsubmitter())
    value_at(spec, {"submitterPodTemplate"}) = submitter_of(job.jobsubmitter(), path / "jobSubmitter");
  if (job.has_cluster_spec())
    value_at(spec, {"rayClusterSpec"}) = cluster_spec_of(job.cluster_spec(), {path, job.version()});
  return spec;
}

Task<proto::RayJob> create(Call& call, const proto::CreateRayJobRequest& request) {
  const FieldPath path = FieldPath() / "job";
  require(request.has_job(), path);
  const proto::RayJob& job = request.job();
  Json object = new_object(kRayJob, request.namespace_(), job, path);
  value_at(object, {"metadata", "labels", kClusterNameLabel}) = job.name();
  set_if_any(object, {"metadata", "annotations"}, to_json(sorted(job.metadata())));
  value_at(object, {"spec"}) = spec_of(job, path);
  if (job.has_cluster_spec()) {
    Json& cluster = value_at(object, {"spec", "rayClusterSpec"});
    co_await apply_templates(call, request.namespace_(), job.cluster_spec(), path / "cluster_spec", cluster);
  }
  validate(call, object);
  const Json created = co_await create_object(call, std::move(object));
  co_return message_of(created);
}

Task<proto::RayJob> get(Call& call, const proto::GetRayJobRequest& request) {
  const Json object = co_await fetch_object(call, named_by(kRayJob, request.namespace_(), request.name()));
  co_return message_of(object);
}

template <class Reply>
Task<Reply> list_page(Call& call, Page page) {
  Reply reply;
  const kube::ListReceiver receiver = receiver_into(*reply.mutable_jobs(), message_of);
  co_await list_objects(call, page, receiver, *reply.mutable_continue_());
  co_return reply;
}

Task<proto::ListRayJobsResponse> list(Call& call, const proto::ListRayJobsRequest& request) {
  return list_page<proto::ListRayJobsResponse>(
      call, {kRayJob, request.namespace_(), request.continue_(), request.limit()});
}

Task<proto::ListAllRayJobsResponse> list_all(Call& call, const proto::ListAllRayJobsRequest& request) {
  return list_page<proto::ListAllRayJobsResponse>(
      call, {kRayJob, std::nullopt, request.continue_(), request.limit()});
}

}  // namespace

void add_job_methods(Methods& methods) {
  const std::string collection = "/apis/v1/namespaces/{namespace}/jobs";
  methods.emplace_back("POST", collection, create);
  methods.emplace_back("GET", collection + "/{name}", get);
  methods.emplace_back("GET", collection, list);
  methods.emplace_back("GET", "/apis/v1/jobs", list_all);
  methods.emplace_back("DELETE", collection + "/{name}", remove_object<kRayJob, proto::DeleteRayJobRequest>);
}

}  // namespace helio::server
