"""A text, with the views of it that detectors share. A scan passes every source file by them, so they must be quick."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property

Span = tuple[int, int]

_WORD_MASK = bytes(ord("a" if chr(byte).isalnum() or chr(byte) in "_-" else " ") for byte in range(256))
_LONG_WORD = re.compile(b"a" * 16 + b"a*")  # spelt out, `re` looks for it as a prefix: ten times as fast as a{16,}


class Sample:
    def __init__(self, text: str) -> None:
        self.text = text
        self.lowered = text.replace("İ", "I").lower()  # the one letter that would become two, and shift the rest

    @cached_property
    def long_spans(self) -> list[Span]:
        """Runs of 16 or more letters, digits, `_` and `-`. Every generated secret has one."""
        mask = self.text.encode("ascii", "replace").translate(_WORD_MASK)
        return [found.span() for found in _LONG_WORD.finditer(mask)]

    @cached_property
    def long_words(self) -> str:
        return " ".join({self.text[start:end] for start, end in self.long_spans})


Detector = Callable[[Sample], Iterable[Span]]


def pattern(needs: str, regex: str, keep_if: Callable[[str], object] = lambda _: False) -> Detector:
    """`needs` lists, with `|` between, lower-case text of which a match holds one: most patterns are never compiled.

    The `it` group, where there is one, is the part to remove.
    """
    hints = needs.split("|")

    def detect(sample: Sample) -> Iterator[Span]:
        if any(map(sample.lowered.__contains__, hints)):
            for found in re.finditer(regex, sample.text):
                part = "it" if "it" in found.re.groupindex else 0
                if not keep_if(found[part]):
                    yield found.span(part)

    return detect
