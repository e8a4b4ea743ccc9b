"""What a difference amounts to, and whether a protection went with it."""

from functools import lru_cache
from itertools import product
from typing import NamedTuple

from ..flow.arithmetic import number_of
from ..flow.terms import Const, Field, Is, Payload, Tagged, Term, is_a
from ..rust.items import Enum, Struct, Variant
from ..rust.types import NUMBERS
from .actions import Action
from .forms import Form
from .matching import Difference
from .roots import Root, aligned, fields_of

PROTECTIONS = ("signs", "requires", "writes", "moves", "unseen")  # code whose source is absent may be any of these
_NOUNS = {
    "signs": "signer",
    "requires": "requirement",
    "writes": "write",
    "moves": "transfer",
    "calls": "call",
    "emits": "event",
    "returns": "result",
    "extends": "extension",
    "unseen": "unseen call",
    "loop": "way out of a loop",
}
_UNTOLD = ("blurred", "carried", "helper")  # their labels do not say what they stand for
_ORDERS = ("<", "<=")
_ROUNDINGS = ("mul_div_floor", "mul_div_ceil", "/", "div_ceil", "div_euclid")
_ARITHMETIC = ("+", "-", "*", "%", "min", "max", "neg", "abs", "pow", "<<", ">>", "as", "saturate", "wrap", *_ROUNDINGS)
# Below these, another part makes the whole name another thing. Below others, it only has another value.
_NAMING = (
    "field",
    "load",
    "slot",
    "variant",
    "payload",
    "is",
    "not",
    "==",
    "!=",
    "has_key",
    "contains",
    "lookup",
    "reply",
)


class Verdict(NamedTuple):
    reason: str
    lost: bool = False
    breaks_event: bool = False


def verdict_on(found: Difference, *, is_in_doubt: bool = False) -> Verdict:
    """If it `is_in_doubt` what became of the step, it is lost only where that does not matter."""
    old, new, noun = found.old, found.new, _NOUNS[found.action.kind]
    if found.overtaken:
        return Verdict("order changed")
    if not old:
        return Verdict(f"new {noun}")
    if not new:
        if found.is_kept:
            return Verdict(f"{noun} is gone, and another stands in for it")
        return Verdict(f"{noun} is gone", _protects(old), old.kind == "emits")
    if not found.is_kept and (loss := _loss(found, old, new)):
        return Verdict(loss, lost=not (is_in_doubt and _rests_on_pairing(loss, found, old)))
    if old.kind == "emits" and (breakage := _breakage(found, old, new)):
        return Verdict(breakage, breaks_event=True)
    return Verdict(_reason(found, old, new))


def _protects(action: Action) -> bool:
    return action.kind in PROTECTIONS or action.is_for_effect


def _loss(found: Difference, old: Action, new: Action) -> str | None:
    if any(map(_drops_a_trap, found.roots)):
        return "no longer fails on overflow"
    if not _protects(old) or old.is_incidental:
        return None
    if new.may_fail_unnoticed and not old.may_fail_unnoticed:
        return f"now goes on if the {_NOUNS[old.kind]} fails"
    for role in ("signer", "payer", "payee", "key"):
        if role in found.roles and _is_another(old.roles.get(role), new.roles.get(role), is_strict=role != "key"):
            return f"{role} changed"
    if (
        old.kind == "signs"
        and "arguments" in new.roles
        and _are_fewer(old.roles.get("arguments"), new.roles["arguments"])
    ):
        return "the signature covers less"
    if old.kind == "writes" and "value" in found.roles and (part := _no_longer_written(old, new)):
        return f"no longer changes {part}"
    for was, now in found.conditions:
        if now and not was and not now.is_blurred:
            return f"{_NOUNS[old.kind]} now applies in fewer cases"
        if was and now and _is_another_test(was, now):
            is_its_own = old.own and (was is old.own or was in old.own.parts)
            return "requirement is replaced" if is_its_own else f"{_NOUNS[old.kind]} now applies in other cases"
    return None


