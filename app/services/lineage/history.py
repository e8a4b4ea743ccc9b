"""The commits, runs and lessons behind a subject. Git follows a function's own lines back, not its whole file."""

import os
import re
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from difflib import SequenceMatcher
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

from ....base import git
from ....base.data import grouped
from ....base.text import decode, read_text
from ....scanner.model import ErrorNode, FunctionNode, TaskNode, TypeNode, only
from ....store.errors import NotFound
from ....store.files import inside
from ....store.history.git import short_title
from ....store.lineage.history import Commit, History, lessons_behind, runs_behind
from ....store.lineage.runs import Runs
from ....store.lineage.subject import Subject, subject_of
from ....store.memory.code import CONSTANT, CodeView
from ....store.project import Project
from ....store.queries.wording import some
from ....store.scrub import scrub
from ....store.snapshot import Snapshot
from ...pipeline.stamps import Progress
from ..memories import open_memories
from .past_behaviour import add_behaviour
from .past_reasons import past_of_item, reasons_behind

Lines = dict[str, list[tuple[int, int]]]  # by file: first and last lines, as the work tree has them

_FORMAT = "--format=%x01%H%x00%ct%x00%cI%x00%an%x00%s"
_LOG = ("--literal-pathspecs", "log", "--no-show-signature", "--no-ext-diff", "--no-textconv", "-s", _FORMAT)
_ROW = r"(?m)^\x01(\w+)\0(\d+)\0([^\0]*)\0([^\0]*)\0(.*)"
_CONSTANT = re.compile(r"^(?:    )?(?:pub(?:\(\w+\))? )?const (\w+) *:[^=]{1,200}=([^;]*);", re.M)
_CAPITALS = re.compile(r"\b[A-Z][A-Z\d_]+\b")
_MAX_PATHS = 400  # on one command line


def history(project: Project, name: str, limit: int = 20, progress: Progress | None = None) -> History:
    memories = open_memories(project)
    with memories.reading():
        view = memories.view
        try:
            subject = subject_of(view, name)
        except NotFound:
            is_of_item = all(each.startswith(CONSTANT) for each in view.meanings(name.strip()))
            if is_of_item and (found := _of_item(view.snapshot, name.strip(), limit, progress)):
                return replace(found, lessons=lessons_behind(memories, found.subject, []))
            raise
        commits, notes = commits_behind(project, view, subject, limit)
        runs = runs_behind(view.snapshot, Runs(project), subject)
        lessons = lessons_behind(memories, subject, runs[:limit])
    notes += add_behaviour(project, subject, commits, progress)
    if not (commits or runs or lessons or subject.node or subject.routines or (project.root / subject.id).exists()):
        raise NotFound(f"Nothing is or was called {name}. `stellar-memory explain WORDS` searches.")
    if len(runs) > limit:
        notes.append(f"These are the latest {limit} of {len(runs)} runs. Raise the limit for more.")
    reasons, unread = reasons_behind(view.snapshot, subject, progress)
    return History(subject, commits, runs[:limit], lessons, notes + unread, reasons)


def _of_item(snapshot: Snapshot, name: str, limit: int, progress: Progress | None) -> History | None:
    """Of what is no part of the graph: a constant, a field, or anything that has been removed."""
    if not (found := past_of_item(snapshot, name, progress)):
        return None
    log = _log(snapshot.project, len(found.commits), _Query(["--no-walk", *found.commits[:_MAX_PATHS], "--"], name))
    rows = re.findall(_ROW, log or "") if found.commits else []
    commits = [Commit(id, date, author, _title(title)) for id, _, date, author, title in rows]
    older = ["There are older commits. Raise the limit to see them."] if commits[limit:] else []
    return History(Subject(found.id), commits[:limit], [], [], found.notes + older, found.reasons)


def _title(title: str) -> str:
    return short_title(title, lambda text: scrub(text).text)


class _Query(NamedTuple):
    """One `git log`."""

    arguments: list[str]
    file: str
    is_helper: bool = False


def commits_behind(project: Project, view: CodeView, subject: Subject, limit: int) -> tuple[list[Commit], list[str]]:
    """The commits, newest first, and notes on any that may be missing."""
    try:
        if project.git_root is None or git.resolve(project.root, "HEAD") is None:
            return [], ["There are no commits to read here."]
    except git.GitError as error:
        return [], [f"Git could not give the commits: {error}."]
    queries = _queries(view, subject)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        logs = list(pool.map(partial(_log, project, limit + 1), queries))
    found: dict[str, Commit] = {}
    times: dict[str, int] = {}
    for query, log in zip(queries, logs, strict=True):
        for name, seconds, date, author, title in re.findall(_ROW, log or ""):
            commit = found.setdefault(name, Commit(name, date, author, _title(title)))
            if query.is_helper and (name not in times or commit.through) and query.file not in commit.through:
                commit.through.append(query.file)
            times[name] = int(seconds)
    unread = [query.file for query, log in zip(queries, logs, strict=True) if log is None]
    notes = [f"Git could not give the history of {some(unread)}."] if unread else []
    if len(found) > limit:
        notes.append("There are older commits. Raise the limit to see them.")
    elif git.is_shallow(project.root):
        notes.append("This clone is shallow, so its oldest commit seems to add everything.")
    return [found[name] for name in _newest_first(project, times)[:limit]], notes


