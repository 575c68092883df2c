"""The NetworkPolicies, Secrets and claims that a cluster's Pods wait for."""

import base64
import json
import subprocess
import sys

from harness.manifests import cluster_spec, ray_cluster, workers
from harness.pods import wait_for_pods
from harness.waiting import until


def reasons(kubectl):
    return [event["reason"] for event in kubectl.items("events")]


def test_no_pod_starts_while_another_policy_has_the_name(kubectl, start_operator):
    theirs = {"apiVersion": "networking.k8s.io/v1", "kind": "NetworkPolicy", "metadata": {"name": "c-head"}}
    kubectl.apply({**theirs, "spec": {"podSelector": {}}})
    kubectl.apply(ray_cluster("c", cluster_spec(workers(1), networkPolicy={})))
    start_operator()
    assert "NetworkPolicy c-head exists" in kubectl.wait_for_event("NetworkPolicyNameCollision")
    assert not kubectl.names("pods")
    assert kubectl.get("networkpolicy", "c-head")["metadata"]["generation"] == 1
    kubectl("delete", "networkpolicy", "c-head")
    wait_for_pods(kubectl, 2)


def test_a_policy_is_stored_as_written_and_edits_are_undone(kubectl, start_operator):
    rules = [{"from": [{"podSelector": {"matchLabels": {}}}], "ports": [{"port": "metrics"}]}, {"from": []}]
    policy = {"head": {"ingressRules": rules}, "workerGroups": [{"groupName": "GPU", "egressRules": [{}]}]}
    spec = cluster_spec(workers(1, "GPU"), networkPolicy=policy, upgradeStrategy={"type": "Recreate"})
    kubectl.apply(ray_cluster("c", spec))
    start_operator()
    pods = wait_for_pods(kubectl, 2)
    kubectl.wait_for_condition("c", "Ready")
    assert kubectl.get("networkpolicy", "c-workers-gpu")["spec"]["egress"][-1] == {}
    assert "UpdatedNetworkPolicy" not in reasons(kubectl)

    written = kubectl.get("networkpolicy", "c-head")["spec"]
    kubectl.patch(
        "networkpolicy", "c-head", {"spec": {"podSelector": {"matchLabels": {"a": "b"}}, "egress": [{}]}}
    )
    until(lambda: kubectl.get("networkpolicy", "c-head")["spec"] == written, "the edit to be undone")
    kubectl.set("raycluster", "c", "/spec/networkPolicy", {"mode": "DenyAllIngress"})
    until(lambda: "egress" not in kubectl.get("networkpolicy", "c-head")["spec"], "the new mode")
    kubectl.patch("raycluster", "c", {"spec": {"networkPolicy": None}})
    until(lambda: not kubectl.names("networkpolicies"), "the policies to go")
    assert kubectl.names("pods") == pods


def test_the_autoscalers_rule_follows_the_api_servers_addresses(kubectl, control_plane, start_operator):
    def move_api_server(address):
        kind = {
            "apiVersion": "discovery.k8s.io/v1",
            "kind": "EndpointSlice",
            "metadata": {"name": "kubernetes"},
        }
        control_plane.kubectl.apply(
            {**kind, "addressType": "IPv4", "endpoints": [{"addresses": [address]}], "ports": [{"port": 443}]}
        )
        wanted = {"to": [{"ipBlock": {"cidr": f"{address}/32"}}], "ports": [{"port": 443, "protocol": "TCP"}]}
        until(lambda: kubectl.get("networkpolicy", "c-head")["spec"]["egress"][-1] == wanted, "the rule")

    kubectl.apply(ray_cluster("c", cluster_spec(networkPolicy={}, enableInTreeAutoscaling=True)))
    start_operator()
    wait_for_pods(kubectl, 1)
    move_api_server("192.0.2.1")
    move_api_server("192.0.2.2")


def test_the_claim_follows_its_deletion_policy(kubectl, start_operator):
    def apply(policy, size="2Gi"):
        options = {"backend": "rocksdb", "storage": {"size": size, "deletionPolicy": policy}}
        kubectl.apply(
            ray_cluster(
                "c", cluster_spec(gcsFaultToleranceOptions=options, upgradeStrategy={"type": "Recreate"})
            )
        )

    def claim():
        return kubectl.get("pvc", "c-gcs-pvc")["metadata"]

    start_operator()
    apply("DeleteWithCluster")
    pods, first = wait_for_pods(kubectl, 1), claim()
    assert first["ownerReferences"][0]["name"] == "c"
    apply("Retain")
    until(lambda: "ownerReferences" not in claim(), "the claim to be let go")
    assert kubectl.names("pods") == pods
    kubectl("delete", "raycluster", "c", "--cascade=foreground")

    apply("DeleteWithCluster", size="3Gi")
    assert "another size" in kubectl.wait_for_event("FailedToCreatePVC")
    until(lambda: "ownerReferences" in claim(), "the claim to be taken over")
    assert claim()["uid"] == first["uid"]
    kubectl.set("raycluster", "c", "/spec/gcsFaultToleranceOptions/storage", {"claimName": "c-gcs-pvc"})
    until(lambda: "ownerReferences" not in claim(), "the claim to become the user's")


def test_a_pod_signs_a_lasting_certificate_for_its_addresses(kubectl, start_operator, tmp_path):
    start_operator()
    kubectl.apply(ray_cluster("c", cluster_spec(tlsOptions={"enabled": True})))
    (name,) = wait_for_pods(kubectl, 1)
    pod = kubectl.get("pod", name)["spec"]
    (sources,) = [
        one["projected"]["sources"] for one in pod["volumes"] if one["name"] == "heliostat-tls-sources"
    ]
    for source in sources:
        data = kubectl.get("secret", source["secret"]["name"])["data"]
        for item in source["secret"]["items"]:
            (tmp_path / item["path"]).write_bytes(base64.b64decode(data[item["key"]]))
    (out := tmp_path / "out").mkdir()
    variables = {"HELIO_TLS_SOURCES": tmp_path, "HELIO_TLS_FOLDER": out, "HELIO_POD_IPS": "10.1.2.3,fd00::7"}
    subprocess.run([sys.executable, "-Sc", *pod["initContainers"][0]["args"][1:]], env=variables, check=True)

    def verifies(*demands):
        command = ["openssl", "verify", "-CAfile", out / "ca.crt", *demands, out / "tls.crt"]
        return subprocess.run(command, capture_output=True).returncode == 0

    in_the_year_2100 = "4102444800"
    assert verifies("-purpose", "sslserver", "-verify_ip", "10.1.2.3", "-attime", in_the_year_2100)
    assert verifies("-purpose", "sslclient", "-verify_ip", "fd00::7")
    assert verifies("-verify_hostname", f"c-head-svc.{kubectl.namespace}.svc.cluster.local")
    assert not verifies("-verify_ip", "10.1.2.4")
    assert "heliostat-tls-sources" not in json.dumps(pod["containers"])
