import json
import stat
import subprocess

import pytest

from harness.akash import attempt_export, export, text_of, variables_of
from harness.manifests import cluster_spec, group, ray_cluster, ray_job, workers
from harness.programs import ROOT, SYSTEM_PATH, helio


def cluster(*groups, **fields):
    return ray_cluster("c", cluster_spec(*groups, **fields))


def with_head(container=None, pod=None, **fields):
    return cluster(head=group(container, pod, **fields))


def mounting(source, path="/data"):
    return with_head(
        {"volumeMounts": [{"name": "v", "mountPath": path}]}, {"volumes": [{"name": "v", **source}]}
    )


def with_limits(**limits):
    return {"resources": {"limits": {"cpu": 1, "memory": "4Gi", **limits}}}


def resources_of(sdl, name="ray-head"):
    return sdl["profiles"]["compute"][name]["resources"]


def token_of(sdl):
    (token,) = {variables_of(service).get("RAY_AUTH_TOKEN") for service in sdl["services"].values()}
    return token


def secret(name, **data):
    return {"apiVersion": "v1", "kind": "Secret", "metadata": {"name": name}, "stringData": data}


def test_hardware_is_carried_and_shared_memory_comes_out_of_the_limit():
    claim = {"spec": {"resources": {"requests": {"storage": "500Gi"}}}}
    volumes = [
        {"name": "shared", "emptyDir": {"medium": "Memory", "sizeLimit": "16Gi"}},
        {"name": "data", "ephemeral": {"volumeClaimTemplate": claim}},
    ]
    container = with_limits(cpu="7500m", memory="64Gi", **{"nvidia.com/gpu": 2, "ephemeral-storage": "100G"})
    container["image"] = "team/ray-as-root:1"
    container["volumeMounts"] = [
        {"name": "shared", "mountPath": "/dev/shm"},
        {"name": "data", "mountPath": "/data"},
    ]
    pod = {"volumes": volumes, "nodeSelector": {"nvidia.com/gpu.product": "NVIDIA-A100-SXM4-80GB"}}
    sdl = export(cluster(workers(3, container=container, pod=pod, numOfHosts=2)))
    assert resources_of(sdl, "workers") == {
        "cpu": {"units": "7500m"},
        "memory": {"size": "48Gi"},
        "gpu": {
            "units": 2,
            "attributes": {"vendor": {"nvidia": [{"model": "a100", "interface": "sxm", "ram": "80Gi"}]}},
        },
        "storage": [
            {"name": "shm", "size": "16Gi", "attributes": {"persistent": False, "class": "ram"}},
            {"size": "100G"},
            {"name": "data", "size": "500Gi", "attributes": {"persistent": True, "class": "beta3"}},
        ],
    }
    assert sdl["services"]["workers"]["params"]["storage"] == {
        "shm": {"mount": "/dev/shm"},
        "data": {"mount": "/data"},
    }
    assert sdl["deployment"]["workers"] == {"akash": {"profile": "workers", "count": 6}}
    assert {"--num-gpus=2", f"--memory={64 << 30}"} <= set(sdl["services"]["workers"]["args"][0].split())


def test_only_the_dashboard_is_public_and_it_takes_rays_uploads():
    sdl = export(cluster(workers(1), head=group(rayStartParams={"port": "6380"})))
    assert sdl["services"]["ray-head"]["expose"] == [
        {"port": 6380, "to": [{"global": False}]},
        {"port": 8265, "as": 80, "to": [{"global": True}], "http_options": {"max_body_size": 100 << 20}},
    ]
    assert "expose" not in sdl["services"]["workers"]
    assert sdl["services"]["workers"]["args"][0].startswith("until ray health-check --address=ray-head:6380 ")


