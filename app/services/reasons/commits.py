"""The commits behind HEAD, each read once and kept in the user's cache by its id.

Which of them count is asked of git each time, so a rebase or a switch of branch leaves nothing stale.
"""

import re
import time
from contextlib import closing

from ....base import git
from ....base.progress import Progress
from ....scanner.cache import Cache
from ....scanner.model.reasons import Item, Source, Tie
from ....scanner.parallel import map_in_parallel
from ....scanner.reasons.commits import Commit, commit_ids, read_commits
from ....scanner.reasons.paragraphs import paragraphs
from ....store.project import Project
from ....store.scrub import scrub
from ....store.text import printable

MOST_COMMITS = 3_000
_BATCH = 40
_TRAILER = re.compile(r"(?im)^(?:[\w-]+-by|change-id|refs?|closes|fixes|resolves):? ++(?:#\d+\W*|.*[<@\[].*)$")
_REVERTS = re.compile(r"This reverts commit ([0-9a-f]{7,64})")


def commit_sources(
    project: Project, cache: Cache, progress: Progress | None, seconds: float | None
) -> tuple[list[Source], list[str]]:
    """Newest first, with notes on those that are missing. After `seconds`, the rest is left for the next call."""
    try:
        if project.git_root is None or git.resolve(project.root, "HEAD") is None:
            return [], ["There are no commits to read here."]
        ids = commit_ids(project.root, MOST_COMMITS + 1)
    except git.GitError as error:
        return [], [f"Git could not give the commits: {error}."]
    notes = [f"Only the newest {MOST_COMMITS:,} commits to Rust files are read."] if ids[MOST_COMMITS:] else []
    notes += ["This clone is shallow, so older commits are missing."] if git.is_shallow(project.root) else []
    ids = ids[:MOST_COMMITS]
    known, failure = _indexed(project, cache, ids, progress, seconds)
    # A commit is judged by those that came after it, so none counts beyond a gap.
    count = next((at for at, id in enumerate(ids) if id not in known), len(ids))
    if count < len(ids):
        cause = f"Git could not give the rest: {failure}." if failure else "Ask again to read on."
        notes.append(f"The newest {count:,} of {len(ids):,} commits are read. {cause}")
    return _sources([known[id] for id in ids[:count]]), notes


def _indexed(
    project: Project, cache: Cache, ids: list[str], progress: Progress | None, seconds: float | None
) -> tuple[dict[str, Commit], str]:
    known: dict[str, Commit] = cache.get("commits") or {}
    if not (new := [id for id in ids if id not in known]):
        return known, ""

    def read(at: int) -> list[Commit] | str:
        try:
            return read_commits(project.root, new[at : at + _BATCH], lambda text: scrub(printable(text)).text)
        except git.GitError as error:
            return str(error)

    started, done = time.monotonic(), 0
    try:
        with closing(map_in_parallel(read, range(0, len(new), _BATCH))) as batches:
            for _, batch in batches:
                if isinstance(batch, str):
                    return known, batch
                known |= {commit.id: commit for commit in batch}
                done += len(batch)
                if progress:
                    progress("Reading commits", done, len(new))
                if seconds is not None and time.monotonic() - started > seconds:
                    break
        return known, ""
    finally:  # also when the person interrupts it
        if len(known) > 2 * MOST_COMMITS:
            known = {id: known[id] for id in ids if id in known}
        cache.put("commits", known)


def _sources(commits: list[Commit]) -> list[Source]:
    """With each item under the path that it has now."""
    files, moved = dict[str, str](), dict[Item, Item]()
    reverted: dict[str, str] = {}
    sources: list[Source] = []

    def now(item: Item) -> Item:
        return moved.get(item) or (item._replace(path=files[item.path]) if item.path in files else item)

    for commit in commits:
        ties = [Tie(now(tie.item), tie.how, tie.code) for tie in commit.ties if tie.how]
        moved |= {tie.item._replace(path=tie.moved_from): now(tie.item) for tie in commit.ties if tie.moved_from}
        for old, new in commit.renames:
            moved |= {item._replace(path=old): to for item, to in moved.items() if item.path == new}
            files[old] = files.get(new, new)
        undoer = reverted.get(commit.id[:7])
        if not undoer:
            reverted |= {id[:7]: commit.id for id in _REVERTS.findall(commit.message)}
        title, _, body = _TRAILER.sub("", commit.message).strip().partition("\n")
        if ties and title:
            caveat = f"reverted by {undoer[:8]}" if undoer else ""
            said = paragraphs(body.split("\n"))
            sources.append(Source("commit", commit.id, said, tuple(ties), title, commit.date, caveat, bool(undoer)))
    return sources
