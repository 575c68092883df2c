"""Seeded clusters that Akash can run."""

from harness.manifests import cluster_spec, group, ray_cluster

AWKWARD_TEXTS = [
    "",
    "a=b",
    "it's",
    '"',
    "$(HOME)",
    "$$",
    "yes",
    "0777",
    "1e3",
    "# no",
    "a: b",
    "é☃",
    "a\nb",
    " x ",
    "<&>",
    "~",
]
GROUP_NAMES = ["workers", "gpu", "4090s", "ray-head", "a" * 45, "a" * 46, "yes", "null", "big-1"]
GPU_SELECTORS = [
    {},
    {"nvidia.com/gpu.product": "NVIDIA-A100-SXM4-80GB"},
    {"cloud.google.com/gke-accelerator": "nvidia-l4"},
]


def some(dice, choices, most):
    return dice.sample(choices, dice.randint(0, most))


def random_volumes(dice):
    def claim(size):
        spec = {"accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": size}}}
        return {"ephemeral": {"volumeClaimTemplate": {"spec": spec}}}

    def memory(*sizes):
        return {"emptyDir": {"medium": "Memory", "sizeLimit": dice.choice(sizes)}}

    return some(
        dice,
        [
            ("shared", "/dev/shm", memory("512Mi", "1Gi", "1G")),
            ("default", "/scratch", memory("64Mi", "512Mi")),
            ("data", "/data", claim(dice.choice(["10Gi", "1Gi", "1.5Ti", "200G"]))),
            ("shm", "/models", claim("10Gi")),
            ("cache", "/home/ray/my cache", claim("50Gi")),
            ("small", "/small", claim("1Gi")),
            ("logs", "/tmp/ray", {"emptyDir": {}}),
        ],
        3,
    )


def random_group(dice, is_head, **fields):
    amounts = {
        "cpu": dice.choice([1, "2", "500m", "1.5", 0.25, "4030m", 96]),
        "memory": dice.choice(["4Gi", "6G", "2.5Gi", "4000Mi", 5_000_000_001, "1Ti"]),
        **dict(some(dice, [("nvidia.com/gpu", dice.choice([0, 1, "8"])), ("ephemeral-storage", "10Gi")], 2)),
    }
    volumes = random_volumes(dice)
    container = {
        "resources": {
            "limits" if "nvidia.com/gpu" in amounts else dice.choice(["limits", "requests"]): amounts
        },
        "env": [{"name": f"V{at}", "value": text} for at, text in enumerate(some(dice, AWKWARD_TEXTS, 4))],
        "volumeMounts": [{"name": name, "mountPath": path} for name, path, _ in volumes],
        **dice.choice(
            [
                {},
                {},
                {"args": ["pip install 'a>1' # why"]},
                {"workingDir": "/my work"},
                {
                    "command": ["bash", "-lec"],
                    "args": [f"jupyter lab &\nray start {'--head' if is_head else ''}"],
                },
                {
                    "command": [
                        "sh",
                        "-c",
                        f"ray start {'--head' if is_head else '--address=$RAY_ADDRESS'} && sleep 9999",
                    ]
                },
            ]
        ),
    }
    if any(name in ("data", "shm") for name, _, _ in volumes):
        container["image"] = "team/ray-as-root:1"
    pod = {
        "volumes": [{"name": name, **source} for name, _, source in volumes],
        "nodeSelector": dice.choice(GPU_SELECTORS),
    }
    flags = [("num-cpus", "0"), ("object-store-memory", "200000000"), ("resources", "'{\"a b\": 1}'")]
    flags += [("port", "6380"), ("dashboard-port", "9000")] * is_head
    fields["labels"] = dict(some(dice, [("zone", "a"), ("tier", "b")], 2))
    return group(container, pod, rayStartParams=dict(some(dice, flags, 3)), **fields)


def random_cluster(dice):
    workers = [
        random_group(
            dice, False, groupName=name, replicas=dice.randint(0, 5), numOfHosts=dice.choice([1, 1, 2])
        )
        for name in some(dice, GROUP_NAMES, 3)
    ]
    return ray_cluster("c", cluster_spec(*workers, head=random_group(dice, True)))
