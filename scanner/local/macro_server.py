"""Runs a built macro in the toolchain's macro server, the one that rust-analyzer uses. It speaks lines of JSON."""

import json
import os
import re
import subprocess
import weakref
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from ..rust.procedural import NotExpanded, Output
from ..rust.token_stream import CLOSERS, OPENERS
from .processes import kill, time_limit

MOST_SECONDS = 20
MOST_BYTES = 32 << 20  # of one reply
PROTOCOLS = (5, 6)  # Rust 1.82 and later
_NONE = 0xFFFF_FFFF
_SUBTREE, _LITERAL, _PUNCT, _IDENT = range(4)
_INTEGER, _FLOAT = 3, 4
# The kinds of quoted literals, by their prefix and quote. A raw one has its count of `#` in the second byte.
_QUOTED = {"b'": 1, "'": 2, '"': 5, 'r"': 6, 'b"': 7, 'br"': 8, 'c"': 9, 'cr"': 10}
_OPENING = {kind: opening for opening, kind in _QUOTED.items()}
_QUOTED_LITERAL = re.compile(r"""([bc]?r?)(#*)(["'])(.*)\3\2(\w*)""", re.S)
_NUMBER = re.compile(r"(0x[\da-fA-F_]+|0[ob][\d_]+|[\d_]+(\.[\d_]*)?([eE][+-]?[\d_]+)?)(\w*)")

FlatTree = dict[str, list[Any]]


class MacroServer:
    """Started on first use, and again after a macro has killed it. A forked worker starts its own."""

    def __init__(self, program: Path) -> None:
        self._program = program
        self._processes: dict[int, subprocess.Popen[bytes]] = {}
        weakref.finalize(self, _stop, self._processes)

    def protocol(self) -> int:
        return self._ask("ApiVersionCheck", {})

    def expand(
        self, library: Path, name: str, arguments: list[str] | None, given: list[str], env: dict[str, str]
    ) -> Output:
        request = {
            "lib": str(library),
            "env": list(env.items()),
            "current_dir": env["CARGO_MANIFEST_DIR"] if os.path.isdir(env["CARGO_MANIFEST_DIR"]) else None,
            "macro_name": name,
            "attributes": None if arguments is None else _flat(arguments, 1),
            "macro_body": _flat(given, 1 + len(arguments or ())),
            "has_global_spans": {"def_site": 0, "call_site": 0, "mixed_site": 0},
        }
        reply = self._ask("ExpandMacro", request)
        if "Ok" not in reply:
            raise NotExpanded(f"panicked: {reply['Err']}", is_final=True)
        return _joined(_tokens(reply["Ok"], 0, _closers([*(arguments or ()), *given])))

    def _ask(self, verb: str, request: object) -> Any:
        try:
            process = self._process()
            assert process.stdin and process.stdout
            with time_limit(process, MOST_SECONDS) as is_late, suppress(BrokenPipeError):
                process.stdin.write(json.dumps({verb: request}).encode() + b"\n")
                process.stdin.flush()
                start = f'{{"{verb}":'.encode()
                while 0 < len(line := process.stdout.readline(MOST_BYTES)) < MOST_BYTES:
                    if start in line and line.endswith(b"\n"):  # a macro may print, too
                        return json.loads(line[line.index(start) :])[verb]
                if line:
                    _stop(self._processes)
                    raise NotExpanded(f"wrote over {MOST_BYTES >> 20} MiB", is_final=True)
        except (OSError, ValueError) as error:
            _stop(self._processes)
            raise NotExpanded(f"could not be run: {error}", is_final=False) from error
        _stop(self._processes)
        raise NotExpanded(f"did not end in {MOST_SECONDS} seconds" if is_late() else "crashed", is_final=False)

    def _process(self) -> subprocess.Popen[bytes]:
        if os.getpid() not in self._processes:
            env = os.environ | {"RUST_ANALYZER_INTERNALS_DO_NOT_USE": "this is unstable"}  # it asks for this
            # On Windows it finds the compiler's libraries only on PATH.
            env["PATH"] = os.pathsep.join([str(self._program.parents[1] / "bin"), env.get("PATH", "")])
            pipe, nowhere = subprocess.PIPE, subprocess.DEVNULL
            self._processes[os.getpid()] = subprocess.Popen(
                [self._program], stdin=pipe, stdout=pipe, stderr=nowhere, env=env, start_new_session=True
            )
        return self._processes[os.getpid()]


def _stop(processes: dict[int, subprocess.Popen[bytes]]) -> None:
    if process := processes.pop(os.getpid(), None):
        with suppress(OSError), process:
            kill(process)


