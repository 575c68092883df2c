"""What the verbs for Kubernetes do before they need one."""

import json
import os
import re
import subprocess

import pytest
import yaml

from harness.programs import HELIO, PLUGIN, helio

EFA = "vpc.amazonaws.com/efa"


def dry_run(*arguments, command=()):
    result = helio(*arguments, "--dry-run", *command)
    assert result.returncode == 0, result.stderr
    return yaml.safe_load(result.stdout)


def submit(*flags, command=("--", "true")):
    return dry_run("job", "submit", *flags, command=command)


def resources(spec):
    groups = [spec["headGroupSpec"], *spec["workerGroupSpecs"]]
    return [one["template"]["spec"]["containers"][0]["resources"] for one in groups]


def test_gpus_and_extended_resources_reach_requests_limits_and_ray():
    flags = [
        "--head-gpu",
        "1",
        "--worker-gpu=2",
        "--worker-resource",
        f"{EFA}=32",
        "--worker-resource=a.io/b=0",
    ]
    job = submit("--name", "j", *flags)
    head, worker = resources(job["spec"]["rayClusterSpec"])
    assert head["limits"] == {"cpu": "2", "memory": "4Gi", "nvidia.com/gpu": "1"}
    assert worker["limits"] == {"cpu": "2", "memory": "4Gi", "nvidia.com/gpu": "2", EFA: "32"}
    assert (head["requests"], worker["requests"]) == (head["limits"], worker["limits"])
    objects = json.loads(helio("render", "-", "-o", "json", stdin=json.dumps(job).encode()).stdout)["items"]
    commands = [one["spec"]["containers"][0]["args"][0] for one in objects if one["kind"] == "Pod"]
    assert ["--num-gpus=1" in commands[0], "--num-gpus=2" in commands[1]] == [True, True]


@pytest.mark.parametrize("none", ["0", ""])
def test_zero_or_empty_means_no_gpu(none):
    assert "gpu" not in json.dumps(submit("--name", "j", "--head-gpu", none, f"--worker-gpu={none}")["spec"])


@pytest.mark.parametrize("flag", ["--head-gpu", "--worker-gpu"])
@pytest.mark.parametrize("value", ["abc", "-1", "0.5"])
def test_a_wrong_gpu_count_is_refused_by_the_name_of_its_flag(flag, value, tmp_path):
    result = helio("job", "submit", "--name", "j", "--working-dir", tmp_path, flag, value, "--", "true")
    assert (result.returncode, result.stderr) == (
        1,
        f'Error: {flag}: "{value}" is not a whole number from 0\n',
    )


@pytest.mark.parametrize(
    ("words", "entrypoint"),
    [
        (["python", "-c", "print('a b')", "", "--x=1"], "python -c 'print('\\''a b'\\'')' '' --x=1"),
        (["cd a && python b.py"], "cd a && python b.py"),
    ],
)
def test_the_command_keeps_its_words(words, entrypoint):
    assert submit("--name", "j", command=["--", *words])["spec"]["entrypoint"] == entrypoint


def test_a_quoted_shell_operator_and_a_large_file_draw_warnings(tmp_path):
    (tmp_path / "weights.bin").write_bytes(bytes(10 << 20))
    flags = ["--address=127.0.0.1:1", "--dry-run", "--working-dir", tmp_path]
    warnings = helio("job", "submit", *flags, "--", "a", "&&", "b").stderr
    assert "quote them all as one" in warnings
    assert "weights.bin (10.0 MiB)" in warnings


def test_flags_reach_the_request_to_ray():
    flags = ["--entrypoint-num-cpus=0.5", "--entrypoint-memory=1Ki", '--entrypoint-resources={"a": 2}']
    flags += ['--metadata-json={"k": "v"}', '--runtime-env-json={"pip": ["x"]}', "--submission-id=id"]
    assert submit("--address", "http://127.0.0.1:1", *flags) == {
        "entrypoint": "true",
        "submission_id": "id",
        "entrypoint_num_cpus": 0.5,
        "entrypoint_memory": 1024,
        "entrypoint_resources": {"a": 2},
        "metadata": {"k": "v"},
        "runtime_env": {"pip": ["x"]},
    }


