"""Whatever a file holds: no crash, none of its words lost, none of ours taken, and twice is harmless."""

import json
import re
from pathlib import Path
from tempfile import mkdtemp

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from soroban_memory.store.imports.documents import pieces, read_document
from soroban_memory.store.imports.importing import import_sources
from soroban_memory.store.imports.sources import read_source
from soroban_memory.store.memory.model import KINDS, STATES, Actor
from soroban_memory.store.memory.store import Memories
from soroban_memory.store.project import Project

MARKS = ["", "# ", "## ", "### ", "- ", "> ", "    ", "```", "~~~", "---", "===", "| ", "## Learned", "## Decision"]
MORE = ["<!--", "-->", "Status: ", "Date: ", "Superseded", "globs: ", "title: ", "<!-- stellar-memory:begin -->", "\r"]
LINES = st.lists(st.tuples(st.sampled_from(MARKS + MORE), st.text(max_size=8)).map("".join), max_size=20)
VALUES = st.recursive(st.none() | st.integers() | st.floats() | st.text() | st.sampled_from(KINDS), st.lists)
OTHER_FIELDS = dict.fromkeys(("learned", "kind", "tags", "task_type", "created_at"), VALUES)
ROWS = st.fixed_dictionaries({"title": st.text(), "what": st.text()}, optional=OTHER_FIELDS) | VALUES
FILES = st.tuples(st.sampled_from(["CLAUDE.md", "rule.mdc", "adr/1.md"]), LINES) | st.tuples(
    st.just("shared.jsonl"), st.lists(ROWS.map(json.dumps), max_size=5)
)


@settings(max_examples=60, deadline=None, suppress_health_check=[*HealthCheck])
@given(FILES)
def test_any_file_imports_once_and_reads_back_as_it_was_saved(tmp_path, file):
    project = Project(Path(mkdtemp(dir=tmp_path)))
    path, memories = project.root / file[0], Memories(project)
    path.parent.mkdir(exist_ok=True)
    path.write_bytes("\n".join(file[1]).encode())
    first, second = (import_sources(memories, [read_source(project, path)], Actor("person")).items for _ in range(2))
    saved = {each.id: (each.title, each.version) for each in memories.listed(STATES)}
    assert saved == {each.id: (each.title, 1) for each in first if each.status == "new"}
    assert {each.status for each in second} <= {"unchanged", "duplicate", "refused"} and not memories.problems()


@settings(deadline=None)
@given(st.lists(st.sampled_from(MARKS), max_size=20), st.lists(st.sampled_from(MARKS), max_size=20))
def test_every_word_of_the_writers_is_kept_and_none_of_ours(before, after):
    lines = [f"{mark} w{number}".lstrip() if number % 3 else mark for number, mark in enumerate([*before, *after])]
    ours = ["", "<!-- stellar-memory:begin -->", "## Project memory", "ours", "<!-- stellar-memory:end -->", ""]
    head = [line for line in lines[: len(before)] if not line.lstrip().startswith(("```", "~~~"))]
    text = "\n".join(["Start", *head, *ours, *lines[len(before) :]])
    kept = " ".join(" ".join([*section.headings, section.text]) for section in read_document(text).sections)
    assert set(re.findall(r"w\d+|ours", kept)) == set(re.findall(r"w\d+", text))


@given(st.text("ab \n", max_size=200), st.integers(4, 50))
def test_pieces_fit_and_lose_nothing(text, limit):
    found = pieces(text, limit)
    assert max(map(len, found)) <= limit and "".join("".join(found).split()) == "".join(text.split())
