"""From the SDL to the lease, against the stand-in for Console."""

import json
import random
import re
import signal

import pytest
import yaml

from harness.akash import PUBLISHED_SDL, findings, variables_of
from harness.akash_stand_in.console import KEY, LostReply, Refusal
from harness.akash_stand_in.market import DOLLAR
from harness.manifests import cluster_spec, group
from harness.programs import ROOT
from harness.random_clusters import random_cluster
from harness.terminal import Terminal
from harness.waiting import until

PULLING = "Waiting for the provider to pull the images"


def lease_and_interrupt(tenant, *flags, **options):
    command = tenant.start(*flags, **options)
    command.wait_for(PULLING)
    command.process.send_signal(signal.SIGINT)
    assert command.wait() == 130
    return command.stderr


def public_ports(sdl):
    return [
        (name, port["port"])
        for name, service in sdl["services"].items()
        for port in service.get("expose", [])
        if any(to.get("global") for to in port["to"])
    ]


def test_the_cheapest_open_bid_is_taken_even_if_it_comes_last(tenant, console):
    said = lease_and_interrupt(tenant, "--gpu-model", "a100", "--max-price", "2.50")
    assert re.findall(r"^  (\$\S+) +2 x a100 +(\S+) +127\S+ *(.*)", said, re.MULTILINE) == [
        ("$0.25", "eu-central", "(withdrawn)"),
        ("$1.22", "ap-south", ""),
        ("$1.53", "us-west", ""),
        ("$1.75", "eu-north", ""),
        ("$2.25", "sa-east", ""),
    ]
    (made,) = console.deployments
    assert (made.provider.region, made.hours, made.is_open) == ("ap-south", 4, False)
    assert made.ceiling * 600 / DOLLAR == pytest.approx(2.5)
    assert made.ceiling * 600 <= 2.5 * DOLLAR
    assert console.calls.index("limit") < console.calls.index("lease")
    assert "Waiting for the provider to report on the lease" in said
    assert public_ports(made.sdl) == [("ray-head", 8643)]


def test_a_cheaper_bid_with_other_gpus_is_passed_over(tenant, console):
    console.providers[2].gpu = "t4"
    said = lease_and_interrupt(tenant, "--gpu-model", "a100:80Gi", "--yes")
    assert re.search(r"2 x t4 +ap-south .*\(other GPUs\)", said)
    assert console.deployments[0].provider.region == "us-west"


def test_a_script_that_has_not_agreed_sees_the_bids_and_leases_nothing(tenant, console):
    result = tenant.run(stdin=b"y\n")
    assert (result.returncode, result.stdout) == (1, "")
    assert "ap-south" in result.stderr
    assert "give --max-price or --yes" in result.stderr
    assert "lease" not in console.calls
    assert console.open_deployments() == []


@pytest.mark.parametrize(("keys", "code"), [("n\n", 1), ("\n", 1), ("\x04", 1), ("\x03", 130)])
def test_anything_but_yes_leases_nothing(tenant, console, keys, code):
    with Terminal(tenant.on_terminal()) as terminal:
        terminal.wait_for("(y/n)")
        assert "for $6.73 an hour, which is $26.92 if it lasts its 4 hours?" in terminal.screen()
        terminal.type(keys)
        assert terminal.wait() == code
    assert "lease" not in console.calls
    assert console.open_deployments() == []


def test_the_question_comes_once_and_caps_what_later_providers_get(tenant, console):
    console.providers[0].share = console.providers[4].share = 0.8
    with Terminal(tenant.on_terminal()) as terminal:
        terminal.wait_for("(y/n)")
        terminal.type("yes\n")
        terminal.wait_for(PULLING)
        console.advance(21 * 60)
        assert terminal.wait() == 1
        assert terminal.screen().count("(y/n)") == 1
        assert "(over $6.73)" in terminal.screen()
    assert [one.provider and one.provider.region for one in console.deployments] == ["ap-south", None]
    assert console.open_deployments() == []


def test_bids_that_expire_before_the_answer_lease_nothing(tenant, console):
    with Terminal(tenant.on_terminal()) as terminal:
        terminal.wait_for("(y/n)")
        console.advance(330)
        terminal.type("y\n")
        assert terminal.wait() == 1
        assert "none of the bids that fit could be taken" in terminal.screen()
    assert [(one.provider, one.is_open) for one in console.deployments] == [(None, False)]


def test_if_nobody_bids_the_deployment_is_closed(tenant, console):
    for provider in console.providers:
        provider.dollars = 3
    result = tenant.run("--max-price", "2")
    assert result.returncode == 1
    assert "nobody has bid" in result.stderr
    assert "more than $2.00 an hour" in result.stderr
    assert (len(console.deployments), console.open_deployments()) == (1, [])


