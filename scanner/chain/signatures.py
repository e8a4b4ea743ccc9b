"""Would a call written against one signature still work against another?"""

from dataclasses import dataclass

from msgspec import convert

from ..model import FunctionNode, Graph, Json, NamedType
from .decoding import Reader, breaks
from .shapes import Scope, Type, parse, source_scope, spec_scope


@dataclass(frozen=True, slots=True)
class Signature:
    names: list[str]
    params: list[Type]
    returns: Type

    def __str__(self) -> str:
        return ", ".join(f"{name}: {kind}" for name, kind in zip(self.names, self.params, strict=True))


def source_signature(graph: Graph, function: FunctionNode) -> Signature:
    return _signature(function.params, function.returns, source_scope(graph, function))


def spec_signatures(interface: Json) -> dict[str, Signature]:
    scope = spec_scope(interface)
    return {
        each["name"]: _signature(convert(each["params"], list[NamedType]), each.get("returns"), scope)
        for each in interface["functions"]
    }


def breaking_changes(old: Signature, new: Signature, sdk: int | None) -> list[str]:
    if len(old.params) != len(new.params):
        return [_other_parameters(old, new)]
    if old.names != new.names and sorted(old.names) == sorted(new.names):
        return [f"its parameters were `({old})` and are now in the order `({new})`"]
    pairs = zip(new.names, old.params, new.params, strict=True)
    found = [each for name, was, now in pairs for each in breaks(was, now, Reader(sdk), f"the parameter `{name}`")]
    if found and old.names != new.names:  # they may have shifted, so one place need not be one parameter
        return [_other_parameters(old, new)]
    found += breaks(old.returns, new.returns, Reader(sdk, is_output=True), "its result")
    return list(dict.fromkeys(each.text for each in found if each.effect != "lose"))


def renamed_parameters(old: Signature, new: Signature) -> list[str]:
    return [f"`{was}` is now `{now}`" for was, now in zip(old.names, new.names, strict=False) if was != now]


def _other_parameters(old: Signature, new: Signature) -> str:
    gained = ", ".join(f"`{name}`" for name in new.names if name not in old.names)
    lost = ", ".join(f"`{name}`" for name in old.names if name not in new.names)
    if bool(gained) == bool(lost):
        return f"it took `({old})` and now takes `({new})`"
    return f"it now also takes {gained}" if gained else f"it no longer takes {lost}"


def _signature(declared: list[NamedType], result: str | None, scope: Scope) -> Signature:
    params = [(each.name, parse(each.type, scope)) for each in declared]
    if params and params[0][1].name == "Env":
        del params[0]
    returns = parse(result or "()", scope)
    if returns.name == "Result":  # an error traps or is caught by `try_`, with or without it
        returns = returns.arguments[0] if returns.arguments else Type("?")
    names = [name.removeprefix("mut ").removeprefix("r#").lstrip("_") for name, _ in params]
    return Signature(names, [kind for _, kind in params], returns)
