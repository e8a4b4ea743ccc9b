"""Terms for a step that is read alone, with no glossary to look a name up in."""

from collections.abc import Callable, Hashable
from functools import cached_property

from ..behaviour import Behaviour
from ..flow.steps import Call, Loop, Summary, inner_steps, steps_under
from ..flow.terms import Choice, Const, Param, Round, Term
from ..trace.glossary import Glossary
from ..trace.names import Names, bare
from ..trace.phrases import Phrase, Phrases

_VAGUE = frozenset(("value", "val", "result", "res", "ret", "data", "tmp", "temp", "self"))
LEFT_OUT = "…"
_LONGEST = 120  # characters of a term without a telling name


class _PlainNames(Glossary):
    """Two values of one name need not be told apart."""

    def placeholder(self, identity: Hashable, name: str, define: Callable[[], str] | None) -> str:
        return name


def _loop_depths(summary: Summary) -> dict[Round, int]:
    """How many loops stand around each, those of its callers too."""
    depths, entered = dict[Round, int](), set[Summary]()
    waiting = [(step, 0) for step in summary.steps]
    for step, depth in waiting:
        if isinstance(step, Loop):
            depths.setdefault(step.round, depth)
        if isinstance(step, Call) and step.summary not in entered:
            entered.add(step.summary)
            waiting += ((each, depth) for each in step.summary.steps)
        else:
            waiting += ((each, depth + isinstance(step, Loop)) for each in inner_steps(step))
    return depths


class PlainPhrases(Phrases):
    def __init__(self, entry: Behaviour) -> None:
        parameters = [each.name for each in entry.parameters]
        super().__init__(Names(entry.names, entry.summary, parameters), _PlainNames(parameters))
        self._entry = entry
        self.counters = {each: self.names.counter(depth) for each, depth in _loop_depths(entry.summary).items()}

    def short(self, term: Term) -> Phrase:
        return self._telling(bare(term), super().short(term))

    def whole(self, term: Term) -> Phrase:
        return self._telling(bare(term), super().whole(term))

    def _choice(self, choice: Choice) -> Phrase:
        """Both arms may have set one variable."""
        then = self.short(choice.then)
        is_one = then.text.isidentifier() and then == self.short(choice.otherwise)
        return then if is_one else super()._choice(choice)

    def _telling(self, term: Term, phrase: Phrase) -> Phrase:
        """In place of a name that says nothing: what the term is made of, or else what a helper calls it."""
        if isinstance(term, Param | Const) or not (phrase.text in _VAGUE or LEFT_OUT in phrase.text):
            return phrase
        spelt = self.spelt_out(term)
        fits = spelt.text not in _VAGUE and len(spelt.text) <= _LONGEST
        if fits and LEFT_OUT not in spelt.text:
            return spelt
        names = self.names.given(term), self._passed_as.get(term), self.names.nearest(term)
        if name := next((each for each in names if each and each not in _VAGUE), None):
            return Phrase(name)
        kind = term.type and term.type.name
        return spelt if fits else Phrase(f"{kind} {{ {LEFT_OUT} }}" if kind and kind[0].isupper() else LEFT_OUT)

    @cached_property
    def _passed_as(self) -> dict[Term, str]:
        found: dict[Term, str] = {}
        for call in steps_under(self._entry.summary.steps):
            if isinstance(call, Call) and call.summary.function:
                for argument, parameter in zip(call.arguments, call.summary.body.parameters, strict=False):
                    if parameter.name not in _VAGUE:
                        found.setdefault(bare(argument), parameter.name)
        return found
