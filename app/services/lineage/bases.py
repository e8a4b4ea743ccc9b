"""What the work tree can be reviewed against: a branch, a tag, a commit, or what is deployed."""

from pathlib import Path
from typing import NamedTuple

from ....base import git
from ....base.data import grouped
from ....base.secrets.redact import redact
from ....scanner.model import DeploymentNode
from ....scanner.workspace.commit import UnknownRef, commit_of
from ....store.errors import Misuse
from ....store.history.git import short_title
from ....store.queries.wording import short_id, some
from ....store.snapshot import Snapshot

MOST_REFS, MOST_COMMITS = 300, 200
_KINDS = {"heads": "branch", "remotes": "remote", "tags": "tag"}


class Base(NamedTuple):
    ref: str
    name: str
    is_exact: bool = False  # what is deployed counts whole, with any fix that was never merged


class Choice(NamedTuple):
    base: Base
    kind: str
    about: str
    age: str = ""


HEAD = Base("HEAD", "HEAD")


def named(root: Path, ref: str) -> Base:
    """Refuses a `ref` that is no commit."""
    if ".." in ref:
        raise Misuse(f"A review starts from one commit. For a range, run `stellar-memory impact {ref}`.")
    commit_for(root, base := Base(ref, ref))
    return base


def commit_for(root: Path, base: Base) -> str:
    """The commit that `check --against` takes: for a branch, where this one left it."""
    from .diff import upgrade_base  # slow to import

    try:
        return commit_of(root, base.ref if base.is_exact or base == HEAD else upgrade_base(root, base.ref))
    except UnknownRef as error:
        raise Misuse(str(error)) from error


def choices(snapshot: Snapshot) -> list[Choice]:
    """The likeliest first."""
    root = snapshot.project.root
    try:
        if not (git.top_level(root) and git.resolve(root, "HEAD")):
            raise Misuse("There is no commit to compare with. Commit the project with git first.")
        return [Choice(HEAD, "", "the changes that are not committed"), *_deployed(snapshot), *_refs(root), *_log(root)]
    except git.GitError as error:
        raise Misuse(f"Git could not list the branches: {error}. See whether `git log` works.") from error


def _deployed(snapshot: Snapshot) -> list[Choice]:
    nodes = snapshot.of_kind(DeploymentNode)
    by_commit = grouped(((each.baseline, each.network), short_id(each.contract or each.id)) for each in nodes)
    return [
        Choice(Base(commit, f"{commit[:7]} on {network}", is_exact=True), "deployed", some(contracts, 3))
        for (commit, network), contracts in by_commit.items()
        if commit
    ]


def _refs(root: Path) -> list[Choice]:
    form = "--format=%(refname)%00%(refname:short)%00%(symref)%00%(creatordate:short)%00%(subject)"
    words = "for-each-ref", "--sort=-creatordate", f"--count={MOST_REFS}", form
    found = [
        Choice(Base(name, name), kind, short_title(subject, redact), date)
        for folder, kind in _KINDS.items()
        for _, name, alias_of, date, subject in _rows(git.run(root, *words, f"refs/{folder}"), 5)
        if not alias_of
    ]
    return sorted(found, key=lambda each: each.base.ref not in ("main", "master"))


def _log(root: Path) -> list[Choice]:
    log = git.run(root, "log", "--no-show-signature", f"-{MOST_COMMITS}", "--format=%H%x00%cs%x00%s", "HEAD", "--")
    return [Choice(Base(id, id[:7]), "commit", short_title(title, redact), date) for id, date, title in _rows(log, 3)]


def _rows(output: bytes, columns: int) -> list[list[str]]:
    rows = (line.split("\0", columns - 1) for line in output.decode(errors="replace").split("\n"))
    return [row for row in rows if len(row) == columns]
