#include "render/job/job.h"
#include "render/pod/pod.h"
#include "support/check.h"

namespace helio::testing {
namespace {

constexpr std::string_view kHardenedHead =
    R"(spec: {rayClusterSpec: {enableInTreeAutoscaling: true, headGroupSpec: {template: {
    metadata: {labels: {app: head, sidecar.istio.io/inject: 'false'}},
    spec: {securityContext: {runAsUser: 7}, serviceAccountName: sa, runtimeClassName: gvisor, nodeSelector: {pool: a},
           imagePullSecrets: [{name: pull}], tolerations: [{key: t}],
           containers: [{name: head, image: ray, imagePullPolicy: Never,
                         securityContext: {readOnlyRootFilesystem: true, privileged: true}}]}}}}})";

model::RayJob hardened_job(std::string_view patch) {
  return model::RayJob::from(with(with(stored_job(kHardenedHead), "status: {rayClusterName: c}"), patch));
}

Json submitter_pod(std::string_view patch) {
  const model::RayJob job = hardened_job(patch);
  return render::submitter_job(job, model::RayCluster::from(render::job_cluster(job, {})), "", {})
      .at_pointer("/spec/template");
}

void expect_like_the_head(JsonView container) {
  EXPECT_EQ(container["securityContext"].json(), yaml("readOnlyRootFilesystem: true"))
      << container["name"].text();
  EXPECT_EQ(container["imagePullPolicy"].text(), "Never");
  EXPECT_TRUE(container["volumeMounts"].item_with("mountPath", "/tmp").exists());
}

TEST(AddedContainers, OfTheHeadRunAsItsRayContainerDoes) {
  const auto cluster =
      model::RayCluster::from(render::job_cluster(hardened_job("spec: {submissionMode: SidecarMode}"), {}));
  const Json head = render::ray_pod(cluster, {&cluster.spec.head}, "", {});
  for (const char* name : {"autoscaler", "ray-job-submitter"})
    expect_like_the_head(JsonView(head)["spec"]["containers"].item_with("name", name));
}

TEST(AddedContainers, OfASubmitterRunWhereverTheHeadDoes) {
  for (const char* patch : {"{}",
                            "spec: {submitterPodTemplate: {metadata: {}, spec: {containers: [{name: s, "
                            "image: ray, resources: {}}]}}}"}) {
    Json pod = submitter_pod(patch);
    expect_like_the_head(JsonView(pod)["spec"]["containers"][0]);
    EXPECT_EQ(JsonView(pod)["metadata"]["labels"]["sidecar.istio.io/inject"].text(), "false");
    EXPECT_FALSE(JsonView(pod)["metadata"]["labels"]["app"].exists());
    EXPECT_EQ(with(pod.at("spec"), "{containers: null, volumes: null}"),
              yaml("{securityContext: {runAsUser: 7}, serviceAccountName: sa, runtimeClassName: gvisor, "
                   "nodeSelector: {pool: a}, "
                   "imagePullSecrets: [{name: pull}], tolerations: [{key: t}], restartPolicy: Never}"));
    EXPECT_TRUE(render::submitter_only_submits(hardened_job(patch).spec));
  }
}

TEST(AddedContainers, KeepWhatAQueueOrTheUserChose) {
  const Json placed = submitter_pod(
      "spec: {submitterPodTemplate: {spec: {nodeSelector: {flavor: b}, tolerations: [{key: u}], containers: "
      "[{name: s, image: ray}]}}}");
  EXPECT_EQ(JsonView(placed)["spec"]["nodeSelector"].json(), yaml("flavor: b"));
  EXPECT_EQ(JsonView(placed)["spec"]["tolerations"].json(), yaml("[{key: u}, {key: t}]"));
  const Json own =
      submitter_pod("spec: {submitterPodTemplate: {spec: {containers: [{name: s, image: other}]}}}");
  EXPECT_FALSE(JsonView(own)["spec"]["securityContext"].exists());
}

TEST(AddedContainers, ThatMayPrepareTheJobAreNotOvertaken) {
  for (const std::string pod :
       {"initContainers: [{name: i}], containers: [{name: s}]", "containers: [{name: s, env: [{name: A}]}]"})
    EXPECT_FALSE(render::submitter_only_submits(
        hardened_job("spec: {submitterPodTemplate: {spec: {" + pod + "}}}").spec));
}

}  // namespace
}  // namespace helio::testing
