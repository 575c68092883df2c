import json

import pytest

from harness.pods import wait_for_pods

EFA = "vpc.amazonaws.com/efa"
TOLERATION = {"key": "nvidia.com/gpu", "operator": "Exists", "effect": "NoSchedule"}


def config_map(name, **data):
    labels = {"ray.io/config-type": "compute-template", "ray.io/compute-template": name}
    return {
        "apiVersion": "v1",
        "kind": "ConfigMap",
        "metadata": {"name": name, "labels": labels},
        "data": data,
    }


def ray_resources(group):
    return group["template"]["spec"]["containers"][0]["resources"]


def test_a_template_is_stored_in_kuberays_form_and_comes_back(api, kubectl):
    made = api.add_template("p5", cpu=96, gpu=8, extendedResources={EFA: 32}, tolerations=[TOLERATION])
    stored = kubectl.get("configmap", "p5")
    assert stored["metadata"]["labels"] == config_map("p5")["metadata"]["labels"]
    assert json.loads(stored["data"].pop("tolerations")) == [TOLERATION]
    assert stored["data"] == {
        **api.message("p5", cpu="96", memory="4", memory_unit="Gi", gpu="8", gpu_accelerator=""),
        "extended_resources": '{"vpc.amazonaws.com/efa":32}',
    }
    assert api.v1("GET", "compute_templates/p5") == made
    assert api.grpc("ComputeTemplateService/ListComputeTemplates", namespace=kubectl.namespace) == api.v1(
        "GET", "compute_templates"
    )
    assert api.refused("POST", "compute_templates", made)[:2] == (409, 6)
    assert api.v1("DELETE", "compute_templates/p5") == {}
    assert api.refused("GET", "compute_templates/p5")[:2] == (404, 5)


def test_extended_resources_reach_every_pod_but_not_ray(api, kubectl, start_operator):
    api.add_template("gpu", gpu=2, extendedResources={EFA: 32, "example.test/none": 0})
    cluster = api.cluster(head={"computeTemplate": "gpu"}, workers={"computeTemplate": "gpu"})
    api.grpc("ClusterService/CreateCluster", cluster=cluster, namespace=kubectl.namespace)
    start_operator()
    amounts = {"cpu": "1", "memory": "4Gi", "nvidia.com/gpu": "2", EFA: "32"}
    for name in wait_for_pods(kubectl, 2):
        ray = kubectl.get("pod", name)["spec"]["containers"][0]
        assert ray["resources"] == {"requests": amounts, "limits": amounts}
        assert "--num-gpus=2" in ray["args"][0]
        assert "--resources" not in ray["args"][0]


def test_what_could_never_run_is_refused_with_its_field(api, kubectl):
    for fields, field in [
        ({"cpu": 0}, "cpu"),
        ({"cpu": -1}, "cpu"),
        ({"memory": 0}, "memory"),
        ({"memoryUnit": "GB"}, "memory_unit"),
        ({"gpu": 1, "gpuAccelerator": "a b"}, "gpu_accelerator"),
        ({"extendedResources": {"efa": 1}}, "extended_resources"),
        ({"extendedResources": {"cpu": 1}}, "extended_resources"),
        ({"tolerations": [{"key": "k", "operator": "Is"}]}, "tolerations[0].operator"),
        ({"tolerations": [{"key": "k", "effect": "Never"}]}, "tolerations[0].effect"),
        ({"namespace": "other"}, "namespace"),
        ({"name": "No"}, "name"),
    ]:
        status, code, message = api.refused(
            "POST", "compute_templates", {**api.message("t", cpu=1, memory=1), **fields}
        )
        assert (status, code) == (400, 3)
        assert message.startswith(f"compute_template.{field}")
    assert kubectl.names("configmaps", "ray.io/config-type") == {"small"}


def test_a_template_of_an_older_release_has_its_memory_in_gibibytes(api, kubectl):
    kubectl.apply(config_map("old", cpu="2", memory="8"))
    api.v1("POST", "clusters", api.cluster(head={"computeTemplate": "old"}))
    head = kubectl.get("raycluster", "c")["spec"]["headGroupSpec"]
    assert ray_resources(head)["limits"] == {"cpu": "2", "memory": "8Gi"}


@pytest.mark.parametrize("fault", [{"cpu": "two"}, {"extended_resources": "{"}, {"tolerations": "{}"}])
def test_a_template_that_cannot_be_read_is_named_and_can_be_deleted(api, kubectl, user, fault):
    kubectl.apply(config_map("torn", **{"cpu": "1", "memory": "1", **fault}))
    for request in [
        ("GET", "compute_templates/torn"),
        ("GET", "compute_templates"),
        ("POST", "clusters", api.cluster(head={"computeTemplate": "torn"})),
    ]:
        _, code, message = api.refused(*request)
        assert code == 9
        assert "torn" in message
        assert next(iter(fault)) in message
    listed = user.attempt("get", "templates")
    assert (listed.returncode, "small" in listed.stdout, "torn" in listed.stderr) == (1, True, True)
    api.v1("DELETE", "compute_templates/torn")


def test_other_config_maps_are_out_of_reach(api, kubectl, user):
    kubectl("create", "configmap", "settings", "--from-literal=cpu=1", "--from-literal=memory=1")
    assert api.refused("GET", "compute_templates/settings")[0] == 404
    assert api.refused("DELETE", "compute_templates/settings")[0] == 404
    assert "template settings not found" in user.refused("delete", "template/settings", "--yes")
    assert "settings" in kubectl.names("configmaps")


def test_the_command_line_has_the_same_templates(api, kubectl, user):
    flags = ["--cpu=8", "--memory=1536Mi", "--gpu=1", f"--resource={EFA}=4"]
    user("create", "template", "big", *flags, "--toleration=nvidia.com/gpu:NoSchedule")
    assert api.v1("GET", "compute_templates/big") == api.message(
        "big",
        cpu=8,
        memory=1536,
        memoryUnit="Mi",
        gpu=1,
        extendedResources={EFA: 4},
        tolerations=[TOLERATION],
    )
    assert [line.split()[0] for line in user("get", "templates").splitlines()] == ["NAME", "big", "small"]

    templates = ["--head-template=small", "--worker-template=big"]
    user("create", "cluster", "typed", *templates)
    api.v1("POST", "clusters", api.cluster("called", workers={"computeTemplate": "big"}))
    job = json.loads(
        user(
            "job",
            "submit",
            "--name=j",
            *templates,
            "--dry-run",
            "-o",
            "json",
            "--working-dir=.",
            "--",
            "true",
        )
    )
    called = kubectl.get("raycluster", "called")["spec"]
    for spec in kubectl.get("raycluster", "typed")["spec"], job["spec"]["rayClusterSpec"]:
        assert ray_resources(spec["headGroupSpec"]) == ray_resources(called["headGroupSpec"])
        assert ray_resources(spec["workerGroupSpecs"][0]) == ray_resources(called["workerGroupSpecs"][0])
        assert spec["workerGroupSpecs"][0]["template"]["spec"]["tolerations"] == [TOLERATION]

    assert "absent" in user.refused("create", "cluster", "other", "--head-template=absent")
    assert "--worker-cpu" in user.refused(
        "create", "cluster", "other", "--worker-template=big", "--worker-cpu=1"
    )
    user("delete", "template/big", "--yes")
    assert api.refused("GET", "compute_templates/big")[0] == 404