def _rests_on_pairing(loss: str, found: Difference, old: Action) -> bool:
    """Another spelling of the same key or test would look like this too. No doubt is allowed about a signer."""
    tests = product(*([each[side] for each in found.conditions] for side in (0, 1)))
    if old.kind == "signs" or any(was and now and _are_opposite(was, now) for was, now in tests):
        return False
    if loss.endswith("fewer cases"):
        return any(was and not now for was, now in found.conditions)
    return loss.endswith(("other cases", "is replaced", "key changed"))


def _are_opposite(old: Form, new: Form) -> bool:
    was, now = ([each.digest for each in form.parts] for form in (old, new))
    if old.label in _ORDERS and new.label in _ORDERS:
        return was == now[::-1]
    if {old.label, new.label} == {"==", "!="}:
        return sorted(was) == sorted(now)
    return (old.label, was) == ("not", [new.digest]) or (new.label, now) == ("not", [old.digest])


def _drops_a_trap(root: Root) -> bool:
    old, new = root.old, root.new
    return bool(old and new and new.label.startswith(("saturate", "wrap")) and new.parts[0].digest == old.digest)


def _are_fewer(old: Form | None, new: Form) -> bool:
    return old is None or not {each.digest for each in old.parts} <= {each.digest for each in new.parts}


def _no_longer_written(old: Action, new: Action) -> str | None:
    """The part of a stored value that is now written back as it was read."""
    was, now, key = old.roles.get("value"), new.roles.get("value"), new.roles["key"]
    if not (was and now):
        return None
    if _is_stored(now, key) and not _is_stored(was, key):
        return "the value"
    before, after = fields_of(was), fields_of(now)
    kept = [name for name, value in before.items() if not _is_stored(value, key, name)]
    is_an_update = now.label.endswith("..") and _is_stored(now.parts[-1], key)
    gone = [name for name in kept if (_is_stored(after[name], key, name) if name in after else is_an_update)]
    gone = [name for name in gone if name in (_members(now.term) or [name])]
    return f"`{gone[0]}`" if gone else None


def _is_stored(value: Form, key: Form, field: str | None = None) -> bool:
    """Whether it is what the key holds, or that field of it. An absent entry may have a default."""
    if value.label == "if" and value.parts[0].label == "is Some" and _is_stored(value.parts[0].parts[0], key):
        return _is_stored(value.parts[1], key, field)
    if field:
        return value.label == f"field {field}" and _is_stored(value.parts[0], key)
    return value.label == "load" and value.parts[0].digest == key.digest


@lru_cache(1 << 12)  # values share their parts
def _is_another_test(old: Form, new: Form) -> bool:
    """And not the same test with another bound, or on a value that is worked out differently."""
    if old.label in _ORDERS and new.label in _ORDERS:
        pairs = list(zip(old.parts, new.parts, strict=True))
        if any(one.digest == other.digest for one, other in zip(old.parts, new.parts[::-1], strict=True)):
            return True
        has_its_subject = any(_are_related(one, other) and not _is_a_constant(one) for one, other in pairs)
        return not has_its_subject
    if old.label == new.label and old.label in ("and", "or"):
        pairs = aligned(old.parts, new.parts)
        if any((was if old.label == "and" else now) is None for was, now in pairs):  # it holds in fewer cases
            return True
        return any(_is_another_test(was, now) for was, now in pairs if was and now)
    if old.label != new.label and {old.label, new.label} & {"and", "or", "if"}:
        return (new.label == "and" or old.label == "or") or not _are_related(old, new)
    return (old.label != new.label and not renaming(old, new)) or _is_another(old, new, is_strict=False)


