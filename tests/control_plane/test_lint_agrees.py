"""helio lint, with the API server as its judge."""

import copy
import json
import ssl
from http.client import HTTPSConnection
from pathlib import Path

import yaml

from harness.manifests import cluster_spec, ray_cluster
from harness.programs import helio

TEMPLATE = yaml.safe_load(Path(__file__).with_name("pod_template.yaml").read_text())
OTHER_VALUES = {str: ["", "Bad Name=!", "../up", "other"], int: [-1, 0, 2, 70000], bool: [True, False]}


def mutations(value, path=()):
    """The path to a list or mapping, and that with one entry removed, repeated, renamed or changed."""
    is_list = isinstance(value, list)
    for key, inner in enumerate(value) if is_list else value.items():
        rest = copy.copy(value)
        del rest[key]
        yield (*path, key, "removed"), path, rest
        if is_list:
            yield (*path, key, "repeated"), path, [*value, inner]
        elif path and path[-1] in ("labels", "annotations", "nodeSelector", "requests", "limits"):
            yield (*path, key, "renamed"), path, {**rest, "bad key": inner}
        for other in OTHER_VALUES.get(type(inner), []):
            changed = copy.copy(value)
            changed[key] = other
            yield (*path, key, other), path, changed
        if isinstance(inner, dict | list):
            yield from mutations(inner, (*path, key))


def with_part(whole, path, part):
    if not path:
        return part
    whole = copy.copy(whole)
    whole[path[0]] = with_part(whole[path[0]], path[1:], part)
    return whole


def test_lint_refuses_the_pod_templates_that_kubernetes_does(kubectl, control_plane, tmp_path):
    context = ssl.create_default_context(cafile=control_plane.certificate)
    server = HTTPSConnection("127.0.0.1", control_plane.port, context=context)
    headers = {"Authorization": f"Bearer {control_plane.token}", "Content-Type": "application/json"}

    def refusal(template):
        pod = {**template, "metadata": {**template.get("metadata", {}), "name": "p"}}
        server.request(
            "POST", f"/api/v1/namespaces/{kubectl.namespace}/pods?dryRun=All", json.dumps(pod), headers
        )
        reply = server.getresponse()
        return json.load(reply).get("message", "")

    assert refusal(TEMPLATE) == ""
    cases = [(name, with_part(TEMPLATE, path, part)) for name, path, part in mutations(TEMPLATE)]
    for number, (_, template) in enumerate(cases):
        cluster = ray_cluster("c", cluster_spec(head={"template": template}))
        (tmp_path / f"{number}.json").write_text(json.dumps(cluster))
    errors, doubts = {}, {}
    for one in json.loads(helio("lint", tmp_path, "-o", "json").stdout)["findings"]:
        # A later Kubernetes may know another choice, and a webhook may add the image.
        if one["severity"] == "error" or one["rule"] in ("wrong-value", "no-image"):
            (errors if one["severity"] == "error" else doubts)[int(Path(one["file"]).stem)] = one["message"]

    disagreements = []
    for number, (name, template) in enumerate(cases):
        theirs = refusal(template)
        # Only the server knows which objects exist.
        if 'serviceaccount "other" not found' in theirs:
            continue
        # A Pod may leave this out, but the published schema, and so KubeRay's CRDs, require it.
        if name[-4:] == ("httpHeaders", 0, "value", "removed"):
            continue
        if bool(theirs) != (number in errors) and not (theirs and number in doubts):
            disagreements.append(f"{name}: {theirs or 'lint alone says: ' + errors[number]}")
    assert len(cases) > 600
    assert not disagreements, "\n".join(disagreements)