def _queries(view: CodeView, subject: Subject) -> list[_Query]:
    """The subject's own code comes first."""
    paths = [*subject.paths, *(filter(subject.holds, view.files) if subject.globs else ())]
    follow = ["--follow"] if len(paths) == 1 and paths[0] in view.files else []
    queries = [
        _Query([*follow, "--", *paths[at : at + _MAX_PATHS]], paths[at]) for at in range(0, len(paths), _MAX_PATHS)
    ]
    for is_helper, lines in zip((False, True), _lines(view, subject), strict=True):
        for file, spans in lines.items():
            if committed := _at_head(view.root, file, spans):
                queries.append(_Query([f"-L{first},{last}:{file}" for first, last in committed], file, is_helper))
    return queries


def _log(project: Project, limit: int, query: _Query) -> str | None:
    try:
        return git.run(project.root, *_LOG, f"-{limit}", *query.arguments).decode(errors="replace")
    except git.GitError:
        if len(query.arguments) < 2 or not query.arguments[-1].startswith("-L"):
            return None
    # Git aborts where several ranges of a file come to overlap further back.
    logs = [_log(project, limit, query._replace(arguments=[word])) for word in query.arguments]
    return None if None in logs else "\n".join(filter(None, logs))


def _newest_first(project: Project, times: dict[str, int]) -> list[str]:
    """A rebase gives many commits one time, so git is asked for their order."""
    order: dict[str, int] = {}
    if times:
        with suppress(git.GitError):
            listed = git.run(project.root, "rev-list", "--date-order", f"--max-age={min(times.values())}", "HEAD", "--")
            order = {name: at for at, name in enumerate(listed.decode().split())}
    return sorted(times, key=lambda name: (-times[name], order.get(name, 0)))


def _lines(view: CodeView, subject: Subject) -> tuple[Lines, Lines]:
    """The subject's own, and those of the helpers that it runs."""
    own: Lines = {}
    helpers: Lines = {}
    entries = set(subject.entry_points)
    for node in only(FunctionNode, map(view.snapshot.nodes.get, subject.entry_points)):
        if node.path and node.line:
            own.setdefault(node.path, []).append((node.line, node.end_line or node.line))
    for routine in view.snapshot.routines:
        span = routine.line, routine.end_line
        if routine in subject.routines:
            own.setdefault(routine.path, []).append(span)
        elif entries.intersection(routine.reached_by) and span not in own.get(routine.path, ()):
            helpers.setdefault(routine.path, []).append(span)
    for path, span in _constants(view, [own, helpers]):
        helpers.setdefault(path, []).append(span)
    if (node := subject.node) and node.path and node.line and isinstance(node, TypeNode | ErrorNode | TaskNode):
        below = read_text(inside(view.root, node.path)).split("\n")[node.line - 1 :]
        own[node.path] = [(node.line, node.line + (0 if isinstance(node, TaskNode) else _item_end(below)))]
    return own, helpers


def _constants(view: CodeView, code: list[Lines]) -> list[tuple[str, tuple[int, int]]]:
    """Where the constants are declared that this code names, and those that they name. A namesake may come along."""

    @cache
    def text_of(path: str) -> str:
        return read_text(inside(view.root, path))

    spans = [(path, span) for lines in code for path, each in lines.items() for span in each]
    folders = tuple({path.partition("src/")[0] + "src/" for path, _ in spans})
    declared = grouped(
        (found[1], (path, found))
        for path in view.files
        if path.startswith(folders) and path.endswith(".rs")
        for found in _CONSTANT.finditer(text_of(path))
    )
    texts = ["\n".join(text_of(path).split("\n")[first - 1 : last]) for path, (first, last) in spans]
    found: list[tuple[str, tuple[int, int]]] = []
    for text in texts:
        for path, each in (one for name in _CAPITALS.findall(text) for one in declared.pop(name, ())):
            first = text_of(path).count("\n", 0, each.start()) + 1
            found.append((path, (first, first + each[0].count("\n"))))
            texts.append(each[2])
    return found


def _item_end(lines: list[str]) -> int:
    """How many lines after the first a struct or an enum ends."""
    depth = 0
    for at, line in enumerate(each.partition("//")[0].rstrip() for each in lines):
        depth += line.count("{") - line.count("}")
        if depth <= 0 and line.endswith(("}", ";")):
            return at
    return 0


def _at_head(root: Path, file: str, spans: list[tuple[int, int]]) -> list[tuple[int, int]]:
    """Where those lines were before any uncommitted edit, joined where they touch."""
    was = decode(git.committed(root, file) or b"").removesuffix("\n").split("\n")
    now = read_text(inside(root, file)).removesuffix("\n").split("\n")
    kept = [(0, 0, len(now))] if was == now else SequenceMatcher(None, now, was, False).get_matching_blocks()
    joined: list[tuple[int, int]] = []
    for first, last in sorted(spans):
        # A line of bare brackets matches anywhere, so it cannot show that the function was there.
        found = [
            (old + at - new + 1, now[at])
            for new, old, size in kept
            for at in range(max(new, first - 1), min(new + size, last))
        ]
        if any(re.search(r"\w", text) for _, text in found):
            start, end = found[0][0], found[-1][0]
            if joined and start <= joined[-1][1] + 1:
                joined[-1] = joined[-1][0], max(end, joined[-1][1])
            else:
                joined.append((start, end))
    return joined
