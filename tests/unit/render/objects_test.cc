#include "layout/references.h"
#include "render/all_objects.h"
#include "render/names.h"
#include "render/pod/pod.h"
#include "render/redis.h"
#include "render/support.h"
#include "support/check.h"

namespace helio::testing {
namespace {

std::vector<Json> objects_of(const Json& object, const render::Settings& settings = {}) {
  if (object.at("kind") == "RayJob")
    return render::all_objects(model::RayJob::from(object), nullptr, settings);
  return render::all_objects(model::RayCluster::from(object), settings);
}

std::string name_of(JsonView object) {
  return object["kind"].text() + " " + object["metadata"]["name"].text() +
         object["metadata"]["generateName"].text();
}

Strings names_of(const Json& object) {
  Strings names;
  for (const Json& made : objects_of(object)) names.push_back(name_of(made));
  return names;
}

Json made(const Json& object, std::string_view name, const render::Settings& settings = {}) {
  for (const Json& one : objects_of(object, settings)) {
    if (name_of(one) == name) return one;
  }
  throw Error("nothing is called {}", name);
}

Json head_of(const Json& cluster, const render::Settings& settings = {}) {
  return made(cluster, "Pod c-head-", settings);
}
Json worker_of(const Json& cluster, const render::Settings& settings = {}) {
  return made(cluster, "Pod c-g-worker-", settings);
}

std::string variable(const Json& container, std::string_view name) {
  return JsonView(container)["env"].item_with("name", name)["value"].text();
}

TEST(Objects, OfAClusterDependOnItsFeatures) {
  EXPECT_THAT(names_of(stored_cluster()),
              ElementsAre("Service c-head-svc", "Pod c-head-", "Pod c-g-worker-", "Pod c-g-worker-"));
  EXPECT_THAT(names_of(stored_cluster(R"({metadata: {annotations: {ray.io/enable-serve-service: "true"}},
                                          spec: {suspend: true, enableInTreeAutoscaling: true, authOptions: {mode: token}}})",
                                      "{}", "numOfHosts: 2")),
              ElementsAre("ServiceAccount c", "Role c", "RoleBinding c", "Secret c", "Service c-head-svc",
                          "Service c-headless", "Service c-serve-svc"));
  EXPECT_THAT(names_of(stored_cluster("spec: {managedBy: kueue.x-k8s.io/multikueue}")), IsEmpty());
}

TEST(Objects, OfAJobDependOnItsMode) {
  EXPECT_THAT(names_of(stored_job()),
              ElementsAre("RayCluster j-xxxxx", "Service j-xxxxx-head-svc", "Pod j-xxxxx-head-",
                          "Pod j-xxxxx-g-worker-", "Pod j-xxxxx-g-worker-", "Service j-head-svc", "Job j"));
  EXPECT_THAT(names_of(stored_job("spec: {submissionMode: HTTPMode}")), Not(Contains("Job j")));
}

