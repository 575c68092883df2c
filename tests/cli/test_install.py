import io
import json
import subprocess
import tarfile

import pytest
import yaml

from harness.programs import APISERVER, HELM, IMAGE, ROOT, helio

CHART = ROOT / "charts/heliostat"


def by_name(text):
    objects = filter(None, yaml.safe_load_all(text))
    return {(one["kind"], one["metadata"].get("namespace"), one["metadata"]["name"]): one for one in objects}


def template(values):
    command = [HELM, "template", "heliostat", CHART, "--include-crds", "--no-hooks", "-n", "ops", "-f", "-"]
    return subprocess.run(command, input=json.dumps(values), capture_output=True, text=True)


@pytest.mark.parametrize(
    ("values", "flags"),
    [
        ({}, []),
        ({"singleNamespaceInstall": True}, ["--watch-namespace=ops"]),
        ({"history": {"enabled": False}}, ["--no-history"]),
        (
            {"history": {"size": "1Ti", "maxAge": "2w", "storageClassName": "fast"}},
            ["--history-size=1Ti", "--history-max-age=2w", "--history-storage-class=fast"],
        ),
        (
            {"history": {"s3": "s3://b/p", "secret": "keys"}},
            ["--history-s3=s3://b/p", "--history-secret=keys"],
        ),
        (
            {
                "singleNamespaceInstall": True,
                "watchNamespace": ["a", "b"],
                "useKubernetesProxy": True,
                "batchScheduler": {"enabled": True},
                "image": {"repository": "example.test/h", "tag": "1"},
                "env": [{"name": "CLUSTER_DOMAIN", "value": "corp"}],
                "featureGates": [{"name": "RayMultiHostIndexing", "enabled": False}],
            },
            [
                "--watch-namespace=a,b",
                "--use-kubernetes-proxy",
                "--batch-scheduler=volcano",
                "--image=example.test/h:1",
                "--env=CLUSTER_DOMAIN=corp",
                "--feature-gates=RayMultiHostIndexing=false",
            ],
        ),
        ({"console": {"enabled": False}}, ["--no-console"]),
        (
            {
                "history": {"secret": "s3"},
                "console": {
                    "url": "https://c",
                    "oidc": {"issuer": "https://i", "clientId": "x", "scopes": ["a", "b"], "secret": "o"},
                },
            },
            [
                "--history-secret=s3",
                "--console-url=https://c",
                "--oidc-issuer=https://i",
                "--oidc-client-id=x",
                "--oidc-scopes=a,b",
                "--oidc-secret=o",
            ],
        ),
    ],
)
def test_the_chart_and_the_plain_manifests_are_the_same(values, flags):
    plain = by_name(helio("install", "-n", "ops", *flags).stdout)
    assert by_name(template(values).stdout) == plain, (
        "if the CRDs differ: helio crds >charts/heliostat/crds/crds.yaml"
    )
    assert any(kind == "ClusterRole" for kind, _, _ in plain) == ("singleNamespaceInstall" not in values)


@pytest.mark.parametrize("configured", [False, True])
def test_the_operator_takes_every_setting_that_the_chart_gives_it(configured, tmp_path):
    values = {
        "leaderElectionEnabled": False,
        "watchNamespace": ["a"],
        "useKubernetesProxy": True,
        "batchScheduler": {"name": "yunikorn"},
        "reconcileConcurrency": 3,
        "kubeClient": {"qps": 12.5, "burst": 20},
        "logging": {
            "stdoutEncoder": "console",
            "fileEncoder": "json",
            "baseDir": str(tmp_path),
            "fileName": "log",
        },
        "configuration": {"enabled": configured, "defaultPodLabels": {"a": "b"}},
    }
    objects = by_name(template(values).stdout)
    (container,) = objects["Deployment", "ops", "heliostat"]["spec"]["template"]["spec"]["containers"]
    if configured:
        (tmp_path / "config.yaml").write_text(
            objects["ConfigMap", "ops", "heliostat-config"]["data"]["config.yaml"]
        )
    arguments = [argument.replace("/etc/heliostat", str(tmp_path)) for argument in container["args"]]

    result = helio(*arguments, "--kubeconfig", tmp_path / "absent")
    assert "absent" in result.stderr
    assert (tmp_path / "log").exists()


def test_the_chart_passes_on_a_qps_of_zero_which_means_no_limit():
    objects = by_name(template({"kubeClient": {"qps": 0}}).stdout)
    (container,) = objects["Deployment", "ops", "heliostat"]["spec"]["template"]["spec"]["containers"]
    assert "--qps=0" in container["args"]


@pytest.mark.parametrize(
    ("given", "requests", "limits"),
    [
        ({"limits": {"cpu": "50m"}}, {"cpu": "50m", "memory": "64Mi"}, {"cpu": "50m", "memory": "512Mi"}),
        (
            {"limits": {"cpu": 2, "memory": "32M"}},
            {"cpu": "100m", "memory": "32M"},
            {"cpu": 2, "memory": "32M"},
        ),
        ({"requests": {"memory": "1Gi"}}, {"cpu": "100m", "memory": "1Gi"}, {"memory": "1Gi"}),
    ],
)
def test_a_default_amount_yields_to_the_users(given, requests, limits):
    values = {"resources": given, "apiServer": {"enabled": True}, "tpuWebhook": {"enabled": True}}
    deployments = [one for one in by_name(template(values).stdout).values() if one["kind"] == "Deployment"]
    # The recorder has amounts of its own.
    deployments = [one for one in deployments if one["metadata"]["name"] != "heliostat-history"]
    assert [one["spec"]["template"]["spec"]["containers"][0]["resources"] for one in deployments] == [
        {"requests": requests, "limits": limits}
    ] * 3


