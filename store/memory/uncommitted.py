"""Words that are taken back before a commit leave the tracked files and git's index, and stay in the personal store."""

import os
import re
from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from ...base import git
from ...base.text import decode, read_text
from . import withheld
from .events import Event, parse_event
from .markdown import parse, render
from .model import Json, Memory
from .places import rule_ending, rule_name
from .storage import MemoryStorage

_UNDONE_BY = {"retired": "reaffirmed", "forgotten": "restored"}
_DECISIONS = (*_UNDONE_BY, *_UNDONE_BY.values(), "confirmed", "unconfirmed")
_LITERAL = "--literal-pathspecs"
_UNDER_WAY = ("MERGE_HEAD", "CHERRY_PICK_HEAD", "REBASE_HEAD")


def after_hand_edits(memories: MemoryStorage, memory_ids: list[str]) -> None:
    """A pull can bring thousands of changed files, so git is first asked about them all at once."""
    files = {each: _event_files(memories, each).values() for each in memory_ids}
    if any(files.values()):
        clean = _at_head(memories.project.root, memories.places.folders["events"])
        for memory_id in (each for each in memory_ids if not clean.issuperset(files[each])):
            take_back(memories, memory_id, by_hand=True)


def take_back(
    memories: MemoryStorage, memory_id: str, *, by_hand: bool = False, removed: Collection[Path] = ()
) -> None:
    """Inside `writing`, after a change to a memory, which may have `removed` files of it."""
    memory = next(iter(memories.where("id = ?", memory_id)), None)
    files = _event_files(memories, memory_id)
    copies = [each for each in memories.copies(memory_id) if each.shared]
    if not (files or copies) or (memory and (memory.conflict or memory.unmerged)):
        return
    root, paths = memories.project.root, [Path(each.path) for each in copies]
    committed = _committed_ever(root, [*files.values(), *paths])
    events = [each for each in memories.events(memory_id) if each.id in files]
    drafts = [each for each in events if files[each.id] not in committed]
    changes = _mended_copies(copies, committed)
    rules = {path.stem for path in {*paths, *changes} if changes.get(path, "") is not None}
    public = _words_at_head(root, paths)
    # The newest words of a memory that others have: a merge tells competing edits by them.
    current = [copies[0].words] if copies and (committed or (memory and memory.published)) else []
    logged: list[Event] = []
    for event in drafts:
        stored = parse_event(read_text(files[event.id]), shared=True)
        later = {each.type for each in events if each.lamport > event.lamport}
        is_private = {
            "words": withheld.has_words(stored) and stored.data["words"] not in public + current,
            "replaced": stored.data.get("replaced") not in public,
            **dict.fromkeys(("reason", "evidence"), _UNDONE_BY.get(event.type) in later or not copies),
            "rule": event.type == "promoted" and stored.data.get("rule") not in rules,
        }
        if parts := [name for name, private in is_private.items() if private and name in stored.data]:
            in_file = bool(copies) and stored.data.get("words") == copies[0].words
            changes[files[event.id]] = withheld.withhold(stored, parts, in_file=in_file).file_text()
            if not withheld.withheld_parts(stored):
                logged.append(withheld.personal_copy(event))
    memories.commit(events=logged)  # first, so that a crash loses no word
    memories.commit(changes)
    ours = [] if by_hand else [*paths, *removed, *(files[each.id] for each in drafts)]
    restage(root, [*changes, *ours])


def make_personal(memories: MemoryStorage, memory: Memory) -> Memory:
    """Inside `writing`: a shared memory that never left this clone leaves the vault. Any other stays as it is."""
    if not memory.shared or memory.published or memory.origin.startswith("pool:") or memory.conflict:
        return memory
    root, files, copies = memories.project.root, _event_files(memories, memory.id), memories.copies(memory.id)
    paths = [*files.values(), *(Path(each.path) for each in copies if each.shared)]
    if _committed_ever(root, paths):
        return memory
    events = [each for each in memories.events(memory.id) if each.shared]
    logged = [
        withheld.personal_copy(each)
        for each in events
        if withheld.has_words(each) and not withheld.withheld_parts(each)
    ]
    logged += [replace(each, shared=False) for each in events if each.type in _DECISIONS]
    if events and memory.marks:
        logged.append(replace(events[-1], id=f"{events[-1].id[:70]}-marks", type="anchored", shared=False))
        logged[-1].data = {"marks": memory.marks}
    home = next((Path(each.path) for each in copies if not each.shared), None)
    home = home or memories.places.vacant_file("personal", memory.id)
    memories.commit({home: render(memory), **dict.fromkeys(paths)}, logged)
    restage(root, paths)
    return memories.get(memory.id)


