"""The commits, runs and lessons behind a piece of code or a feature."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from ...scanner.model import FeatureNode, FunctionNode, Json, Run, without_none
from ...scanner.model.changes import Comparison
from ..memory import anchors, present
from ..memory.code import HELPER
from ..memory.model import Memory
from ..memory.store import Memories
from ..queries.reasons.written import Quote
from ..queries.statements import Fact, Section, section_lines
from ..queries.wording import one_line, short_id, some
from ..snapshot import Snapshot
from .nodes import describe, entry_points_of, features_of
from .runs import Runs
from .subject import Subject

MOST_CAUSES = 4  # of one commit


@dataclass
class Commit:
    hash: str
    date: str
    author: str
    subject: str
    through: list[str] = field(default_factory=list[str])  # files of helpers, if it changed none of the code itself
    behaviour: Comparison | None = None  # None where that could not be told


@dataclass
class History:
    subject: Subject
    commits: list[Commit]
    runs: list[Run]
    lessons: list[Json]
    notes: list[str]  # why it may be incomplete
    reasons: list[Quote] = field(default_factory=list[Quote])

    def sections(self) -> list[Section]:
        changing = [commit for commit in self.commits if commit.behaviour and commit.behaviour.changes]
        others = [commit for commit in self.commits if commit not in changing]
        found = {
            "Why": [each.fact() for each in self.reasons],
            "Changed its behaviour": [fact for commit in changing for fact in _with_changes(commit)],
            "Other commits" if changing else "Commits": [Fact(_commit_text(commit)) for commit in others],
            "Runs": [run_fact(run) for run in self.runs],
            "Lessons": [lesson_fact(lesson) for lesson in self.lessons],
            "Not known": [Fact(note) for note in self.notes],
        }
        return [Section(title, facts) for title, facts in found.items() if facts]

    def text(self) -> str:
        lines = section_lines(self.sections()) or ["No commit, run or lesson is known."]
        return "\n".join([f"History of {self.subject.id}", "", *lines])

    def to_json(self) -> Json:
        commits = [_commit_json(each) for each in self.commits]
        lists = {"commits": commits, "runs": [run.to_json() for run in self.runs], "lessons": self.lessons}
        return {
            "id": self.subject.id,
            **lists,
            "reasons": [each.to_json() for each in self.reasons],
            "notes": self.notes,
        }


def runs_behind(snapshot: Snapshot, runs: Runs, subject: Subject) -> list[Run]:
    helpers = {(each.path, each.body_hash) for each in subject.routines}
    bodies = {node.id for node in snapshot.of_kind(FunctionNode) if (node.path, node.body_hash) in helpers}
    own = bodies | {HELPER + each.name for each in subject.routines}

    def is_behind(run: Run) -> bool:
        if isinstance(subject.node, FeatureNode):
            return subject.node in features_of(snapshot, run)
        if subject.id == f"run:{run.id}":
            return True
        touched = own.intersection(run.functions) or entry_points_of(snapshot, run).intersection(subject.entry_points)
        return not run.project and bool(touched or any(map(subject.holds, run.files)))

    return list(filter(is_behind, runs.all()))


def lessons_behind(memories: Memories, subject: Subject, runs: list[Run]) -> list[Json]:
    """Those anchored to the code, then those that its runs saved."""
    targets = [subject.id, *subject.entry_points]
    with memories.reading():
        saved = (memory for run in runs for each in run.lessons if (memory := memories.find(each)))
        return briefs(memories, [*anchored_to(memories, targets, subject), *saved])


def anchored_to(memories: Memories, targets: Iterable[str], within: Subject) -> list[Memory]:
    """To one of `targets`, or to a file or a folder that `within` has a part of."""
    found = [memory for target in dict.fromkeys(targets) for memory in anchors.about(memories, target)]
    if not within.paths and not within.globs:
        return found
    for place, anchored in anchors.by_file(memories).items():
        folder = place.rstrip("/")
        if within.holds(folder) or any(path.startswith(f"{folder}/") for path in within.paths):
            found += [memory for memory in anchored if within.id or place in memory.live_anchors]
    return found


def briefs(memories: Memories, found: Iterable[Memory]) -> list[Json]:
    distinct = {memory.id: memory for memory in found if memory.recalled}
    return [present.brief(memories, memory) | {"shared": memory.shared} for memory in distinct.values()]


def lesson_fact(lesson: Json) -> Fact:
    warning = f" Warning: {lesson['warning']}." if "warning" in lesson else ""
    return Fact(f'"{lesson["title"]}" ({lesson["id"]}; {lesson["origin"]}){warning}', lesson["id"])


def run_fact(run: Run) -> Fact:
    names = [short_id(each).rpartition("::")[2] for each in run.functions] or run.files
    changed = f" Changed {some(names, 4)}." if names else ""
    return Fact(f'{run.id} "{one_line(run.title)}" {describe(run)}{changed}', f"run:{run.id}")


def _commit_json(commit: Commit) -> Json:
    changes = commit.behaviour and [each.to_json() for each in commit.behaviour.changes]
    return without_none({**vars(commit), "through": commit.through or None}) | {"behaviour": changes}


def _with_changes(commit: Commit) -> list[Fact]:
    """Lines are left out: they are those of that commit."""
    causes = commit.behaviour.causes if commit.behaviour else []
    has_several = len({id for cause in causes for id in cause.functions}) > 1
    told = [
        "  " + "LOST  " * cause.lost + one_line(cause.summary if has_several else cause.changes[0].summary, 240)
        for cause in causes[:MOST_CAUSES]
    ]
    if causes[MOST_CAUSES:]:
        told.append(
            f"  and {len(causes) - MOST_CAUSES} more: stellar-memory impact {commit.hash[:8]}~..{commit.hash[:8]}"
        )
    return [Fact(text) for text in (_commit_text(commit), *told)]


def _commit_text(commit: Commit) -> str:
    through = f", through a helper in {some(commit.through, 2)}" if commit.through else ""
    same = "; behaves the same" if commit.behaviour and not commit.behaviour.changes else ""
    return f"{commit.hash[:8]} {commit.date[:10]} {one_line(commit.subject, 120)} ({commit.author}{through}{same})"
