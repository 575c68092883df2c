"""However a run ends before Ray is up, it leaves no deployment behind that could cost money unnoticed."""

import signal

import pytest

from harness.akash_stand_in.console import LostReply, Refusal
from harness.akash_stand_in.market import DOLLAR, HOUR
from harness.terminal import Terminal
from harness.waiting import until

PULLING = "Waiting for the provider to pull the images"


def leased(tenant, *flags):
    command = tenant.start("--max-price", "2", *flags)
    command.wait_for(PULLING)
    return command


def abandoned(tenant, *flags):
    leased(tenant, *flags).kill()


def add_foreign_deployments(console, count):
    judged = {"hash": "c29tZWJvZHkgZWxzZSdz", "groups": [{"resources": []}]}
    return [console.create("", judged, None) for _ in range(count)]


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_a_signal_closes_the_lease_and_the_cost_is_what_was_charged(tenant, console, number):
    command = leased(tenant)
    console.advance(600)
    command.process.send_signal(number)
    assert command.wait() == 128 + number
    (made,) = console.deployments
    assert not made.is_open
    assert f"It cost ${made.paid / DOLLAR:.2f}" in command.stderr
    assert (tenant.leases(), [one["dollars"] for one in tenant.leases("--all")]) == (
        [],
        [pytest.approx(made.paid / DOLLAR)],
    )
    assert not any("PRIVATE KEY" in file.read_text() for file in tenant.home.glob(".local/state/**/*.json"))


def test_a_closed_terminal_closes_the_lease(tenant, console):
    with Terminal([*tenant.on_terminal(), "--yes"]) as terminal:
        terminal.wait_for(PULLING)
        terminal.hang_up()
        assert terminal.process.wait(300) == 129
    assert console.open_deployments() == []


STEPS = [
    (when, step) for step in ("create", "limit", "bids", "lease", "status") for when in ("before", "after")
]


@pytest.mark.parametrize(("when", "step"), STEPS)
def test_ctrl_c_at_any_step_closes_the_deployment(tenant, console, when, step):
    def interrupt():
        command.process.send_signal(signal.SIGINT)
        command.wait_for("Stopped")

    getattr(console, when)[step] = [interrupt]
    command = tenant.start("--yes")
    assert command.wait() == 130
    assert (len(console.deployments), console.open_deployments()) == (1, [])


@pytest.mark.parametrize(
    ("when", "step"), [*STEPS, ("before", "manifest"), ("before", "close"), ("after", "close")]
)
def test_after_a_kill_at_any_step_the_next_command_finds_the_deployment(tenant, console, when, step):
    foreign = add_foreign_deployments(console, 1)
    getattr(console, when)[step] = [lambda: command.kill()]
    if step == "close":
        console.before["lease"] = [lambda: command.process.terminate()]
    command = tenant.start("--yes")
    assert command.wait() == -9
    until(lambda: len(console.deployments) == 2, "the request to take effect")
    ours = console.deployments[1]
    if step == "close":
        until(lambda: not ours.is_open, "the request to take effect")
    if step in ("lease", "manifest"):
        until(lambda: ours.has_manifest, "the request to take effect")

    listed = tenant.leases()
    if step in ("lease", "manifest", "status"):
        assert [(one["name"], one["state"], one["lease"]["dseq"]) for one in listed] == [
            ("train", "unattended", ours.dseq)
        ]
        assert (ours.is_open, ours.hours) == (True, 4)
        assert "is closed. It cost" in tenant("akash", "close", "train", "--no-outputs").stderr
    assert (tenant.leases(), console.open_deployments()) == ([], foreign)


@pytest.mark.parametrize("fault", [LostReply(), Refusal(504, "gateway_timeout")], ids=["dropped", "504"])
def test_a_lost_reply_makes_no_second_deployment(tenant, console, fault):
    foreign = add_foreign_deployments(console, 150)

    def somebody_else_deploys():
        foreign.extend(add_foreign_deployments(console, 1))
        raise fault

    console.after["create"] = [somebody_else_deploys]
    command = leased(tenant)
    command.process.terminate()
    command.wait()
    assert (console.calls.count("create"), console.open_deployments()) == (1, foreign)


