"""The hand-written pages name only files, headings, commands and flags that exist."""

import re
from pathlib import Path

import pytest

from soroban_memory.app.cli.root import COMMANDS, load

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
FENCED = re.compile(r"(?ms)^```.*?^```")

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", FENCED.sub("", page.read_text("utf-8")))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def resolves(page, link):
    path, _, anchor = link.partition("#")
    target = page.parent / path if path else page
    return target.exists() and (not anchor or anchor in anchors(target))


def commands_shown(text):
    """As words, without the program's name. In running text a command may stand alone: `scan --offline`."""
    spans = [span.split() for _, span in re.findall(r"(?s)(`+)(.+?)\1", FENCED.sub("", text))]
    lines = re.findall(r"(?m)^(?:\$ )?(stellar-memory [^#\n]*)", "\n".join(FENCED.findall(text)).replace("\\\n", ""))
    for words in [*spans, *map(str.split, lines)]:
        if words[0] == "stellar-memory" and words[1:]:
            yield words[1:]
        elif words[0] in COMMANDS:
            yield words


def flags(command):
    for parameter in command.params:
        yield from parameter.opts
    for action in getattr(command, "commands", {}).values():
        yield from flags(action)


@each_page
def test_every_link_resolves(page):
    links = re.findall(r"\]\((?!https?:)([^)]+)\)", page.read_text("utf-8"))
    assert [link for link in links if not resolves(page, link)] == []


@each_page
def test_every_command_and_its_flags_exist(page):
    for name, *words in commands_shown(page.read_text("utf-8")):
        if name in ("help", "--help"):
            continue
        assert name in COMMANDS
        shown = set(re.findall(r"(?<![\w-])--?[a-z][a-z-]*", " ".join(words)))
        assert shown - set(flags(load(name))) == set(), name