def test_code_over_rays_limit_is_refused_by_its_largest_files_before_kubernetes_is_asked(tmp_path):
    (tmp_path / "weights.bin").write_bytes(os.urandom(101 << 20))
    result = helio("job", "submit", "--name", "j", "--working-dir", tmp_path, "--", "true")
    assert result.returncode == 1
    assert "weights.bin" in result.stderr


def test_the_version_chooses_the_image_everywhere(tmp_path):
    (tmp_path / "c.yaml").write_text("name: c\nray-version: 2.54.0\n")
    for made in (
        submit("--name", "j", "--ray-version", "2.54.0"),
        dry_run("create", "cluster", "c", "--ray-version", "2.54.0"),
        dry_run("create", "cluster", "--file", tmp_path / "c.yaml"),
    ):
        assert json.dumps(made).count('"rayproject/ray:2.54.0"') == 2


def test_a_config_file_describes_groups_and_a_bucket(tmp_path):
    (tmp_path / "c.yaml").write_text("""
namespace: team
head: {cpu: 1}
worker-groups: [{gpu: 8}, {replicas: 3, memory: 1Gi}]
gke: {gcsfuse: {bucket-name: b, mount-path: /data, skip-csi-bucket-access-check: true}}
""")
    cluster = dry_run("create", "cluster", "c", "--file", tmp_path / "c.yaml")
    groups = cluster["spec"]["workerGroupSpecs"]
    assert cluster["metadata"] == {"name": "c", "namespace": "team"}
    assert [(one["groupName"], one["replicas"]) for one in groups] == [
        ("default-group", 1),
        ("default-group-1", 3),
    ]
    assert resources(cluster["spec"])[1]["limits"] == {"cpu": "2", "memory": "4Gi", "nvidia.com/gpu": "8"}
    attributes = groups[1]["template"]["spec"]["volumes"][0]["csi"]["volumeAttributes"]
    assert attributes == {"bucketName": "b", "skipCSIBucketAccessCheck": "true"}


def test_pairs_are_read_as_kubectl_reads_them():
    flags = [
        "--labels",
        "a=1,b=2",
        "--labels=c=",
        "--annotations",
        "list=x,y",
        "--annotations",
        '"q=1,2",r=3',
    ]
    metadata = dry_run("-n=team", "create", "cluster", "c", *flags)["metadata"]
    assert metadata["namespace"] == "team"
    assert metadata["labels"] == {"a": "1", "b": "2", "c": ""}
    assert metadata["annotations"] == {"list": "x,y", "q": "1,2", "r": "3"}


@pytest.mark.parametrize(
    ("line", "stdin", "message"),
    [
        ("get clustre", "", "kubectl ray get has no clustre; did you mean cluster?"),
        ("scale nothing", "", "kubectl ray scale has no nothing"),
        ("get cluster a b", "", 'the argument "b" was not expected'),
        ("get cluster --wach", "", "there is no flag --wach (did you mean --watch?)"),
        ("get cluster", "", "no Kubernetes cluster is configured"),
        ("scale cluster c -w g", "", "give at least one of --replicas"),
        ("create cluster Bad_Name --dry-run", "", "metadata.name"),
        ("create cluster c --worker-memory 4GB", "", '--worker-memory: "4GB" is not an amount'),
        ("create cluster c --worker-tpu 4", "", "--worker-tpu needs cloud.google.com/gke-tpu-accelerator"),
        ("create cluster c --head-resource efa=1", "", "is not the name of an extended resource"),
        ("create cluster c --labels a", "", 'write "a" as KEY=VALUE'),
        ("create cluster c --file - --head-cpu 1", "", "--file cannot be combined with --head-cpu"),
        ("create cluster c --file -", "name: d", "the file is for the cluster d, not c"),
        ("create cluster c --file - -n a", "namespace: b", "the file is for the namespace b"),
        (
            "create cluster c --file -",
            "head: {cpus: 1}",
            "1:8: error: head.cpus: unknown field; did you mean cpu?",
        ),
        ("create workergroup g -c c --worker-cpu x", "", '--worker-cpu: "x" is not an amount'),
        ("job submit --name j python a.py", "", "put the command to run after --, as in: -- python a.py"),
        ("job submit --working-dir . -- true", "", "say where to run it"),
        ("job submit --name j -- true", "", "--working-dir is required"),
        ("job submit --name j --working-dir /absent -- true", "", "/absent, which does not exist"),
        ("job submit --name j --runtime-env-json [] -- true", "", "--runtime-env-json is not a JSON object"),
        (
            "job submit --name j --ttl-seconds-after-finished -5 -- true",
            "",
            "must be greater than or equal to 0",
        ),
        ("job submit --name j --working-dir https://127.0.0.1/a.tar -- true", "", "Ray fetches only a .zip"),
        (
            'job submit --name j --dry-run --runtime-env-json {"pip":["a"],"conda":"b"} -- true',
            "",
            "only one",
        ),
        (
            'job submit --name j --dry-run --runtime-env-json {"env_vars":{"N":3}} -- true',
            "",
            "only text for N",
        ),
        ("job submit --address ftp://x -- true", "", "ftp"),
        ("run - --on kubernetes --ray ray", "", "--ray is for --on local"),
        ("run - -n team", "", "--namespace is for --on kubernetes"),
        ("run - --cluster prod", "", "--cluster is for --on kubernetes"),
        ("run - --server https://127.0.0.1:1", "", "--server is for --on kubernetes"),
    ],
)
def test_the_plugin_says_what_is_wrong_and_exits_1(line, stdin, message):
    result = helio(*line.split(), program=PLUGIN, stdin=stdin.encode())
    assert (result.returncode, result.stdout) == (1, "")
    assert message in result.stderr


