"""The manual's links lead somewhere, and its commands are ones that the program takes."""

import re
import shlex
from itertools import takewhile

import pytest

from harness.programs import ROOT, helio
from release.packages import DOCUMENT_FOLDERS, DOCUMENTS

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
PACKAGED = [*DOCUMENTS, *DOCUMENT_FOLDERS]
each_page = pytest.mark.parametrize("page", sorted({*PAGES, *ROOT.glob("*.md")}), ids=lambda page: page.name)


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def commands_of(page):
    blocks = "".join(re.findall(r"```sh\n(.*?)```", page.read_text(), re.DOTALL)).replace("\\\n", "")
    for line in re.findall(r"^helio (.*)", blocks, re.MULTILINE):
        words = shlex.split(re.sub(r"[][]", "", line), comments=True)
        yield list(takewhile(lambda word: word not in ("--", "|", ">"), words))


@each_page
def test_links(page):
    for target, anchor in re.findall(r"]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        file = page.parent / target if target else page
        assert file.exists(), target
        assert file.resolve().relative_to(ROOT).parts[0] in PACKAGED, f"the .deb lacks {target}"
        assert not anchor or anchor in anchors_of(file), f"{target}#{anchor}"


@each_page
def test_commands(page):
    for words in commands_of(page):
        verb = words[: 2 if words[0] in ("job", "get", "create", "scale", "akash") else 1]
        usage = helio(*verb, "--help").stdout
        assert f"helio {' '.join(verb)}" in usage
        for flag in (word.split("=")[0] for word in words if re.match(r"--?\w", word)):
            assert re.search(rf"(?<![\w-]){flag}(?![\w-])", usage), f"{verb} has no {flag}"
        assert all((ROOT / word).exists() for word in words if word.startswith("examples/"))


def test_the_readme_leads_to_every_page():
    readme = PAGES[0].read_text()
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in readme] == []


def test_the_readme_opens_with_the_tutorials_first_commands():
    first_block = re.compile(r"```sh\n(.*?)```", re.DOTALL)
    tutorial = first_block.search((ROOT / "docs/tutorial.md").read_text())[1]
    assert tutorial in "\n".join(PAGES[0].read_text().splitlines()[:15])