def test_three_providers_are_tried_and_each_is_closed_before_the_next(tenant, console):
    open_at_once = []
    console.after["create"] = [lambda: open_at_once.append(len(console.open_deployments()))] * 5
    command = tenant.start("--yes")
    for number in range(3):
        until(lambda: command.stderr.count(PULLING) > number, "the lease")  # noqa: B023
        deployment = console.deployments[number]
        if number == 0:
            console.advance(21 * 60)
        elif number == 1:
            console.end_lease(deployment, "lease_closed_reason_unstable")
        else:
            deployment.workload.warnings = [
                ("Failed", "image not found"),
                ("BackOff", "Back-off pulling image"),
            ]
            console.advance(30)
            command.wait_for("Back-off pulling image")
            console.advance(200)
    assert command.wait() == 1
    assert [one.provider.region for one in console.deployments] == ["ap-south", "us-west", "eu-north"]
    assert (open_at_once, console.open_deployments()) == ([1, 1, 1], [])
    for cause in (
        "20m were spent waiting",
        "reason_unstable",
        "keep failing",
        "image not found",
        "ray-head says hello",
    ):
        assert cause in command.stderr
    total = sum(one.paid for one in console.deployments) / DOLLAR
    assert f"the run cost ${total:.2f}" in command.stderr
    keys = {variables_of(one.sdl["services"]["ray-head"])["HELIO_GATEWAY_KEY"] for one in console.deployments}
    assert len(keys) == 3


@pytest.mark.parametrize(
    ("spec", "flags", "hours"),
    [
        ({}, [], 4),
        ({}, ["--max-hours", "48"], 48),
        ({"activeDeadlineSeconds": 600}, [], 1),
        ({"activeDeadlineSeconds": 7200}, [], 3),
        ({"activeDeadlineSeconds": 10**6}, [], 48),
        ({"activeDeadlineSeconds": 7201}, ["--max-hours", "2"], 2),
    ],
)
def test_a_dry_run_shows_the_sdl_and_the_most_it_could_cost(tenant, console, spec, flags, hours):
    tenant.write_job(cluster=cluster_spec(), **spec)
    flags = ["--dry-run", "--max-price", "2.50", "--secret", "HF_TOKEN", *flags]
    result = tenant.run(*flags, AKASH_API_KEY="", HF_TOKEN="hf_abcdefgh")
    assert f"At most $2.50 an hour for {hours} hour" in result.stderr
    assert f": ${2.5 * hours:.2f}" in result.stderr
    variables = variables_of(yaml.safe_load(result.stdout)["services"]["ray-head"])
    assert {variables[name] for name in ("HF_TOKEN", "RAY_AUTH_TOKEN", "HELIO_GATEWAY_KEY")} == {"***"}
    assert "hf_abcdefgh" not in result.stdout
    assert [one for one in findings("-", stdin=result.stdout) if one["severity"] != "note"] == []
    assert (console.calls, list(tenant.home.iterdir())) == ([], [tenant.folder])


def test_the_published_sdl_is_mended_and_each_change_is_named(tenant, console):
    said = lease_and_interrupt(tenant, "--max-price", "3", file=PUBLISHED_SDL)
    (made,) = console.deployments
    assert public_ports(made.sdl) == [("ray-head", 8643)]
    assert [one for one in findings("-", stdin=made.text) if one["severity"] == "error"] == []
    assert list(made.sdl["profiles"]["placement"]) == ["westcoast"]
    closed = re.findall(
        r"services\.(\S+)\.expose\[\d\]: port (\d+) was open to the internet, and is closed", said
    )
    assert closed == [
        ("ray-head", "8265"),
        ("ray-head", "6380"),
        ("ray-worker", "8078"),
        ("ray-worker", "8079"),
    ]
    for change in ("10Gb becomes 10G", "uakt becomes uact", "1000000 becomes", "gets a token"):
        assert said.count(change) == 2, change
    for change in (
        "now waits for the head",
        "loses --max-worker-port=10007",
        "loses RAY_ADDRESS",
        "gets port 8643",
    ):
        assert change in said
    assert "Kubernetes" not in said


