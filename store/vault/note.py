"""One note: front matter, the generated block, and everything else, which is a person's."""

import re
from dataclasses import dataclass, field

from ...base.dates import sortable
from ...base.secrets.redact import redact_name
from ...base.text import decode_for_editing
from . import front_matter
from .checksums import FOOTER
from .front_matter import OWNED, Fields, key_of

OPEN = "<!-- stellar-memory:auto -->"
CLOSE = "<!-- /stellar-memory:auto -->"
INVITATION = "## Notes\n\n<!-- Anything you write below is yours. stellar-memory will never overwrite it. -->"
TAG = "stellar-memory"
KINDS = (
    *("project", "crate", "contract", "function", "storage", "type", "error", "event", "asset", "module", "test"),
    *("doc", "decision", "script", "task", "deployment", "feature"),
)
MAX_FRONT_MATTER = 100_000  # characters; more is kept as text

_OUR_TAGS = {TAG, *(f"kind/{kind}" for kind in KINDS)}
_INVITATION = re.compile(r"(?:^## Notes\s*)?^<!-- Anything you write below[^\n>]*-->[ \t\r]*", re.MULTILINE)
_MARKER_OR_FENCE = re.compile(rf"^(?:({OPEN})|({CLOSE}))[ \t\r]*$|^ {{0,3}}(```+|~~~+)(.*)$", re.MULTILINE)
_FRONT = re.compile(r"\s*---[ \t\r]*\n(.*?)^(?:---|\.\.\.)[ \t\r]*$", re.DOTALL | re.MULTILINE)
_BLOCK_START = re.compile(r"\s*(?:# |Moved to |> \[!|<{7}|\Z)")  # anything else between two markers is a person's
CONFLICT = re.compile(r"^(<{7}|\|{7}|={7}|>{7})(?: .*|\r)?$", re.MULTILINE)


@dataclass(slots=True)
class Note:
    fields: Fields = field(default_factory=Fields)
    outside: str = ""  # all of the body but the auto block
    auto: str = ""  # what stood between the markers
    generated: bool = False  # by a scan, as against written by hand
    damaged: bool = False  # a scan wrote it, but its block can no longer be told from the rest
    other_side: "Note | None" = None  # of a merge conflict; its text and keys are in this one already

    @property
    def human(self) -> str:
        return _INVITATION.sub("", self.outside, count=1).strip("\r\n") if self.outside != INVITATION else ""

    @property
    def has_human_parts(self) -> bool:
        return bool(self.human or self.own_tags or any(key_of(lines) not in OWNED for lines in self.fields.values()))

    @property
    def own_tags(self) -> list[str]:
        return [tag for tag in front_matter.strings(self.fields, "tags") if tag not in _OUR_TAGS]

    def scalar(self, key: str) -> str | None:
        return front_matter.scalar(self.fields, key)

    def first_seen(self) -> str | None:
        """In a form that sorts, however a person wrote it. None if it cannot be told."""
        try:
            return sortable(self.scalar("first_seen") or "") or None
        except ValueError:
            return None

    def first_seen_fault(self) -> str:
        """Why its date is not used; empty if it is, or if it has none."""
        try:
            sortable(self.scalar("first_seen") or "")
        except ValueError as error:
            return str(error)
        return ""

    def absorb(self, other: "Note") -> None:
        """Take in all that is a person's in `other`. Doing so twice changes nothing."""
        dates = [date for note in (self, other) if (date := note.first_seen())]
        for key in ("tags", "former_ids"):
            if values := front_matter.strings(self.fields, key) + front_matter.strings(other.fields, key):
                self.fields[key] = front_matter.list_lines(key, list(dict.fromkeys(values)))
        self.add_text(other.human)
        for key, lines in other.fields.items():
            if self.fields.setdefault(key, lines) != lines and key not in OWNED:
                self.add_text(f"```yaml\n{lines}\n```")  # one key cannot hold both values
        if dates:
            self.fields["first_seen"] = date_line("first_seen", min(dates))

    def adopt(self) -> None:
        """A node now claims this hand-written file. The person's own `title` or `summary` moves into the text."""
        for key in [key for key, lines in self.fields.items() if key_of(lines) in OWNED and key != "tags"]:
            self.add_text(f"```yaml\n{self.fields.pop(key)}\n```")

    def remember_id(self) -> None:
        """Its id is about to change. The old one is to resolve in every clone."""
        former = [*front_matter.strings(self.fields, "former_ids"), self.scalar("id") or ""]
        self.fields["former_ids"] = front_matter.list_lines("former_ids", list(dict.fromkeys(filter(None, former))))

    def add_text(self, text: str) -> None:
        mine = self.human
        if not text.strip() or f"\n{text}\n" in f"\n{mine}\n":
            return
        if not mine.strip() or f"\n{mine}\n" in f"\n{text}\n":
            self.outside = f"{INVITATION}\n\n{text}"
        else:
            self.outside += f"\n\n{text}"


def date_line(key: str, date: str) -> str:
    return f"{key}: {date}" if re.fullmatch(r"[\d:.TZ-]+\w", date) else front_matter.line(key, date)


