"""A pool's git repository. It is never checked out: files are read from, and committed to, a bare copy in the cache.

Only `git` itself talks to the pool, so the user's credentials work as they do everywhere else.
"""

import os
import shutil
import subprocess
from collections.abc import Generator, Mapping
from contextlib import contextmanager
from typing import NamedTuple

import filelock
import pygit2
from pygit2.enums import FileMode, RepositoryOpenFlag

from ..errors import Failure
from ..memory.model import digest
from ..project import Project
from .pools import Pool, PoolPath, without_credentials

BRANCH = "stellar-memory"  # its own, so that any repository can serve, whatever else it holds
MAX_FILE_BYTES = 256 * 1024
MAX_ENTRIES = 500_000  # a few small trees can name billions of files
TIMEOUT_SECONDS = 300
_DEPTH = 5
_TIP = f"refs/pool/{BRANCH}"
_SETTINGS = ("-c", "protocol.ext.allow=never", "-c", "gc.autoDetach=false", "-c", "maintenance.autoDetach=false")
# Set inside git hooks, where they would point every call at the hook's repository.
_INHERITED = {
    f"GIT_{name}"
    for name in ("DIR", "WORK_TREE", "INDEX_FILE", "PREFIX", "COMMON_DIR", "OBJECT_DIRECTORY", "NAMESPACE")
}
_GIT_ERRORS = (pygit2.GitError, KeyError, ValueError, OSError)


class PoolFailure(Failure):
    error = "pool_unavailable"


class Listing(NamedTuple):
    tip: str | None  # None in a new pool
    files: dict[PoolPath, bytes]
    unread: dict[PoolPath, str]  # each with the cause


class _GitFailed(Exception):
    """With git's own words."""


