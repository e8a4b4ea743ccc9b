"""The long terms of one trace, each under a name of its own.

Which of two terms called `amount` becomes `amount#2` is known only once all is written: the one that a reader meets
first keeps the plain name. Until then a name is one private-use character, padded to its width.
"""

import re
from collections import Counter
from collections.abc import Callable, Hashable, Iterable

from ..model.traces import NamedTerm

_FIRST, _LAST = 0xF0000, 0x10FFFF
_PADDING = "\ue000"
_PLACEHOLDER = re.compile(f"([{chr(_FIRST)}-{chr(_LAST)}]){_PADDING}*")


class Glossary:
    def __init__(self, taken: Iterable[str]) -> None:
        self._entries: list[tuple[str, Callable[[], str] | None]] = []
        self._placeholders: dict[Hashable, str] = {}
        self._uses = Counter(taken)
        self._names: dict[int, str] = {}  # by entry
        self._undefined: list[tuple[str, Callable[[], str]]] = []
        self._definitions: dict[str, NamedTerm] = {}

    def placeholder(self, identity: Hashable, name: str, define: Callable[[], str] | None) -> str:
        """With no `define`, a step introduces the name: a loop its element, or a call its reply."""
        if identity not in self._placeholders:
            if _FIRST + len(self._entries) > _LAST:
                return "…"
            self._placeholders[identity] = chr(_FIRST + len(self._entries)).ljust(len(name), _PADDING)
            self._entries.append((name, define))
        return self._placeholders[identity]

    def plain_name(self, text: str) -> str | None:
        """The name that `text` stands for, if it is one placeholder."""
        found = _PLACEHOLDER.fullmatch(text)
        return self._entries[ord(found[1]) - _FIRST][0] if found else None

    def spell(self, text: str) -> NamedTerm:
        """`text` with its final names."""
        defined: dict[str, None] = {}

        def name(found: re.Match[str]) -> str:
            at = ord(found[1]) - _FIRST
            plain, define = self._entries[at]
            if at not in self._names:
                self._uses[plain] += 1
                self._names[at] = plain if self._uses[plain] == 1 else f"{plain}#{self._uses[plain]}"
                self._undefined += [(self._names[at], define)] if define else []
            if define:
                defined[self._names[at]] = None
            return self._names[at]

        return NamedTerm(_PLACEHOLDER.sub(name, text), tuple(defined))

    def definitions(self) -> dict[str, NamedTerm]:
        """Of every name that was spelt, and of those that their definitions use."""
        while self._undefined:
            self.define_those_met()
        return self._definitions

    def define_those_met(self) -> None:
        met, self._undefined = self._undefined, []
        self._definitions |= {name: self.spell(define()) for name, define in met}
