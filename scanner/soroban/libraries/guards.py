"""Attributes on functions: OpenZeppelin's run a check before the body, and unknown ones may run anything."""

import re

from ...flow.interpreter.frame import Frame
from ...flow.normal import constant
from ...flow.steps import Call, Return, Summary, Unseen
from ...flow.terms import ENV, SYMBOL, UNIT, UNKNOWN, Term
from ...rust.items import Attribute, Function
from .attributes import GUARDS, is_openzeppelin, macro_crate


def run_attributes(frame: Frame, arguments: list[Term]) -> None:
    body = frame.summary.body
    for attribute in body.attributes:
        crate = macro_crate(body.module, attribute.path)
        if crate is None:
            continue
        if not (is_openzeppelin(crate) and attribute.path[-1] in GUARDS and _run_guard(frame, attribute, arguments)):
            frame.steps.append(Unseen(body.origin.line, f"#[{attribute.path[-1]}]", (crate,)))


def _run_guard(frame: Frame, attribute: Attribute, arguments: list[Term]) -> bool:
    body, name = frame.summary.body, attribute.path[-1]
    homes, function, must_sign = GUARDS[name]
    candidates = (body.module.resolve(("", *home.split("::"), function), "value") for home in homes)
    check = next((found for found in candidates if isinstance(found, Function)), None)
    if check is None:
        return False
    named = attribute.arguments.partition(",")[0].strip()
    account = next(
        (value for each, value in zip(body.parameters, arguments, strict=False) if each.name == named), UNKNOWN
    )
    first, line = len(frame.steps), body.origin.line

    def run(role: Term) -> Term:
        """The order of the check's parameters differs between versions, so they are filled by type."""
        by_type = {"Env": ENV, "Address": account, "Symbol": role}
        given = [by_type.get(str(each.type), UNKNOWN) for each in frame.machine.body(check).parameters]
        return frame.machine.call(frame, check, {}, given, line)

    roles = re.findall(r'"([^"]*)"', attribute.arguments) or [""]
    frame.switch([(UNKNOWN, constant(role, SYMBOL)) for role in roles], run, line)
    if must_sign:
        frame.machine.host.method(frame, "require_auth", [account], [], line)
    frame.steps[first:] = [Call(line, Summary(None, body, name, [*frame.steps[first:], Return(line, UNIT)], UNIT), ())]
    return True
