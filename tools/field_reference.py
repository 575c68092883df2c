"""Writes docs/fields.md from the CRDs on standard input."""

import json
import sys
from collections.abc import Iterator
from typing import Any

Schema = dict[str, Any]
COMMAND = "helio crds -o json | python3 tools/field_reference.py > docs/fields.md"
HEADING = f"""# Fields

Every field that the CRDs accept. The operator [refuses some](install.md#not-supported).

<!-- Generated: {COMMAND} -->
"""
# What these hold is listed elsewhere.
NOT_EXPANDED = {
    "rayClusterSpec",
    "rayClusterConfig",
    "rayClusterStatus",
    "jobTemplate",
    "template",
    "pendingServiceStatus",
}


def type_of(schema: Schema) -> str:
    if "enum" in schema:
        return ", ".join(f"`{value}`" for value in schema["enum"])
    if "items" in schema:
        return "list of " + type_of(schema["items"])
    if "additionalProperties" in schema:
        return "map of " + type_of(schema["additionalProperties"])
    return "time" if schema.get("format") == "date-time" else str(schema.get("type", "quantity"))


def rows(schema: Schema, prefix: str = "") -> Iterator[str]:
    for name, field in sorted(schema.get("properties", {}).items()):
        # Kubernetes' own fields have no description here.
        if "description" not in field:
            continue
        default = field.get("default", "required" if name in schema.get("required", []) else "")
        yield f"| `{prefix}{name}` | {type_of(field)} | {default} | {field['description']} |"
        if name not in NOT_EXPANDED:
            yield from rows(field.get("items", field), f"{prefix}{name}{'[]' if 'items' in field else ''}.")


def page(crds: Schema) -> str:
    lines = [HEADING]
    for crd in crds["items"]:
        root = crd["spec"]["versions"][0]["schema"]["openAPIV3Schema"]
        for part in ("spec", "status"):
            lines += [f"## {crd['spec']['names']['kind']} {part}", "", "| Field | Type | Default | Meaning |"]
            lines += ["|---|---|---|---|", *rows(root["properties"][part]), ""]
    return "\n".join(lines)


if __name__ == "__main__":
    sys.stdout.write(page(json.load(sys.stdin)))
