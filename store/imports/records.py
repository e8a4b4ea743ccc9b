"""A decision record, as Nygard, MADR and adr-tools write one."""

import re
from contextlib import suppress
from pathlib import PurePath

from ...base.dates import sortable
from ..memory.markdown import headline
from ..memory.model import LIMITS, MemoryFields
from ..scrub import scrub
from ..text import printable, shortened
from .documents import Document, Section, pieces, plain
from .drafts import Draft

_DECISION = re.compile(r"(?i)(?:\d+\. *)?(?:the )?decisions?(?: outcome)?:?")
_ENDED = re.compile(r"(?i)\b(?:super[sc]eded|deprecated|obsolete|withdrawn|replaced by)\b")
_NOT_DECIDED = re.compile(r"(?i)\W*(proposed|draft|rejected)\b")
_ISO_DAY = re.compile(r"\d{4}-\d\d-\d\d")
_CUT = "\n\n(Cut short: the record has the rest.)"
_HEAD_LINES = 30


def is_record(document: Document) -> bool:
    return bool(field(document, "status")) and any(map(_is_decision, document.sections))


def read_record(document: Document, path: PurePath, problems: list[str]) -> Draft | None:
    """One memory, with the decision itself as its lesson."""
    title = next((each.headings[0] for each in document.sections if each.headings), "") if document.title else ""
    status, skipped = field(document, "status"), int(bool(title))
    decision = [each for each in document.sections if _is_decision(each)]
    rest = [each for each in document.sections if not _is_decision(each)]
    what, learned = _text(rest, skipped), _text(decision, skipped + 1)
    if not what and not learned:
        return None
    if status and "status" in document.fields:
        what = f"Status: {status}\n\n{what}"
    title = headline(str(document.fields.get("title") or title or re.sub("[-_]", " ", path.stem)))
    if undecided := _NOT_DECIDED.match(status):  # a list of titles must not show it as decided
        title = f"{shortened(title, LIMITS['title'] - 12)} ({undecided[1].lower()})"
    entry = MemoryFields(title, what or learned, learned if what else "", "decision")
    for name in ("what", "learned"):
        if len(text := getattr(entry, name)) > LIMITS[name]:
            setattr(entry, name, pieces(scrub(printable(text)).text, LIMITS[name] - len(_CUT))[0] + _CUT)
            problems.append(f"it is longer than a memory, whose `{name}` ends with a pointer to it")
    entry.created = _date(field(document, "date"), path, problems)
    quoted = "\n".join(each.text for each in document.sections)
    return Draft(entry, quoted=quoted, ended=shortened(scrub(printable(status)).text, 300) if has_ended(status) else "")


def has_ended(status: str) -> bool:
    """Superseded or deprecated, and not only in part."""
    return bool(_ENDED.search(status)) and not re.search(r"(?i)\b(?:part|not\b)", status)


def field(document: Document, name: str) -> str:
    """From the front matter, a section of that name, or a line near the top: `- **Status:** Accepted`."""
    if isinstance(value := document.fields.get(name), str):
        return plain(value)
    for section in document.sections:
        if section.headings and section.headings[-1].lower().rstrip(":") == name:
            return plain(section.text[:1000])
    lines = [line for section in document.sections[:4] for line in (*section.headings[-1:], *section.text.split("\n"))]
    labelled = (
        re.match(rf"(?i)[-*>|_ ]*{name}[_ ]*[:|][_ ]*([^|]+)", plain(line[:500])) for line in lines[:_HEAD_LINES]
    )
    return next((found[1].strip() for found in labelled if found), "")


def _is_decision(section: Section) -> bool:
    return any(map(_DECISION.fullmatch, section.headings))


def _text(sections: list[Section], skipped: int) -> str:
    """Each under its heading, but for the `skipped` outer levels."""
    blocks = (block for each in sections for block in (*(f"## {x}" for x in each.headings[skipped:][-1:]), each.text))
    return "\n\n".join(filter(None, blocks)) if any(each.text for each in sections) else ""


def _date(given: str, path: PurePath, problems: list[str]) -> str:
    if day := _ISO_DAY.match(given or path.name):
        with suppress(ValueError):
            return sortable(day[0])
    try:
        return sortable(given)
    except ValueError as error:
        problems.append(f"it is dated by its last change, since {error}")
        return ""
