"""The webhook's flags and certificates. It needs no API server for these."""

import base64
import json
import ssl

import pytest

from harness.background import Background
from harness.certificates import make_certificate
from harness.programs import HELIO, helio
from harness.waiting import until


@pytest.fixture
def start_webhook(tmp_path):
    started = []

    def start(*flags):
        started.append(
            Background([HELIO, "webhook", "-bind-address=127.0.0.1:0", *flags], tmp_path, "webhook", env={})
        )
        started[-1].wait_for("Serving")
        return started[-1]

    yield start
    for webhook in started:
        webhook.close()


def certificate_of(webhook):
    (serving,) = (json.loads(line) for line in webhook.stdout.splitlines() if "Serving" in line)
    return ssl.get_server_certificate(("127.0.0.1", int(serving["port"])))


def test_a_renewed_certificate_is_taken_up_once_its_key_is_there(start_webhook, tmp_path):
    (certificate, key), renewed = make_certificate(tmp_path, "old"), make_certificate(tmp_path, "new")
    webhook = start_webhook("--tls-cert-file", certificate, "--tls-private-key-file", key, "-v=2")
    old = certificate.read_text()
    assert certificate_of(webhook) == old

    renewed[0].replace(certificate)
    webhook.wait_for("Keeping the last certificate")
    assert certificate_of(webhook) == old
    renewed[1].replace(key)
    until(lambda: certificate_of(webhook) == certificate.read_text(), "the new certificate")


def test_the_certificate_can_be_given_in_base64(start_webhook, tmp_path):
    files = make_certificate(tmp_path, "given")
    certificate, key = (base64.b64encode(file.read_bytes()).decode() for file in files)
    webhook = start_webhook(
        f"--server-cert={certificate}", f"--server-key={key}", f"--ca-cert={certificate}", "--v", "0"
    )
    assert certificate_of(webhook) == files[0].read_text()


@pytest.mark.parametrize(
    ("flags", "complaint"),
    [
        (["--server-cert=eA=="], "need each other"),
        (["--server-cert=!", "--server-key=!"], "--server-cert is not base64"),
        (["--server-cert=eA==", "--server-key=eA=="], "cannot use the certificate"),
        (["--server-cert=eA==", "--server-key=eA==", "--self-signed=a"], "only one of"),
        (["--tls-cert-file=/absent.crt", "--tls-private-key-file=/absent.key"], "/absent.crt"),
        (["--self-signed=a", "--kube-config-path=/absent"], "/absent"),
    ],
)
def test_flags_that_cannot_work_stop_it(flags, complaint):
    result = helio("webhook", "--bind-address=127.0.0.1:0", *flags)
    assert result.returncode == 1
    assert complaint in result.stderr