def test_flags_set_the_terms():
    flags = "--price 2.5 --denom uakt --placement west --placement-attribute region=us --signed-by akash1a"
    flags += " --count workers=4 --gpu-model h100 --gpu-model a100:80Gi"
    gpus = workers(0, maxReplicas=8, container=with_limits(**{"nvidia.com/gpu": 1}))
    sdl = export(cluster(gpus, enableInTreeAutoscaling=True), flags=flags.split())
    price = {"denom": "uakt", "amount": "2.5"}
    assert sdl["profiles"]["placement"] == {
        "west": {
            "attributes": {"region": "us"},
            "signedBy": {"anyOf": ["akash1a"]},
            "pricing": {"ray-head": price, "workers": price},
        }
    }
    assert sdl["deployment"]["workers"]["west"]["count"] == 4
    models = resources_of(sdl, "workers")["gpu"]["attributes"]["vendor"]["nvidia"]
    assert models == [{"model": "h100"}, {"model": "a100", "ram": "80Gi"}]


@pytest.mark.parametrize(
    "flags",
    [
        "--price 0",
        "--price 1e3",
        "--count workers=-1",
        "--count others=1",
        "--gpu-model a100:80",
        "--placement West_1",
        "--placement-attribute 1=2",
        "--without-auth --token-file token",
        "--namespace ml",
    ],
)
def test_a_wrong_flag_is_named(flags):
    result = attempt_export(cluster(workers(1)), flags=flags.split())
    assert (result.returncode != 0, result.stdout) == (True, "")
    assert flags.split()[0] in result.stderr


def test_akashs_flags_are_not_silently_ignored_for_kubernetes():
    assert (
        "--price is for --to akash" in helio("render", ROOT / "examples/primes.yaml", "--price", "1").stderr
    )


def test_each_export_has_a_new_token_and_says_who_can_read_it():
    manifest = cluster(workers(1))
    assert len({token_of(export(manifest)) for _ in range(2)} - {None}) == 2
    assert "A new token is in the SDL" in attempt_export(manifest).stderr
    assert "the provider can read the token" in attempt_export(manifest).stderr


def test_a_token_file_is_made_private_once_and_then_reused(tmp_path):
    file = tmp_path / "token"
    tokens = {token_of(export(cluster(workers(1)), flags=["--token-file", file])) for _ in range(2)}
    assert tokens == {file.read_text().strip()}
    assert stat.S_IMODE(file.stat().st_mode) == 0o600


def test_the_manifests_own_token_is_kept():
    manifest = cluster(workers(1), authOptions={"mode": "token", "secretName": "mine"})
    assert token_of(export(manifest, secret("mine", auth_token="abc"))) == "abc"


def test_a_ray_too_old_for_tokens_is_refused_unless_the_user_insists():
    old = cluster(head=group({"image": "rayproject/ray:2.51.1-gpu"}), rayVersion="2.51.1")
    assert "Ray 2.51.1 cannot check a token" in attempt_export(old).stderr
    assert token_of(export(old, flags=["--without-auth"])) is None
    assert "anyone who finds the dashboard" in attempt_export(old, flags=["--without-auth"]).stderr


def test_secrets_in_the_file_become_variables_and_credentials():
    config = json.dumps({"auths": {"ghcr.io": {"auth": "dXNlcjpwYXNzOndvcmQ="}}})
    variables = [{"name": "KEY", "valueFrom": {"secretKeyRef": {"name": "keys", "key": "a"}}}]
    manifest = with_head(
        {"image": "ghcr.io/team/ray:1", "env": variables}, {"imagePullSecrets": [{"name": "pull"}]}
    )
    sdl = export(manifest, secret("keys", a="$(HOME)"), secret("pull", **{".dockerconfigjson": config}))
    head = sdl["services"]["ray-head"]
    assert head["credentials"] == {"host": "ghcr.io", "username": "user", "password": "pass:word"}
    assert variables_of(head)["KEY"] == "$$(HOME)"


