"""One version of an entry point, ready to be compared."""

from collections.abc import Mapping, Sequence
from functools import cached_property

from ..behaviour import Behaviour
from ..flow.interpreter.frame import Diverged, Frame
from ..flow.interpreter.machine import Machine
from ..flow.normal import tuple_of
from ..flow.steps import Site, Summary, summaries_under
from ..flow.terms import ENV, Param, Term, make
from ..rust.items import Function, Impl
from ..rust.types import resolve_type
from ..soroban.directory import Directory
from ..soroban.graph.functions import body_hash
from .actions import Actions
from .forms import Forms


class Side:
    def __init__(self, behaviour: Behaviour, earlier: "Side | None" = None, names: Sequence[str] | None = None) -> None:
        """With the `earlier` version, what is only named anew gets the labels that it had there.

        `names` are those of that version's parameters, where nothing else is left of it.
        """
        self.behaviour, self._earlier = behaviour, earlier
        self._names = [each.name for each in earlier.behaviour.parameters] if earlier else names
        self.summaries = summaries_under(behaviour.summary)
        self.functions = list(dict.fromkeys(each.function for each in self.summaries if each.function))

    @cached_property
    def actions(self) -> Actions:
        forms = Forms(self._positions(), self.helpers, self._earlier.actions.forms if self._earlier else None)
        return Actions(self.behaviour.summary, self.behaviour.site, forms)

    @cached_property
    def helpers(self) -> Mapping[str, str]:
        """For each function's name, a label that outlasts a renaming."""
        own = {each.name: body_hash(each) for each in self.functions[1:]}
        return (
            own | {name: label for name, label in self._earlier.helpers.items() if name in own}
            if self._earlier
            else own
        )

    def _positions(self) -> dict[str, int]:
        """Callers know a parameter by its position. Where some came or went, its name says more."""
        names = [each.name for each in self.behaviour.parameters]
        before = names if self._names is None else self._names
        if len(before) == len(names):
            return {name: at for at, name in enumerate(names)}
        return {name: before.index(name) if name in before else len(before) + at for at, name in enumerate(names)}

    def alone(self, function: Function, earlier: "Side | None" = None) -> "Side":
        return Side(on_its_own(function, self.behaviour.machine, self.behaviour.directory), earlier)


def on_its_own(function: Function, machine: Machine, directory: Directory) -> Behaviour:
    """A helper on arguments of its own. Its result includes what it makes of those that it borrows."""
    owner = function.owner
    own_type = resolve_type(owner.type, owner.module, owner.generics) if isinstance(owner, Impl) else None
    generics = {"Self": own_type and own_type._replace(generic=False)}
    summary, parameters = machine.run_entry(function, generics)
    if any(each.mutable for each in summary.body.parameters):
        frame = Frame(machine, summary := Summary(None, summary.body), generics, {})
        declared = [(each.name, frame.type(each.type)) for each in summary.body.parameters]
        given: list[Term] = [ENV if kind == ENV.type else make(Param, name, kind) for name, kind in declared]
        try:
            result = machine.call(frame, function, dict(generics), given, function.origin.line)
            borrowed = [
                each for each, parameter in zip(given, summary.body.parameters, strict=True) if parameter.mutable
            ]
            summary.value = tuple_of([result, *borrowed])
        except Diverged:
            summary.value = None
    site = Site(*function.origin[:2])
    return Behaviour(function.qualified, site, parameters, summary, directory, machine)
