"""Who may decide. An agent that misread a memory must not be able to erase the evidence that it did."""

import os
from contextlib import suppress
from pathlib import Path

from ...base import git
from ..errors import Refused
from .model import Actor, Memory

_ANYONE_MAY = ("save", "cite", "propose")


def may(actor: Actor, action: str, memory: Memory | None = None) -> bool:
    """A verified outcome may also unpin a distilled rule, unless a person vouched for it."""
    if actor.source == "person" or action in _ANYONE_MAY:
        return True
    demotable = memory is not None and memory.origin == "distilled" and not memory.confirmed
    return actor.source == "check" and action == "unpin" and demotable


def require(actor: Actor, action: str, memory: Memory | None = None) -> None:
    if not may(actor, action, memory):
        raise Refused(f"Only a person may {action} a memory. Cite it with your reason, and ask them to.")


def agent(name: str = "") -> Actor:
    return Actor("agent", name[:60])


def person(root: str | os.PathLike[str] = ".") -> Actor:
    """Whoever is at the keyboard, by the name that their commits carry."""
    name = os.environ.get("GIT_AUTHOR_NAME")
    with suppress(git.GitError):
        name = name or git.config(Path(root), "user.name")
    return Actor("person", os.fsencode(name or "").decode(errors="replace").strip()[:60])
