"""Our text in files that are not settings: a marked block, a TOML table, or the whole file."""

import re
import tomllib
from dataclasses import dataclass

_FENCED = re.compile(r"(?ms)^(```|~~~).*?^\1")
_SHELLS = re.compile(r"#!.*\b(?:ba|da|z|k|a)?sh\b.*\n")


@dataclass(frozen=True)
class Block:
    """Lines between two markers, at the end of the file."""

    file: str
    body: str
    marker: str = "<!-- stellar-memory:{} -->"

    def add(self, text: str) -> str:
        block = f"{self.marker.replace('{}', 'begin', 1)}\n{self.body}{self.marker.replace('{}', 'end', 1)}\n"
        span = self._span(text)
        return text[: span[0]] + block + text[span[1] :] if span else self._placed(text, block)

    def remove(self, text: str) -> str:
        span = self._span(text)
        return _cut(text, *span) if span else text

    def _placed(self, text: str, block: str) -> str:
        return _appended(text, block)

    def _span(self, text: str) -> tuple[int, int] | None:
        unquoted = _FENCED.sub(lambda fenced: "." * len(fenced[0]), text)
        pattern = re.escape(self.marker).replace(r"\{\}", "(begin|end)", 1)
        marks = list(re.finditer(rf"(?m)^[ \t]*{pattern}[ \t\r]*(?:\n|\Z)", unquoted))
        if marks and [mark[1] for mark in marks] != ["begin", "end"]:
            line = text.count("\n", 0, marks[0].start()) + 1
            raise ValueError(f"its stellar-memory markers, from line {line}, do not pair up")
        return (marks[0].start(), marks[1].end()) if marks else None


@dataclass(frozen=True)
class ScriptBlock(Block):
    """A block at the top of a shell script, where an `exit` or `exec` below cannot skip it."""

    def remove(self, text: str) -> str:
        span = self._span(text)
        if span is None:
            return text
        rest = text[: span[0]] + text[span[1] :]
        return "" if rest == "#!/bin/sh\n" else rest

    def _placed(self, text: str, block: str) -> str:
        text = text or "#!/bin/sh\n"
        shebang = _SHELLS.match(text)
        if text.startswith("#!") and not shebang:
            raise ValueError("it is not a shell script, so have it run `stellar-memory scan --offline --quiet` itself")
        at = shebang.end() if shebang else 0
        return text[:at] + block + text[at:]


@dataclass(frozen=True)
class Table:
    """A TOML table at the end of the file. It has no end marker, since hosts append their own tables before one.

    It is appended as text so that removing it restores the file: tomlkit leaves a blank line and regroups `[[tables]]`.
    """

    file: str
    keys: tuple[str, str]
    body: str

    @property
    def lines(self) -> str:
        return f"[{'.'.join(self.keys)}]\n{self.body}"

    def add(self, text: str) -> str:
        if self._value(text) is None:
            text = _appended(text, self.lines)
            self._value(text)  # an inline table cannot be added to
        return text

    def remove(self, text: str) -> str:
        at = text.find(self.lines)
        is_as_written = self._value(text) == self._value(self.lines) and at >= 0
        return _cut(text, at, at + len(self.lines)) if is_as_written else text

    def _value(self, text: str) -> object:
        tables = tomllib.loads(text)
        if not isinstance(tables.get(self.keys[0], {}), dict):
            raise ValueError(f"{self.keys[0]} is not a table")
        return tables.get(self.keys[0], {}).get(self.keys[1])


@dataclass(frozen=True)
class WholeFile:
    """A file that is ours for as long as it keeps its first line."""

    file: str
    content: str

    def add(self, text: str) -> str:
        if text and not self._is_ours(text):
            raise ValueError("it holds something other than what `install` writes")
        return self.content

    def remove(self, text: str) -> str:
        return "" if self._is_ours(text) else text

    def _is_ours(self, text: str) -> bool:
        return text.partition("\n")[0] == self.content.partition("\n")[0]


def _appended(text: str, lines: str) -> str:
    return (text.removesuffix("\n") + "\n\n" if text else "") + lines


def _cut(text: str, start: int, end: int) -> str:
    before = text[:start]
    return (before[:-1] if before.endswith("\n\n") else before) + text[end:]