def candidates(*words):
    return [line.split("\t")[0] for line in helio("__complete", *words).stdout.splitlines()]


def test_every_verb_has_help_under_both_names():
    def verbs(*path):
        assert f"Usage: kubectl ray {' '.join(path)}" in helio(*path, "--help", program=PLUGIN).stdout
        text = helio(*path, "--help").stdout
        assert f"Usage: helio {' '.join(path)}" in text
        return sum(verbs(*path, word) for word in candidates(*path, "")[:-1]) if "Commands:" in text else 1

    assert verbs() == 54


def help_pages(*path):
    text = helio(*path, "--help").stdout
    yield " ".join(["helio", *path]), text
    for word in candidates(*path, "")[:-1] if "Commands:" in text else []:
        yield from help_pages(*path, word)


def test_every_help_has_an_example_whose_flags_exist():
    pages = dict(help_pages())
    usage = {command: text.partition("\nExamples:\n")[0] for command, text in pages.items()}
    faults = []
    for command, text in pages.items():
        section = text.partition("\nExamples:\n")[2].partition("\nFor more:")[0]
        # Up to the job's own command, or to where the shell takes over.
        examples = re.findall(rf"({command}\b.*?)(?: -- |[|>)\n])", section)
        if not examples:
            faults.append(f"{command} has no example")
        for example in examples:
            verb = max((one for one in pages if f"{example} ".startswith(f"{one} ")), key=len)
            listed = ",".join(re.findall(r"^  (-\S+)", usage[verb], re.MULTILINE)).split(",")
            faults += [
                f"{verb} has no {flag}" for flag in re.findall(r" (-[\w-]+)", example) if flag not in listed
            ]
            if "Commands:" in usage[verb]:
                faults.append(f"{example} is no command")
    assert faults == []


def test_completion_offers_verbs_flags_and_choices():
    assert candidates("job", "s") == ["submit", "status", "stop", ":4"]
    assert candidates("-n", "job", "get", "cluster", "--wa") == ["--watch", ":4"]
    assert (
        candidates("get", "cluster", "-o", "w")
        == candidates("get", "cluster", "--output=w")
        == ["wide", ":4"]
    )
    assert candidates("lint", "") == [":0"]
    assert candidates("why", "") == [":4"]
    assert helio("ses", program=PLUGIN.with_name("kubectl_complete-ray")).stdout.startswith("session\t")


def test_bash_completes_through_the_script():
    script = 'source <("$0" completion bash); COMP_LINE="helio job st"; COMP_POINT=12; _helio "$0"'
    assert (
        subprocess.check_output(["bash", "-c", script + '; echo "${COMPREPLY[@]}"', HELIO])
        == b"status stop\n"
    )