def _closers(words: list[str]) -> dict[int, int]:
    """The span of each group's end, by that of its start. `syn` forgets the first of these."""
    found: dict[int, int] = {}
    waiting: list[int] = []
    for span, word in enumerate(words, 1):
        if word in OPENERS:
            waiting.append(span)
        elif word in CLOSERS and waiting:
            found[waiting.pop()] = span
    return found


def _flat(words: list[str], first_span: int) -> FlatTree:
    """The server's form: a table for each kind of token, and each group as a range of `token_tree`."""
    tree: FlatTree = {name: [] for name in ("subtree", "literal", "punct", "ident", "token_tree", "text")}
    groups: list[tuple[list[int], list[int]]] = [([0, 0, 0], [])]  # its two spans and its kind, and its members
    open_groups = [0]
    for span, word in enumerate(words, first_span):
        head, members = groups[open_groups[-1]]
        if word in OPENERS:
            members.append(len(groups) << 2 | _SUBTREE)
            open_groups.append(len(groups))
            groups.append(([span, span, OPENERS.index(word) + 1], []))
        elif word not in CLOSERS:
            members += _leaves(tree, word, span)
        elif open_groups[1:]:
            head[1] = span
            open_groups.pop()
    for head, members in groups:
        tree["subtree"] += *head, len(tree["token_tree"]), len(tree["token_tree"]) + len(members)
        tree["token_tree"] += members
    return tree


def _leaves(tree: FlatTree, word: str, span: int) -> list[int]:
    def add(tag: int, table: str, *fields: int) -> int:
        tree[table] += span, *fields
        return (len(tree[table]) // (len(fields) + 1) - 1) << 2 | tag

    def text(value: str) -> int:
        tree["text"].append(value)
        return len(tree["text"]) - 1

    if quoted := _QUOTED_LITERAL.fullmatch(word):
        kind = _QUOTED.get(quoted[1] + quoted[3], 0) | len(quoted[2]) << 8
        return [add(_LITERAL, "literal", text(quoted[4]), kind, text(quoted[5]) if quoted[5] else _NONE)]
    if word[0].isdigit() and (number := _NUMBER.fullmatch(word)):
        kind = _FLOAT if number[2] or number[3] else _INTEGER
        return [add(_LITERAL, "literal", text(number[1]), kind, text(number[4]) if number[4] else _NONE)]
    if word[0] == "'" and word[1:]:
        return [add(_PUNCT, "punct", ord("'"), 1), add(_IDENT, "ident", text(word[1:]), 0)]
    if word[0].isidentifier():
        return [add(_IDENT, "ident", text(word.removeprefix("r#")), int(word.startswith("r#")))]
    return [add(_PUNCT, "punct", ord(char), int(at < len(word))) for at, char in enumerate(word, 1)]


def _tokens(tree: FlatTree, group: int, closers: dict[int, int]) -> Iterator[tuple[str, int, bool]]:
    """Each with its span, and whether the next one is joined to it."""
    opening, _, kind, first, last = tree["subtree"][5 * group : 5 * group + 5]
    if kind:
        yield OPENERS[kind - 1], opening, False
    for member in tree["token_tree"][first:last]:
        at, tag = member >> 2, member & 3
        if tag == _SUBTREE:
            yield from _tokens(tree, at, closers)
        elif tag == _PUNCT:
            span, char, is_joint = tree["punct"][3 * at : 3 * at + 3]
            yield chr(char), span, bool(is_joint)
        elif tag == _IDENT:
            span, text, is_raw = tree["ident"][3 * at : 3 * at + 3]
            yield "r#" * is_raw + tree["text"][text], span, False
        else:
            span, text, literal, suffix = tree["literal"][4 * at : 4 * at + 4]
            yield _literal(tree["text"][text], literal) + ("" if suffix == _NONE else tree["text"][suffix]), span, False
    if kind:
        yield CLOSERS[kind - 1], closers.get(opening) or opening, False


def _literal(text: str, kind: int) -> str:
    opening, hashes = _OPENING.get(kind & 0xFF), "#" * (kind >> 8)
    return f"{opening[:-1]}{hashes}{opening[-1]}{text}{opening[-1]}{hashes}" if opening else text


def _joined(tokens: Iterator[tuple[str, int, bool]]) -> Output:
    output: list[tuple[str, int]] = []
    is_open = False
    for text, span, is_joint in tokens:
        is_operator = len(text) == 1 and text in "-+*/%^&|=!<>@.:?~"
        if is_open and (output[-1][0] == "'" or (is_operator and output[-1][0] not in ",;#")):
            output[-1] = output[-1][0] + text, output[-1][1]
        else:
            output.append((text, span))
        is_open = is_joint
    return output
