"""Earlier states of the work tree's code, kept by name in the user's cache. Keeping one needs no scan."""

import hashlib

from ...scanner.workspace.disk import DiskTree
from ...scanner.workspace.versions import code_files
from ...store import cached
from ...store.project import Project
from .stamps import code_stamp

_CLEAN = "clean-sources"


def keep_sources(project: Project, name: str) -> None:
    """In place of what that name held."""
    disk = DiskTree(project.root)
    cached.save(project, _file(name), _without_secrets(project, {path: disk.read(path) for path in code_files(disk)}))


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


def kept_sources(project: Project, name: str) -> dict[str, bytes] | None:
    return cached.load(project, _file(name))


def forget_sources(project: Project, name: str) -> None:
    cached.remove(project, _file(name))


def keep_look(project: Project, scanned_at: str) -> None:
    """The code that a person has seen."""
    keep_sources(project, look_name(scanned_at))


def look_name(scanned_at: str) -> str:
    return f"look {scanned_at}"


def _file(name: str) -> str:
    return f"sources-{hashlib.sha256(name.encode(errors='replace')).hexdigest()[:16]}"
