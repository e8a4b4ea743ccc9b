"""An answer, and how it is laid out as text."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from ....scanner.model import Json, Node
from ....scanner.model.symbols import Symbol
from ..statements import Fact, Section
from ..wording import full_label, one_line, some

# The most facts of a section: in the first passage, and in the others.
_CUTS = (None, None), (40, 20), (20, 10), (14, 5), (10, 5), (8, 3), (6, 2), (5, 1), (3, 1)
# The name that a fact starts with: an event's topics, a word before a comma, or all before the first mark.
_HEAD = re.compile(r"\(.*?\)|\S+(?=, )|.*?(?=[:;(]\s| = | \(| in[ :]| holds |\.?$)", re.S)


@dataclass(frozen=True)
class Passage:
    title: str
    node: Node | None
    sections: list[Section]
    symbol: Symbol | None = None  # its subject, where that is no node

    @property
    def subject_id(self) -> str | None:
        return self.node.id if self.node else self.symbol.id if self.symbol else None

    def lines(self, most: int | None = None, *, is_tight: bool = False) -> list[str]:
        """A section that is cut still names the rest. Tight lines are for a model, which pays for each space."""
        heading = f"{self.title}  ({self.node.id})" if self.node else self.title
        lines, indent = ([self.subject_id or self.title], "") if is_tight else ([heading], "  ")
        for section in self.sections:
            cut = most if most and len(section.facts) > most + 1 else len(section.facts)
            shown, rest = section.facts[:cut], section.facts[cut:]
            lines += [indent + section.title, *(f"{indent * 2}{fact}" for fact in shown)]
            if rest:
                names = map(_name, rest)
                lines.append(f"{indent * 2}and {len(rest)} more: {some(names, 24)}")
        return [line.replace("  [", " [") for line in lines] if is_tight else lines

    def to_json(self) -> Json:
        return {"title": self.title, "sections": [section.to_json() for section in self.sections]}


@dataclass(frozen=True)
class Answer:
    reading: str = ""  # how the question was read
    passages: list[Passage] = field(default_factory=list[Passage])
    is_story: bool = False  # all that is known was asked for, so it may be long
    is_quoted: bool = False  # it holds people's own words


def _name(fact: Fact) -> str:
    head = _HEAD.match(fact.text)
    return one_line(head[0] if head else fact.text, 50)


def passage(subject: Node | str, sections: Iterable[Section]) -> Passage:
    """About a node, or under a title. Sections with nothing to say are left out."""
    told = [section for section in sections if section.facts]
    return Passage(subject, None, told) if isinstance(subject, str) else Passage(full_label(subject), subject, told)


def answer_text(passages: Sequence[Passage], budget: int | None = None, *, is_tight: bool = False) -> str:
    """Within a budget, every section is shortened before any is dropped, and the first passage last of all."""

    def laid_out(cuts: tuple[int | None, int | None], is_tight: bool) -> str:
        told = (each.lines(cuts[bool(at)], is_tight=is_tight) for at, each in enumerate(passages))
        return "\n\n".join(map("\n".join, told))

    fitting = (cuts for cuts in _CUTS if budget is None or len(laid_out(cuts, False)) <= budget)
    return laid_out(next(fitting, _CUTS[-1]), is_tight)
