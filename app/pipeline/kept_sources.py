"""Earlier states of the work tree's code, kept by name in the user's cache. Keeping one needs no scan.

A file that is as HEAD has it is left to git, so only the others are copied, and searched for secrets.
"""

import hashlib
from contextlib import suppress
from typing import TYPE_CHECKING, TypedDict

from ...base import git
from ...scanner.workspace.disk import DiskTree
from ...store import cached
from ...store.project import Project
from .stamps import code_stamp

if TYPE_CHECKING:
    from ...scanner.workspace.versions import Version

_CLEAN = "clean-sources"


class Code(TypedDict):
    commit: str
    blobs: dict[str, str]  # the ids of the files that are as in that commit
    copies: dict[str, bytes]


def code_of(project: Project, disk: DiskTree) -> Code:
    from ...scanner.workspace.commit import CommitTree, UnknownRef
    from ...scanner.workspace.versions import code_files

    files = {path: disk.read(path) for path in code_files(disk)}
    commit, blobs = "", dict[str, str]()
    with suppress(UnknownRef):
        head = CommitTree(project.root, "HEAD")
        commit = head.commit
        blobs = {path: id for path, id in head.stamps.items() if path in files and git.is_blob_of(id, files[path])}
    copies = _without_secrets(project, {path: content for path, content in files.items() if path not in blobs})
    return Code(commit=commit, blobs=blobs, copies=copies)


def keep_sources(project: Project, name: str, code: Code | None = None) -> None:
    """In place of what that name held. By default, the code as it is now."""
    cached.save(project, _file(name), code or code_of(project, DiskTree(project.root)))


def _without_secrets(project: Project, files: dict[str, bytes]) -> dict[str, bytes]:
    """As the scanner reads them. A file that was found clean is not searched again, since a hook waits for this."""
    detectors, clean = cached.load(project, _CLEAN) or (None, set[bytes]())
    digests = {path: hashlib.sha256(path.encode(errors="replace") + data).digest() for path, data in files.items()}
    is_current = detectors == code_stamp("base")
    unknown = [path for path in files if not (is_current and digests[path] in clean)]
    if not unknown:
        return files
    from ...base.secrets.redact import redact_file
    from ...base.text import decode_for_editing

    redacted: dict[str, bytes] = {}
    for path in unknown:
        text, encoding = decode_for_editing(files[path])
        if (safe := redact_file(path, text)) != text:
            redacted[path] = safe.encode(encoding, "surrogateescape")
    cached.save(project, _CLEAN, (code_stamp("base"), {digests[path] for path in files.keys() - redacted.keys()}))
    return files | redacted


def kept_sources(project: Project, name: str, disk: DiskTree) -> "Version | None":
    """The work tree with that code in place of its own. None if it is not kept, or git has dropped its commit."""
    from ...scanner.workspace.commit import CommitTree, UnknownRef
    from ...scanner.workspace.versions import with_code

    code: Code | None = cached.load(project, _file(name))
    if code is None:
        return None
    files = {path: disk.read(path) for path in code["blobs"]}
    if edited := [path for path, id in code["blobs"].items() if not git.is_blob_of(id, files[path])]:
        try:
            commit = CommitTree(project.root, code["commit"])
            if any(commit.stamps.get(path) != code["blobs"][path] for path in edited):  # its submodule is gone
                return None
            files |= {path: commit.read(path) for path in edited}
        except UnknownRef:
            return None
    return with_code(disk, files | code["copies"])


def forget_sources(project: Project, name: str) -> None:
    cached.remove(project, _file(name))


def keep_look(project: Project, scanned_at: str, code: Code | None = None) -> None:
    """The code that a person has seen."""
    keep_sources(project, look_name(scanned_at), code)


def look_name(scanned_at: str) -> str:
    return f"look {scanned_at}"


def _file(name: str) -> str:
    return f"code-{hashlib.sha256(name.encode(errors='replace')).hexdigest()[:16]}"