def test_amounts_that_contradict_each_other_are_refused():
    assert (
        "more than its limit"
        in template({"resources": {"requests": {"cpu": 2}, "limits": {"cpu": 1}}}).stderr
    )


def test_the_charts_api_server_has_no_rights_unless_callers_may_be_anonymous(tmp_path):
    def objects(**settings):
        return by_name(
            template({"operatorEnabled": False, "apiServer": {"enabled": True, **settings}}).stdout
        )

    settings = {
        "certificateSecret": "tls",
        "corsAllowOrigin": "*",
        "service": {"name": "kuberay-apiserver-service"},
    }
    safe = objects(**settings)
    assert not [kind for kind, _, _ in safe if "Role" in kind]
    assert ("Service", "ops", "kuberay-apiserver-service") in safe
    assert ("ClusterRoleBinding", None, "heliostat-apiserver") in objects(allowAnonymous=True)
    (container,) = safe["Deployment", "ops", "heliostat-apiserver"]["spec"]["template"]["spec"]["containers"]
    assert container["readinessProbe"]["httpGet"]["scheme"] == "HTTPS"
    assert (
        "absent" in helio(*container["args"], "--kubeconfig", tmp_path / "absent", program=APISERVER).stderr
    )


def test_settings_that_cannot_work_are_refused_before_anything_is_installed():
    assert "must be volcano" in template({"batchScheduler": {"name": "vulcano"}}).stderr
    for flag, complaint in {
        "--namespace=No": "--namespace",
        "--watch-namespace=a,B": "--watch-namespace",
        "--env=ENABLE_LOGIN_SHELL=maybe": "true or false",
        "--env=CLUSTER_DOMAIN": "NAME=VALUE",
        "--batch-scheduler=vulcano": "no batch scheduler",
        "--feature-gates=Nope=true": "no gate Nope",
        "--history-size=20": "not a size",
        "--history-max-age=30": "not a time",
        "--history-s3=bucket": "s3://BUCKET",
    }.items():
        result = helio("install", flag)
        assert (result.returncode, result.stdout) == (1, "")
        assert complaint in result.stderr


def test_the_image_has_only_the_program_its_libraries_time_zones_authorities_and_licences_and_is_not_roots():
    with tarfile.open(IMAGE) as image:
        (manifest,) = json.load(image.extractfile("manifest.json"))
        config = json.load(image.extractfile(manifest["Config"]))["config"]
        layer = image.extractfile(manifest["Layers"][0]).read()
    with tarfile.open(fileobj=io.BytesIO(layer)) as root:
        files = [one.name for one in root if one.isfile() and ".so" not in one.name]
    assert [name for name in files if not name.startswith("usr/share/zoneinfo/")] == [
        "etc/ssl/certs/ca-certificates.crt",
        "usr/bin/helio",
        *(f"usr/share/doc/heliostat/{name}" for name in ("LICENSE", "THIRD-PARTY-NOTICES", "sbom.cdx.json")),
    ]
    assert "usr/share/zoneinfo/Europe/Oslo" in files
    assert config["User"] == "65532:65532"


def test_the_pod_monitor_selects_the_metrics_port_of_rays_pods():
    objects = by_name(template({"metrics": {"rayPodMonitor": {"enabled": True}}}).stdout)
    monitor = objects["PodMonitor", "ops", "heliostat-ray"]["spec"]
    rendered = yaml.safe_load_all(helio("render", CHART.parents[1] / "examples/primes.yaml").stdout)
    pods = [one for one in rendered if one["kind"] == "Pod"]
    assert len(pods) == 3
    for pod in pods:
        assert monitor["selector"]["matchLabels"].items() <= pod["metadata"]["labels"].items()
        ports = [port["name"] for port in pod["spec"]["containers"][0]["ports"]]
        assert monitor["podMetricsEndpoints"][0]["port"] in ports


def test_the_consoles_ingress_has_tls_and_gives_oidc_its_address():
    oidc = {"issuer": "https://login.example", "clientId": "heliostat"}
    assert "OIDC needs" in template({"console": {"oidc": oidc}}).stderr
    assert "OIDC needs" in helio("install", "--oidc-issuer=https://login.example").stderr
    assert "no path" in helio("install", "--console-url=https://example.test/ray").stderr
    objects = by_name(
        template({"console": {"oidc": oidc, "ingress": {"enabled": True, "host": "ray.example"}}}).stdout
    )
    spec = objects["Ingress", "ops", "heliostat-console"]["spec"]
    assert spec["tls"] == [{"hosts": ["ray.example"]}]
    backend = spec["rules"][0]["http"]["paths"][0]["backend"]["service"]
    ports = objects["Service", "ops", backend["name"]]["spec"]["ports"]
    assert backend["port"]["name"] in [port["name"] for port in ports]
    (container,) = objects["Deployment", "ops", "heliostat-history"]["spec"]["template"]["spec"]["containers"]
    assert "--console-url=https://ray.example" in container["args"]
