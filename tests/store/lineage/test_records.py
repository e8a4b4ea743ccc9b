import json
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec import structs

from soroban_memory.scanner.model import Run, Violation
from soroban_memory.store.errors import NotFound, Refused
from soroban_memory.store.lineage.run import parse_run, render_run, run_id
from soroban_memory.store.lineage.runs import Runs
from soroban_memory.store.memory.model import Actor
from soroban_memory.store.project import Project
from support.workspaces import commit_all, git

RUN = Run(run_id("a"), task="Fix it", files=["a.rs"], violations=[Violation("nod_1", "a.rs changed")], cost=0.5)
PERSON = Actor("person", "Tester")
NAMES = st.sampled_from([*Run.__struct_fields__, "command", "result", "final", "rule", "evidence"])
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=3),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(NAMES, inner, max_size=3),
    max_leaves=5,
)


def test_the_highest_revision_counts(project):
    runs = Runs(project)
    assert runs.save(structs.replace(RUN, revision=2, task="Later")) and not runs.save(RUN)
    assert runs.save(structs.replace(RUN, revision=10))
    assert Runs(project).all() == [structs.replace(RUN, revision=10)] and len(list(runs.personal.iterdir())) == 1
    assert runs.get(RUN.id[:9]).revision == 10
    with pytest.raises(NotFound):
        runs.get("run_")


def test_the_newest_runs_are_chosen_by_their_own_dates(project):
    for day in "3142":
        Runs(project).save(Run(run_id(day), ended=f"2026-01-0{day}"))
    assert [run.ended[-1] for run in Runs(project).all(2)] == ["4", "3"]


def test_a_run_reaches_a_clone_only_once_a_person_shares_it(project, tmp_path):
    runs = Runs(project)
    runs.save(structs.replace(RUN, task=f"Fix {project.root}/a.rs as in /home/someone/notes"))
    with pytest.raises(Refused):
        runs.share(RUN.id, Actor("agent"))
    assert not project.vault.exists() and runs.share(RUN.id, PERSON).shared
    commit_all(project.root)
    git(tmp_path, "clone", "-q", project.root, "clone")
    assert Runs(Project(tmp_path / "clone")).all() == [
        structs.replace(RUN, task="Fix a.rs as in [REDACTED_LOCAL_PATH]")
    ]


def test_a_damaged_record_is_named_and_spoils_no_other(project, cli):
    runs = Runs(project)
    runs.save(RUN)
    (runs.personal / f"{RUN.id}.2.json").write_text('{"id": ')
    assert Runs(project).all() == [RUN]
    reply = cli("report")
    assert f"{RUN.id}.2.json: it was not read: it is not valid JSON" in reply.err and "1 failed" in reply.out


@settings(derandomize=True, database=None, deadline=None, max_examples=300)
@given(st.dictionaries(NAMES, VALUES, max_size=2))
def test_any_record_is_read_whole_or_refused(given_fields):
    run = None
    with suppress(ValueError):
        run = parse_run(json.dumps({**RUN.to_json(), **given_fields}))
    if run:
        assert parse_run(render_run(run)).outcome == run.outcome and run.title


@pytest.mark.parametrize("kind", ["feature", "run"])
def test_listing_a_kind_with_no_nodes_is_no_error(cli, project, kind):
    (project.root / "Cargo.toml").write_text("[workspace]\n")
    assert cli("scan").code == 0
    assert cli("explain", "--kind", kind, "--json").code == 0
