"""Each generated line of a note carries its checksum, so that any clone can tell it from what a person typed.

One for each line rather than one for the block: git then merges the checksums wherever it merges the text.
"""

import re
import zlib
from functools import lru_cache

# These lines get no checksum. Only ever add to them: in existing vaults, one that is taken out would pass for typed.
_SECTIONS = (
    "Also, Authority, Authorization, Connections, Decisions, Docs, Fields, Findings, Interface, Inventory, Memories, "
    "Open tasks, Scripts, Signature, Storage, Uses, Variants, Warnings"
)
_CONNECTIONS = (
    "Defines, Defined in, Writes, Written by, Reads, Read by, Extends, Extended by, Calls, Called by, Emits, "
    "Emitted by, Raises, Raised by, Imports, Imported by, Depends on, Needed by, Deployed as, Deployment of, Deploys, "
    "Deployed by, Tests, Tested by, Documents, Documented in, Mentions, Mentioned in, Includes, Part of"
)
_SCAFFOLDING = frozenset(
    [
        *(f"## {title}" for title in _SECTIONS.split(", ")),
        *(f"**{title}**" for title in _CONNECTIONS.split(", ")),
        *("", ">", "| Function | Who may call it | Writes | Moves |", "| --- | --- | --- | --- |"),
    ]
)

FOOTER = re.compile(r"<!-- checksums:((?: [0-9a-f]{5})+) -->")  # those of the front matter and of the heading
_CHECKSUM = re.compile(r" ?<!--([0-9a-f]{5})-->")
_STYLE = b" \t\r\n\\\"'>|-"  # what formatters and Obsidian's property editor change


def with_checksums(head: str, auto: str) -> str:
    """The auto block as it is written. `head` is the generated front matter."""
    heading, *lines = auto.split("\n")
    entries = re.split(r"\n(?=\S)", head)
    footer = f"<!-- checksums: {' '.join(map(checksum, [*entries, heading]))} -->"
    return "\n".join([heading, *map(_with_checksum, lines), "", footer])


def checksum(text: str) -> str:
    return f"{zlib.crc32(unstyled(text)) & 0xFFFFF:05x}"


def unstyled(text: str) -> bytes:
    return text.encode(errors="replace").translate(None, _STYLE)


def without_checksums(line: str) -> str:
    return _CHECKSUM.sub("", FOOTER.sub("", line)) if "<!--" in line else line


def is_intact(line: str) -> bool:
    found = _CHECKSUM.findall(line)
    return bool(found) and checksum(_CHECKSUM.sub("", line)) in found


def is_scaffolding(line: str) -> bool:
    """A heading, an empty line or the like, which says nothing by itself."""
    return line.strip() in _SCAFFOLDING or not line.strip("|- ")


@lru_cache(maxsize=8192)
def _with_checksum(line: str) -> str:
    if line in _SCAFFOLDING:
        return line
    comment = f"<!--{checksum(_CHECKSUM.sub('', line) if '<!--' in line else line)}-->"
    return f"{line[:-1]}{comment} |" if line.startswith("|") and line.endswith("|") else f"{line} {comment}"