@pytest.mark.parametrize(("amount", "dollars"), [(500, "0.60"), (900_000, "18.00")])
def test_an_sdls_own_demands_and_lower_prices_are_kept(tenant, amount, dollars):
    sdl = yaml.safe_load(PUBLISHED_SDL.read_text())
    demands = {"attributes": {"region": "eu-central"}, "signedBy": {"allOf": ["akash1auditor"]}}
    prices = {name: {"denom": "uact", "amount": amount} for name in sdl["services"]}
    sdl["profiles"]["placement"]["westcoast"] = {**demands, "pricing": prices}
    result = tenant("run", "-", "--on", "akash", "--dry-run", stdin=json.dumps(sdl).encode())
    assert demands.items() <= yaml.safe_load(result.stdout)["profiles"]["placement"]["westcoast"].items()
    assert f"At most ${dollars} an hour" in result.stderr


@pytest.mark.parametrize("seed", range(12))
def test_any_cluster_is_recognized_after_a_lost_reply(tenant, console, seed):
    """That takes the very hash that Akash's SDK gives its manifest."""
    dice = random.Random(seed)
    console.after["create"], console.before["limit"] = [LostReply()], [Refusal(403, "project_forbidden")]
    flags = ["--public"] * (seed % 2) + ["-e", 'ODD=<é&\u2028\x7f\x01"quantity":😀>']
    result = tenant("run", "-", "--on", "akash", *flags, stdin=json.dumps(random_cluster(dice)).encode())
    assert console.calls[:3] == ["create", "list", "limit"], result.stderr
    assert console.open_deployments() == []


def test_the_api_key_never_goes_to_a_provider(tenant, console):
    for name in ("start.sh", "notes.txt"):
        (tenant.folder / name).write_text(f"export AKASH_API_KEY={KEY}\n")
    (tenant.folder / "settings").write_text(f"AKASH_API_KEY={KEY}\nOTHER=x{KEY}\nEPOCHS=5\n")
    (tenant.folder / ".rayignore").write_text("!notes.txt\n")
    result = tenant(
        "run", "--on", "akash", "--env-file", "settings", "--secret", "AKASH_API_KEY", "--", "true"
    )
    assert re.search(r"Uploading .* 2 files.*left out: .*notes.txt.*start.sh", result.stderr), result.stderr
    assert "OTHER is not passed on" in result.stderr
    assert KEY not in console.deployments[0].text
    tenant.write_job(cluster=cluster_spec(head=group({"env": [{"name": "K", "value": KEY}]})))
    for refused in (tenant.run("--yes"), tenant("run", "--on", "akash", "--yes", "--", "echo", KEY)):
        assert "holds the Akash API key" in refused.stderr
    assert len(console.deployments) == 1


@pytest.mark.parametrize(
    ("flags", "variables", "complaint"),
    [
        (["--max-price", "2,50"], {}, "is not a number of dollars"),
        (["--max-price", ".50"], {}, "is not a number of dollars"),
        (["--max-price", "0"], {}, "is not a number of dollars"),
        (["--max-price", "nan"], {}, "is not a number of dollars"),
        (["--max-hours", "0"], {}, "from 1 to 48"),
        (["--max-hours", "49"], {}, "from 1 to 48"),
        (["--max-hours", "1.5"], {}, "is not a count"),
        (["--keep", "5m"], {}, "--keep is not for Akash"),
        (["--mount", "a:/a"], {}, "--mount is not for Akash"),
        (["--public"], {}, "--public is for a RayService"),
        (["-n", "team"], {}, "--namespace is for --on kubernetes"),
        ([], {"AKASH_API_KEY": ""}, "AKASH_API_KEY is not set"),
        ([], {"AKASH_API_KEY": "a\r\nHost: b"}, "must be one word"),
        ([], {"AKASH_API_URL": "http://console.invalid"}, "would travel unencrypted"),
        ([], {"XDG_STATE_HOME": "/dev/null"}, "cannot write leases down"),
    ],
)
def test_bad_input_is_refused_before_any_request(tenant, console, flags, variables, complaint):
    result = tenant.run("--yes", *flags, **variables)
    assert result.returncode != 0
    assert complaint in result.stderr
    assert console.calls == []


def test_flags_that_would_do_nothing_are_refused(tenant):
    primes = ROOT / "examples/primes.yaml"
    assert "--max-price is for --on akash" in tenant("run", primes, "--max-price", "2").stderr
    assert "no node asks for a GPU" in tenant("run", primes, "--on", "akash", "--gpu-model", "a100").stderr


def test_a_pull_that_was_throttled_once_may_take_its_time(tenant, console):
    command = tenant.start("--yes")
    command.wait_for(PULLING)
    workload = console.deployments[0].workload
    for note in ("429 Too Many Requests", "Back-off pulling image", "still the same provider"):
        workload.warnings.append(("BackOff", note))
        console.advance(240)
        command.wait_for(note)
    assert len(console.deployments) == 1
