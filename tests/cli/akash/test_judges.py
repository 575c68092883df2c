"""Akash's own parsers on what we write, and our verdicts beside theirs."""

import json
import os
import random
from itertools import islice
from pathlib import Path

import pytest
import yaml

from harness import akash
from harness.programs import ROOT, path_in
from harness.random_clusters import random_cluster

SEEDS = int(os.environ.get("SEEDS", "200"))
EVERY_FIELD = Path(__file__).with_name("every-field.sdl.yaml")
JUDGES = {akash.TYPESCRIPT: akash.official_validator, akash.GO: akash.go_parser}
WRONG_VALUES = [
    *[None, True, False, [], {}, ["x"], {"x": "y"}, 0, 1, -1, 0.5, 25, 400, 70_000, 2**32],
    *[
        "",
        "x",
        "X y",
        "0",
        "1",
        "true",
        "off",
        "/data",
        "db",
        "ram",
        "default",
        "TCP",
        "uakt",
        "5m",
        "1Ki",
        "10Gb",
        "3Ti",
    ],
]


@pytest.fixture(scope="module")
def written(tmp_path_factory):
    """The SDL of each example and of random clusters."""
    folder = tmp_path_factory.mktemp("written")
    examples = [
        one
        for one in (ROOT / "examples").rglob("*.yaml")
        if one.name not in ("tpu-slices.yaml", "claim.yaml") and one.parent.name != "team"
    ]
    manifests = {one.stem: one.read_text() for one in examples}
    manifests["published"] = akash.PUBLISHED_SDL.read_text()
    manifests.update({f"seed-{seed}": random_cluster(random.Random(seed)) for seed in range(SEEDS)})
    for name, manifest in manifests.items():
        (folder / f"{name}.yaml").write_text(akash.exported_text(manifest))
    return sorted(folder.iterdir())


def damaged(value):
    """Each copy of it with one thing replaced, removed, renamed or repeated."""
    yield from WRONG_VALUES
    if isinstance(value, dict):
        for key, inner in value.items():
            others = {name: one for name, one in value.items() if name != key}
            yield from (others, {**others, key + "x": inner})
            yield from ({**value, key: one} for one in damaged(inner))
    elif isinstance(value, list):
        for at, inner in enumerate(value):
            yield from (value[:at] + value[at + 1 :], [*value, inner])
            yield from ([*value[:at], one, *value[at + 1 :]] for one in damaged(inner))


def disagreements(judge, files):
    objections = {}
    for finding in akash.findings(*files):
        # What is not even YAML is refused by all.
        if judge in finding["refusedBy"] or (finding["severity"] == "error" and not finding["refusedBy"]):
            objections[finding["file"]] = f"{finding['path']}: {finding['message']}"
    return [
        (str(file), objections.get(str(file)) or verdict.detail)
        for file, verdict in JUDGES[judge](files).items()
        if verdict.accepted == (str(file) in objections)
    ]


def test_the_validator_accepts_what_we_write(written):
    assert {file: one for file, one in akash.official_validator(written).items() if not one.accepted} == {}


def test_the_go_parser_makes_the_same_manifests_of_it(written):
    assert akash.go_parser(written) == akash.official_validator(written)


def test_lint_has_nothing_against_it(written):
    rules = {one["rule"] for one in akash.findings(*written) if one["severity"] != "note"}
    assert rules == {"floating-image"}, "that is the published file's"


def test_import_and_export_give_it_back(written):
    for file in written:
        assert akash.exported_text(akash.imported_text(file.read_text())) == file.read_text(), file


@pytest.mark.parametrize("judge", JUDGES)
@pytest.mark.parametrize("version", ["2.0", pytest.param("2.1", marks=pytest.mark.long)])
def test_our_verdict_on_damaged_files_is_the_parsers(judge, version, tmp_path):
    files = []
    sound = {**yaml.safe_load(EVERY_FIELD.read_text()), "version": version}
    # The first would replace the whole, which is then no SDL.
    for variant in islice(damaged(sound), len(WRONG_VALUES), None):
        files.append(tmp_path / f"{len(files)}.yaml")
        files[-1].write_text(json.dumps(variant))
    assert JUDGES[judge]([EVERY_FIELD])[EVERY_FIELD].accepted
    assert disagreements(judge, [EVERY_FIELD, *files]) == []


@pytest.mark.parametrize("judge", JUDGES)
def test_our_verdict_on_the_public_files_is_the_parsers(judge):
    candidates = sorted(path_in("AWESOME_AKASH").rglob("*.y*ml"))
    files = [one for one in candidates if "profiles:" in one.read_text(errors="replace")]
    assert len(files) > 350
    assert disagreements(judge, files) == []
