#include <algorithm>
#include <cmath>

#include "base/document.h"
#include "base/encoding.h"
#include "base/size.h"
#include "os/event_loop.h"
#include "proto/submission.pb.h"
#include "server/convert/checks.h"
#include "server/convert/messages.h"
#include "server/methods/jobs_api.h"

namespace helio::server {
namespace {

/// Validates a submission id, and escapes it as one segment of a URL path.
std::string escaped_id(const std::string& id, const FieldPath& field) {
  require(id, field);
  if (id == "." || id == ".." || contains(id, "/") || printable(id) != id)
    refuse(field, fmt::format("{:?} could not be asked for in a URL", id));
  return url_escape(id);
}

template <class Request>
std::string id_in(const Request& request) {
  return escaped_id(request.submissionid(), FieldPath() / "submissionid");
}

template <class Request>
Task<JobsApi> api_for(Call& call, const Request& request) {
  return JobsApi::of(call, request.namespace_(), request.clustername());
}

Json runtime_env_in(const std::string& yaml, const FieldPath& field) {
  Json value;
  try {
    value = parse_yaml_field(yaml);
  } catch (const Error& error) {
    refuse(field, error.what());
  }
  if (!value.is_null() && !value.is_object()) refuse(field, "it must be a YAML mapping");
  return value;
}

Json body_of(const proto::RayJobSubmission& submission, const FieldPath& path) {
  require(submission.entrypoint(), path / "entrypoint");
  if (!submission.submission_id().empty()) escaped_id(submission.submission_id(), path / "submission_id");
  Json body = JsonObject{{"entrypoint", submission.entrypoint()}};
  set_if_any(body, {"submission_id"}, Json(submission.submission_id()));
  set_if_any(body, {"metadata"}, to_json(sorted(submission.metadata())));
  set_if_any(body, {"runtime_env"}, runtime_env_in(submission.runtime_env(), path / "runtime_env"));
  set_if_any(body, {"entrypoint_num_cpus"},
             checked_amount(submission.entrypoint_num_cpus(), path / "entrypoint_num_cpus"));
  set_if_any(body, {"entrypoint_num_gpus"},
             checked_amount(submission.entrypoint_num_gpus(), path / "entrypoint_num_gpus"));
  for (const auto& [resource, text] : sorted(submission.entrypoint_resources())) {
    const double amount = parse_real(text).value_or(-1);
    if (!std::isfinite(amount) || amount < 0)
      refuse(path / "entrypoint_resources" / resource, fmt::format("{:?} is not a number from 0", text));
    value_at(body, {"entrypoint_resources", resource}) = amount;
  }
  return body;
}

proto::JobSubmissionInfo message_of(JsonView job) {
  proto::JobSubmissionInfo info;
  info.set_entrypoint(job["entrypoint"].text());
  info.set_job_id(job["job_id"].text());
  info.set_submission_id(job["submission_id"].text());
  info.set_status(job["status"].text());
  info.set_message(job["message"].text());
  info.set_error_type(job["error_type"].text());
  info.set_start_time(size_or_zero(job["start_time"].integer()));
  info.set_end_time(size_or_zero(job["end_time"].integer()));
  copy_texts(job["metadata"], *info.mutable_metadata());
  for (const auto& member : job["runtime_env"].members()) {
    const Json& value = member.value();
    (*info.mutable_runtime_env())[member.key_c_str()] =
        value.is_string() ? JsonView(value).text() : to_json_text(value);
  }
  return info;
}

Task<proto::SubmitRayJobReply> submit(Call& call, const proto::SubmitRayJobRequest& request) {
  const FieldPath path = FieldPath() / "jobsubmission";
  require(request.has_jobsubmission(), path);
  const Json body = body_of(request.jobsubmission(), path);
  JobsApi api = co_await api_for(call, request);
  const Json answer = co_await api.send("POST", "", to_json_text(body));
  proto::SubmitRayJobReply reply;
  reply.set_submission_id(JsonView(answer)["submission_id"].text());
  co_return reply;
}

Task<proto::JobSubmissionInfo> get(Call& call, const proto::GetJobDetailsRequest& request) {
  const std::string id = id_in(request);
  JobsApi api = co_await api_for(call, request);
  const Json job = co_await api.send("GET", id, "");
  co_return message_of(job);
}

Task<proto::GetJobLogReply> get_log(Call& call, const proto::GetJobLogRequest& request) {
  const std::string id = id_in(request);
  JobsApi api = co_await api_for(call, request);
  const Json answer = co_await api.send("GET", id + "/logs", "");
  proto::GetJobLogReply reply;
  reply.set_log(JsonView(answer)["logs"].text());
  co_return reply;
}

Task<proto::ListJobSubmissionInfo> list(Call& call, const proto::ListJobDetailsRequest& request) {
  JobsApi api = co_await api_for(call, request);
  const Json jobs = co_await api.send("GET", "", "");
  proto::ListJobSubmissionInfo reply;
  for (const Json& job : JsonView(jobs).items()) *reply.add_submissions() = message_of(job);
  co_return reply;
}

Task<pb::Empty> stop(Call& call, const proto::StopRayJobSubmissionRequest& request) {
  const std::string id = id_in(request);
  JobsApi api = co_await api_for(call, request);
  co_await api.send("POST", id + "/stop", "");
  co_return pb::Empty();
}

/// Waits for a possible stop to take effect. Ray does not show a pending stop, and stops only started jobs.
Task<> wait_a_little_for_end(JobsApi& api, const std::string& id) {
  constexpr Duration kToStart = 30s;
  constexpr Duration kToStop = 5s;
  constexpr Duration kToBeSeen = 4s;
  const Instant start_by = os::monotonic_now() + kToStart;
  for (Instant stop_by = os::monotonic_now() + kToStop; os::monotonic_now() < stop_by;) {
    const Json job = co_await api.send("GET", id, "");
    const std::string status = JsonView(job)["status"].text();
    if (status != "PENDING" && status != "RUNNING") {
      // Wait for Ray's monitor to see the end, or it would recreate the deleted record as a failed job.
      const Time end{Duration(JsonView(job)["end_time"].integer().value_or(0))};
      co_await os::sleep_for(std::clamp<Duration>(end + kToBeSeen - os::wall_now(), 0s, kToBeSeen));
      co_return;
    }
    if (status == "PENDING") stop_by = std::min(start_by, os::monotonic_now() + kToStop);
    co_await os::sleep_for(200ms);
  }
}

Task<pb::Empty> remove(Call& call, const proto::DeleteRayJobSubmissionRequest& request) {
  const std::string id = id_in(request);
  JobsApi api = co_await api_for(call, request);
  co_await wait_a_little_for_end(api, id);
  co_await api.send("DELETE", id, "");
  co_return pb::Empty();
}

}  // namespace

void add_submission_methods(Methods& methods) {
  const std::string collection = "/apis/v1/namespaces/{namespace}/jobsubmissions/{clustername}";
  methods.emplace_back("POST", collection, submit);
  methods.emplace_back("GET", collection, list);
  methods.emplace_back("GET", collection + "/{submissionid}", get);
  methods.emplace_back("GET", collection + "/log/{submissionid}", get_log);
  methods.emplace_back("POST", collection + "/{submissionid}", stop);
  methods.emplace_back("DELETE", collection + "/{submissionid}", remove);
}

}  // namespace helio::server
