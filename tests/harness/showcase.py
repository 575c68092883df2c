"""Jobs, clusters and a service in varied states, for the console's tests and ./dev ui."""

import json
import random
import subprocess
from datetime import datetime, timedelta, timezone

from harness.kubernetes import Kubectl
from harness.manifests import (
    cluster_spec,
    greeter,
    group,
    ray_cluster,
    ray_cluster_pool,
    ray_job,
    ray_object,
    restricted,
    with_options,
    workers,
)
from harness.programs import helio
from harness.testbed import share_the_host
from harness.user import User
from harness.waiting import until

GPU = "nvidia.com/gpu"
MARKUP = "<img src=x onerror=alert(1)>"
PAST_JOBS = 60
TRAIN = f"""
import json, os, sys, time, ray

@ray.remote(num_cpus=0)
class Tracker:
    def note(self, epoch):
        print("tracked epoch", epoch, flush=True)

@ray.remote(resources={{"worker": 1}}, max_retries=0)
def train(epoch, rate):
    print(f"epoch {{epoch}}: loss {{1 / epoch:.3f}}", flush=True)
    time.sleep(4)
    if epoch == 3 and rate > 0.05:
        raise ValueError("the loss is NaN")

rate = float(sys.argv[-1])
print("\\033[32mloaded\\033[0m 50,000 examples, as {MARKUP}", flush=True)
os.makedirs("out", exist_ok=True)
open("out/report.html", "w").write("<script>alert(1)</script>")
open("out/model.bin", "wb").write(bytes(range(256)) * 20_000)
tracker = Tracker.remote()
for epoch in (1, 2, 3):
    ray.get(train.remote(epoch, rate))
    ray.get(tracker.note.remote(epoch))
"""


def with_gpus(count):
    return {"resources": {"limits": {"cpu": "1", "memory": "2Gi", GPU: str(count)}}}


def write_past_runs(store, scope, owners, gpus):
    """A week of runs in the documented layout. They never ran, and only fill the lists and the chart."""
    dice, now = random.Random(owners[0]), datetime.now(timezone.utc)
    for number in range(PAST_JOBS):
        start = now - timedelta(hours=2.7 * (number + 1))
        end = start + timedelta(minutes=dice.randint(40, 155))
        name, owner = f"{dice.choice(['sweep', 'finetune', 'embed', 'eval'])}-{number}", dice.choice(owners)
        common = {"owner": owner, "createdAt": start.isoformat(), "endedAt": end.isoformat()}
        job = {"kind": "RayJob", "name": name, "uid": name, "outcome": "Succeeded", "exitCode": 0}
        job["entrypoint"] = f"python {name.split('-')[0]}.py --seed {number}"
        job["diagnosis"] = {"outlook": "well", "reason": "Complete", "cause": "The job has succeeded"}
        if number % 7 == 3:
            cause = "A worker was killed, because it used more than its 16 GiB of memory"
            job |= {"outcome": "Failed", "exitCode": 1}
            job["diagnosis"] = {"outlook": "failed", "reason": "OutOfMemory", "cause": cause}
        seconds = dice.choice(gpus) * (end - start).total_seconds()
        amounts = {f"gpu:{GPU}": seconds, "idle-gpu": seconds * dice.choice([0.1, 0.25, 0.5])}
        held = {"from": start.isoformat(), "to": end.isoformat(), "owner": owner, "seconds": amounts}
        cluster = {
            "kind": "RayCluster",
            "name": f"{name}-x",
            "isPart": True,
            "outcome": "Ended",
            "held": [held],
        }
        for record in (job, cluster):
            folder = store / f"v1/{scope}/runs/run-{dice.getrandbits(48):012x}"
            folder.mkdir(parents=True)
            (folder / "run.json").write_text(json.dumps(common | record))


