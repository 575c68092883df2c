#include "model/kinds.h"
#include "plan/cluster/policies.h"
#include "plan/job/running.h"

namespace helio::plan {
namespace {

constexpr Duration kPatience = 5min;

}  // namespace

void warm_up(ClusterPass& pass) {
  model::Conditions& conditions = pass.status.conditions;
  if (pass.cluster.meta.controller.kind != model::kRayClusterPool) {
    conditions.remove(model::kWarmedUp);
    return;
  }
  const std::optional<Head> head = reach_head(pass.cluster, pass.pods, pass.inputs.settings);
  if (conditions.is_true(model::kWarmedUp) && !pass.head_is_ready())
    pass.set(model::kWarmedUp, false, "HeadLost", "its head has been down");
  if (conditions.find(model::kWarmedUp) != nullptr || !conditions.is_true(model::kReady) || !head) return;

  const JobQuery query{.head = *head, .job_id = kWarmUpJob};
  const JobReport* report = answer_to(query, pass.inputs.answers.job);
  if (report != nullptr && report->status == "SUCCEEDED") {
    pass.set(model::kWarmedUp, true, "JobSucceeded", "");
  } else if ((report != nullptr && is_final(report->status)) ||
             pass.reached(conditions.find(model::kReady)->since() + kPatience)) {
    pass.set(model::kWarmedUp, false, "JobFailed",
             "it cannot run an empty job: " +
                 (report != nullptr ? report->message + report->write.message : "no answer"));
  } else {
    pass.plan.questions.job = query;
    if (report != nullptr && report->answer == JobReport::Answer::kUnknownJob && !report->write.is_refused())
      pass.send(SubmitJob{query, JsonObject{{"entrypoint", "true"}, {"submission_id", kWarmUpJob}}}, report,
                1s);
  }
}

}  // namespace helio::plan
