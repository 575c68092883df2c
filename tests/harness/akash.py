"""Akash's two parsers as judges, and `helio` as it writes and reads SDL."""

import json
import subprocess
from typing import NamedTuple

import yaml

from harness.programs import ROOT, TOOLS, helio, path_in

PUBLISHED_SDL = ROOT / "tests/harness/published-ray.sdl.yaml"
TYPESCRIPT, GO, CHAIN = "TypeScript parser", "Go parser", "chain"

# Prints a line for each file, in the form that AKASH_GO_PARSER uses too.
VALIDATOR = r"""
import { readFileSync } from "node:fs";
import { generateManifest, generateManifestVersion, yaml } from "@akashnetwork/chain-sdk";
for (const file of process.argv.slice(1)) {
  try {
    const { ok, value } = generateManifest(yaml.raw(readFileSync(file, "utf8")));
    if (!ok) throw new Error(value.map((error) => error.message).join("; "));
    console.log("accepted", Buffer.from(await generateManifestVersion(value.groups)).toString("hex"));
  } catch (error) {
    console.log("refused", JSON.stringify(error.message));
  }
}
"""


class Verdict(NamedTuple):
    accepted: bool
    detail: str  # The manifest's hash, or the reason.


def verdicts_of(command, files):
    result = subprocess.run(
        [*command, *files], cwd=TOOLS / "akash", env={}, capture_output=True, text=True, check=True
    )
    lines = [line.split(" ", 1) for line in result.stdout.splitlines()]
    assert len(lines) == len(files), result.stdout
    return {file: Verdict(word == "accepted", detail) for file, (word, detail) in zip(files, lines)}


def official_validator(files):
    return verdicts_of([TOOLS / "node/bin/node", "--input-type=module", "-e", VALIDATOR], files)


def go_parser(files):
    return verdicts_of([path_in("AKASH_GO_PARSER")], files)


def findings(*files, stdin=""):
    return json.loads(helio("lint", "-o", "json", *files, stdin=stdin.encode()).stdout)["findings"]


def text_of(*objects):
    return "\n---\n".join(one if isinstance(one, str) else json.dumps(one) for one in objects)


def attempt_export(*objects, flags=()):
    return helio("render", "-", "--to", "akash", *flags, stdin=text_of(*objects).encode())


def exported_text(*objects, flags=()):
    result = attempt_export(*objects, flags=flags)
    assert result.returncode == 0, result.stderr
    return result.stdout


def export(*objects, flags=()):
    return yaml.safe_load(exported_text(*objects, flags=flags))


def imported_text(sdl, *flags):
    result = helio("import", "-", *flags, stdin=text_of(sdl).encode())
    assert result.returncode == 0, result.stderr
    return result.stdout


def imported(sdl, *flags):
    """The cluster, and then its Secrets."""
    return json.loads(imported_text(sdl, "-o", "json", *flags))["items"]


def variables_of(service):
    return dict(entry.split("=", 1) for entry in service.get("env", []))
