"""The checks of `doctor`, and the repairs that it can be asked for. No check may create a vault."""

import shlex
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, Literal

from ...base.progress import Progress
from ...base.secrets.redact import redact
from ...store.errors import Failure
from ...store.memory import maintenance, recall, removal, rules, semantic
from ...store.memory.blind_spots import blind_spots
from ...store.memory.model import STATES
from ...store.memory.permissions import person
from ...store.memory.present import CUT_SHORT
from ...store.memory.store import Memories
from ...store.personal.moves import unclaimed
from ...store.project import Project
from ...store.queries.findings import open_warnings
from ...store.team import adoption, outcomes, pools
from ...store.text import listed_counts, plural
from ..hooks.briefing import BUDGET, CHART_SIZE, briefing, sections
from ..hooks.injected import framed
from ..install.health import activity, faults_by_host, unanswered
from ..pipeline import rescan
from ..services.chart.top import top_of_chart
from ..services.rules import known_files
from .leaks import leaks, remove_leaks


@dataclass(frozen=True)
class Result:
    name: str
    status: Literal["ok", "warn", "fail"]
    message: str  # unless it is ok: the cause and the way out
    data: dict[str, Any] = field(default_factory=dict[str, Any])

    def to_json(self) -> dict[str, Any]:
        return {"name": self.name, "status": self.status, "message": self.message, **self.data}


def examine(project: Project) -> Iterator[Result]:
    for check in (check_agents, check_indexes, check_memories, check_secrets, check_stores, check_team):
        try:
            yield from check(project)
        except (Failure, OSError) as error:  # the other checks still have something to say
            yield Result(check.__name__.removeprefix("check_"), "fail", str(error))


def mend(project: Project, *, rebuild: bool, rescrub: bool, progress: Progress | None = None) -> Iterator[Result]:
    if rescrub:
        counts = removal.rescrub(Memories(project), person(project.root)) + remove_leaks(project)
        found = listed_counts(counts)
        message = f"Removed {found}. Change any that was ever pushed." if found else "Found nothing more to remove."
        yield Result("rescrub", "ok", message, {"counts": counts})
    if rebuild:
        memories = Memories(project)
        memories.progress = progress
        recall.word_index(memories).drop()
        memories.rebuild()
        yield Result("rebuild", "ok", "Read every file and event again.")


def check_agents(project: Project) -> Iterator[Result]:
    """Agents: their wiring works, and what every conversation starts with fits its budget."""
    hosts = faults_by_host(project)
    for name, faults in hosts.items():
        message = " ".join([*(faults or ["Its entries are in place."]), activity(project, name)]).strip()
        yield Result(f"agent {name}", "warn" if faults else "ok", message)
    if hosts:
        silence = unanswered(project)
        yield Result("hooks", "fail" if silence else "ok", " ".join(silence) or "The program on PATH answers a hook.")
    else:
        yield Result("agents", "ok", "None is wired in. `stellar-memory install --all` does that.")
    yield _budget(project)


def _budget(project: Project) -> Result:
    scanned = rescan.last(project)
    warnings = open_warnings(scanned.findings) if scanned else []
    parts = sections(Memories(project), warnings, top_of_chart(project, CHART_SIZE))
    size = len(framed(briefing(parts).text))
    section = parts[0]  # of the rules
    whole = sum(not section.items[at][0].endswith(CUT_SHORT) for at in section.taken)
    if whole < section.total:
        advice = "Guards still block. Shorten some, or `stellar-memory rule unpin` those that matter least."
        message = f"Only {whole} of {section.total} rules fit whole in {BUDGET} characters. {advice}"
        return Result("briefing", "warn", message)
    return Result("briefing", "ok", f"A conversation starts with {size} of at most {BUDGET} characters.")


def check_indexes(project: Project) -> Iterator[Result]:
    """The derived data behind search is whole. What is not is made again."""
    memories = Memories(project)
    whole = maintenance.mend_indexes(memories)
    yield Result("indexes", "ok", f"{'Up to date' if whole else 'Damaged, and rebuilt'}, in {project.cache}")
    if semantic.file(memories).exists():
        status = semantic.status(memories)
        if not status["built"]:
            yield Result("embeddings", "warn", "The model is gone, so search goes by words alone. Run `index`.")
        elif status["pending"]:
            yield Result("embeddings", "warn", f"Memories not embedded yet: {status['pending']}. Run `index`.")
        else:
            yield Result("embeddings", "ok", f"Up to date, with {status['model']}")


def check_memories(project: Project) -> Iterator[Result]:
    """Every memory file and event can be read, and none is missing or in conflict."""
    memories = Memories(project)
    with memories.reading(sweep=True):
        counts = {state: memories.count([state]) for state in STATES}
        yield Result("memories", "ok", ", ".join(f"{number} {state}" for state, number in counts.items()), counts)
        for path, message in memories.problems():
            yield Result("memories", "warn", f"{path}: {message}.", {"path": path})
        for memory in memories.in_conflict():
            way_out = f"`get {memory.id}` shows them, and `edit {memory.id} --keep N` settles it."
            yield Result("conflict", "fail", f"{memory.id} has {len(memory.conflict)} competing versions. {way_out}")
        for lost in maintenance.deleted_by_hand(memories):
            way_out = f"`restore {lost}` writes it again; `prune --erase {lost}` drops its history too."
            yield Result("memories", "warn", f"The file of {lost} was deleted. {way_out}")
        for path in maintenance.files_with_taken_ids(memories):
            yield Result("memories", "warn", f"{path} has another file's id. Remove it, or its `id` line.")


def check_secrets(project: Project) -> Iterator[Result]:
    """Counts what was scrubbed, and looks for what was not."""
    memories = Memories(project)
    counts = removal.scrubbed_so_far(memories)
    message = listed_counts(counts) or "Nothing in today's memories"
    yield Result("scrubbed", "ok", message, {"total": counts.total(), "counts": counts})
    for path, found in (removal.unscrubbed(memories) | leaks(project)).items():
        message = f"{redact(str(path))} holds {listed_counts(found)}. `doctor --rescrub` removes it."
        yield Result("secrets", "fail", message)


def check_stores(project: Project) -> Iterator[Result]:
    """Reports personal data that belongs to no project on this branch."""
    for root, store in unclaimed(project).items():
        folder = shlex.quote(str(root))
        message = (
            f"{store} holds personal data of a project that is not at {root} on this branch. If it is this one, run "
            f"`mkdir -p {folder}` and `stellar-memory -C {folder} backup FILE`, then `import FILE` here."
        )
        yield Result("stores", "warn", message, {"path": str(store)})


def check_team(project: Project) -> Iterator[Result]:
    """Reports pools' offers, distilled rules that are failing, and guards that match nothing."""
    memories = Memories(project)
    if joined := pools.joined(project):
        listed = ", ".join(f"{pool.name} ({pools.without_credentials(pool.url)})" for pool in joined)
        yield Result("pools", "ok", f"{listed}, as {pools.namespace(project)}. None was contacted.")
    if waiting := adoption.offers(memories):
        yield Result("pools", "warn", f"{plural(len(waiting), 'offer waits', 'offers wait')} for a person: `adopt`.")
    for rule, reason in outcomes.failing(memories):
        yield Result("rules", "warn", f"{rule.id} is failing: {reason}. `distill` or `rule verify` unpins it.")
    files = known_files(project)
    for rule in rules.in_force(memories):
        for spot in blind_spots(memories, rule, files):
            if not spot.is_out_of_sight:
                yield Result("guards", "fail" if spot.is_mistake else "warn", f"In {rule.vault_path}, {spot.sentence}")