def decode(raw: bytes) -> tuple[str, str]:
    """The text and its kind of line end. Bytes that are not UTF-8 survive a later `encode` unchanged."""
    text, _ = decode_for_editing(raw)
    first = re.search(r"\r\n?|\n", text)
    line_end = first[0] if first else "\n"
    return text.replace("\r\n", "\n").replace(line_end, "\n") if line_end != "\n" else text, line_end


def encode(text: str, line_end: str = "\n") -> bytes:
    return text.replace("\n", line_end).encode("utf-8", "surrogateescape")


def compose(head: str, auto: str, note: Note, kind: str) -> str:
    """`head` is the front matter that describes the node; the dates and all that people added come from `note`."""
    former = front_matter.strings(note.fields, "former_ids")
    if (redacted := list(map(redact_name, former))) != former:
        note.fields["former_ids"] = front_matter.list_lines("former_ids", redacted)
    kept = [note.fields[key] for key in ("first_seen", "former_ids") if key in note.fields]
    tags = front_matter.list_lines("tags", list(dict.fromkeys([TAG, f"kind/{kind}", *note.own_tags])))
    front = "\n".join([head, *kept, tags, *[lines for lines in note.fields.values() if key_of(lines) not in OWNED]])
    return f"---\n{front}\n---\n\n{OPEN}\n{auto}\n{CLOSE}\n\n{note.outside or INVITATION}\n"


def parse(text: str) -> Note:
    note, ours = _parse(text)
    if note.generated and "<<<<<<<" in text and not _conflicts_are_whole(text, ours):
        sides = _sides(text)
        if sides:
            note, other = _parse(sides[0])[0], _parse(sides[1])[0]
            note.absorb(other)
            note.other_side = other
    return note


def _parse(text: str) -> tuple[Note, tuple[int, int] | None]:
    """The note, and where its auto block lies in `text`."""
    front, start = _front(text)
    note = Note(front_matter.split(front))
    block = _block(text, start)
    note.generated = block is not None or TAG in front_matter.strings(note.fields, "tags")
    if block is None:
        note.outside = text[start:].strip("\n") if text[start:].strip() else ""
        note.damaged = note.generated and "stellar-memory:auto" in note.outside
    else:
        note.auto = text[block[0] : block[1]].partition("\n")[2].rpartition("\n")[0]
        above, below = text[start : block[0]], text[block[1] :].strip("\n")
        note.outside = "\n\n".join(part for part in (below, above.strip("\n")) if part.strip())
    return note, block


def _front(text: str) -> tuple[str, int]:
    """The front matter, and where the body starts."""
    found = _FRONT.match(text, 0, MAX_FRONT_MATTER)
    if found and f"\n{OPEN}" not in found[1] and re.search(r"(?m)^[^\s:]+:(\s|$)", found[1]):
        return found[1].removesuffix("\n"), found.end()
    # One of its `---` lines is gone, and the keys still say whose note this is.
    found = re.match(r"(?:-+\n)?((?:(?:[\w-]+:(?: .*)?|[ \t]+\S.*)\n)+)(?:-+\n)?", text[:MAX_FRONT_MATTER])
    if found and re.search(r"(?m)^id: \"?[a-z]+:", found[1]):
        return found[1].removesuffix("\n"), found.end()
    return "", 0


def _block(text: str, start: int) -> tuple[int, int] | None:
    """The first pair of markers that is not quoted in a code fence."""
    opened: re.Match[str] | None = None
    fence = ""
    for found in _MARKER_OR_FENCE.finditer(text, start):
        opening_marker, _, fence_mark, after_fence = found.groups("")
        if fence:
            if fence_mark.startswith(fence) and not after_fence.strip():
                fence = ""
        elif fence_mark:
            if not opened and "`" not in after_fence:
                fence = fence_mark
        elif opening_marker:
            opened = found
        elif opened:
            inner = text[opened.end() : found.start()]
            # If our closing marker is gone, this one is quoted in a person's text.
            is_ours = _BLOCK_START.match(inner) or FOOTER.search(inner) or "\n**Source:** `" in inner
            if is_ours and not re.search(r"(?m)^(## Notes\r?$|<!-- Anything you write below)", inner):
                return opened.start(), found.end()
            opened = None
    return None


def _conflicts_are_whole(text: str, block: tuple[int, int] | None) -> bool:
    """Each conflict lies within the auto block, which is about to be replaced, or below it, for a person to settle."""
    if block is None or CONFLICT.search(text, 0, block[0]):
        return False
    signs = [found[1][0] for found in CONFLICT.finditer(text, *block)]
    return signs.count("<") == signs.count(">")


def _sides(text: str) -> tuple[str, str] | None:
    """Both versions of a file with merge conflicts."""
    ours: list[str] = []
    theirs: list[str] = []
    follows = {"": "<", "<": "|=", "|": "=", "=": ">"}  # after each conflict marker, those that may come next
    state, conflicts = "", 0
    for line in text.split("\n"):
        if CONFLICT.fullmatch(line) and line[0] in follows[state]:
            state, conflicts = line[0].replace(">", ""), conflicts + 1
            continue
        if state in ("", "<"):
            ours.append(line)
        if state in ("", "="):
            theirs.append(line)
    return ("\n".join(ours), "\n".join(theirs)) if conflicts and not state else None
