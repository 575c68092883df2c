"""A kubeconfig's OIDC auth-provider. The issuer is a stand-in, and its id tokens are a service account's."""

import json
from base64 import b64encode, urlsafe_b64encode
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import parse_qs

import pytest
import yaml

from harness.programs import helio
from harness.servers import serving_json


def token_that_expires(at):
    return "e30." + urlsafe_b64encode(json.dumps({"exp": at}).encode()).decode().rstrip("=") + ".c2ln"


@pytest.fixture
def issuer(kubectl, tmp_path):
    """Takes each refresh token once. Yields an auth-provider's settings, and the tokens spent."""
    kubectl(
        "create",
        "rolebinding",
        "all",
        "--clusterrole=cluster-admin",
        f"--serviceaccount={kubectl.namespace}:default",
    )
    id_token, spent = kubectl("create", "token", "default").strip(), []

    def answer(path, headers, body):
        if path == "/realm/.well-known/openid-configuration":
            return 200, {"token_endpoint": f"{url}/token/"}
        (refresh_token,) = parse_qs(body)["refresh_token"]
        is_client = headers["Authorization"] == "Basic " + b64encode(b"helio:s3cret").decode()
        if path != "/token/" or not is_client or refresh_token != f"refresh+{len(spent)}":
            return 400, {"error": "invalid_grant"}
        spent.append(refresh_token)
        return 200, {"id_token": id_token, "refresh_token": f"refresh+{len(spent)}"}

    with serving_json(tmp_path, answer) as (url, certificate):
        client = {"client-id": "helio", "client-secret": "s3cret", "refresh-token": "refresh+0"}
        yield (
            {"idp-issuer-url": f"{url}/realm", "idp-certificate-authority": certificate.name, **client},
            spent,
        )


def write_config(control_plane, folder, settings):
    file = control_plane.write_kubeconfig(
        folder / "config", {"auth-provider": {"name": "oidc", "config": settings}}
    )
    file.write_text("# Mine\n" + yaml.safe_dump(json.loads(file.read_text())))
    file.chmod(0o640)
    (folder / "link").symlink_to(file)
    return folder / "link"


@pytest.mark.parametrize(
    "id_token",
    [token_that_expires(1), token_that_expires(1 << 33), None],
    ids=["expired", "revoked", "absent"],
)
def test_the_token_is_refreshed_once_and_saved(control_plane, kubectl, issuer, tmp_path, id_token):
    settings, spent = issuer
    file = write_config(control_plane, tmp_path, {**settings, **({"id-token": id_token} if id_token else {})})
    with ThreadPoolExecutor() as pool:
        results = list(
            pool.map(
                lambda _: helio("get", "cluster", "--kubeconfig", file, "-n", kubectl.namespace), range(4)
            )
        )
    assert [one.stderr for one in results if one.returncode != 0] == []
    assert spent == ["refresh+0"]
    assert (
        yaml.safe_load(file.read_text())["users"][0]["user"]["auth-provider"]["config"]["refresh-token"]
        == "refresh+1"
    )
    assert (file.is_symlink(), file.stat().st_mode & 0o777) == (True, 0o640)
    assert file.read_text().startswith("# Mine") or not id_token


def test_a_refusal_names_the_file_and_the_cause_and_changes_nothing(control_plane, issuer, tmp_path):
    file = write_config(control_plane, tmp_path, {**issuer[0], "refresh-token": "void"})
    before = file.read_text()
    complaint = helio("get", "cluster", "--kubeconfig", file).stderr
    assert (
        f"{file}: cannot refresh the OIDC token of user test: the issuer answered 400: invalid_grant"
        in complaint
    )
    assert file.read_text() == before
