"""Prints the names and types of the Kubernetes fields that a Ray manifest can hold.

They are read with kubectl from the OpenAPI documents of a running API server. The result is
src/model/schema/kubernetes_types.json, and a test keeps that file equal to what the test server publishes.
"""

import json
import subprocess
from typing import Any

Schema = dict[str, Any]

DOCUMENTS = ["/openapi/v3/api/v1", "/openapi/v3/apis/networking.k8s.io/v1"]
ROOTS = ["PodTemplateSpec", "Service", "IngressTLS", "NetworkPolicyIngressRule", "NetworkPolicyEgressRule"]
# Types with a wire form of their own, which src/model/schema/kubernetes_types.cc knows by name.
LEAVES = {"Quantity", "IntOrString", "Time", "FieldsV1"}


def published_schemas() -> dict[str, Schema]:
    schemas: dict[str, Schema] = {}
    for path in DOCUMENTS:
        document = json.loads(subprocess.check_output(["kubectl", "get", "--raw", path]))
        for name, schema in document["components"]["schemas"].items():
            schemas[name.rsplit(".", 1)[1]] = schema
    return schemas


def type_name(schema: Schema, referenced: list[str]) -> str:
    if "allOf" in schema:
        return type_name(schema["allOf"][0], referenced)
    if "$ref" in schema:
        referenced.append(schema["$ref"].rsplit(".", 1)[1])
        return referenced[-1]
    if schema["type"] == "array":
        return "[]" + type_name(schema["items"], referenced)
    if schema["type"] == "object":
        return "{}" + type_name(schema["additionalProperties"], referenced)
    if "enum" in schema:
        return "|" + "|".join(schema["enum"])
    return str(schema["format"] if schema["type"] == "integer" else schema["type"])


def distil(schemas: dict[str, Schema]) -> dict[str, dict[str, str]]:
    """Maps each type to its fields. A leading `!` marks a required field."""
    types: dict[str, dict[str, str]] = {}
    pending = list(ROOTS)
    while pending:
        name = pending.pop()
        if name in types or name in LEAVES:
            continue
        required = schemas[name].get("required", [])
        types[name] = {
            field: ("!" if field in required else "") + type_name(schema, pending)
            for field, schema in schemas[name]["properties"].items()
        }
    return types


if __name__ == "__main__":
    print(json.dumps(distil(published_schemas()), indent=1, sort_keys=True))