@pytest.mark.parametrize("source", ["reference", "envFrom"])
def test_a_token_in_the_heads_environment_is_kept(source):
    container = {"envFrom": [{"secretRef": {"name": "s"}, "prefix": "RAY_AUTH_" * (source == "envFrom")}]}
    container["env"] = [{"name": "RAY_AUTH_TOKEN", "value": "$(TOKEN)"}] * (source == "reference")
    assert token_of(export(with_head(container), secret("s", TOKEN="abc"))) == "abc"


@pytest.mark.parametrize(
    ("version", "starts"),
    [
        ("1.13.0", False),
        ("2.9.3", False),
        ("2.51.1", False),
        ("2.52.0", True),
        ("2.100.0", True),
        ("3.0.0.dev0", True),
    ],
)
def test_a_head_whose_tag_hides_an_old_ray_does_not_start(version, starts, tmp_path):
    (tmp_path / "ray").write_text(
        f'#!/bin/sh\n[ "$1" = start ] && echo started || echo "ray, version {version}"'
    )
    (tmp_path / "ray").chmod(0o755)
    head = export(with_head({"image": "rayproject/ray-ml:latest"}))["services"]["ray-head"]
    result = subprocess.run(
        [*head["command"], *head["args"]],
        env={"PATH": f"{tmp_path}:{SYSTEM_PATH}"},
        capture_output=True,
        text=True,
    )
    assert result.stdout == ("started\n" if starts else "This Ray cannot check a token\n")


@pytest.mark.parametrize(
    "form", ["$KUBERAY_GEN_RAY_START_CMD", "${KUBERAY_GEN_RAY_START_CMD}", "$(KUBERAY_GEN_RAY_START_CMD)"]
)
def test_the_generated_command_is_filled_in(form):
    manifest = with_head({"command": ["bash", "-c", f"{form}; echo bye"]})
    manifest["metadata"]["annotations"] = {"ray.io/overwrite-container-cmd": "true"}
    assert export(manifest)["services"]["ray-head"]["args"][0].startswith("ray start --head --block")


def test_commands_of_ones_own_are_fitted_to_the_lease():
    head = group({"command": ["bash", "-ec", "ray start --head --port=6380; sleep 9"]})
    worker = {
        "command": ["sh", "-c", "ray start --address c-head-svc.ml.svc.cluster.local:1; curl c-head-svc:8265"]
    }
    services = export(cluster(workers(1, container=worker), head=head))["services"]
    assert services["c-head-svc"]["args"] == [
        "set -e\nray start --dashboard-host=0.0.0.0 --head --port=6380; sleep 9"
    ]
    assert services["workers"]["args"][0].endswith(
        "\nray start --address c-head-svc:6380; curl c-head-svc:8265"
    )
    ports = [(one["port"], one["to"][0]["global"]) for one in services["c-head-svc"]["expose"]]
    assert ports == [(6380, False), (8265, True), (8265, False)]


def test_the_disk_has_room_for_folders_of_a_stated_size():
    assert {"size": "210Gi"} in resources_of(
        export(mounting({"emptyDir": {"sizeLimit": "200Gi"}}, "/tmp/big"))
    )["storage"]


