"""Clusters, jobs and services in v1."""

import dataclasses

from harness import manifests
from harness.apiserver import ROLE, token_with
from harness.waiting import until

SERVE = "applications: [{name: a, import_path: 'a:app'}]"
VOLUMES = [
    {"name": "claim", "mountPath": "/claim", "source": "data", "readOnly": True},
    {
        "name": "host",
        "mountPath": "/host",
        "volumeType": 1,
        "source": "/tmp/f",
        "hostPathType": 1,
        "mountPropagationMode": 1,
    },
    {
        "name": "scratch",
        "mountPath": "/scratch",
        "volumeType": 2,
        "storage": "1Gi",
        "storageClassName": "fast",
        "accessMode": 2,
    },
    {"name": "code", "mountPath": "/code", "volumeType": 3, "source": "code", "items": {"a": "a.py"}},
    {
        "name": "keys",
        "mountPath": "/keys",
        "volumeType": 4,
        "source": "keys",
        "items": {"k": "key"},
        "readOnly": True,
    },
    {"name": "shm", "mountPath": "/dev/shm", "volumeType": 5, "storage": "100Mi"},
]
GROUP = {
    "image": "example.test/ray:2.54.0",
    "imagePullPolicy": "Always",
    "rayStartParams": {"num-cpus": "0"},
    "volumes": VOLUMES,
    "serviceAccount": "ray",
    "imagePullSecret": "registry",
    "labels": {"team": "a"},
    "annotations": {"note": "b"},
    "securityContext": {"capabilities": {"add": ["SYS_PTRACE"]}, "privileged": False},
    "environment": {
        "values": {"PLAIN": "1"},
        "valuesFrom": {
            "SETTING": {"name": "settings", "key": "k"},
            "PASSWORD": {"source": 1, "name": "keys", "key": "k"},
            "CPUS": {"source": 2, "name": "ray-head", "key": "limits.cpu"},
            "NODE": {"source": 3, "key": "spec.nodeName"},
        },
    },
}


def add_event(kubectl, name, about, **subject):
    regarding = {
        "apiVersion": "ray.io/v1",
        "kind": "RayCluster",
        "namespace": kubectl.namespace,
        "name": about,
    }
    event = {"apiVersion": "v1", "kind": "Event", "metadata": {"name": name}, "reason": "Seen", "count": 3}
    kubectl.apply(
        {**event, "involvedObject": {**regarding, **subject}, "firstTimestamp": "2026-01-02T03:04:05Z"}
    )


def test_every_field_of_a_cluster_comes_back_over_either_transport(api, kubectl):
    sent = api.cluster(
        head={**GROUP, "serviceType": "NodePort", "enableIngress": True},
        workers={**GROUP, "replicas": 2, "maxReplicas": 5},
        environment=3,
    )
    sent["clusterSpec"] |= {
        "headServiceAnnotations": {"a": "b"},
        "enableInTreeAutoscaling": True,
        "autoscalerOptions": {
            "idleTimeoutSeconds": 30,
            "upscalingMode": "Default",
            "cpu": "1",
            "memory": "1Gi",
        },
    }
    created = api.v1("POST", "clusters", sent)
    assert {key: created[key] for key in sent} == sent
    assert api.v1("GET", "clusters") == {"clusters": [created]}
    over_grpc = api.grpc("ClusterService/GetCluster", **api.message("c"))
    assert (over_grpc["environment"], over_grpc["createdAt"]) == ("PRODUCTION", created["createdAt"])

    stored = kubectl.get("raycluster", "c")
    assert stored["metadata"]["labels"]["app.kubernetes.io/managed-by"] == "kuberay-apiserver"
    assert stored["spec"]["workerGroupSpecs"][0]["minReplicas"] == 0
    for template in (
        stored["spec"]["headGroupSpec"]["template"],
        stored["spec"]["workerGroupSpecs"][0]["template"],
    ):
        kubectl.apply(
            {"apiVersion": "v1", "kind": "PodTemplate", "metadata": {"name": "t"}, "template": template}
        )
    assert api.grpc("ClusterService/DeleteCluster", **api.message("c")) == {}
    assert api.v1("GET", "clusters") == {}


