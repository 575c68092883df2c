#include "model/validate.h"

#include "model/manifest.h"
#include "model/schema/crd.h"
#include "support/check.h"

namespace helio::testing {
namespace {

Strings problems_of(const Json& object) { return texts_of(model::validate(object, Severity::kError)); }

Json with_group(std::string_view patch) { return stored_cluster("{}", "{}", patch); }

Strings findings_of(std::string_view text) {
  Strings texts;
  for (const model::Finding& finding : model::read_manifest(text, "f.yaml").findings)
    texts.push_back(finding.text());
  return texts;
}

using Cases = std::vector<std::pair<Json, std::string>>;

void expect_one_problem_each(const Cases& cases) {
  for (const auto& [object, problem] : cases)
    EXPECT_THAT(problems_of(object), ElementsAre(HasSubstr(problem)));
}

TEST(Validate, AcceptsSoundObjects) {
  EXPECT_THAT(problems_of(stored_cluster()), IsEmpty());
  EXPECT_THAT(problems_of(stored_job()), IsEmpty());
  EXPECT_THAT(problems_of(stored_job("spec: {submissionMode: InteractiveMode, entrypoint: null}")),
              IsEmpty());
}

TEST(Validate, ExplainsFaultsOfShape) {
  expect_one_problem_each({
      {with_group("replicas: '2'"),
       R"(replicas: expected a whole number, found the text "2"; remove the quotes)"},
      {with_group("replicas: '${COUNT}'"), "fill in the placeholder"},
      {with_group("replicas: 3000000000"), "must be at most 2147483647"},
      {with_group("rayStartParams: {num-cpus: 0}"),
       "rayStartParams.num-cpus: expected text, found the number 0; put it in quotes"},
      {with_group("{groupName: null, groupname: g}"), "groupname: unknown field; did you mean groupName?"},
      {with_group("template: null"), "error: spec.workerGroupSpecs[0].template: is required"},
      {stored_cluster("spec: {workerGroupSpecs: {groupName: g}}"), "start each item with"},
      {stored_cluster("spec: {autoscalerOptions: {version: V2}}"), "did you mean v2?"},
      {stored_cluster("{}", "resources: {limits: {memory: 4GB}}"), "did you mean 4Gi?"},
      {stored_cluster("{}", "resources: {limits: {cpu: 0.5}}"),
       "warning: spec.headGroupSpec.template.spec.containers[0].resources.limits.cpu"},
      {stored_cluster("{}", "limits: {cpu: 1}"), "it belongs under resources"},
      {stored_cluster("{}", "nodeSelector: {a: b}"),
       "error: spec.headGroupSpec.template.spec.containers[0].nodeSelector: unknown field"},
      {stored_cluster("{}", "livenessProbe: {httpGet: {port: 1, pathh: /}}"), "did you mean path?"},
      {stored_cluster("{}", "quantumAffinity: strong"),
       "warning: spec.headGroupSpec.template.spec.containers[0].quantumAffinity"},
  });
}

TEST(Validate, ExplainsFaultsInIsolationAndStorage) {
  const auto on_new_ray = [](std::string_view spec, std::string_view container = "{}") {
    return with(
        stored_cluster("spec: {rayVersion: 2.61.0}", to_json_text(with(yaml("image: mine"), container))),
        fmt::format("spec: {}", spec));
  };
  const auto in_service = [&](std::string_view spec) {
    return stored_service("spec: {rayClusterConfig: " + to_json_text(on_new_ray(spec).at("spec")) + "}");
  };
  constexpr const char* kIdle =
      "{enableInTreeAutoscaling: true, autoscalerOptions: {version: v2}, idleTerminationOptions: "
      "{timeoutSeconds: 1}}";
  expect_one_problem_each({
      {on_new_ray("{networkPolicy: {mode: DenyAllIngress, head: {egressRules: [{}]}}}"),
       "DenyAllIngress leaves open"},
      {on_new_ray("{networkPolicy: {workerGroups: [{groupName: x}]}}"), "is not a worker group"},
      {on_new_ray("{tlsOptions: {enabled: true}}", "env: [{name: RAY_USE_TLS}]"),
       "RAY_USE_TLS is set by the operator"},
      {on_new_ray("{gcsFaultToleranceOptions: {backend: rocksdb}}", "image: rayproject/ray:2.52.0"),
       "rocksdb needs Ray 2.57 or later, and the head's image has 2.52.0"},
      {on_new_ray("{rayVersion: null, gcsFaultToleranceOptions: {backend: rocksdb}}"),
       "warning: spec.gcsFaultToleranceOptions.backend"},
      {on_new_ray("{gcsFaultToleranceOptions: {backend: rocksdb, redisAddress: r}}"),
       "only for the redis backend"},
      {on_new_ray("{gcsFaultToleranceOptions: {backend: rocksdb, storage: {claimName: a, size: 1Gi}}}"),
       "cannot be combined with claimName"},
      {on_new_ray("{gcsFaultToleranceOptions: {redisAddress: r, activePassiveHeadOptions: {enabled: true}}}"),
       "no standby head is made"},
      {in_service("{gcsFaultToleranceOptions: {backend: rocksdb, storage: {claimName: a}}}"),
       "takes one writer"},
      {on_new_ray("{idleTerminationOptions: {timeoutSeconds: 1}}"), "needs autoscaler v2"},
      {on_new_ray(kIdle, "image: rayproject/ray:2.59.0"), "needs Ray 2.60"},
      {in_service(kIdle), "cannot be used under a RayService"},
      {with_group("labelRefs: [{valueFrom: {nodeRef: {fieldPath: metadata.name}}}]"),
       "does not name a label"},
      {stored_cron_job("spec: {jobTemplate: {rayClusterSpec: null, spec: {entrypoint: b, clusterSelector: "
                       "{ray.io/cluster: c}}}}"),
       "entrypoint: cannot stand beside spec"},
      {stored_cron_job("spec: {jobTemplate: {metadata: {labels: {a: b}}}}"),
       "metadata.labels: expected text"},
  });
}

TEST(Validate, ExplainsFaultsOfMeaningInAClusterSpec) {
  expect_one_problem_each({
      {stored_cluster("metadata: {name: My_Cluster}"),
       "metadata.name: \"My_Cluster\" cannot be part of a host name"},
      {stored_cluster("metadata: {name: " + std::string(54, 'a') + "}"), "has 54 characters, but at most 53"},
      {with_group("{minReplicas: 3, maxReplicas: 1}"), "3 is more than maxReplicas, 1"},
      {with_group("{maxReplicas: 1}"), "warning: spec.workerGroupSpecs[0].replicas: 2 is outside"},
      {with_group("numOfHosts: -1"), "numOfHosts: is negative"},
      {stored_cluster("spec: {headGroupSpec: {headService: {metadata: {name: 'a;b'}}}}"),
       "is not a Service's name"},
      {with_group("groupName: a_b"), "cannot be part of a Pod's name"},
      {with_group("template: {spec: {containers: []}}"), "needs a container"},
      {with_group("{resources: {CPU: '1'}, rayStartParams: {num-cpus: '1'}}"),
       "cannot be combined with the group's resources"},
      {with_group("rayStartParams: {labels: a=b}"), "use the group's labels"},
      {with_group("rayStartParams: {--num-cpus: '1'}"), "leave out the leading dashes"},
      {with_group("labels: {a: 'b c'}"), "is not a valid label"},
      {with_group("idleTimeoutSeconds: 5"), "needs autoscaler v2"},
      {stored_cluster("spec: {enableInTreeAutoscaling: true}", "{}", "suspend: true"),
       "cannot be combined with enableInTreeAutoscaling"},
      {stored_cluster("{}", "resources: {limits: {cpu: 1}, requests: {cpu: 1500m}}"),
       "1500m is more than its limit, 1"},
      {stored_cluster("spec: {rayVersion: 2.9.0, authOptions: {mode: token}}"), "needs rayVersion 2.52.0"},
  });
  Json twice = stored_cluster();
  JsonArray& groups = array_at(twice, {"spec", "workerGroupSpecs"});
  groups.push_back(Json(groups[0]));
  EXPECT_THAT(problems_of(twice), ElementsAre(HasSubstr("[1].groupName: another group is also called g")));
}

TEST(Validate, ExplainsFaultsOfMeaningInAJobSpec) {
  expect_one_problem_each({
      {stored_job("metadata: {name: " + std::string(48, 'a') + "}"), "at most 47"},
      {stored_job("spec: {entrypoint: ' '}"), "spec.entrypoint: is required"},
      {stored_job("spec: {rayClusterSpec: null}"), "spec.rayClusterSpec: is required"},
      {stored_job("spec: {clusterSelector: {name: c}}"), "under the key ray.io/cluster"},
      {stored_job("spec: {submissionMode: HttpMode}"), "did you mean HTTPMode?"},
      {stored_job("spec: {runtimeEnvYAML: 'pip: [a'}"), "is not valid YAML: at its line"},
      {stored_job("spec: {runtimeEnvYAML: 'env_vars: {A: 1}'}"), "Ray needs text for A"},
      {stored_job("spec: {jobId: 'run#2'}"), "warning: spec.jobId: has one of # ? %"},
      {stored_job("spec: {jobId: team/run}"), "warning: spec.jobId: has a /"},
      {stored_job("spec: {jobId: " + std::string(241, 'a') + "}"), "shorten it to 240 bytes"},
      {stored_job("spec: {entrypointResources: 'TPU=4'}"), "is not a JSON object of numbers"},
      {stored_job("spec: {suspend: true}"), "suspend: needs shutdownAfterJobFinishes"},
      {stored_job("spec: {ttlSecondsAfterFinished: 5}"),
       "ttlSecondsAfterFinished: needs shutdownAfterJobFinishes"},
      {stored_job("spec: {activeDeadlineSeconds: 0}"), "must be at least 1"},
      {stored_job("spec: {backoffLimit: 1, submissionMode: InteractiveMode}"), "must be 0"},
  });
}

TEST(Validate, RepeatsNoSecretThatSlippedIntoAName) {
  std::vector<Json> objects = {stored_cluster("{}", "env: [{name: a, KEY=hunter2}]")};
  for (const char* variables : {"{KEY:hunter2}", "{KEY hunter2}", "{KEY: abc,hunter2}", "{KEY=hunter2: [}"})
    objects.push_back(stored_job(fmt::format("spec: {{runtimeEnvYAML: 'env_vars: {}'}}", variables)));
  for (const Json& object : objects)
    EXPECT_THAT(problems_of(object), ElementsAre(::testing::Not(HasSubstr("hunter2"))));
}

TEST(Validate, ReportsOnlyTheFirstUnknownFieldsAndStillFindsAnErrorBehindThem) {
  Json cluster = stored_cluster();
  JsonObject& pod = object_at(cluster, {"spec", "headGroupSpec", "template", "spec"});
  for (int i = 0; i < 1000; ++i) pod[fmt::format("novelty{}", i)] = 1;
  pod["hostNetwork"] = "maybe";
  const Strings problems = problems_of(cluster);
  ASSERT_EQ(problems.size(), 101);
  EXPECT_THAT(problems.back(), HasSubstr("hostNetwork: expected true or false"));
}

TEST(Manifests, UnpackListsDefaultFieldsAndSetOtherKindsAside) {
  const Json old_version = stored_cluster("apiVersion: ray.io/v1alpha1");
  const Json list = JsonObject{{"apiVersion", "v1"},
                               {"kind", "List"},
                               {"items", JsonArray{yaml("{apiVersion: v1, kind: ConfigMap}"), old_version}}};
  const model::Manifest manifest =
      model::read_manifest(to_json_text(list) + to_json_text(stored_job()), "f.json");
  EXPECT_THAT(manifest.findings, IsEmpty());
  EXPECT_EQ(manifest.other_objects.size(), 1);
  ASSERT_EQ(manifest.ray_objects.size(), 2);
  EXPECT_EQ(manifest.ray_objects[0]["apiVersion"].text(), "ray.io/v1");
  EXPECT_EQ(manifest.ray_objects[0]["spec"]["workerGroupSpecs"][0]["maxReplicas"].integer(), 2147483647);
  EXPECT_EQ(manifest.ray_objects[1]["spec"]["submissionMode"].text(), "K8sJobMode");
}

TEST(Manifests, PlaceEachFaultAtItsLineAndColumn) {
  EXPECT_THAT(
      findings_of(
          "kind: Namespace\napiVersion: v1\n---\napiVersion: ray.io/v1\nkind: RayJob\nmetadata: {name: j}\n"
          "spec:\n  entrypont: x\n"),
      ElementsAre("f.yaml:8:3: error: spec.entrypont: unknown field; did you mean entrypoint?"));
  EXPECT_THAT(findings_of("a: [1"), ElementsAre(StartsWith("f.yaml:2:1: error: a: did not find expected")));
}

TEST(Manifests, NeverPassOverAMistypedRayObject) {
  EXPECT_THAT(findings_of("{apiVersion: ray.io/v1, kind: Rayjob}"),
              ElementsAre(HasSubstr("did you mean RayJob?")));
  EXPECT_THAT(findings_of("{apiVersion: ray.io/v2, kind: RayJob}"), ElementsAre(HasSubstr("use ray.io/v1")));
  EXPECT_THAT(findings_of("{kind: RayJob}"), ElementsAre(HasSubstr("apiVersion: is required")));
  EXPECT_THAT(findings_of("just text"), ElementsAre(HasSubstr("not a Kubernetes object")));
}

TEST(Statuses, ReadBackAsTheyWereWritten) {
  const Json status = yaml(R"(
    jobDeploymentStatus: Running
    jobStatus: RUNNING
    jobId: j-1
    failed: 2
    startTime: "2030-01-01T00:00:00Z"
    rayJobInfo: {startTime: "2030-01-01T00:00:05Z"}
    rayClusterStatus:
      state: ready
      head: {podIP: 10.0.0.1}
      endpoints: {dashboard: "8265"}
      conditions: [{type: Theirs, status: Unknown, reason: R, message: M, lastTransitionTime: "2030-01-01T00:00:00Z"}])");
  EXPECT_EQ(model::JobStatus::from(status).to_json(), status);
}

TEST(Crds, FitInTheAnnotationThatKubectlApplyWrites) {
  for (const model::Kind* kind : model::all_kinds()) {
    EXPECT_LT(to_json_text(model::custom_resource_definition(*kind)).size(), 262'144) << kind->name;
  }
}

Json with_rules(std::string_view rules, std::string_view patch = "{}") {
  return with(stored_job(fmt::format("spec: {{deletionStrategy: {{deletionRules: [{}]}}}}", rules)), patch);
}

TEST(Validate, ExplainsFaultsOfSidecarsAndDeletion) {
  const std::string workers = "{policy: DeleteWorkers, condition: {jobStatus: FAILED, ttlSeconds: 9}}";
  expect_one_problem_each({
      {stored_job("spec: {submissionMode: SidecarMode, submitterConfig: {backoffLimit: 1}}"),
       "with SidecarMode"},
      {stored_job("spec: {submissionMode: SidecarMode, rayClusterSpec: {headGroupSpec: {template: {spec: "
                  "{restartPolicy: Always}}}}}"),
       "must be Never"},
      {stored_job("spec: {deletionStrategy: {onSuccess: {policy: DeleteSelf}}}"),
       "both onSuccess and onFailure"},
      {stored_job("spec: {shutdownAfterJobFinishes: true, deletionStrategy: {onSuccess: {policy: "
                  "DeleteSelf}, onFailure: {policy: DeleteNone}}}"),
       "onFailure.policy: DeleteNone"},
      {with_rules("{policy: DeleteSelf, condition: {}}"), "exactly one of"},
      {with_rules(workers, "spec: {shutdownAfterJobFinishes: true}"), "with shutdownAfterJobFinishes"},
      {with_rules(workers, "spec: {clusterSelector: {ray.io/cluster: c}}"), "that clusterSelector names"},
      {with_rules(workers, "spec: {rayClusterSpec: {enableInTreeAutoscaling: true}}"),
       "enableInTreeAutoscaling"},
      {with_rules(workers + "," + workers), "deletionRules[1]: repeats"},
      {with_rules(workers + ", {policy: DeleteSelf, condition: {jobStatus: FAILED}}"),
       "ttlSeconds: is less than the 9"},
      {stored_job("metadata: {annotations: {heliostat.dev/disruption-retries: all}}"),
       "write a whole number"},
      {stored_job("metadata: {annotations: {heliostat.dev/retry-dealy: 5s}}"),
       "did you mean heliostat.dev/retry-delay?"},
  });
}

TEST(Validate, ExplainsFaultsOfCronJobs) {
  EXPECT_THAT(problems_of(stored_cron_job()), IsEmpty());
  expect_one_problem_each({
      {stored_cron_job("spec: {schedule: 0 25 * * *}"), R"(spec.schedule: is not a schedule: the hour "25")"},
      {stored_cron_job("spec: {schedule: CRON_TZ=UTC 0 0 * * *}"), "use timeZone"},
      {stored_cron_job("spec: {schedule: 0 0 30 2 *}"),
       "warning: spec.schedule: names a day that never comes"},
      {stored_cron_job("spec: {timeZone: ''}"), "is not a time zone"},
      {stored_cron_job("spec: {jobTemplate: {backoffLimit: -1}}"),
       "spec.jobTemplate.backoffLimit: is negative"},
      {stored_cron_job("metadata: {name: " + std::string(37, 'c') + "}"), "at most 36"},
      {stored_cron_job("metadata: {annotations: {heliostat.dev/concurrency-policy: Never}}"),
       "use Forbid, Replace or Allow"},
  });
}

TEST(Validate, ExplainsFaultsOfServices) {
  const Json incremental =
      stored_service(R"(spec: {rayClusterConfig: {enableInTreeAutoscaling: true}, upgradeStrategy: {
      type: NewClusterWithIncrementalUpgrade, clusterUpgradeOptions: {stepSizePercent: 50, intervalSeconds: 1, gatewayClassName: g}}})");
  const auto with_steps = [&](const std::string& steps) {
    return with(incremental, "spec: {upgradeStrategy: {clusterUpgradeOptions: " + steps + "}}");
  };
  EXPECT_THAT(problems_of(incremental), IsEmpty());
  expect_one_problem_each({
      {stored_service("spec: {serveConfigV2: 'applications: ['}"),
       "error: spec.serveConfigV2: is not valid YAML"},
      {stored_service("spec: {serveConfigV2: null}"), "warning: spec.serveConfigV2: has no applications"},
      {stored_service("spec: {upgradeStrategy: {type: Rolling}}"), "is not a strategy"},
      {stored_service("spec: {rayClusterDeletionDelaySeconds: -1}"), "at least 0"},
      {stored_service("spec: {rayClusterConfig: {upgradeStrategy: {type: Recreate}}}"), "under a RayService"},
      {stored_service("spec: {rayClusterConfig: {headGroupSpec: {headService: {metadata: {name: mine}}}}}"),
       "warning: spec.rayClusterConfig.headGroupSpec.headService"},
      {stored_service("metadata: {annotations: {ray.io/initializing-timeout: '0'}}"), "write a time"},
      {with(incremental, "spec: {rayClusterConfig: {enableInTreeAutoscaling: false}}"),
       "is needed for incremental"},
      {with_steps("null"), "clusterUpgradeOptions: is needed"},
      {with_steps("{maxSurgePercent: 20}"), "stepSizePercent: is not from 0 to maxSurgePercent, 20"},
      {with_steps("{intervalSeconds: 0}"), "must be at least 1"},
  });
}

}  // namespace
}  // namespace helio::testing
