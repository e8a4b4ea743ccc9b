"""A pool's git repository. It is never checked out: files are read from, and committed to, a bare copy in the cache.

Only `git` itself talks to the pool, so the user's credentials work as they do everywhere else.
"""

import os
import shutil
from collections.abc import Generator, Mapping
from contextlib import closing, contextmanager
from functools import cache
from typing import NamedTuple

import filelock

from ...base import git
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
_NEXT = "refs/pool/next"
_UNTRANSLATED = {"LANGUAGE": "en"}  # `push` recognises one error by its English words


class PoolFailure(Failure):
    error = "pool_unavailable"


class Listing(NamedTuple):
    tip: str | None  # None in a new pool
    files: dict[PoolPath, bytes]
    unread: dict[PoolPath, str]  # each with the cause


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
            except git.GitError:
                # If the pool answers, the fault is in our copy: it is damaged, or names objects by another hash.
                listed = self._git(f"--git-dir={os.devnull}", "ls-remote", "--", self.pool.url)
                self._start_copy("sha256" if len(listed.partition("\t")[0]) == 64 else "sha1")
                return self._fetched()
        except (git.GitError, OSError) as error:
            raise self.failure("read", str(error)) from error

    def push(self, tip: str | None, changes: Mapping[PoolPath, str | None], message: str) -> str | None:
        """One commit on top of `tip`; a file given as None is removed. Returns git's complaint, if it was refused."""
        try:
            try:
                self._push(tip, changes, message)
            except git.GitError as error:
                if tip or "hash algorithm" not in str(error):
                    raise
                # An empty pool reveals its hash algorithm only at a push.
                self._start_copy("sha256" if self._git("rev-parse", "--show-object-format") == "sha1" else "sha1")
                self._push(tip, changes, message)
        except git.GitError as error:
            return str(error)
        return None

    def failure(self, verb: str, cause: str) -> PoolFailure:
        message = (
            f"Could not {verb} the pool {self.pool.name} ({self.pool.url}): {cause.rstrip('.')}. Nothing is lost. "
            "Check its address and your access (`git init --bare PATH` makes a new one), then run `sync` again."
        )
        return PoolFailure(without_credentials(message), pool=self.pool.name)

    def _start_copy(self, object_format: str) -> None:
        shutil.rmtree(self._copy, ignore_errors=True)
        self._git("init", "-q", "--bare", "--template=", f"--object-format={object_format}")

    def _fetched(self) -> Listing:
        if not self._copy.exists():
            self._start_copy("sha1")
        # A pattern, unlike a name, may match nothing: a new pool has no branch.
        self._git("fetch", "-q", "--prune", "--no-tags", "--", self.pool.url, f"+refs/heads/{BRANCH}*:{_TIP}*")
        if not (tip := self._git("for-each-ref", "--format=%(objectname)", _TIP)):
            return Listing(None, {}, {})
        with closing(git.Objects(self._copy, bare=True)) as objects:
            return self._listed(objects, tip)

    def _listed(self, objects: git.Objects, tip: str) -> Listing:
        listing = Listing(tip, {}, {})
        waiting: list[tuple[PoolPath, str]] = [((), tip)]
        entries_of, read = cache(objects.entries), cache(objects.read)  # one object may stand at many paths
        entries = 0
        for folder, tree in waiting:
            if (entries := entries + len(entries_of(tree))) > MAX_ENTRIES:
                raise self.failure("read", f"it lists more than {MAX_ENTRIES:,} files")
            for entry in entries_of(tree):
                path = (*folder, entry.name.encode(errors="surrogateescape").decode(errors="replace"))
                if entry.is_folder and len(path) < _DEPTH:
                    waiting.append((path, entry.id))
                elif not entry.is_file:
                    listing.unread[path] = "it is a link, or not a file"
                elif len(content := read(entry.id, MAX_FILE_BYTES + 1)) > MAX_FILE_BYTES:
                    listing.unread[path] = f"it is over {MAX_FILE_BYTES // 1024} KiB"
                else:
                    listing.files[path] = content
        return listing

    def _push(self, tip: str | None, changes: Mapping[PoolPath, str | None], message: str) -> None:
        self._git("-c", "core.ignoreCase=false", "fast-import", "--quiet", "--force", stdin=_script(tip, changes))
        words = "commit-tree", *(("-p", tip) if tip else ()), "-m", message, f"{_NEXT}^{{tree}}"
        try:
            commit = self._git(*words)
        except git.GitError:  # git knows no name for this user
            commit = self._git("-c", "user.name=stellar-memory", "-c", "user.email=", *words)
        # A kill that reached the receiving git would leave its lock in the pool. No prompt needs the terminal.
        self._git("push", "-q", "--", self.pool.url, f"{commit}:refs/heads/{BRANCH}", detached=self.pool.is_local)

    def _git(self, *words: str, stdin: bytes = b"", detached: bool = False) -> str:
        command = ["-C", str(self._copy.parent), f"--git-dir={self._copy}", *_SETTINGS, *words]
        try:
            output = git.call(command, _UNTRANSLATED, stdin=stdin, timeout=TIMEOUT_SECONDS, detached=detached)
        except git.GitError as error:
            if error.code is None:
                raise self.failure("reach", str(error)) from error
            raise
        return output.decode(errors="replace").strip()


def _script(tip: str | None, changes: Mapping[PoolPath, str | None]) -> bytes:
    """For `git fast-import`, which writes any number of files in one process. Only the commit's tree is used."""
    lines = [f"commit {_NEXT}", "committer <> 0 +0000", "data 0", *([f"from {tip}"] if tip else [])]
    for path, text in changes.items():
        name = '"' + "".join(f"\\{byte:03o}" for byte in "/".join(path).encode()) + '"'
        lines += [f"D {name}"] if text is None else [f"M 100644 inline {name}", f"data {len(text.encode())}", text]
    return "".join(f"{line}\n" for line in lines).encode()
