"""What an earlier scan wrote in a note and no tracked file may hold: a secret, or words from an untracked file."""

from collections.abc import Mapping

from ...base.secrets.detectors import find
from ...base.secrets.redact import MARKER, redact, redact_name
from ...scanner.model import Node
from .catalog import Entry

PROSE_KINDS = ("doc", "decision", "script", "task")  # nothing but a file's words stands behind these


def names_secret(entry: Entry) -> bool:
    return any(find(text) for text in (entry.id, entry.title, entry.source, entry.moved_to) if text)


def redacted_twin(entry: Entry, nodes: Mapping[str, Node]) -> Node | None:
    """The node that a note described while its id or title still held the secret."""
    if node := nodes.get(redact_name(entry.moved_to or entry.id or "")):
        return node
    # A task's id is a hash of its words, and its title may have been cut short at another word.
    opening = MARKER.sub("", redact(entry.title or "")).rstrip("…")
    tasks = (node for node in nodes.values() if node.kind == "task" and node.path == entry.source)
    twins = [node for node in tasks if MARKER.search(node.title) and MARKER.sub("", node.title).startswith(opening)]
    return twins[0] if len(twins) == 1 else None
