"""Storage during one call. A read sees the last write to an equal key, and notes writes to keys that may be equal.

Keys that can never be equal, such as two variants, are in separate families. Each family has a version: a term that
lists the writes to it so far.
"""

from ..rust.types import NUMBERS
from .normal import cases, choice, constant, equal, items, opaque, record, sides_of, tagged
from .terms import (
    FALSE,
    NONE,
    TRUE,
    UNTOUCHED,
    Choice,
    Const,
    Items,
    Load,
    Opaque,
    Record,
    Slot,
    Tagged,
    Term,
    Written,
    is_a,
    make,
    tag_name,
)

Family = tuple[object, ...]
State = dict[Family, Term]
TIERS = "instance", "persistent", "temporary"
EVERY_FAMILY: Family = ("any",)  # within a loop that is taken to write anywhere, the version of its earlier rounds
UNSEEN_CODE: Family = ("unseen",)  # its version counts the calls so far that had an `Env` and no source
AFTER_UNSEEN_CODE = "after unseen code"  # names the version of a family that such a call may have written


def family_of(slot: Slot) -> Family:
    return slot.tier, _head(slot.key)


def _head(key: Term) -> object:
    """The ledger knows a variant by its name, whichever enum it is of."""
    if isinstance(key, Tagged):
        return "variant", key.tag if isinstance(key.tag, str) else key.tag.code or key.tag.name
    if isinstance(key, Const):
        return key.value
    return "tuple" if isinstance(key, Items) else key.type and key.type.head


def spellings_of(slot: Slot) -> tuple[Family, Family] | None:
    """Where writes to this key are noted, and where those are that may hit it under another spelling.

    A symbol or a number from the caller may be any constant one, and `Key::Of(x)` is the tuple `(symbol "Of", x)`.
    """
    key = slot.key
    if is_a(key, "Symbol"):
        shape, is_usual = None, type(key) is Const
    elif is_a(key, *NUMBERS) or (type(key) is Const and type(key.value) is int):
        shape, is_usual = "number", type(key) is Const
    elif type(key) is Tagged and key.payload:
        shape, is_usual = (tag_name(key.tag), len(key.payload)), True
    elif type(key) is Record and is_a(key, "()") and key.values and type(key.values[0]) is Const:
        shape, is_usual = (key.values[0].value, len(key.values) - 1), False
    else:
        return None
    return ("spelling", slot.tier, shape, is_usual), ("spelling", slot.tier, shape, not is_usual)


def version_in(state: State, family: Family, version: Term) -> Term:
    """`version`, unless it is from before the loop that `state` is in and holds no write that a read could see."""
    rounds = state.get(EVERY_FAMILY)
    if rounds is None or family[0] not in TIERS or type(version) in (Written, Choice):
        return version
    is_newer = type(version) is Opaque and type(rounds) is Opaque and rounds.inputs[0] in version.inputs
    return version if is_newer or version.is_vague else rounds


def holds_one_key(version: Term) -> bool:
    """It is of a family that has a single key."""
    return any(type(each) is Written and is_alone(each.key) for each in sides_of(version))


def is_alone(key: Term) -> bool:
    """It is the only key of its family."""
    return type(key) is Const or (type(key) is Tagged and not key.payload)


def plain(key: Term) -> Term:
    """Without the names of constants, which the ledger never sees."""
    if type(key) is Const:
        return constant(key.value, key.type)
    if type(key) is Tagged and key.payload:
        return tagged(key.tag, *map(plain, key.payload))
    if type(key) is Record and not key.base:
        return record(key.type, {name: plain(value) for name, value in key.fields.items()})
    return items(list(map(plain, key.elements))) if type(key) is Items and key.elements else key


def after_write(slot: Slot, content: Term, version: Term) -> Term:
    key = plain(slot.key)
    if type(version) is Written and version.key is key and not key.is_vague:
        version = version.older
    return make(Written, key, content, version)


def read(slot: Slot, version: Term) -> Term:
    """The `Option` that the slot holds in this version of its family."""
    while type(version) is Written:
        same = TRUE if is_alone(slot.key) else equal(version.key, slot.key)
        if same is TRUE:
            return version.value
        if same is not FALSE:
            break
        version = version.older
    if type(version) is not Choice:
        return make(Load, slot, version, NONE.type)
    if (found := version.cache.get(slot)) is None:
        then, otherwise = read(slot, version.then), read(slot, version.otherwise)
        is_unwritten = type(then) is Load and type(otherwise) is Load and then is not otherwise
        found = make(Load, slot, version, NONE.type) if is_unwritten else choice(version.condition, then, otherwise)
        version.cache[slot] = found
    return found


def after_repeats(state: State) -> State:
    """The code that made these changes may have run any number of times."""
    return state | {each: opaque("further calls", [version]) for each, version in state.items() if each[0] in TIERS}


def writes_in(version: Term) -> list[Written]:
    """Those that a version notes."""
    found, seen = [version], {version}
    for each in found:
        if type(each) is Written:
            older = [each.older]
        else:
            older = cases(each) if type(each) is Choice else each.inputs if type(each) is Opaque else ()
        found += [one for one in older if one not in seen]
        seen.update(older)
    return [each for each in found if type(each) is Written]


def with_rounds(version: Term, after_a_round: list[Term]) -> Term:
    """The version that a loop leaves. It notes the addresses that a round stores, which may yet be asked to sign."""
    stored = [each for each in after_a_round for write in writes_in(each) if _holds_an_address(write)]
    return opaque(version.name, [*version.inputs, *stored]) if stored and type(version) is Opaque else version


def _holds_an_address(write: Written) -> bool:
    return type(write.value) is Tagged and any(is_a(each, "Address") for each in write.value.payload)


def calls_family(address: Term, method: str | None, arguments: tuple[Term, ...]) -> Family:
    """Its version counts how often this very call was made, since each may get another reply."""
    return "calls", address, method, arguments


def times_called(version: Term) -> int:
    return version.value if type(version) is Const and isinstance(version.value, int) else int(version is not UNTOUCHED)
