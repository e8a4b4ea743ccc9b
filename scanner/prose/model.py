"""Docs, decisions, scripts and tasks, with the names that they mention."""

from typing import NamedTuple

from ..model import Node, Problem


class Mention(NamedTuple):
    name: str
    member: str | None
    line: int


class Deploy(NamedTuple):
    wasm: str
    network: str | None
    line: int


class Piece(NamedTuple):
    """A doc, a decision, a script or a task."""

    node: Node
    mentions: tuple[Mention, ...] = ()
    links: tuple[tuple[str, int], ...] = ()  # Rust files, with the line that links to each
    deploys: tuple[Deploy, ...] = ()


class Prose(NamedTuple):
    pieces: list[Piece]
    problems: list[Problem]
