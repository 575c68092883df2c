"""helio-apiserver as a process, with curl and grpcurl as its callers."""

import json
import secrets
import subprocess
from dataclasses import dataclass

from harness.background import Background
from harness.programs import APISERVER, GRPCURL

ROLE = [
    {"apiGroups": ["ray.io"], "resources": ["*"], "verbs": ["*"]},
    {"apiGroups": [""], "resources": ["configmaps"], "verbs": ["get", "list", "create", "delete"]},
    {"apiGroups": ["", "events.k8s.io"], "resources": ["events"], "verbs": ["list", "watch"]},
    {"apiGroups": [""], "resources": ["services"], "verbs": ["get"]},
    {"apiGroups": [""], "resources": ["services/proxy"], "verbs": ["*"]},
]


def token_with(kubectl, rules=ROLE):
    """Of a new service account that may do this in the namespace, and nothing elsewhere."""
    name = f"caller-{secrets.token_hex(3)}"
    common = {"apiVersion": "rbac.authorization.k8s.io/v1", "metadata": {"name": name}}
    objects = [
        {**common, "apiVersion": "v1", "kind": "ServiceAccount"},
        {**common, "kind": "Role", "rules": rules},
        {
            **common,
            "kind": "RoleBinding",
            "roleRef": {"apiGroup": "rbac.authorization.k8s.io", "kind": "Role", "name": name},
            "subjects": [{"kind": "ServiceAccount", "name": name}],
        },
    ]
    kubectl.apply({"apiVersion": "v1", "kind": "List", "items": objects})
    return kubectl("create", "token", name, "--duration=24h").strip()


@dataclass
class Reply:
    status: int
    headers: dict
    text: str

    @property
    def json(self):
        return json.loads(self.text)


@dataclass
class Caller:
    kubectl: object
    http: str
    grpc_address: str
    token: str = ""
    authority: str = ""  # With TLS, the file of the certificate to trust.

    def curl(self, path, *options):
        trust = ["--cacert", self.authority] if self.authority else []
        identity = ["-H", f"Authorization: Bearer {self.token}"] if self.token else []
        url = f"http{'s' * bool(self.authority)}://{self.http}{path.replace('NS', self.kubectl.namespace)}"
        flags = ["-sSg", "--noproxy", "*", "--path-as-is", *trust, *identity, *options]
        return [*self.kubectl.prefix, "curl", *flags, url]

    def attempt(self, verb, path, body=None, headers=("Content-Type: application/json",)):
        """NS in the path stands for the namespace."""
        options = ["-X", verb, "-m", "200", "-w", "%{stderr}%{http_code}%{header_json}"]
        options += [word for header in headers for word in ("-H", header)]
        if body is not None:
            options += ["--data-binary", "@-"]
        text = body if isinstance(body, str) else json.dumps(body)
        result = subprocess.run(self.curl(path, *options), input=text, capture_output=True, text=True)
        assert result.returncode == 0, result.stderr
        return Reply(int(result.stderr[:3]), json.loads(result.stderr[3:]), result.stdout)

    def __call__(self, *arguments, **options):
        reply = self.attempt(*arguments, **options)
        assert reply.status in {200, 201}, reply.text
        return reply.json

    def v1(self, verb, tail, body=None):
        return self(verb, f"/apis/v1/namespaces/NS/{tail}", body)

    def refused(self, verb, tail, body=None):
        """Returns the HTTP status, the gRPC code and the message."""
        reply = self.attempt(verb, f"/apis/v1/namespaces/NS/{tail}", body)
        assert reply.status != 200, reply.text
        return reply.status, reply.json["code"], reply.json["message"]

    def grpcurl(self, *words, request=None, options=()):
        trust = ["-cacert", self.authority] if self.authority else ["-plaintext"]
        identity = ["-H", f"authorization: Bearer {self.token}"] if self.token else []
        data = [] if request is None else ["-d", "@"]
        command = [*self.kubectl.prefix, "env", "-i", GRPCURL, *trust, *identity, *data, *options]
        return subprocess.run(
            [*command, self.grpc_address, *words], input=json.dumps(request), capture_output=True, text=True
        )

    def grpc(self, method, **request):
        result = self.grpcurl(f"proto.{method}", request=request)
        assert result.returncode == 0, result.stderr
        return json.loads(result.stdout)

    def grpc_code(self, method, **request):
        return max(0, self.grpcurl(f"proto.{method}", request=request).returncode - 64)

    def message(self, name, **fields):
        return {"name": name, "namespace": self.kubectl.namespace, **fields}

    def add_template(self, name="small", **fields):
        return self.v1("POST", "compute_templates", self.message(name, **{"cpu": 1, "memory": 4, **fields}))

    def cluster(self, name="c", head=None, workers=None, **fields):
        """A message that also serves for a job or a service."""
        start = {"rayStartParams": {"dashboard-host": "0.0.0.0"}, "computeTemplate": "small"}
        spec = {"headGroupSpec": {**start, **(head or {})}}
        if workers is not None:
            group = {"groupName": "workers", "computeTemplate": "small", "replicas": 1, "maxReplicas": 2}
            spec["workerGroupSpec"] = [{**group, **workers}]
        return self.message(name, **{"user": "tester", "version": "2.61.0", "clusterSpec": spec, **fields})


class ApiServer(Background):
    def __init__(self, kubectl, folder, *flags):
        ports = ["--httpPortFlag=127.0.0.1:0", "--rpcPortFlag=127.0.0.1:0"]
        command = [*kubectl.prefix, APISERVER, f"--kubeconfig={kubectl.kubeconfig}", *ports, "-v=1", *flags]
        super().__init__(command, folder, f"apiserver-{secrets.token_hex(2)}")
        self.kubectl = kubectl
        self.wait_for('"Serving"')
        serving = next(json.loads(line) for line in self.stdout.splitlines() if '"Serving"' in line)
        self.http_port, self.grpc_port = int(serving["http"]), int(serving["grpc"])

    def caller(self, token="", authority=""):
        addresses = f"127.0.0.1:{self.http_port}", f"127.0.0.1:{self.grpc_port}"
        return Caller(self.kubectl, *addresses, token, authority)