CLAIM = {
    "apiVersion": "v1",
    "kind": "PersistentVolumeClaim",
    "metadata": {"name": "data"},
    "spec": {"resources": {"requests": {"storage": "1Gi"}}},
}
CLAIMING = {
    "container": {"volumeMounts": [{"name": "v", "mountPath": "/data"}]},
    "pod": {"volumes": [{"name": "v", "persistentVolumeClaim": {"claimName": "data"}}]},
}
POD_NAME = {"name": "POD", "valueFrom": {"fieldRef": {"fieldPath": "metadata.name"}}}
BREAKING = {
    "is shared or holds data": text_of(cluster(workers(2, **CLAIMING)), CLAIM),
    'requests["amd.com/gpu"]: cannot be leased': with_head(
        {"resources": {"limits": {"cpu": 1, "memory": "1Gi"}, "requests": {"amd.com/gpu": 1}}}
    ),
    "would be easy to guess": with_head({"env": [{"name": "RAY_AUTH_TOKEN", "value": "$(TOKEN)"}]}),
    "Ray 2.9.0 cannot check a token": cluster(
        head=group({"image": "rayproject/ray:latest"}), rayVersion="2.9.0"
    ),
    "has Ray 2.53.0": cluster(workers(1, container={"image": "rayproject/ray:2.53.0"})),
    "--port must be a plain number": with_head(rayStartParams={"port": "$PORT"}),
    "--dashboard-host must be": with_head(
        {"command": ["sh", "-c", "ray start --head --dashboard-host=::1; sleep 9"]}
    ),
    "needs control groups": with_head(rayStartParams={"enable-resource-isolation": "true"}),
    'limits["google.com/tpu"]: cannot be leased': (ROOT / "examples/tpu-slices.yaml").read_text(),
    'limits["amd.com/gpu"]: cannot be leased': with_head(with_limits(**{"amd.com/gpu": 1})),
    "GPUs must be from 0 to 24": with_head(with_limits(**{"nvidia.com/gpu": 25})),
    "limits.memory: is required": with_head({"resources": {"limits": {"cpu": 1}}}),
    "Akash mounts no files": mounting({"configMap": {"name": "code"}}),
    "Ray's user could not write to it; mount it under /home/ray": mounting({"emptyDir": {}}),
    "would belong to root": mounting(
        {"ephemeral": {"volumeClaimTemplate": {"spec": {"resources": {"requests": {"storage": "9Gi"}}}}}}
    ),
    "has a size that is not known": mounting({"persistentVolumeClaim": {"claimName": "data"}}),
    "add the Secret keys": with_head({"envFrom": [{"secretRef": {"name": "keys"}}]}),
    "imagePullSecrets[0]: is not in this file": with_head(pod={"imagePullSecrets": [{"name": "pull"}]}),
    "env[0]: is used": with_head({"env": [POD_NAME], "args": ["echo $POD"]}),
    "--count workers=N": cluster(workers(0, maxReplicas=2), enableInTreeAutoscaling=True),
    "the only way into the cluster": with_head(rayStartParams={"include-dashboard": "false"}),
    "rayVersion: is needed": cluster(head=group({"image": "team/own:1"}), rayVersion=""),
    "names a RayCluster that is not in this file": ray_job(
        "j", "true", clusterSelector={"ray.io/cluster": "c"}
    ),
}
HARMLESS = {
    "becomes a new, empty volume": text_of(cluster(workers(1, **CLAIMING)), CLAIM),
    "runtimeEnvYAML: is left out": ray_job("j", "true", runtimeEnvYAML="pip: [a]"),
    "this object is left out": text_of(cluster(), {"apiVersion": "apps/v1", "kind": "Deployment"}),
    "tolerations: is left out": with_head(pod={"tolerations": [{"operator": "Exists"}]}),
    "env[0]: is left out": with_head({"env": [POD_NAME]}),
    "replicas: stays at 1": cluster(workers(1, maxReplicas=2), enableInTreeAutoscaling=True),
    "the group is left out": cluster(workers(0)),
    "entrypoint: is not run": ray_job("j", "true"),
    "serveConfigV2: is not deployed": (ROOT / "examples/greeter/service.yaml").read_text(),
}


@pytest.mark.parametrize("complaint", [*BREAKING, *HARMLESS])
def test_what_cannot_be_carried_is_listed_and_is_an_error_if_the_workload_would_break(complaint):
    breaks = complaint in BREAKING
    result = attempt_export({**BREAKING, **HARMLESS}[complaint])
    lines = [line for line in result.stderr.splitlines() if complaint in line]
    assert (": error: " if breaks else ": warning: ") in "".join(lines), result.stderr
    assert (result.returncode, result.stdout == "") == (int(breaks), breaks)
