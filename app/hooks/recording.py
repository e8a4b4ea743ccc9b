"""Turns a conversation's log into its run record."""

from contextlib import suppress

from msgspec import structs

from ...scanner.model import Json, Run, TestRun, Violation
from ...store.conversations.log import Conversation, latest_conversations
from ...store.errors import Failure
from ...store.history.git import GitState
from ...store.lineage.features import served
from ...store.lineage.run import run_id
from ...store.lineage.runs import Runs
from ...store.memory import rules
from ...store.memory.model import timestamp
from ...store.memory.permissions import person
from ...store.memory.store import Memories
from ...store.project import VAULT, Project
from ...store.queries.wording import short_id
from ..pipeline.rescan import current
from . import code_marks
from .hook import Hook

MAX_LISTED = 500  # of files, and of functions
MAX_TESTS = 20
_RECOVERED = 8  # conversations that a start looks back over
_POSSIBLE_PARENTS = 50
_WORK = ("edited", "tested", "blocked", "learned")


def note_start(hook: Hook) -> None:
    event, git = hook.event, GitState(hook.project)
    parent = event.parent and run_id(Conversation(hook.project, event.parent).id)
    place = {"branch": git.branch or "", "commit": git.head or ""}
    hook.conversation.add("started", host=event.host, model=event.model[:100], parent=parent, **place)
    _log_rules(hook)


def record(hook: Hook, violations: list[Violation] | None = None) -> Run | None:
    """Saves the run. There is none until the conversation edits, tests, saves a memory or is blocked."""
    project, conversation = hook.project, hook.conversation
    if not conversation.last("started"):
        note_start(hook)
    if (cost := hook.event.cost) and 0 < cost < 1e6:
        conversation.add("cost", dollars=cost)
    if violations is not None:
        conversation.add("violations", found=[structs.asdict(each) for each in violations])
    if not any(map(conversation.last, _WORK)):
        return None
    _log_rules(hook)
    _write(project, conversation)  # before the scan, which may run out of time
    code_marks.record_changes(hook)
    run = _run_from_log(conversation)
    features = [short_id(node.id) for node in served(current(project), run.files, run.entry_points)]
    if set(features) - set(run.features):
        conversation.add("served", ids=features)
    return _write(project, conversation)


def recover(project: Project) -> None:
    """Saves the runs of recent conversations that crashed or were interrupted before their stop hook."""
    for conversation in latest_conversations(project, _RECOVERED):
        if any(map(conversation.last, _WORK)):
            _write(project, conversation)


def _log_rules(hook: Hook) -> None:
    ids = [rule.id for rule in rules.in_force(Memories(hook.project))]
    if ids != (hook.conversation.last("rules") or {}).get("ids", []):
        hook.conversation.add("rules", ids=ids)


def _write(project: Project, conversation: Conversation) -> Run:
    runs, run = Runs(project), _run_from_log(conversation)
    known = runs.find(run.id)
    if known and known.started != run.started:  # resumed after its log had aged out
        run = _merged(known, run)
    run.author = known.author if known else person(project.root).name
    run.parent = run.parent or (known.parent if known else _parent_run(runs, run))
    if known and structs.replace(run, revision=known.revision).to_json() == known.to_json():
        return known
    run.revision = known.revision + 1 if known else 1
    with suppress(Failure):  # the log keeps it for the next try
        runs.save(run)
    return run


def _run_from_log(conversation: Conversation) -> Run:
    def listed(kind: str, field: str) -> list[str]:
        return list(dict.fromkeys(each for line in conversation.records(kind) for each in line[field]))[:MAX_LISTED]

    def named(kind: str) -> list[str]:
        return list(dict.fromkeys(line["id"] for line in conversation.records(kind)))

    start = next(iter(conversation.records("started")), Json())
    times = [line["at"] for kind in _WORK for line in conversation.records(kind)]
    return Run(
        run_id(conversation.id),
        task=(conversation.last("task") or {}).get("text", ""),
        **{name: start.get(name, "") for name in ("host", "model", "branch", "commit", "parent")},
        started=timestamp(start.get("at", min(times))),
        ended=timestamp(max(times)),
        files=[file for file in listed("edited", "files") if file and not file.startswith(".git/")],
        functions=listed("modified", "functions"),
        entry_points=listed("modified", "entry_points"),
        features=listed("served", "ids"),
        tests=_tests(conversation),
        rules=listed("rules", "ids"),
        blocks=[line["rule"] for line in conversation.records("blocked")][:MAX_LISTED],
        violations=[Violation(**each) for each in (conversation.last("violations") or {}).get("found", ())],
        lessons=named("learned"),
        cited=named("cited"),
        cost=max((line["dollars"] for line in conversation.records("cost")), default=None),
    )


def _tests(conversation: Conversation) -> list[TestRun]:
    """The last result of each command. Editing prose, or logging a test's output, leaves a result standing."""

    def is_code(file: str) -> bool:
        return not file.endswith((".md", ".txt", ".log", ".out")) and not file.startswith(f"{VAULT}/")

    edits = conversation.records("edited")
    last_edit = max((edit["at"] for edit in edits if any(map(is_code, edit["files"]))), default=0)
    latest = {line["command"]: line for line in conversation.records("tested")}
    lines = sorted(latest.values(), key=lambda line: line["at"])[-MAX_TESTS:]
    return [TestRun(line["command"], line["result"], line["at"] >= last_edit) for line in lines]


def _parent_run(runs: Runs, run: Run) -> str:
    """The run whose work on the same files this one took up, with no commit in between."""
    for other in runs.all(_POSSIBLE_PARENTS) if run.commit else ():
        is_before = other.id != run.id and other.ended <= run.started and not other.origin
        if is_before and (other.commit, other.branch) == (run.commit, run.branch) and {*other.files} & {*run.files}:
            return other.id
    return ""


def _merged(earlier: Run, later: Run) -> Run:
    names = ("files", "functions", "entry_points", "features", "rules", "lessons", "cited")
    joined = {name: list(dict.fromkeys([*getattr(earlier, name), *getattr(later, name)])) for name in names}
    kept = {"task": earlier.task, "started": earlier.started, "blocks": later.blocks or earlier.blocks}
    return structs.replace(later, **joined, **kept, cost=later.cost or earlier.cost)