TEST(Pods, CarryLabelsThatATemplateCanOnlyPartlyOverride) {
  const Json pod = worker_of(stored_cluster("{}", "{}",
                                            "{labels: {zone: a}, template: {metadata: {labels: "
                                            "{ray.io/cluster: other, app.kubernetes.io/name: mine}}}}"));
  EXPECT_EQ(pod.at_pointer("/metadata/labels"), yaml(R"(
    {ray.io/cluster: c, ray.io/node-type: worker, ray.io/group: g, ray.io/is-ray-node: "yes", ray.io/identifier: c-worker,
     ray.io/worker-group-replica-index: "0", app.kubernetes.io/name: mine, app.kubernetes.io/created-by: kuberay-operator, zone: a})"));
  EXPECT_EQ(pod.at_pointer("/metadata/ownerReferences/0"),
            yaml("{apiVersion: ray.io/v1, kind: RayCluster, name: c, uid: c-uid, controller: true, "
                 "blockOwnerDeletion: true}"));
}

TEST(Pods, StartRayAfterTheTemplatesOwnCommandUnlessThatDoes) {
  const auto args = [](std::string_view container, std::string_view cluster = "{}") {
    return head_of(stored_cluster(cluster, container)).at_pointer("/spec/containers/0/args/0");
  };
  EXPECT_EQ(
      args("{command: [pip, install], args: [x]}"),
      "pip install x\nulimit -n ${RAY_START_ULIMIT_OPEN_FILES:-65536}; ray start --head --block "
      "--dashboard-agent-listen-port=52365 --dashboard-host=0.0.0.0 --metrics-export-port=8080 --num-gpus=0");
  EXPECT_EQ(args("args: [ray start --head]"), "ray start --head");
  EXPECT_EQ(args("args: [mine]", "metadata: {annotations: {ray.io/overwrite-container-cmd: 'true'}}"),
            "mine");
}

TEST(Pods, WorkersFindTheHeadByItsServiceAndPort) {
  render::Settings settings;
  settings.cluster_domain = "corp";
  const Json pod =
      worker_of(stored_cluster("spec: {headGroupSpec: {rayStartParams: {port: '6380'}}}"), settings);
  const Json& ray = pod.at_pointer("/spec/containers/0");
  EXPECT_EQ(variable(ray, "RAY_ADDRESS"), "c-head-svc.ns.svc.corp:6380");
  EXPECT_EQ(variable(ray, "RAY_IP"), "c-head-svc");
  EXPECT_THAT(variable(ray, "KUBERAY_GEN_RAY_START_CMD"), HasSubstr("--address=c-head-svc.ns.svc.corp:6380"));
  EXPECT_THAT(JsonView(pod)["spec"]["initContainers"][0]["args"][0].text(),
              HasSubstr("/dev/tcp/c-head-svc.ns.svc.corp/6380"));
}

TEST(Pods, KeepWhatTheTemplateAlreadyHas) {
  const Json ray = head_of(stored_cluster("{}", R"(
    futureField: kept
    env: [{name: RAY_PORT, value: "1"}]
    readinessProbe: {tcpSocket: {port: 1}}
    ports: [{name: metrics, containerPort: 9}]
    volumeMounts: [{name: mine, mountPath: /dev/shm}])"))
                       .at_pointer("/spec/containers/0");
  EXPECT_EQ(ray.at("futureField"), "kept");
  EXPECT_EQ(variable(ray, "RAY_PORT"), "1");
  EXPECT_EQ(ray.at("readinessProbe"), yaml("tcpSocket: {port: 1}"));
  EXPECT_FALSE(JsonView(ray)["startupProbe"].exists());
  EXPECT_EQ(ray.at_pointer("/livenessProbe/httpGet/path"), "/api/healthz");
  EXPECT_EQ(ray.at("ports").as_array().size(), 1);
  EXPECT_EQ(ray.at("volumeMounts").as_array().size(), 1);
}

TEST(Pods, OfOlderRaysAreProbedWithBashAlone) {
  const Json pod = head_of(stored_cluster("spec: {rayVersion: 2.9.0}"));
  EXPECT_THAT(JsonView(pod)["spec"]["containers"][0]["readinessProbe"]["exec"]["command"][2].text(),
              HasSubstr("ok 52365 /api/local_raylet_healthz && ok 8265 /api/gcs_healthz"));
}

TEST(Pods, OfferRayOnlyTheGpusThatTheyAskFor) {
  const auto offers_none = [](std::string_view group) {
    const auto cluster = model::RayCluster::from(stored_cluster("{}", "{}", group));
    return contains(to_json_text(render::ray_pod(cluster, {cluster.spec.workers.data()}, "", {})),
                    "--num-gpus=0");
  };
  EXPECT_TRUE(offers_none("{}"));
  EXPECT_FALSE(offers_none("rayStartParams: {num-gpus: '2'}"));
  EXPECT_FALSE(offers_none("template: {metadata: {annotations: {gpu-fraction: '0.5'}}}"));
  EXPECT_FALSE(
      offers_none("template: {spec: {containers: [{name: w, resources: {claims: [{name: gpu}]}}]}}"));
}

TEST(Pods, AndTheirServiceFollowThePortsThatRayIsGiven) {
  const Json cluster = stored_cluster(
      "spec: {headGroupSpec: {rayStartParams: {metrics-export-port: '9090', ray-client-server-port: '7'}}}");
  EXPECT_EQ(head_of(cluster).at_pointer("/spec/containers/0/ports/0/containerPort"), 9090);
  const Json ports =
      render::cluster_resources(model::RayCluster::from(cluster), "", {}).at(0).at_pointer("/spec/ports");
  EXPECT_EQ(JsonView(ports).item_with("name", "metrics")["port"].integer(), 9090);
  EXPECT_EQ(JsonView(ports).item_with("name", "client")["port"].integer(), 7);
}

TEST(Pods, FollowTheOperatorsSettings) {
  render::Settings settings;
  settings.inject_init_container = settings.inject_probes = false;
  settings.login_shell = true;
  settings.worker_sidecars.push_back(yaml("name: logs"));
  settings.default_env.push_back(yaml("{name: SITE, value: x}"));
  const Json spec = worker_of(stored_cluster(), settings).at("spec");
  EXPECT_FALSE(JsonView(spec)["initContainers"].exists());
  EXPECT_FALSE(JsonView(spec)["containers"][0]["livenessProbe"].exists());
  EXPECT_EQ(spec.at_pointer("/containers/0/command/1"), "-cl");
  EXPECT_EQ(spec.at_pointer("/containers/1/name"), "logs");
  EXPECT_EQ(variable(spec.at_pointer("/containers/0"), "SITE"), "x");
}

TEST(Pods, KeepTheRayletsPauseIfTheOperatorsSettingsCountItsAttempts) {
  const Json cluster = stored_cluster("{}", "{image: ray, resources: {limits: {memory: 1Gi}}}");
  const auto pause_with = [&](const render::Settings& settings) {
    return variable(head_of(cluster, settings).at_pointer("/spec/containers/0"),
                    "RAY_raylet_client_connect_timeout_milliseconds");
  };
  render::Settings settings;
  EXPECT_EQ(pause_with(settings), "100");
  settings.default_env.push_back(yaml("{name: RAY_raylet_client_num_connect_attempts, value: '30'}"));
  EXPECT_EQ(pause_with(settings), "");
}

TEST(Pods, OfAnAutoscaledClusterWithTokensGiveEveryClientTheToken) {
  const Json cluster = stored_cluster(
      "spec: {enableInTreeAutoscaling: true, autoscalerOptions: {version: v2}, authOptions: {mode: token}}");
  const Json head = head_of(cluster).at("spec");
  const Json worker = worker_of(cluster).at("spec");
  for (const Json& container : {head.at_pointer("/containers/0"), head.at_pointer("/containers/1"),
                                worker.at_pointer("/initContainers/0")}) {
    EXPECT_EQ(JsonView(container)["env"].item_with("name", "RAY_AUTH_TOKEN")["valueFrom"].json(),
              yaml("secretKeyRef: {name: c, key: auth_token}"));
  }
  EXPECT_EQ(head.at("serviceAccountName"), "c");
  EXPECT_EQ(worker.at("restartPolicy"), "Never");
  EXPECT_THAT(variable(head.at_pointer("/containers/0"), "KUBERAY_GEN_RAY_START_CMD"),
              HasSubstr("--no-monitor"));
}

TEST(HeadService, IsHeadlessWithTheDeclaredPorts) {
  const Json spec =
      made(stored_cluster("{}", "ports: [{containerPort: 9000}, {name: dashboard, containerPort: 8265}]"),
           "Service c-head-svc")
          .at("spec");
  EXPECT_EQ(spec.at("clusterIP"), "None");
  EXPECT_EQ(
      spec.at("ports"),
      yaml(
          R"([{name: 9000-port, port: 9000, appProtocol: tcp}, {name: dashboard, port: 8265, appProtocol: tcp},
                                        {name: metrics, port: 8080, appProtocol: tcp}])"));
}

TEST(HeadService, BuildsOnTheUsersWithoutRepeatingAPortOrLosingItsPod) {
  const Json cluster = stored_cluster(R"(
    spec:
      headServiceAnnotations: {a: wins}
      headGroupSpec:
        template: {metadata: {labels: {app.kubernetes.io/name: mine}}}
        headService:
          metadata: {name: front, annotations: {a: loses}}
          spec: {type: NodePort, ports: [{name: dashboard, port: 8265, nodePort: 30265}]})");
  const Json service = made(cluster, "Service front");
  EXPECT_EQ(service.at_pointer("/metadata/annotations/a"), "wins");
  EXPECT_EQ(service.at_pointer("/spec/ports").as_array().size(), 5);
  EXPECT_FALSE(JsonView(service)["spec"]["clusterIP"].exists());
  const StringMap labels = JsonView(head_of(cluster).at("metadata"))["labels"].text_map();
  for (const auto& [key, value] : JsonView(service)["spec"]["selector"].text_map())
    EXPECT_EQ(lookup(labels, key), value);
}

TEST(Submitter, GetsTheEntrypointPastTheKubeletUntouched) {
  const std::string entrypoint = "echo $(PYTHONUNBUFFERED) $$ 'a  b' \"c\" && exit";
  Json job = stored_job("spec: {runtimeEnvYAML: 'pip: [x]', entrypointNumCpus: 0.5, jobId: mine}");
  value_at(job, {"spec", "entrypoint"}) = entrypoint;
  const Json container = made(job, "Job j").at_pointer("/spec/template/spec/containers/0");
  const Json request = parse_json(
      layout::expand_references(JsonView(container)["args"][2].text(), {{"PYTHONUNBUFFERED", "1"}}));
  EXPECT_EQ(request, Json(JsonObject{{"entrypoint", entrypoint},
                                     {"submission_id", "mine"},
                                     {"runtime_env", yaml("pip: [x]")},
                                     {"entrypoint_num_cpus", 0.5}}));
  EXPECT_EQ(variable(container, "RAY_DASHBOARD_ADDRESS"), "j-xxxxx-head-svc.ns.svc.cluster.local:8265");
}

TEST(Submitter, KeepsACommandOfTheUsers) {
  const Json job = stored_job(
      "spec: {submitterPodTemplate: {spec: {containers: [{name: s, image: i, command: [mine]}]}}}");
  const Json container = made(job, "Job j").at_pointer("/spec/template/spec/containers/0");
  EXPECT_EQ(container.at("command"), yaml("[mine]"));
  EXPECT_EQ(variable(container, "RAY_JOB_SUBMISSION_ID"), "j-xxxxx");
}

TEST(Names, AreCutToFit) {
  const std::string name = "abc1" + std::string(49, 'd');
  EXPECT_EQ(render::tail50(name), "r" + std::string(49, 'd'));
  EXPECT_THAT(names_of(stored_cluster("metadata: {name: " + name + "}")),
              Contains("Pod " + name.substr(0, 50) + "-worker-"));
}

TEST(Pods, AreProbedFromTheirFirstSecond) {
  const Json ray = head_of(stored_cluster()).at_pointer("/spec/containers/0");
  EXPECT_EQ(ray.at_pointer("/startupProbe/periodSeconds"), 1);
  EXPECT_THAT(to_json_text(ray), Not(HasSubstr("initialDelaySeconds")));
}

TEST(Pods, OfAFaultTolerantClusterKnowRedisAndWaitForANewHead) {
  const Json cluster = stored_cluster(
      "spec: {gcsFaultToleranceOptions: {redisAddress: 'r:1', redisPassword: {valueFrom: {secretKeyRef: "
      "{name: s, key: k}}}}}",
      "lifecycle: {postStart: {exec: {command: [wait]}}}");
  const Json head = head_of(cluster);
  const Json& ray = head.at_pointer("/spec/containers/0");
  EXPECT_EQ(variable(ray, "RAY_REDIS_ADDRESS"), "r:1");
  EXPECT_EQ(variable(ray, "RAY_external_storage_namespace"), "c-uid");
  EXPECT_THAT(variable(ray, "KUBERAY_GEN_RAY_START_CMD"), HasSubstr(R"(--redis-password="$REDIS_PASSWORD")"));
  EXPECT_EQ(
      variable(worker_of(cluster).at_pointer("/spec/containers/0"), "RAY_gcs_rpc_server_reconnect_timeout_s"),
      "600");

  const Json cleaner =
      render::redis_cleanup_job(model::RayCluster::from(cluster), head, {}).at_pointer("/spec/template");
  EXPECT_EQ(cleaner.at_pointer("/metadata/labels/ray.io~1node-type"), "redis-cleanup");
  EXPECT_FALSE(JsonView(cleaner)["spec"]["containers"][0]["lifecycle"].exists());
}

TEST(Listeners, AreAnIngressOrOnOpenShiftARoute) {
  const Json cluster = stored_cluster(
      "{metadata: {annotations: {kubernetes.io/ingress.class: nginx, a: b, heliostat.dev/idle-timeout: 1h}},"
      " spec: {headGroupSpec: {enableIngress: true, ingressOptions: {host: h, path: /ray}}}}");
  const Json ingress = made(cluster, "Ingress c-head-ingress");
  EXPECT_EQ(ingress.at("spec"),
            yaml("{ingressClassName: nginx, rules: [{host: h, http: {paths: [{path: /ray, pathType: Prefix, "
                 "backend: {service: {name: c-head-svc, port: {number: 8265}}}}]}}]}"));
  EXPECT_EQ(ingress.at_pointer("/metadata/annotations"),
            yaml("{a: b, heliostat.dev/managed-keys: 'annotations/a,spec/ingressClassName'}"));
  render::Settings settings;
  settings.use_routes = true;
  EXPECT_EQ(made(cluster, "Route c-head-route", settings).at_pointer("/spec/port/targetPort"), 8265);
}

TEST(Fingerprints, NeverChange) {
  // Running Pods carry these. With other values, upgrading the operator would replace them all.
  const Json cluster = stored_cluster("spec: {enableInTreeAutoscaling: true, authOptions: {mode: token}}",
                                      "resources: {limits: {cpu: 500m, memory: 1Gi}}");
  EXPECT_EQ(head_of(cluster).at_pointer("/metadata/annotations/heliostat.dev~1template-hash"),
            "400626e004a59b27");
  EXPECT_EQ(head_of(cluster).at_pointer("/metadata/annotations/ray.io~1upgrade-strategy-recreate-hash"),
            "4f20a460f1f7be57");
  EXPECT_EQ(worker_of(cluster).at_pointer("/metadata/annotations/heliostat.dev~1template-hash"),
            "93777634c6ea9049");
}

TEST(Fingerprints, FollowWhatASpecMeansAndNotHowItIsStored) {
  const auto marks = [](std::string_view container, std::string_view group = "{}") {
    return head_of(stored_cluster("{}", container, group)).at_pointer("/metadata/annotations");
  };
  const Json written = marks("{ports: [{containerPort: 1}], resources: {limits: {cpu: 1, memory: 1024Mi}}}");
  EXPECT_EQ(marks("{env: [], tty: false, ports: [{protocol: TCP, hostPort: 0, containerPort: 1}], resources: "
                  "{requests: {}, limits: "
                  "{memory: 1Gi, cpu: 1000m}}}",
                  "{replicas: 9, numOfHosts: 1, priority: 0, scaleStrategy: {workersToDelete: [x]}}"),
            written);
  EXPECT_NE(marks("{ports: [{containerPort: 1}], resources: {limits: {cpu: 2, memory: 1024Mi}}}"), written);
}

TEST(Support, RefusesByNameWhatThisVersionLacks) {
  render::Settings settings;
  settings.workload_scheduling = true;
  const auto refusals = [&](const Json& object) {
    return texts_of(render::check_for_kubernetes(object, settings));
  };
  EXPECT_THAT(refusals(stored_cluster("spec: {historyServerOptions: {}}")),
              ElementsAre(StartsWith("warning: spec.historyServerOptions: is ignored")));
  EXPECT_THAT(refusals(stored_cluster("metadata: {labels: {ray.io/gang-scheduling-enabled: 'true'}}")),
              ElementsAre(HasSubstr("KubernetesWAS")));
}

}  // namespace
}  // namespace helio::testing