def test_every_field_of_a_job_comes_back(api, kubectl):
    sent = api.cluster(
        "j",
        entrypoint="python a.py",
        metadata={"a": "b"},
        runtimeEnv="env_vars: {A: b}",
        jobId="mine",
        shutdownAfterJobFinishes=True,
        ttlSecondsAfterFinished=5,
        activeDeadlineSeconds=60,
        entrypointNumCpus=0.1,
        entrypointNumGpus=0.5,
        entrypointResources='{"r": 1}',
        jobSubmitter={"image": "example.test/ray", "cpu": "200m", "memory": "200Mi"},
    )
    sent["clusterSpec"]["headGroupSpec"]["environment"] = {"values": {"A": "b"}}
    created = api.v1("POST", "jobs", sent)
    assert created == {**sent, "createdAt": created["createdAt"]}
    assert api.v1("GET", "jobs/j") == created
    spec = kubectl.get("rayjob", "j")["spec"]
    assert (spec["entrypointNumCpus"], spec["entrypointNumGpus"]) == (0.1, 0.5)
    api.v1(
        "POST", "jobs", api.message("k", user="u", entrypoint="true", clusterSelector={"ray.io/cluster": "c"})
    )
    api.v1("DELETE", "jobs/j")
    assert kubectl.names("rayjobs") == {"k"}


def test_an_update_of_a_service_keeps_what_others_added(api, kubectl):
    created = api.v1("POST", "services", api.cluster("s", workers={}, serveConfigV2=SERVE))
    assert "deleteAt" not in created
    theirs = {"labels": {"a": "b"}, "annotations": {"c": "d"}, "finalizers": ["example.test/keep"]}
    kubectl.patch("rayservice", "s", {"metadata": theirs, "spec": {"excludeHeadPodFromServeSvc": True}})
    changed = api.cluster("s", serveConfigV2=SERVE.replace("a:app", "b:app"))
    assert api.refused("PUT", "services/other", changed)[2].startswith("service.name")
    assert api.refused("PUT", "services/other", {**changed, "name": "other"})[:2] == (404, 5)
    assert api.v1("PUT", "services/s", changed)["serveConfigV2"] == changed["serveConfigV2"]

    stored = kubectl.get("rayservice", "s")
    assert (stored["metadata"]["labels"]["a"], stored["metadata"]["annotations"]["c"]) == ("b", "d")
    assert stored["spec"]["excludeHeadPodFromServeSvc"]
    assert stored["spec"]["rayClusterConfig"]["workerGroupSpecs"] == []
    api.v1("DELETE", "services/s")
    assert "deleteAt" in api.v1("GET", "services/s")


def test_each_mistake_names_its_field_and_creates_nothing(api, kubectl):
    head, workers = "cluster.cluster_spec.head_group_spec", "cluster.cluster_spec.worker_group_spec[0]"
    for body, field in [
        ("", "cluster"),
        ("{", "cluster"),
        ("[]", "cluster"),
        ('{"name":' + "[" * 1000, "cluster"),
        (api.cluster(""), "cluster.name"),
        (api.cluster(user=""), "cluster.user"),
        (api.cluster(user="me@example.test"), "cluster.user"),
        (api.cluster(namespace="other"), "cluster.namespace"),
        (api.cluster(environment="PROD"), "cluster.environment"),
        (api.cluster(environment=9), "cluster.environment"),
        (api.cluster(clusterSpec=None), "cluster.cluster_spec"),
        (api.cluster(version=""), f"{head}.image"),
        (api.cluster(head={"rayStartParams": {}}), f"{head}.ray_start_params"),
        (api.cluster(head={"computeTemplate": "absent"}), f"{head}.compute_template"),
        (api.cluster(head={"imagePullPolicy": "Sometimes"}), f"{head}.imagePullPolicy"),
        (api.cluster(head={"volumes": [{**VOLUMES[2], "storage": "big"}]}), f"{head}.volumes[0].storage"),
        (api.cluster(workers={"groupName": ""}), f"{workers}.group_name"),
        (api.cluster(workers={"replicas": "many"}), f"{workers}.replicas"),
        (api.cluster(workers={"minReplicas": 3}), f"{workers}.max_replicas"),
    ]:
        status, code, message = api.refused("POST", "clusters", body)
        assert (status, code, message.split(":")[0]) == (400, 3, field), message
    assert api.refused("POST", "services", api.cluster())[2].startswith("service.serve_config_V2")
    assert "ttlSecondsAfterFinished" in api.refused("POST", "jobs", api.cluster(ttlSecondsAfterFinished=5))[2]
    for method in (
        "ClusterService/CreateCluster",
        "RayJobService/CreateRayJob",
        "ComputeTemplateService/CreateComputeTemplate",
    ):
        assert api.grpc_code(method, namespace=kubectl.namespace) == 3
    assert not kubectl.names("rayclusters,rayjobs,rayservices")