def _mended_copies(copies: list[Memory], committed: set[Path]) -> dict[Path, str | None]:
    """A rule's text in memories/ follows the rule, and the name that we gave its file follows its title."""
    if not copies or not copies[0].pinned:
        return {}
    rule, path = copies[0], Path(copies[0].path)
    outdated = (each for each in copies[1:] if not each.pinned and each.words != rule.words)
    changes: dict[Path, str | None] = {
        Path(each.path): render(replace(each, **rule.words)) for each in outdated if Path(each.path) not in committed
    }
    is_ours = rule_ending(rule.id) in path.stem.split("-")[-2:]
    fits = re.fullmatch(rf"{re.escape(rule_name(rule))}(?:-[0-9a-f]{{6}})?", path.stem)
    new = path.with_stem(rule_name(rule))
    if is_ours and not fits and path not in committed and not os.path.lexists(new):
        changes |= {new: read_text(path), path: None}
    return changes


def _event_files(memories: MemoryStorage, memory_id: str) -> dict[str, Path]:
    query = "SELECT id, source FROM events WHERE subject = ? AND source != x''"
    return {event: Path(os.fsdecode(path)) for event, path in memories.ask(lambda each: each.rows(query, memory_id))}


def _words_at_head(root: Path, paths: list[Path]) -> list[Json]:
    found: list[Json] = []
    for path in paths:
        with suppress(ValueError):
            if raw := git.committed(root, path.relative_to(root).as_posix()):
                entry = parse(decode(raw)).entry
                kinds = [entry.kind] if entry.kind else ["fact", "user_rule"]  # the defaults, by folder
                found += [replace(entry, kind=kind, what=entry.what or entry.title).words for kind in kinds]
    return found


def _at_head(root: Path, *paths: Path) -> set[Path]:
    """The files that HEAD has at these paths, or under them."""
    with suppress(git.GitError):
        return _listed(root, "ls-tree", "-r", "-z", "--name-only", "HEAD", paths=paths) if git.head(root) else set()
    return set()


def _committed_ever(root: Path, paths: Collection[Path]) -> set[Path]:
    """Those that a commit has, on any branch. All of them, if git cannot say."""
    if not paths or git.common_dir(root) is None:
        return set()
    try:
        found = _at_head(root, *paths)
        if rest := {*paths} - found:
            log = "log", "--all", "--ignore-missing", *_UNDER_WAY, "--format=", "--no-show-signature", "--no-follow"
            found |= _listed(root, *log, "--relative", "--no-renames", "--name-only", "-z", paths=rest)
    except git.GitError:
        return {*paths}
    return found


def restage(root: Path, paths: Collection[Path]) -> None:
    """If one of these files of one memory is staged, the index takes them all as they are now."""
    with suppress(git.GitError, OSError):  # such as inside `git commit`, which holds the index
        if not paths or git.common_dir(root) is None or _listed(root, "ls-files", "-z", "--unmerged", paths=paths):
            return
        changed = "diff-index", "--cached", "--relative", "--no-renames", "--name-only", "-z", "HEAD"
        if _listed(root, *(changed if git.head(root) else ("ls-files", "-z")), paths=paths):
            git.run(root, "update-index", "-z", "--index-info", stdin=b"".join(_entry(root, each) for each in paths))


def _entry(root: Path, path: Path) -> bytes:
    """Hashed here, since `git add` would run the filters that the repository names."""
    is_there = path.is_file() and not path.is_symlink()
    content = path.read_bytes().replace(b"\r\n", b"\n") if is_there else b""
    blob = git.run(root, "hash-object", "-w", "--stdin", "--no-filters", stdin=content).strip()
    name = path.relative_to(git.top_level(root) or root).as_posix()
    return b"%s %s\t%s\0" % (b"100644" if is_there else b"0", blob, os.fsencode(name))


def _listed(root: Path, *words: str, paths: Collection[Path]) -> set[Path]:
    names = (path.relative_to(root).as_posix() for path in paths)
    listed = os.fsdecode(git.run(root, _LITERAL, *words, "--", *names)).split("\0")
    return {root / name.strip("\n") for name in listed if name.strip("\n")}
