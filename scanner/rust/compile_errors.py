"""Signs that a choice of features does not compile."""

import re
from collections import Counter

from .items import Constant, Enum, Function, Struct, Trait
from .modules import LoadedCrate


def compile_errors(crate: LoadedCrate) -> set[str]:
    """What its `compile_error!`s say."""
    return {call.source for each in crate.closure() for call in each.unexpanded if call.name == "compile_error"}


def name_errors(crate: LoadedCrate) -> set[str]:
    """Names that are defined twice or not at all, as when features exclude or need each other. These are guesses."""
    conditional = [each for each in crate.closure() if each.conditionals]
    return {name for each in conditional for name in _defined_twice(each) | _called_but_missing(each)}


def _defined_twice(crate: LoadedCrate) -> set[str]:
    named = [item for item in crate.items if isinstance(item, Function | Constant | Struct | Enum | Trait)]
    names = [f"{type(item).__name__} {item.qualified}" for item in named if item.name != "_"]
    for impl in crate.impls:
        # A contract's functions share one space, whichever trait they come from.
        space = impl.module.qualified, impl.type, None if impl.attribute("contractimpl") else impl.trait
        names += [f"{space} {item.name}" for item in impl.items]
    return {name for name, uses in Counter(names).items() if uses > 1}


def _called_but_missing(crate: LoadedCrate) -> set[str]:
    """Functions that a feature leaves out, and that code with no condition of its own calls."""
    missing = crate.left_out - crate.by_name.keys()
    if not missing:
        return set()
    call = re.compile(rf"(?<![\w.])(?<!fn )({'|'.join(map(re.escape, missing))})\(")
    callers = (function for function in crate.functions() if "cfg" not in function.source)
    return {
        name
        for function in callers
        for name in call.findall(function.source)
        if name not in function.module.imports and not re.search(rf"[A-Z]\w*::{re.escape(name)}\(", function.source)
    }
