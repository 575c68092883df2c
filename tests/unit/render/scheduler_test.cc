#include "render/scheduler.h"

#include "render/all_objects.h"
#include "render/support.h"
#include "support/check.h"

namespace helio::testing {
namespace {

Json labelled_job(std::string_view labels, std::string_view patch = "{}") {
  Json job = stored_job(fmt::format("metadata: {{labels: {{{}}}}}", labels));
  const std::string group =
      "{minReplicas: 1, numOfHosts: 2, template: {spec: {nodeSelector: {pool: a}, containers: [{name: w, "
      "image: ray, resources: {limits: {cpu: 2}}}]}}}";
  value_at(job, {"spec", "rayClusterSpec"}) =
      stored_cluster("{}", "resources: {requests: {cpu: 1}}", group).at("spec");
  return with(job, patch);
}

/// The first object of each kind, with a worker for the Pod and the Job's template for the Job.
Json rendered(const Json& job, const std::string& scheduler) {
  render::Settings settings;
  settings.batch_scheduler = scheduler;
  Json by_kind;
  for (const Json& object : render::all_objects(model::RayJob::from(job), nullptr, settings)) {
    const std::string kind = ObjectRef::of(object).kind;
    EXPECT_FALSE(kind == "PodGroup" && JsonView(by_kind)[kind].exists());
    value_at(by_kind, {kind}) = kind == "Job" ? object.at_pointer("/spec/template") : object;
  }
  return by_kind;
}

Strings refusals(const Json& object, const std::string& scheduler) {
  render::Settings settings;
  settings.batch_scheduler = scheduler;
  return texts_of(render::check_for_kubernetes(object, settings));
}

TEST(Schedulers, VolcanoGetsOneGroupForAJobWithRoomForItsSubmitter) {
  const Json job = labelled_job(
      "volcano.sh/queue-name: q, ray.io/priority-class-name: high, volcano.sh/network-topology-mode: soft, "
      "volcano.sh/network-topology-highest-tier-allowed: '2'");
  const Json json = rendered(job, "volcano");
  const JsonView objects = json;
  EXPECT_EQ(objects["PodGroup"]["spec"].json(),
            yaml(R"({minMember: 5, minResources: {cpu: 9500m, memory: 200Mi}, queue: q,
      priorityClassName: high, networkTopology: {mode: soft, highestTierAllowed: 2}})"));
  for (const auto& [kind, task] : StringMap{{"Pod", "g"}, {"Job", "submittergroup"}}) {
    EXPECT_EQ(objects[kind]["spec"]["schedulerName"].text(), "volcano");
    EXPECT_EQ(objects[kind]["metadata"]["labels"]["volcano.sh/queue-name"].text(), "q");
    EXPECT_EQ(objects[kind]["metadata"]["annotations"]["scheduling.k8s.io/group-name"].text(), "ray-j-pg");
    EXPECT_EQ(objects[kind]["metadata"]["annotations"]["volcano.sh/task-spec"].text(), task);
  }
  const Json autoscaled =
      with(job, "spec: {submissionMode: SidecarMode, rayClusterSpec: {enableInTreeAutoscaling: true}}");
  EXPECT_EQ(rendered(autoscaled, "volcano").at_pointer("/PodGroup/spec/minMember"), 3);
  EXPECT_EQ(rendered(autoscaled, "volcano").at_pointer("/PodGroup/spec/minResources/cpu"), "5500m");
}

TEST(Schedulers, YuniKornGetsTheSameTaskGroupsOnEveryPod) {
  const Json json = rendered(labelled_job("ray.io/gang-scheduling-enabled: '', yunikorn.apache.org/app-id: "
                                          "app, yunikorn.apache.org/queue: q"),
                             "yunikorn");
  for (const char* kind : {"Pod", "Job"}) {
    const JsonView metadata = JsonView(json)[kind]["metadata"];
    EXPECT_EQ(metadata["labels"]["applicationId"].text() + metadata["labels"]["queue"].text(), "appq");
    EXPECT_EQ(parse_json(metadata["annotations"]["yunikorn.apache.org/task-groups"].text()), yaml(R"([
        {name: headgroup, minMember: 1, minResource: {cpu: "1"}},
        {name: g, minMember: 2, minResource: {cpu: "2"}, nodeSelector: {pool: a}},
        {name: submittergroup, minMember: 1, minResource: {cpu: 500m, memory: 200Mi}}])"));
  }
  EXPECT_THAT(to_json_text(rendered(labelled_job(""), "yunikorn")), Not(HasSubstr("task-group")));
  EXPECT_THAT(to_json_text(rendered(stored_job("metadata: {labels: {ray.io/gang-scheduling-enabled: x}}"),
                                    "yunikorn")),
              Not(HasSubstr(R"(minMember\":0)")));
}

TEST(Schedulers, KaiGetsItsQueueAndSchedulerPluginsAGroupOfTheCluster) {
  const Json job = labelled_job("kai.scheduler/queue: q, ray.io/gang-scheduling-enabled: 'true'",
                                "spec: {submissionMode: HTTPMode}");
  EXPECT_EQ(rendered(job, "kai-scheduler").at_pointer("/Pod/metadata/labels/kai.scheduler~1queue"), "q");
  const Json objects = rendered(job, "scheduler-plugins");
  EXPECT_EQ(objects.at_pointer("/Pod/spec/schedulerName"), "scheduler-plugins-scheduler");
  EXPECT_EQ(objects.at_pointer("/Pod/metadata/labels/scheduling.x-k8s.io~1pod-group"),
            objects.at_pointer("/PodGroup/metadata/name"));
  EXPECT_EQ(objects.at_pointer("/PodGroup/spec"), yaml("{minMember: 5, minResources: {cpu: '9'}}"));
  EXPECT_THAT(to_json_text(rendered(job, "")), Not(HasSubstr("schedulerName")));
}

TEST(Schedulers, RefuseWhatTheyCannotSchedule) {
  EXPECT_THAT(refusals(stored_job(), "kai-scheduler"),
              ElementsAre(HasSubstr("K8sJobMode cannot be used with KAI")));
  EXPECT_THAT(
      refusals(stored_cron_job("spec: {jobTemplate: {clusterSelector: {ray.io/cluster: c}}}"), "volcano"),
      ElementsAre(HasSubstr("spec.jobTemplate.clusterSelector")));
  EXPECT_THAT(
      refusals(stored_cluster("metadata: {labels: {volcano.sh/network-topology-highest-tier-allowed: top}}"),
               "volcano"),
      ElementsAre(HasSubstr("not a number")));
}

}  // namespace
}  // namespace helio::testing