@lru_cache(1 << 12)
def _is_another(old: Form | None, new: Form | None, *, is_strict: bool) -> bool:
    """Whether it names another address, key or fact. If not `is_strict`, a value made of the same is the same."""
    if not (old and new) or old.digest == new.digest:
        return bool(old) != bool(new)
    kind = old.label.partition(" ")[0]
    if old.label.startswith(_UNTOLD) or new.label.startswith(_UNTOLD):
        return False
    if old.label == new.label == "load" or kind == "slot":  # another tier is for the rules of upgrades and lifetimes
        return not new.parts or _is_another(old.parts[0], new.parts[0], is_strict=is_strict)
    if renaming(old, new) or named_constant(Root(old, new)):
        return any(
            _is_another(one, other, is_strict=is_strict) for one, other in zip(old.parts, new.parts, strict=False)
        )
    if old.label != new.label or len(old.parts) != len(new.parts):
        return is_strict or not (_is_a_number(old) or "if" in (old.label, new.label)) or not _are_related(old, new)
    if old.label == "if":
        sides = zip(old.parts[1:], new.parts[1:], strict=True)
        return is_strict and any(_is_another(one, other, is_strict=True) for one, other in sides)
    if kind not in (*_NAMING, "list", "record", "at"):
        return False
    pairs = aligned(old.parts, new.parts) if kind in ("==", "!=") else zip(old.parts, new.parts, strict=True)
    return any(_is_another(one, other, is_strict=is_strict) for one, other in pairs)


def _is_a_constant(form: Form) -> bool:
    return isinstance(form.term, Const)


def _is_a_number(form: Form) -> bool:
    return number_of(form.term) is not None or is_a(form.term, *NUMBERS) or form.label.partition(" ")[0] in _ARITHMETIC


def _are_related(old: Form, new: Form) -> bool:
    """Two numbers that are fixed, or two values that are made of something in common."""
    if old.digest == new.digest or old.is_blurred or new.is_blurred:
        return True
    return (_is_a_constant(old) and _is_a_constant(new)) or not _sources(old).isdisjoint(_sources(new))


def _sources(whole: Form) -> set[str]:
    found, waiting, seen = set[str](), [whole], {whole}
    for form in waiting:
        kind = form.label.partition(" ")[0]
        if kind == "load":
            found.add(form.parts[0].digest)
        elif kind in ("field", "reply", "carried"):
            found.add(form.label)
        elif not form.parts and not _is_a_constant(form):
            found.add(form.digest)
        else:
            waiting += (each for each in form.parts if each not in seen)
            seen.update(form.parts)
    return found


def _breakage(found: Difference, old: Action, new: Action) -> str | None:
    """A listener filters by topics, and decodes the data by its shape."""
    for role, noun in (("topics", "topics"), ("data", "fields")):
        if role in found.roles and _has_another_shape(old.roles[role], new.roles[role]):
            return f"{noun} changed"
    return "fields changed" if old.head != new.head else None


def _has_another_shape(old: Form, new: Form) -> bool:
    if old.digest == new.digest:
        return False
    if any(each.label.startswith(("list", "record")) for each in (old, new)):
        if old.label != new.label or len(old.parts) != len(new.parts):
            return not (old.label.endswith("..") or new.label.endswith(".."))
        was = [each.digest for each in old.parts]
        is_shuffled = sorted(was) == sorted(each.digest for each in new.parts)
        return is_shuffled or any(map(_has_another_shape, old.parts, new.parts))
    kinds = [each.term.type and each.term.type.name for each in (old, new)]
    if (all(kinds) and kinds[0] != kinds[1]) or (
        old.label != new.label and old.label.startswith(("variant", "const '"))
    ):
        return True
    return not _is_a_number(old) and _is_another(old, new, is_strict=False)


