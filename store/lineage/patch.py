"""The lines of a patch, as a reviewer sees them beside a change."""

from typing import NamedTuple


class PatchLine(NamedTuple):
    sign: str  # "-", "+" or " "
    number: int  # in the old version if the line is gone, else in the new
    text: str


class Excerpt(NamedTuple):
    """Hunks that lie close together, with the lines around them."""

    path: str
    line: int  # in the new version
    lines: tuple[PatchLine, ...]
    left_out: int = 0  # lines before and after these, of a long one
