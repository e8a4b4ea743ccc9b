"""Holds a guard against the project's files, to tell a person where it guards nothing."""

from ..scanner.workspace.disk import DiskTree
from ..store.memory.blind_spots import blind_spots, tracked_files
from ..store.memory.model import Memory
from ..store.memory.store import Memories
from ..store.project import Project
from ..store.team.scope import Scope, gap_sentence
from .rescan import current

_ONE_COMMAND = "`{}` is read as one command. For several, repeat --deny-command."


def gaps_in_scope(project: Project, rule: Memory) -> list[str]:
    """Where a rule does not hold as its writer may think, in sentences."""
    guard, files = rule.guard, known_files(project)
    gaps = Scope(guard.applies_to, current(project)).gaps(files) if guard.applies_to else []
    spots = [spot for spot in blind_spots(Memories(project), rule, files) if not spot.is_out_of_sight]
    lists = [_ONE_COMMAND.format(glob) for glob in guard.deny_commands if "," in glob]
    return [*map(gap_sentence, gaps), *(spot.sentence for spot in spots), *lists]


def known_files(project: Project) -> set[str]:
    return {*DiskTree(project.root).stamps, *tracked_files(project.root)}