def _reason(found: Difference, old: Action, new: Action) -> str:
    if found.roots and named_constant(found.roots[0]):
        return "constant changed"
    if found.roots and renaming(*found.roots[0][:2]):
        return "stored name changed"
    if old.head != new.head:
        return "method changed" if old.kind in ("calls", "moves") else f"{_NOUNS[old.kind]} changed"
    if not found.conditions and list(found.roles) == ["error"]:
        return "error changed"
    root = found.roots[0]
    if not (root.old and root.new):
        if found.conditions:
            return f"{_NOUNS[old.kind]} now applies in {'more' if root.old else 'fewer'} cases"
        return (
            "now removes the entry"
            if old.kind == "writes" and "value" not in new.roles
            else f"{_NOUNS[old.kind]} changed"
        )
    labels = root.old.label, root.new.label
    if root.is_a_matter_of_time:
        return "now reads at another time"
    if labels[0] != labels[1] and (all(each in _ROUNDINGS for each in labels) or _are_opposite_roundings(*labels)):
        return "rounding changed"
    kinds, around = [each.partition(" ")[0] for each in labels], root.around[0].label if root.around else ""
    if found.conditions and not found.roles and old.own and new.own and old.own.digest == new.own.digest:
        return "condition changed"
    if _are_opposite(root.old, root.new):
        return "comparison is turned round"
    if all(each in _ORDERS for each in kinds) or (around in _ORDERS and "const" in kinds):
        return "bound changed"
    if any(each in _ARITHMETIC for each in (*kinds, around)):
        return "formula changed"
    role = next((role for role, roots in found.roles.items() if any(each.key == root.key for each in roots)), None)
    if role is None:
        return "requirement changed" if old.kind == "requires" else "condition changed"
    return f"{'loop' if role in ('variable', 'round') else role.rstrip(' 0123456789')} changed"


def _are_opposite_roundings(old: str, new: str) -> bool:
    return old.replace("floor", "ceil") == new.replace("floor", "ceil")


def renaming(old: Form | None, new: Form | None) -> tuple[str, str] | None:
    """The two names of a variant or a field, if the declaration of each version has only its own."""
    if not (old and new) or type(old.term) is not type(new.term):
        return None
    if old.label == new.label == "if":  # the same field of one value or another
        names = (renaming(*pair) for pair in zip(old.parts, new.parts, strict=True) if pair[0].digest != pair[1].digest)
        first = next(names, None)
        return first if first and all(each == first for each in names) else None
    (was, before), (now, after) = _declared(old.term), _declared(new.term)
    if not (before and after and _is_one_type(before, after)):
        return None
    return (was, now) if was not in _names_in(after) and now not in _names_in(before) else None


def _declared(term: Term) -> tuple[str, Enum | Struct | None]:
    """Its name, and the type that declares it."""
    if isinstance(term, Tagged | Is | Payload) and isinstance(term.tag, Variant) and not term.tag.code:
        return term.tag.name, term.tag.enum
    struct = isinstance(term, Field) and term.whole.type and term.whole.type.head
    return (term.name, struct) if isinstance(term, Field) and isinstance(struct, Struct) else ("", None)


def _is_one_type(old: Enum | Struct, new: Enum | Struct) -> bool:
    """It may have been renamed or moved within its crate, but then neither version has both."""

    def is_beside(one: Enum | Struct, other: Enum | Struct) -> bool:
        return any(each.qualified == one.qualified for each in other.module.crate.by_name.get(one.name, ()))

    is_in_one_crate = old.module.crate.rust_name == new.module.crate.rust_name
    return old.qualified == new.qualified or (is_in_one_crate and not is_beside(old, new) and not is_beside(new, old))


def _names_in(holder: Enum | Struct) -> list[str]:
    return [each.name for each in (holder.variants if isinstance(holder, Enum) else holder.members)]


def _members(value: Term) -> list[str]:
    struct = value.type and value.type.head
    return [each.name for each in struct.members] if isinstance(struct, Struct) else []


def named_constant(root: Root) -> Const | None:
    """The constant that has another value now."""
    old, new = (each and each.term for each in (root.old, root.new))
    return new if isinstance(old, Const) and isinstance(new, Const) and new.name and new.name == old.name else None
