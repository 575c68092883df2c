#pragma once

#include "plan/job/job.h"
#include "unit/plan/scene.h"

namespace helio::testing {

using Answer = plan::JobReport::Answer;

class JobPlan : public ::testing::Test {
 protected:
  /// Plans, and stores the status as the operator would.
  Strings pass() {
    last = plan::plan_job(job, scene.inputs());
    if (last.status) value_at(job, {"status"}) = *last.status;
    return actions_of(last);
  }

  std::string status(std::string_view field) { return JsonView(job)["status"][field].text(); }
  /// The phase, and the reason if there is one.
  std::string phase() { return std::string(trim(status("jobDeploymentStatus") + " " + status("reason"))); }
  void edit(std::string_view patch) { job = with(job, patch); }

  /// An attempt on the ready cluster `c`, with its alias.
  void start_in(const std::string& phase, std::string_view spec = "{}") {
    edit(fmt::format("spec: {}", spec));
    edit("metadata: {finalizers: [ray.io/rayjob-finalizer]}");
    edit("status: {jobId: id, rayClusterName: c, startTime: '2030-01-01T00:00:00Z', jobDeploymentStatus: " +
         phase + "}");
    if (phase == "Complete" || phase == "Failed") edit("metadata: {finalizers: []}");
    if (phase != "Initializing") edit("status: {dashboardURL: url}");
    scene.stored_cluster = stored_cluster(
        "{metadata: {ownerReferences: [{kind: RayJob, name: j, uid: j-uid, controller: true}]}, status: "
        "{state: ready}}");
    scene.add_pod("head", "headgroup");
    scene.add_resource("Service", "j-head-svc", {"RayJob", "j", "j-uid"}).selected_cluster = "c";
  }

  /// Plans, and carries out what the plan does to the job's annotations.
  void pass_and_annotate() {
    pass();
    for (const plan::Action& action : last.actions) {
      const auto* patch = std::get_if<plan::Patch>(&action.request);
      if (patch != nullptr && patch->ref.kind == "RayJob") merge_patch(job, patch->changes);
    }
  }

  void remove_attempt() {
    scene.stored_cluster.reset();
    scene.resources.clear();
    scene.all_pods.clear();
  }

  plan::ResourceView& add_submitter() { return scene.add_resource("Job", "j", {"RayJob", "j", "j-uid"}); }

  /// Answers the question that the planner asks, and plans with the answer.
  Strings ray_says(Answer answer, const std::string& ray_status = "", const std::string& session = "first") {
    scene.report.reset();
    pass();
    scene.report = {.query = must(last.questions.job),
                    .answer = answer,
                    .status = ray_status,
                    .session = session,
                    .end_time = scene.now};
    return pass();
  }

  Scene scene;
  Json job = stored_job();
  plan::Plan last;
};

}  // namespace helio::testing
