"""Works out what installing or uninstalling would change, and then changes it, one whole file at a time."""

import difflib
import hashlib
import json
import os
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from ...base.atomic import write_atomically
from ...store.errors import Failure
from ...store.lock import locked
from ...store.project import Project
from .blocks import ScriptBlock
from .drafts import Draft, locate
from .hosts import Edit
from .settings import Member

_UNUSABLE = (ValueError, OSError, RuntimeError, Failure)  # RuntimeError: a loop of links, or nesting without end


class Plan:
    def __init__(self, project: Project, edits: Iterable[Edit], *, removing: bool = False) -> None:
        self.project = project
        self.removing = removing
        self.drafts: list[Draft] = []
        self.problems: dict[str, str] = {}  # by file; such a file is left alone
        self._edits: dict[Path, list[Edit]] = {}
        for edit in edits:
            for file in edit.file.split("|") if removing else [chosen_file(project, edit)]:
                try:
                    self._edits.setdefault(locate(project, file), []).append(replace(edit, file=file))
                except _UNUSABLE as error:
                    self._leave_alone(file, error)
        for path, its_edits in self._edits.items():
            try:
                self.drafts.append(self._drafted(path, its_edits))
            except _UNUSABLE as error:
                self._leave_alone(its_edits[0].file, error)

    @property
    def changes(self) -> list[Draft]:
        return [draft for draft in self.drafts if draft.action != "unchanged"]

    @property
    def remarks(self) -> list[str]:
        """Warnings about the user's own settings that override our entries or keep them from running."""
        remarks: list[str] = []
        for draft in self.drafts:
            for edit in self._edits[draft.path]:
                if isinstance(edit, Member) and edit.is_overridden(draft.text):
                    remarks.append(
                        f"{draft.name} has its own `{edit.keys[-1]}`, which was kept. Check that it is right."
                    )
                elif isinstance(edit, ScriptBlock) and draft.existed and not os.access(draft.path, os.X_OK):
                    remarks.append(f"{draft.name} is not executable, so git skips it. Run `chmod +x` on it.")
        return list(dict.fromkeys(remarks))

    def apply(self) -> None:
        if self.removing and not self.changes:
            return
        with locked(self.project):  # this also makes the personal store, by which hooks know a project with no vault
            for draft in self.changes:
                edits = self._edits[draft.path]
                try:
                    fresh = self._drafted(draft.path, edits)  # the host may have saved its settings meanwhile
                    if not self.removing:
                        self._keep_receipt(fresh, edits)
                    fresh.save(executable=isinstance(edits[0], ScriptBlock))
                except _UNUSABLE as error:
                    self.drafts.remove(draft)
                    self._leave_alone(draft.name, error)

    def _drafted(self, path: Path, edits: list[Edit]) -> Draft:
        draft = Draft(self.project, path)
        if not self.removing:
            for edit in edits:
                draft.text = edit.add(draft.text)
            draft.exists = True
        elif (stripped := _stripped(draft.text, edits)) != draft.text:
            original = _restored(self.project, path, stripped)
            draft.text = stripped if original is None else original
            draft.exists = bool(stripped) or original is not None
        return draft

    def _keep_receipt(self, draft: Draft, edits: list[Edit]) -> None:
        """Notes what removing our entries would not bring back, such as an empty `"hooks": {}`."""
        if _stripped(draft.original, edits) != draft.original:
            return  # some of our entries were there already, so this is not the file to go back to
        stripped = _stripped(draft.text, edits)
        with suppress(OSError, Failure):  # only spacing is at stake
            receipt = _receipt(self.project, draft.path, stripped)
            if draft.existed and (stripped != draft.original or not stripped):
                write_atomically(receipt, json.dumps(_repairs(stripped, draft.original)), mode=0o600)
            else:
                receipt.unlink(missing_ok=True)

    def _leave_alone(self, file: str, error: Exception) -> None:
        cause = str(error) if isinstance(error, Failure) else f"{error}. Mend it and run the command again."
        self.problems[file] = f"{file} was left alone: {cause}"


def chosen_file(project: Project, edit: Edit) -> str:
    files = edit.file.split("|")
    return next((file for file in files if (project.root / file).exists()), files[0])


def _stripped(text: str, edits: list[Edit]) -> str:
    for edit in reversed(edits):
        text = edit.remove(text)
    return text


def _repairs(stripped: str, original: str) -> list[tuple[int, int, str]]:
    """The ranges to replace in `stripped` to get `original`. Not its whole text, which may have secrets in it."""
    same = _common_prefix(stripped, original)
    tail = _common_prefix(stripped[same:][::-1], original[same:][::-1])
    now, then = stripped[same : len(stripped) - tail], original[same : len(original) - tail]
    steps = difflib.SequenceMatcher(None, now, then, autojunk=len(now) > 5000).get_opcodes()
    return [(same + start, same + end, then[a:b]) for verb, start, end, a, b in steps if verb != "equal"]


def _restored(project: Project, path: Path, stripped: str) -> str | None:
    """The file as it was before `install`, if it has not changed otherwise since."""
    try:
        for start, end, text in reversed(json.loads(_receipt(project, path, stripped).read_bytes())):
            stripped = stripped[:start] + text + stripped[end:]
    except (OSError, ValueError, TypeError):
        return None
    return stripped


def _receipt(project: Project, path: Path, stripped: str) -> Path:
    return project.cache / "install" / hashlib.sha256(ascii((str(path), stripped)).encode()).hexdigest()[:32]


def _common_prefix(one: str, other: str) -> int:
    return next((at for at, (a, b) in enumerate(zip(one, other, strict=False)) if a != b), min(len(one), len(other)))
