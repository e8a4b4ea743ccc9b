"""Decision records and other docs as paragraphs, each record with its standing."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import groupby
from pathlib import PurePosixPath

from ....scanner.model.reasons import Paragraph, Source
from ....scanner.reasons.paragraphs import paragraphs
from ....store.imports.documents import plain, read_document
from ....store.imports.records import field, has_ended
from ....store.text import shortened

_STATUS = re.compile(r"(?i)\W*status[\s*_]*[:|][\s*_]*([^|]+)")
_METADATA = re.compile(r"(?i)\W*(status|date|deciders|authors?)[\s*_]*[:|]")
_SUPERSEDES = re.compile(r"(?im)^\W*(?:status\W+\w+\W+)?(?:super[sc]edes|replaces)\W+(?:adr\W*)?(\d+)")
_NUMBER = re.compile(r"(?i)(?:adr\W?)?(\d+)(?!\d|-\d\d-)")
_HIDDEN = re.compile(r"\A---\n.*?\n---[ \t]*$|<!--.*?-->", re.S | re.M)
_IN_FORCE = re.compile(r"(?i)\W*(accepted|approved|adopted|active|implemented|decided)?\W*")


def read_page(path: str, text: str) -> list[Source]:
    """A file that holds several records, each with its own status, gives a source for each."""
    lines = _HIDDEN.sub(lambda hidden: "\n" * hidden[0].count("\n"), text).split("\n")
    said = [each._replace(text=plain(each.text)) for each in paragraphs(lines, 1)]
    statuses = [each for each in said if _STATUS.match(each.text) or each.heading.lower() == "status"]
    if len(titles := _titles_above(lines, statuses)) > 1:
        return list(_records_of_log(path, said, statuses, titles))
    title, status = next((each.heading for each in said if each.heading), ""), ""
    with suppress(ValueError):
        document = read_document(text)
        title, status = document.title or title, field(document, "status")
    return [_source(path, said, title, status)]


def with_successors(records: list[Source]) -> list[Source]:
    """Often only the new record says that it supersedes the old one."""
    successors = {
        (PurePosixPath(record.origin).parent, int(number)): record.title or record.origin
        for record in records
        if not record.caveat
        for number in _SUPERSEDES.findall("\n".join(each.text for each in record.paragraphs))
    }

    def marked(record: Source) -> Source:
        file = PurePosixPath(record.origin)
        number = _NUMBER.match(record.title) or _NUMBER.match(file.name)
        successor = successors.get((file.parent, int(number[1]))) if number and not record.is_ended else None
        return record._replace(caveat=f"superseded by {successor}", is_ended=True) if successor else record

    return list(map(marked, records))


def _source(path: str, said: list[Paragraph], title: str, status: str) -> Source:
    kept = (each for each in said if not _METADATA.match(each.text) or _SUPERSEDES.search(each.text))
    caveat = "" if _IN_FORCE.fullmatch(status) or _SUPERSEDES.search(f"status {status}") else status
    caveat = caveat and f"status: {shortened(caveat, 120)}"
    return Source("record", path, tuple(kept), (), plain(title), "", caveat, has_ended(status))


def _titles_above(lines: list[str], statuses: list[Paragraph]) -> dict[int, str]:
    """By line, the last heading before each status."""
    headings = [(at, line.strip("# ")) for at, line in enumerate(lines, 1) if re.match(r"(?i)#+ (?!status)", line)]
    above = (max((each for each in headings if each[0] < (status.line or 0)), default=None) for status in statuses)
    return dict(filter(None, above))


def _records_of_log(
    path: str, said: list[Paragraph], statuses: list[Paragraph], titles: dict[int, str]
) -> Iterator[Source]:
    for start, group in groupby(said, lambda each: max((at for at in titles if at < (each.line or 0)), default=0)):
        own = list(group)
        status = next((each.text for each in own if each in statuses), "")
        yield _source(path, own, titles.get(start, ""), found[1] if (found := _STATUS.match(status)) else status)
