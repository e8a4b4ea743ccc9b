from collections.abc import Iterator
from dataclasses import replace

from msgspec import convert

from ...chain.spec import unnumbered
from ...chain.subjects import Deployed
from ...chain.versions import Version
from ...model import ErrorCode, ErrorNode, Finding, Json, RaisesEdge, Rule
from .error_renumbered import renumbered

RULE = Rule(
    "abi-deployed-errors",
    "abi",
    "warn",
    "An error's number differs between source and deployment",
    "A client generated from one side takes a failure of the other side for a different error.",
    "Use the deployed numbers in source; or upgrade the contract and its clients together.",
)


def mismatches(source: Version, interface: Json) -> Iterator[tuple[ErrorNode, str]]:
    """Each error enum that both sides have, with how they disagree (empty if they do not)."""
    for error in source.errors:
        if deployed := _counterpart(error, interface):
            moved = renumbered(deployed, error.variants).items()
            yield (
                error,
                ", ".join(f"`{name}` is {here} in source and {there} on chain" for name, (there, here) in moved),
            )


def _counterpart(error: ErrorNode, interface: Json) -> list[ErrorCode] | None:
    """Of the deployed enums of this name, the one most like it: a library may have taken the name without a number."""
    namesakes = [
        convert(codes, list[ErrorCode])
        for name, codes in interface["errors"].items()
        if error.title in (name, unnumbered(name, interface))
    ]
    ours = {each.name for each in error.variants}

    def likeness(codes: list[ErrorCode]) -> tuple[float, int]:
        theirs = {each.name for each in codes}
        return len(ours & theirs) / max(1, len(ours | theirs)), -len(renumbered(codes, error.variants))

    return max(namesakes, key=likeness, default=None)


def check(subject: Deployed) -> Iterator[Finding]:
    source, deployment, interface = subject
    for error, told in mismatches(source, interface):
        if told:
            moved = [each.name for each in error.variants if f"`{each.name}`" in told]
            evidence = source.raised(source.uses(error, RaisesEdge), moved)
            message = f"`{error.title}` differs from {deployment.title}: {told}."
            harms = {each: each for each in told.split(", ")}
            yield replace(RULE.finding(error, message, evidence, deployment.id), harms=harms)