class Showcase:
    def __init__(self, cluster, folder):
        self.cluster, self.folder = cluster, folder
        self.home, self.research, self.vision = map(self.add_namespace, ("heliostat", "research", "vision"))
        share_the_host(self.research)
        cluster.patch("node", "testbed", {"status": {"capacity": {GPU: "8"}}}, "--subresource=status")
        (folder / "home").mkdir()
        self.user = User(self.research, folder / "home")
        self.user.export(HELIO_OWNER="ada")

    def add_namespace(self, name):
        inside = Kubectl(self.cluster.kubeconfig, name, self.cluster.prefix)
        self.cluster("create", "namespace", name)
        inside.enforce_restricted()
        inside.adaptations.append(restricted)
        until(lambda: inside.names("serviceaccount"), "the namespace's service account")
        return inside

    def install(self, *flags):
        volume = self.folder / "volume"
        for team, owners, gpus in (
            (self.research, ["ada", "grace"], [2, 4, 6]),
            (self.vision, ["linus"], [1, 2]),
        ):
            uid = team.get("namespace", team.namespace)["metadata"]["uid"]
            write_past_runs(volume / "store", f"{team.namespace}.{uid}", owners, gpus)
        subprocess.run(["chown", "-R", "65532", volume], check=True)
        spec = {
            "accessModes": ["ReadWriteOnce"],
            "capacity": {"storage": "20Gi"},
            "hostPath": {"path": str(volume)},
        }
        self.home.apply(
            {"apiVersion": "v1", "kind": "PersistentVolume", "metadata": {"name": "history"}, "spec": spec}
        )
        manifests = helio("install", "--skip-crds", "-n", "heliostat", *flags).stdout
        subprocess.run(
            [*self.home.prefix, "kubectl", "apply", "-f", "-"], input=manifests, text=True, check=True
        )
        until(lambda: self.user.attempt("history").returncode == 0, "the recorder")

    def run_job(self, name, rate):
        self.user.enter_project(train=TRAIN)
        worker = workers(1, rayStartParams={"resources": "'{\"worker\": 1}'"}, container=with_gpus(1))
        job = ray_job(
            name, f"python train.py --rate {rate}", cluster_spec(worker), runtimeEnvYAML="working_dir: ."
        )
        manifest = self.user.write("project/job.json", restricted(with_options(job, keep_outputs="1s")))
        self.user("run", manifest, "--on=kubernetes", "--detach")

    def populate(self):
        """What needs no Ray, and so is there at once."""
        research, vision = self.research, self.vision
        huge = cluster_spec(head=group(with_gpus(16)))
        vision.apply(with_options(ray_job("pretrain", "python pretrain.py", huge), owner="linus"))
        misspelt = cluster_spec(
            head=group({"image": "registry.invalid/detector:3", "imagePullPolicy": "Never"})
        )
        vision.apply(ray_cluster("labelling", misspelt, owner=MARKUP))
        template = ray_job("", "python evaluate.py", shutdownAfterJobFinishes=True)["spec"]
        nightly = {"schedule": "0 3 29 2 *", "timeZone": "Europe/Oslo", "jobTemplate": template}
        research.apply(with_options(ray_object("RayCronJob", "leap-day", nightly), owner="grace"))
        self.user("create", "template", "tiny", "--cpu=1", "--memory=2Gi")

    def start_ray(self):
        """One head at a time, since a head gives up if it is short of CPU as it starts."""
        research = self.research
        notebook = cluster_spec(workers(1, "gpu", container=with_gpus(2), minReplicas=0, maxReplicas=3))
        research.apply(ray_cluster("notebook", notebook, owner="grace"))
        research.wait_until_ready("notebook")
        self.run_job("train", 0.1)
        until(lambda: research.status("rayjob", "train").get("jobStatus"), "the job to start")
        research.apply(with_options(greeter("chat", "Hello"), owner="ada"))
        research.wait_until_ready("chat", "rayservice")
        research.apply(with_options(ray_cluster_pool("small", 1, cluster_spec()), owner="ada"))
        research.wait_until_ready("small", "rayclusterpool")
        until(lambda: "endedAt" in self.user("history", "train", "-o", "json"), "the job's failure")
