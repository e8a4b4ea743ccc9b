"""What people wrote beside the code, in commits and in decision records, and which code each text concerns."""

from typing import Literal, NamedTuple

SourceKind = Literal["comment", "library", "commit", "record", "doc"]
How = Literal["", "added", "changed", "removed"]


class Item(NamedTuple):
    """A function, a constant, a type, a variant, a field or a module."""

    path: str
    owner: str  # the type or trait that it belongs to, or ""
    name: str

    @property
    def label(self) -> str:
        return f"{self.owner}::{self.name}" if self.owner else self.name


class Tie(NamedTuple):
    item: Item
    how: How = ""  # what a commit did to it
    code: str = ""  # the names in the lines that a comment stands at, or that a commit changed
    moved_from: str = ""  # the file that a commit took it out of


class Paragraph(NamedTuple):
    text: str
    line: int | None = None
    heading: str = ""
    is_bullet: bool = False


class Source(NamedTuple):
    """One comment, commit or page."""

    kind: SourceKind
    origin: str  # a file, or a commit's id
    paragraphs: tuple[Paragraph, ...]
    ties: tuple[Tie, ...] = ()
    title: str = ""  # a commit's subject, or a page's heading
    date: str = ""
    caveat: str = ""  # why it may no longer hold
    is_ended: bool = False  # superseded or reverted
    is_doc: bool = False  # of a comment: it describes its item as a whole
