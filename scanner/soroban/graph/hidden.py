"""Names the crate or macro that hides code from the scan, so that a person can vouch for it once."""

from ...flow.steps import Unseen
from ...rust.items import Foreign, Item, MacroCall, Path
from ...rust.modules import LoadedCrate, Module
from ...rust.types import Type
from ..contract import Entry
from ..libraries.attributes import UNKNOWN_CRATE, macro_crate
from ..libraries.derives import derives


def hidden_by(entry: Entry) -> list[str]:
    crates = entry.contract.declared.struct.module.crate.closure()
    calls = {(effect.step.name, effect.step.owner, effect.step.follows) for effect in entry.all(Unseen)}
    named = {each for name, owner, follows in calls for each in _sources(owner, crates) or ([] if follows else [name])}
    return sorted(named or {name for name, _, _ in calls})


def _sources(owner: Path | Type | None, crates: list[LoadedCrate]) -> list[str]:
    if isinstance(owner, Type):
        return _sources(tuple(owner.head.split("::")), crates) if isinstance(owner.head, str) else _macros(owner.head)
    if not owner:
        return []
    if any(Foreign(owner[:1]) in crate.externs.values() for crate in crates):
        return [owner[0]]
    crate = next((crate for crate in crates if crate.rust_name == owner[0]), None)
    if crate is None:
        return []
    if crate.is_library or not owner[1:]:
        return [owner[0]]
    # The project's own module lacks the name, so one of the macros in it must define it.
    module, _ = crate.root.resolve_prefix(("crate", *owner[1:]), "value")
    if not isinstance(module, Module):
        return []
    return [source for item in [*crate.items, *crate.unexpanded] if item.module is module for source in _macros(item)]


def _macros(item: Item) -> list[str]:
    """The crates of the procedural macros that may add code to `item`."""
    paths = [item.path] if isinstance(item, MacroCall) else [each.path for each in item.attributes]
    found = [*((path[-1], macro_crate(item.module, path)) for path in paths), *derives(item)]
    known = [crate for _, crate in found if crate and crate != UNKNOWN_CRATE]
    return known or [name for name, crate in found if crate]  # beside a derive, an unknown attribute is its option
