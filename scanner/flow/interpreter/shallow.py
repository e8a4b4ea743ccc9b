"""Finds what each function calls, for which the declared result of most callees is as good as running them."""

from ...rust.items import Enum, Function, Impl, Struct, Trait
from ...rust.modules import LoadedCrate
from ...rust.types import Type, member_types, resolve_type, substitute
from ..normal import unknown
from ..steps import Summary
from ..terms import Term
from .frame import Frame
from .functions import Closure, Uncalled
from .machine import Host, Machine


class ShallowMachine(Machine):
    """It enters a callee only where the caller may decide what that calls: through a type or a function as a value."""

    def __init__(self, crate: LoadedCrate, host: Host) -> None:
        super().__init__(crate, host, is_thrifty=True)
        self._stubs: dict[Function, Summary | None] = {}
        self._concrete: dict[Type, bool] = {}

    def call(
        self,
        frame: Frame,
        function: Function,
        generics: dict[str, Type | None],
        arguments: list[Term],
        line: int,
        propagates: bool = False,
    ) -> Term:
        if function not in self._stubs:
            self._stubs[function] = Summary(function, self.body(function)) if self._stands_alone(function) else None
        stub = self._stubs[function]
        if stub is None or any(isinstance(each, Closure | Uncalled) for each in arguments):
            return super().call(frame, function, generics, arguments, line, propagates)
        frame.summary.resolved.add((line, function))
        frame.summary.ran[stub] = None
        for at, parameter in enumerate(stub.body.parameters[: len(arguments)]):
            if parameter.mutable:
                arguments[at] = unknown(arguments[at].type)
        return unknown(substitute(stub.body.returns, generics, self.impls))

    def _stands_alone(self, function: Function) -> bool:
        """One that is declared inside another is run only from there."""
        owner = function.owner
        if not function.has_body or function.module.is_block or isinstance(owner, Trait):
            return False
        body = self.body(function)
        if body.generics or (isinstance(owner, Impl) and owner.generics):
            return False
        declared = [each.type for each in body.parameters] + ([body.returns] if body.written_returns else [])
        own = {"Self": resolve_type(owner.type, owner.module)} if owner else {}
        return all(self._is_concrete(substitute(each, own, self.impls)) for each in declared)

    def _is_concrete(self, kind: Type | None) -> bool:
        """No trait object or function is anywhere in it."""
        if kind is None or kind.generic or isinstance(kind.head, Trait):
            return False
        if kind not in self._concrete:
            self._concrete[kind] = True  # it may hold itself
            head = kind.head
            holders = [head] if isinstance(head, Struct) else head.variants if isinstance(head, Enum) else []
            members = (member for each in holders for member in member_types(each).values())
            self._concrete[kind] = all(map(self._is_concrete, (*kind.arguments, *members)))
        return self._concrete[kind]