def test_each_refusal_has_its_own_code(api, kubectl):
    kubectl.apply(manifests.ray_cluster("foreign", manifests.cluster_spec()))
    api.v1("POST", "clusters", api.cluster())
    for request, codes in [
        (("POST", "clusters", api.cluster()), (409, 6)),
        (("GET", "clusters/absent"), (404, 5)),
        (("GET", "clusters/foreign"), (404, 5)),
        (("DELETE", "clusters/foreign"), (404, 5)),
        (("GET", "clusters/"), (400, 3)),
        (("GET", "clusters?continue=nonsense"), (400, 3)),
        (("GET", "clusters?limit=few"), (400, 3)),
        (("GET", "services?page_size=3000000000"), (400, 3)),
        (("GET", "images"), (404, 5)),
        (("PUT", "clusters/c", {}), (501, 12)),
        (("GET", "jobsubmissions/c"), (400, 9)),
    ]:
        assert api.refused(*request)[:2] == codes, request
    assert kubectl.names("rayclusters") == {"c", "foreign"}


def test_an_unknown_key_is_dropped_with_a_warning(api):
    reply = api.attempt("POST", "/apis/v1/namespaces/NS/clusters", api.cluster(workers={"replica": 3}))
    assert reply.status == 200
    assert "did you mean replicas?" in reply.headers["warning"][0]


def test_lists_come_in_pages(api):
    for name in "abc":
        api.v1("POST", "clusters", api.cluster(name))
        api.v1("POST", "services", api.cluster(name, serveConfigV2=SERVE))
    for kind, size, token, following in [
        ("clusters", "limit", "continue", "continue"),
        ("services", "pageSize", "page_token", "nextPageToken"),
    ]:
        first = api.v1("GET", f"{kind}?{size}=2")
        second = api.v1("GET", f"{kind}?{size}=2&{token}={first[following]}")
        assert [[one["name"] for one in page[kind]] for page in (first, second)] == [["a", "b"], ["c"]]
        assert following not in second


def test_events_are_those_of_that_very_object(api, kubectl, control_plane):
    elsewhere = dataclasses.replace(api, kubectl=kubectl.in_new_namespace(), token=control_plane.token)
    elsewhere.add_template()
    for caller in api, elsewhere:
        caller.v1("POST", "clusters", caller.cluster())
    add_event(kubectl, "own", "c")
    add_event(kubectl, "of-a-job", "c", kind="RayJob")
    add_event(kubectl, "of-a-predecessor", "c", uid="1")
    add_event(elsewhere.kubectl, "of-a-namesake", "c")

    (event,) = api.v1("GET", "clusters/c")["events"]
    assert (event["name"], event["count"], event["lastTimestamp"]) == ("c-own", 3, "2026-01-02T03:04:05Z")
    everywhere = {one["namespace"]: one for one in elsewhere("GET", "/apis/v1/clusters")["clusters"]}
    assert everywhere[kubectl.namespace]["events"] == [event]

    limited = dataclasses.replace(api, token=token_with(kubectl, ROLE[:1]))
    until(lambda: limited.attempt("GET", "/apis/v1/namespaces/NS/jobs").status == 200, "the role")
    reply = limited.attempt("GET", "/apis/v1/namespaces/NS/clusters/c")
    assert "events" not in reply.json
    assert "may not list events" in reply.headers["warning"][0]
