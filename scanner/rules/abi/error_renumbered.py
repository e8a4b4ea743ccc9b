from collections.abc import Iterator
from dataclasses import replace

from ...chain.versions import Upgrade, named
from ...model import ErrorCode, ErrorNode, Finding, RaisesEdge, Rule

RULE = Rule(
    "abi-error-renumbered",
    "abi",
    "warn",
    "An error has another number",
    "Callers see only an error's number. Clients and contracts built for the old numbers take one failure for "
    "another. Listing the variants in a new order, or renaming one, is harmless.",
    "Give each variant its old number back, and new variants new numbers.",
)
EXAMPLE = """
  #[contracterror]
- pub enum Error { Paused = 1, Denied = 2 }
+ pub enum Error { Denied = 1, Paused = 2 }
  pub fn enter(env: Env) -> Result<(), Error> {
      Err(Error::Denied)
  }
"""


def check(upgrade: Upgrade) -> Iterator[Finding]:
    new = upgrade.new
    for was in upgrade.old.errors:
        now = _successor(upgrade, was)
        if now is None or not (moved := renumbered(was.variants, now.variants)):
            continue
        raises = new.uses(now, RaisesEdge)
        raises = [edge for edge in raises if moved.keys() & set(edge.variants or moved)]
        harms = {f"`{name}` {old}>{code}": f"`{name}` from {old} to {code}" for name, (old, code) in moved.items()}
        message = f"`{now.title}` has been renumbered since {upgrade.baseline}: {', '.join(harms.values())}."
        message += f" Callers of {named(new.users(raises))} would misread the failure." if raises else ""
        about = "" if was.id == now.id else was.id
        yield replace(RULE.finding(now, message, new.raised(raises, moved), about), harms=harms)


def renumbered(old: list[ErrorCode], new: list[ErrorCode]) -> dict[str, tuple[int, int]]:
    before = {(each.name, each.code) for each in old}
    codes = {name: code for name, code in sorted(before, key=str) if code is not None}
    return {
        each.name: (codes[each.name], each.code)
        for each in new
        if each.name in codes and each.code is not None and (each.name, each.code) not in before
    }


def _successor(upgrade: Upgrade, was: ErrorNode) -> ErrorNode | None:
    """The same enum; or, if it was renamed, moved or merged, the one that has gained most of its variants."""
    if same := upgrade.new.graph.get(was.id, ErrorNode):
        return same

    def gained(now: ErrorNode) -> int:
        return len(_names(was) & _names(now) - _names(upgrade.old.graph.get(now.id, ErrorNode)))

    return max((now for now in upgrade.new.errors if gained(now) * 2 > len(_names(was))), key=gained, default=None)


def _names(error: ErrorNode | None) -> set[str]:
    return {each.name for each in error.variants} if error else set()
