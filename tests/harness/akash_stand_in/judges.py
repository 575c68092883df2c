"""What judges the requests to the stand-in: Akash's own SDK, and Console's OpenAPI file if it is given."""

import json
import os
import subprocess
import threading
from functools import cache
from pathlib import Path

from openapi_schema_validator import OAS30Validator

from harness.programs import TOOLS

# Answers each line of JSON with one.
SDK = r"""
import { createInterface } from "node:readline";
import * as sdk from "@akashnetwork/chain-sdk";
const plain = (_, value) =>
  value instanceof Uint8Array ? Buffer.from(value).toString() : typeof value == "bigint" ? `${value}` : value;
async function judge({ sdl, claims }) {
  if (claims) return new sdk.JwtTokenManager({}).validatePayload(claims);
  const { ok, value } = sdk.generateManifest(sdk.yaml.raw(sdl));
  if (!ok) throw new Error(value.map((error) => error.message).join("; "));
  const hash = Buffer.from(await sdk.generateManifestVersion(value.groups)).toString("base64");
  return { manifest: sdk.manifestToSortedJSON(value.groups), hash, groups: value.groupSpecs };
}
for await (const line of createInterface({ input: process.stdin })) {
  const verdict = await judge(JSON.parse(line)).catch((error) => ({ error: error.message }));
  console.log(JSON.stringify(verdict, plain));
}
"""
LOCK = threading.Lock()


@cache
def sdk():
    """It ends when its standard input closes, with the tests."""
    command = [TOOLS / "node/bin/node", "--input-type=module", "-e", SDK]
    return subprocess.Popen(
        command, cwd=TOOLS / "akash", env={}, stdin=subprocess.PIPE, stdout=subprocess.PIPE
    )


def ask_sdk(**question):
    with LOCK:
        sdk().stdin.write(json.dumps(question).encode() + b"\n")
        sdk().stdin.flush()
        return json.loads(sdk().stdout.readline())


@cache
def described_paths():
    if not os.environ.get("AKASH_OPENAPI"):
        return None
    # The file's generator has lost the backslash of this pattern.
    text = Path(os.environ["AKASH_OPENAPI"]).read_text().replace('"^d+$"', '"^[0-9]+$"')
    paths = json.loads(text)["paths"]
    if "runtimeLimitHours" not in text:
        # A file from before time limits demands a field that Console has since begun to refuse.
        change = paths["/v2/deployment-settings/{dseq}"]["patch"]["requestBody"]["content"][
            "application/json"
        ]
        change["schema"]["properties"]["data"].pop("required")
    return paths


def faults_by_openapi(route, method, parameters, body):
    paths = described_paths()
    if paths is None:
        return []
    operation = paths.get(route, {}).get(method.lower())
    if operation is None:
        return [f"there is no {method} {route}"]
    described = {one["name"]: one for one in operation.get("parameters", [])}
    faults = [f"{name} is unknown" for name in parameters.keys() - described.keys()]
    faults += [
        f"{name} is missing"
        for name, one in described.items()
        if one.get("required") and name not in parameters
    ]
    checks = [
        (
            one["schema"],
            float(parameters[name]) if one["schema"].get("type") == "number" else parameters[name],
        )
        for name, one in described.items()
        if name in parameters
    ]
    if "requestBody" in operation:
        checks.append((operation["requestBody"]["content"]["application/json"]["schema"], body))
    faults += [
        error.message for schema, value in checks for error in OAS30Validator(schema).iter_errors(value)
    ]
    return [f"{method} {route}: {fault}" for fault in faults]