class Remote:
    def __init__(self, project: Project, pool: Pool) -> None:
        self.pool = pool
        self._copy = project.cache / "pools" / f"{digest(pool.url)}.git"

    @contextmanager
    def held(self) -> Generator[None]:
        """Not the project's lock: hooks must not wait for a network."""
        self._copy.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
        try:
            with filelock.FileLock(self._copy.with_suffix(".lock"), timeout=TIMEOUT_SECONDS):
                yield
        except filelock.Timeout as error:
            raise Failure(f"Another sync with {self.pool.name} is still running. Try again.") from error

    def fetch(self) -> Listing:
        try:
            try:
                return self._fetched()
            except (_GitFailed, *_GIT_ERRORS):
                # If the pool answers, the fault is in our copy.
                self._git(f"--git-dir={os.devnull}", "ls-remote", "--", self.pool.url, BRANCH)
                shutil.rmtree(self._copy, ignore_errors=True)
                return self._fetched()
        except (_GitFailed, *_GIT_ERRORS) as error:
            raise self.failure("read", str(error)) from error

    def push(self, tip: str | None, changes: Mapping[PoolPath, str | None], message: str) -> str | None:
        """One commit on top of `tip`; a file given as None is removed. Returns git's complaint, if it was refused."""
        try:
            repository = self._open()
            tree = _changed(repository, repository[tip].peel(pygit2.Tree) if tip else None, changes)
            words = "commit-tree", *(("-p", tip) if tip else ()), "-m", message, str(tree)
            try:
                commit = self._git(*words)
            except _GitFailed:  # git knows no name for this user
                commit = self._git("-c", "user.name=stellar-memory", "-c", "user.email=", *words)
            # A kill that reached the receiving git would leave its lock in the pool. No prompt needs the terminal.
            self._git("push", "-q", "--", self.pool.url, f"{commit}:refs/heads/{BRANCH}", detached=self.pool.is_local)
        except (_GitFailed, *_GIT_ERRORS) as error:
            return str(error)
        return None

    def failure(self, verb: str, cause: str) -> PoolFailure:
        message = (
            f"Could not {verb} the pool {self.pool.name} ({self.pool.url}): {cause.rstrip('.')}. Nothing is lost. "
            "Check its address and your access (`git init --bare PATH` makes a new one), then run `sync` again."
        )
        return PoolFailure(without_credentials(message), pool=self.pool.name)

    def _fetched(self) -> Listing:
        if not self._copy.exists():
            self._git("init", "-q", "--bare", "--template=", "--object-format=sha1")
        # A pattern, unlike a name, may match nothing: a new pool has no branch.
        self._git("fetch", "-q", "--prune", "--no-tags", "--", self.pool.url, f"+refs/heads/{BRANCH}*:{_TIP}*")
        repository = self._open()
        if (reference := repository.references.get(_TIP)) is None:
            return Listing(None, {}, {})
        commit = reference.peel(pygit2.Commit)
        return self._listed(repository, commit)

    def _listed(self, repository: pygit2.Repository, commit: pygit2.Commit) -> Listing:
        listing = Listing(str(commit.id), {}, {})
        waiting: list[tuple[PoolPath, pygit2.Tree]] = [((), commit.tree)]
        blobs: dict[pygit2.Oid, bytes] = {}  # one blob may stand at many paths
        entries = 0
        for folder, tree in waiting:
            if (entries := entries + len(tree)) > MAX_ENTRIES:
                raise self.failure("read", f"it lists more than {MAX_ENTRIES:,} files")
            for entry in tree:
                path = (*folder, (entry.raw_name or b"").decode(errors="replace"))
                if isinstance(entry, pygit2.Tree) and len(path) < _DEPTH:
                    waiting.append((path, entry))
                elif entry.filemode not in (FileMode.BLOB, FileMode.BLOB_EXECUTABLE):
                    listing.unread[path] = "it is a link, or not a file"
                elif repository.odb.read_header(entry.id)[1] > MAX_FILE_BYTES:
                    listing.unread[path] = f"it is over {MAX_FILE_BYTES // 1024} KiB"
                else:
                    listing.files[path] = blobs.get(entry.id) or blobs.setdefault(entry.id, entry.read_raw())
        return listing

    def _open(self) -> pygit2.Repository:
        return pygit2.Repository(str(self._copy), RepositoryOpenFlag.NO_SEARCH)

    def _git(self, *words: str, detached: bool = False) -> str:
        environment = {name: value for name, value in os.environ.items() if name not in _INHERITED}
        try:
            done = subprocess.run(
                ["git", f"--git-dir={self._copy}", *_SETTINGS, *words],
                cwd=self._copy.parent,
                env=environment,
                stdin=subprocess.DEVNULL,
                capture_output=True,
                timeout=TIMEOUT_SECONDS,
                start_new_session=detached,
            )
        except FileNotFoundError as error:
            raise self.failure("reach", "git is not installed") from error
        except subprocess.TimeoutExpired as error:
            raise self.failure("reach", f"it gave no answer in {TIMEOUT_SECONDS} seconds") from error
        if done.returncode:
            lines = [" ".join(line.split()) for line in done.stderr.decode(errors="replace").splitlines()]
            said = [line.removeprefix("fatal: ").rstrip(".") for line in lines if line and not line.startswith("hint:")]
            raise _GitFailed("; ".join(said[:2])[:500] or "git failed")
        return done.stdout.decode(errors="replace").strip()


def _changed(
    repository: pygit2.Repository, tree: pygit2.Tree | None, changes: Mapping[PoolPath, str | None]
) -> pygit2.Oid:
    builder = repository.TreeBuilder() if tree is None else repository.TreeBuilder(tree)
    below: dict[str, dict[PoolPath, str | None]] = {}
    for (name, *rest), text in changes.items():
        if rest:
            below.setdefault(name, {})[tuple(rest)] = text
        elif text is None:
            builder.remove(name)
        else:
            builder.insert(name, repository.create_blob(text.encode()), FileMode.BLOB)
    for name, inner in below.items():
        was = tree[name] if tree is not None and name in tree else None
        builder.insert(name, _changed(repository, was if isinstance(was, pygit2.Tree) else None, inner), FileMode.TREE)
    return builder.write()