def test_a_request_that_may_still_arrive_is_not_repeated(tenant, console):
    foreign = add_foreign_deployments(console, 1)
    console.before["create"] = [Refusal(500, "internal_server_error")]
    console.after["list"] = [None, lambda: console.advance(61)]
    result = tenant.run("--yes")
    assert result.returncode == 1
    assert "no deployment has appeared" in result.stderr
    assert (console.calls.count("create"), console.open_deployments()) == (1, foreign)
    assert [one["state"] for one in tenant.leases()] == ["unconfirmed"]
    console.advance(HOUR)
    assert tenant.leases() == []


def test_a_console_that_drops_the_limit_gets_no_lease(tenant, console):
    console.knows_limits = False
    result = tenant.run("--yes")
    assert result.returncode == 1
    assert "does not confirm the time limit of 4 hours" in result.stderr
    assert ("bids" in console.calls, len(console.deployments), console.open_deployments()) == (False, 1, [])


def test_an_unreachable_provider_leads_to_the_next_bid(tenant, console):
    console.before["lease"] = [Refusal(502, "provider_unreachable")]
    leased(tenant)
    assert [one.provider.region for one in console.deployments] == ["us-west"]


@pytest.mark.parametrize(
    ("step", "faults", "regions"),
    [
        ("manifest", [Refusal(502, "manifest_not_delivered")], ["ap-south"]),
        ("manifest", [LostReply()], ["ap-south"]),
        ("manifest", [Refusal(400, "bad_request")], ["ap-south", "us-west"]),
        ("manifest", [Refusal(422, "unprocessable_entity")], ["ap-south", "us-west"]),
        ("manifest", [Refusal(502, "manifest_not_delivered")] * 3, ["ap-south", "us-west"]),
        ("lease", [LostReply(), Refusal(502, "provider_unreachable")], [None, "us-west"]),
    ],
)
def test_a_lease_that_may_exist_is_completed_or_closed(tenant, console, step, faults, regions):
    console.before[step] = list(faults)
    leased(tenant)
    assert [one.provider and one.provider.region for one in console.deployments] == regions
    assert console.open_deployments() == console.deployments[-1:]


def test_rate_limits_and_passing_faults_are_waited_out(tenant, console):
    for step in ("create", "limit", "bids", "provider", "lease", "status", "close"):
        console.before[step] = [Refusal(429, "rate_limited")]
    console.before["close"].extend([Refusal(500, "internal_server_error"), Refusal(400, "bad_request")])
    console.after["close"] = [LostReply()]
    command = leased(tenant)
    command.process.terminate()
    assert command.wait() == 143
    assert (len(console.deployments), console.open_deployments()) == (1, [])


@pytest.mark.parametrize(
    ("step", "refusal", "complaint"),
    [
        ("create", Refusal(402, "payment_required"), "402: payment required; add credit"),
        ("create", Refusal(403, "project_budget_exceeded"), "403: project budget exceeded"),
        ("create", Refusal(400, "bad_request", "Invalid SDL: \x1b[2Jno"), r"Invalid SDL: \x1b[2Jno"),
        ("lease", Refusal(402, "payment_required"), "add credit"),
    ],
)
def test_a_refusal_is_shown_and_leaves_nothing(tenant, console, step, refusal, complaint):
    console.before[step] = [refusal]
    result = tenant.run("--yes")
    assert result.returncode == 1
    assert complaint in result.stderr
    assert "It cost" not in result.stderr
    assert (console.open_deployments(), tenant.leases()) == ([], [])


def test_a_wrong_key_is_not_repeated_back(tenant):
    said = tenant.run("--yes", AKASH_API_KEY=" not-the-right-key\r\n").stderr
    assert "Invalid API key ***; check AKASH_API_KEY" in said


def test_a_console_with_an_unchecked_certificate_gets_no_key(tenant, console):
    assert "is not trusted" in tenant.run("--yes", SSL_CERT_FILE="/dev/null").stderr
    assert (console.calls, tenant.leases()) == ([], [])


def test_a_lease_that_cannot_be_closed_is_said_to_be_open(tenant, console):
    command = leased(tenant)
    console.before["close"] = [Refusal(403, "project_forbidden")]
    command.process.terminate()
    command.wait()
    assert "The lease train is open" in command.stderr
    assert "helio akash close train" in command.stderr
    assert tenant("akash", "close", "train").returncode == 0
    assert console.open_deployments() == []


def test_without_console_the_list_still_shows_what_is_known(tenant, console):
    abandoned(tenant)
    for variables, why in [
        ({"AKASH_API_KEY": ""}, "is not set"),
        ({"AKASH_API_URL": "http://127.0.0.1:9"}, "was made with"),
    ]:
        result = tenant("akash", "list", **variables)
        assert result.returncode == 1
        assert why in result.stderr
        assert result.stdout.splitlines()[1].split()[:2] == ["train", "unknown"]
        assert tenant("akash", "close", "train", **variables).returncode == 1
    assert len(console.open_deployments()) == 1


