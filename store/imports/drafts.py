"""What each reader makes of a file."""

from typing import NamedTuple

from ..memory.model import MemoryFields


class Draft(NamedTuple):
    entry: MemoryFields
    part: str = ""  # names it within its file, from one import to the next
    quoted: str = ""  # its lines as the file has them. They date it, if it gives no date
    ended: str = ""  # why it no longer holds, as its file says
