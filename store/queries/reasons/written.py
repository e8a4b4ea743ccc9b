"""All that people wrote of the code, and how a piece of it is quoted."""

import re
from dataclasses import dataclass
from functools import cached_property

from ....base.data import grouped
from ....scanner.model import Json, without_none
from ....scanner.model.reasons import Item, Paragraph, Source, Tie
from ...scrub import scrub
from ...search.nearest import stems
from ...text import plural, printable, shortened
from ..statements import Fact
from ..wording import some
from .cues import sentences, strength

_LONGEST_QUOTE = 420  # characters, of one paragraph
_KINDS = {"library": "a library's comment", "record": "decision record"}


@dataclass(frozen=True)
class Quote:
    source: Source
    text: str  # scrubbed
    line: int | None
    ties: tuple[Tie, ...]  # those of the source that were asked about
    is_reason: bool  # it gives one, and does not merely describe
    caveat: str

    @property
    def origin(self) -> str:
        source, labels = self.source, some((tie.item.label for tie in self.ties), 2)
        kind = _KINDS.get(source.kind, source.kind)
        if source.kind == "commit":
            did = grouped((tie.how, tie.item.label) for tie in self.ties)
            deeds = (f"{how} {some(names, 2)}" for how, names in did.items())
            return ", ".join([f"commit {source.origin[:8]}", source.date, *deeds])
        if labels:
            return f"{kind} {'on' if source.is_doc else 'in'} {labels}"
        return f"{kind} “{_clean(source.title, 90)}”" if source.title else kind

    def fact(self) -> Fact:
        """A library's file is not in the project, so it is named and not linked."""
        source = self.source
        path = source.origin if source.kind not in ("commit", "library") else None
        where = f", {source.origin}:{self.line}" if source.kind == "library" else ""
        warning = "NO LONGER HOLDS: " * source.is_ended
        text = f"{warning}“{self.text}” ({self.origin}{where}{f'; {self.caveat}' if self.caveat else ''})"
        return Fact(text, None, path, self.line if path else None)

    def to_json(self) -> Json:
        place = "commit" if self.source.kind == "commit" else "path"
        fields = {"quote": self.text, "kind": self.source.kind, place: self.source.origin, "line": self.line}
        about = [tie.item.label for tie in self.ties]
        return without_none({**fields, "about": about or None, "caveat": self.caveat or None})


@dataclass
class Written:
    sources: list[Source]  # commits come newest first
    declared: set[str]  # the labels of the items that the code has now
    notes: list[str]  # on what could not be read

    def items_named(self, name: str) -> list[Item]:
        """Those that something was written of, though they may be gone. `Type::name` picks among namesakes."""
        *owners, last = re.split(r"::|\.", name)
        found = self._by_name.get(last, [])
        is_of_type = owners and owners[-1][:1].isupper()
        return [item for item in found if not is_of_type or item.owner == owners[-1]]

    def in_libraries(self, name: str) -> list[Item]:
        return [item for item in self.items_named(name) if item in self._of_libraries]

    def commits_to(self, items: list[Item]) -> list[str]:
        return list(dict.fromkeys(commit.origin for item in items for commit, _ in self._commits.get(item, ())))

    def quote(
        self, source: Source, said: list[Paragraph], ties: list[Tie], sought: frozenset[str], is_reason: bool
    ) -> Quote:
        pieces = [_clean(source.title, 200)] if source.kind == "commit" else []
        pieces += [_excerpt(_clean(each.text), sought) for each in said]
        caveat = _clean(source.caveat) or self._later_changes(source, ties)
        text = " … ".join(pieces).replace("… …", "…").replace("… …", "…")
        return Quote(source, text, said[0].line if said else None, tuple(ties), is_reason, caveat)

    def _later_changes(self, source: Source, ties: list[Tie]) -> str:
        """A commit's reason may have been overtaken."""
        if source.kind != "commit" or not ties:
            return ""
        changes = self._commits[ties[0].item]
        later = changes[: next(at for at, (commit, _) in enumerate(changes) if commit is source)]
        name, is_there = ties[0].item.label if ties[1:] else "it", ties[0].item.label in self.declared
        if ties[0].how == "removed":
            return "the code has that name again, or elsewhere" if is_there else ""
        if not later:
            return "" if is_there else f"{name} is gone since"
        last = later[0][0].origin[:8]
        if not is_there:
            return f"{name} was removed since, in {last}" if later[0][1].how == "removed" else f"{name} is gone since"
        return f"{name} changed since in {plural(len(later), 'commit')}, last in {last}"

    @cached_property
    def _commits(self) -> dict[Item, list[tuple[Source, Tie]]]:
        return grouped((tie.item, (each, tie)) for each in self.sources if each.kind == "commit" for tie in each.ties)

    @cached_property
    def _of_libraries(self) -> set[Item]:
        return {each.ties[0].item for each in self.sources if each.kind == "library"}

    @cached_property
    def _by_name(self) -> dict[str, list[Item]]:
        return grouped((item.name, item) for item in dict.fromkeys(t.item for s in self.sources for t in s.ties))


def _clean(text: str, most: int = 10_000) -> str:
    """With no mark that would end the quotation."""
    return shortened(re.sub("[“”]", '"', scrub(printable(text)).text), most)


def _excerpt(text: str, sought: frozenset[str]) -> str:
    """Of a long paragraph, the run of sentences that says most of the matter."""
    if len(text) <= _LONGEST_QUOTE:
        return text
    parts = sentences(text)

    def run_from(start: int) -> tuple[int, int]:
        end = start + 1
        while end < len(parts) and len(" ".join(parts[start : end + 1])) <= _LONGEST_QUOTE:
            end += 1
        return start, end

    def worth(run: tuple[int, int]) -> int:
        held = " ".join(parts[run[0] : run[1]])
        return len(sought & stems(held)) + 2 * strength(held)

    start, end = max(map(run_from, range(len(parts))), key=worth)
    run = shortened(" ".join(parts[start:end]), 2 * _LONGEST_QUOTE)
    return "… " * bool(start) + run + " …" * (end < len(parts))