@pytest.mark.parametrize("is_enforced", [True, False])
def test_an_abandoned_lease_ends_at_its_limit_which_can_be_extended(tenant, console, is_enforced):
    console.enforces_limits = is_enforced
    abandoned(tenant, "--max-hours", "2")
    assert (
        "after 6 hours in all. The added time costs up to $3.90"
        in tenant("akash", "extend", "train", "--hours", "4").stdout
    )
    console.advance(5 * HOUR)
    assert [(one["hours"], round(one["dollars"], 1)) for one in tenant.leases()] == [(6, 4.9)]
    console.advance(HOUR + 60)
    assert (tenant.leases(), console.open_deployments()) == ([], [])
    assert f"${console.deployments[0].paid / DOLLAR:.2f}" in tenant("akash", "status", "train").stdout
    assert "is closed" in tenant("akash", "extend", "train", "--hours", "1").stderr


def test_a_lease_ends_with_the_credit(tenant, console):
    console.credit = 6 * DOLLAR
    abandoned(tenant)
    console.advance(2 * HOUR)
    assert [(one["state"], round(one["dollars"], 1)) for one in tenant.leases("--all")] == [("closed", 1.0)]


def test_a_new_run_names_abandoned_leases_and_takes_none_of_their_names(tenant, console):
    abandoned(tenant)
    assert "train has a lease already" in tenant.run("--yes").stderr
    assert "Warning: The lease train is open" in leased(tenant, "--name", "other").stderr
    leased(tenant, "--replace")
    assert "This run is called train-" in leased(tenant).stderr
    assert [one.is_open for one in console.deployments] == [False, True, True, True]


def test_only_our_own_deployments_can_be_closed(tenant, console):
    (foreign,) = add_foreign_deployments(console, 1)
    command = leased(tenant)
    for name in (foreign.dseq, "trian", "../train", ""):
        assert "has made no lease called" in tenant("akash", "close", name).stderr
    assert tenant("akash", "close", console.deployments[1].dseq).returncode == 0
    assert (command.wait(), console.open_deployments()) == (1, [foreign])


def test_a_lease_is_closed_even_if_its_command_is_suspended(tenant, console):
    command = leased(tenant)
    command.process.send_signal(signal.SIGSTOP)
    assert tenant("akash", "close", "train").returncode == 0
    assert console.open_deployments() == []
    command.resume()
    assert (command.wait(), len(console.deployments)) == (1, 1)


def test_a_damaged_entry_is_named_and_hides_no_other(tenant):
    abandoned(tenant)
    damaged = tenant.home / ".local/state/heliostat/akash/train/0.json"
    damaged.write_text("{")
    result = tenant("akash", "list")
    assert f"{damaged} cannot be read" in result.stderr
    assert "train" in result.stdout


@pytest.mark.parametrize("has_authority", [True, False])
def test_logs_come_from_the_provider_over_a_checked_connection(tenant, console, has_authority):
    console.providers[2].has_authority = has_authority
    abandoned(tenant)
    console.deployments[0].workload.warnings = [("Failed", "no such image")]
    assert (
        tenant("akash", "logs", "train", "--service", "workers").stdout
        == "[workers-0] \\x1b[2Jworkers says hello\n"
    )
    assert tenant("akash", "logs", "train", "--events").stdout == "[ray-head-0] Failed: no such image\n"
    assert ("proxy" in console.calls) != has_authority
    console.calls.clear()
    without_proxy = tenant("akash", "logs", "train", AKASH_PROVIDER_PROXY_URL="")
    assert ("is not trusted" in without_proxy.stderr, "logs of d" in console.calls) == (
        not has_authority,
        has_authority,
    )


def test_attach_leaves_a_lease_that_it_cannot_reach(tenant, console):
    abandoned(tenant)
    console.before["status"] = [None, Refusal(403, "project_forbidden")]
    result = tenant("akash", "attach", "train")
    assert (result.returncode, "Nothing is changed" in result.stderr) == (1, True)
    assert len(console.open_deployments()) == 1


def test_a_lease_that_its_owner_closes_in_console_is_not_replaced(tenant, console):
    command = leased(tenant)
    console.close(console.deployments[0])
    assert (command.wait(), len(console.deployments)) == (1, 1)
