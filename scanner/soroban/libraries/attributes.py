"""Attributes on functions: OpenZeppelin's run a check before the body, and unknown ones may run anything."""

import re

from ...effects import facts
from ...effects.effects import Unseen
from ...effects.frame import Frame
from ...effects.universe import SYMBOL
from ...effects.values import Value
from ...rust.foreign import is_standard
from ...rust.items import Attribute, Foreign, Function
from ...rust.modules import STANDARD_CRATES, Module
from ...rust.types import Type
from .table import is_pure

UNKNOWN_CRATE = "an absent crate"
_OWNABLE = ("stellar_access::ownable", "stellar_ownable")  # each module had a crate of its own before 0.4
_ROLES = ("stellar_access::access_control", "stellar_access_control")
_PAUSABLE = ("stellar_contract_utils::pausable", "stellar_pausable")
# For each attribute: where its check is, the check, and whether the account that it names must sign.
GUARDS = {
    "only_owner": (_OWNABLE, "enforce_owner_auth", False),
    "only_admin": (_ROLES, "enforce_admin_auth", False),
    "only_role": (_ROLES, "ensure_role", True),
    "only_any_role": (_ROLES, "ensure_role", True),
    "has_role": (_ROLES, "ensure_role", False),
    "has_any_role": (_ROLES, "ensure_role", False),
    "when_paused": (_PAUSABLE, "when_paused", False),
    "when_not_paused": (_PAUSABLE, "when_not_paused", False),
}
_MACRO_CRATE = re.compile(r"stellar_(\w+_)?macros?")


def macro_crate(module: Module, path: tuple[str, ...]) -> str | None:
    """The crate that an attribute or a derive comes from; None if it is the compiler's, the SDK's or harmless."""
    if is_standard(path[0]) and path[0] not in module.imports:
        return None
    found = module.resolve(path, "macro")
    crate = found.path[0] if isinstance(found, Foreign) else None
    if crate == "soroban_sdk" or crate in STANDARD_CRATES or (crate and is_pure(crate)):
        return None
    if path[-1] in GUARDS and not crate:  # by `#[macro_use]`
        crate = next(filter(is_openzeppelin, module.crate.externs), None)
    return crate or UNKNOWN_CRATE


def is_openzeppelin(crate: str | None) -> bool:
    return bool(crate and _MACRO_CRATE.fullmatch(crate))


def run_attributes(frame: Frame, arguments: list[Value]) -> None:
    body = frame.summary.body
    for attribute in body.attributes:
        crate = macro_crate(body.module, attribute.path)
        if crate is None:
            continue
        if not (is_openzeppelin(crate) and attribute.path[-1] in GUARDS and _run_guard(frame, attribute, arguments)):
            frame.record(Unseen(f"#[{attribute.path[-1]}]", (crate,)), body.origin.line)
            frame.facts |= facts.UNSEEN


def _run_guard(frame: Frame, attribute: Attribute, arguments: list[Value]) -> bool:
    body, universe, name = frame.summary.body, frame.universe, attribute.path[-1]
    homes, function, must_sign = GUARDS[name]
    candidates = (body.module.resolve(("", *home.split("::"), function), "value") for home in homes)
    check = next((found for found in candidates if isinstance(found, Function)), None)
    if check is None:
        return False
    named = attribute.arguments.partition(",")[0].strip()
    account = next(
        (value for each, value in zip(body.parameters, arguments, strict=False) if each.name == named), universe.unknown
    )
    first, line = len(frame.summary.steps), body.origin.line

    def run(role: str) -> Value:
        """The order of the check's parameters differs between versions, so they are filled by type."""
        by_type = {
            "Env": universe.derived(0, Type("Env")),
            "Address": account,
            "Symbol": universe.constant(role, SYMBOL),
        }
        given = [by_type.get(str(each.type), universe.unknown) for each in frame.machine.body(check).parameters]
        return frame.machine.call(frame, check, {}, given, line)

    frame.fork([(0, lambda role=role: run(role)) for role in re.findall(r'"([^"]*)"', attribute.arguments) or [""]])
    if must_sign:
        frame.machine.host.method(frame, "require_auth", [account], [], line)
    for step in frame.summary.steps[first:]:
        step.attribute = name
    return True
