"""Builds conditions and data in normal form, so that two spellings of one thing are one term."""

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache

from ..rust.items import Struct, Variant
from ..rust.types import NUMBERS, Type, fuller, member_types, substitute
from .terms import (
    BOOL,
    ENV,
    FALSE,
    NONE,
    TRUE,
    UNKNOWN,
    Carried,
    Choice,
    Const,
    Elided,
    Field,
    Is,
    Items,
    Load,
    Op,
    Opaque,
    Payload,
    Record,
    Reply,
    Tag,
    Tagged,
    Term,
    arguments_of,
    is_a,
    make,
    remembered,
)

_OPPOSITES = {"==": "!=", "!=": "==", "<": "<=", "<=": "<", "and": "or", "or": "and"}
_NEGATIVE = ("not", "!=", "<=", "or")  # of a condition and its opposite, the one that no branch or choice tests
_FULL, _EMPTY = ("Some", "Ok"), ("None", "Err")
OF_THE_LEFT_TYPE = ("<<", ">>", "pow")
_OF_ONE_TYPE = ("+", "-", "*", "/", "%", "&", "|", "^", "~", "neg", "abs", "min", "max", "wrap", "saturate")
_LEARN_THEIR_TYPE = (Load, Reply, Field, Payload, Op, Opaque, Elided)


def constant(value: int | str, type: Type | None = None, qualified: str = "") -> Const:
    return make(Const, value, BOOL if isinstance(value, bool) else type, qualified)


def op(operator: str, *operands: Term, type: Type | None = None) -> Op:
    return make(Op, operator, operands, type)


def opaque(name: str, inputs: Iterable[Term], type: Type | None = None, kind: str = "pure") -> Opaque:
    """A function of nothing, such as a random number, may give anything."""
    given = tuple([each for each in inputs if each.type is None or each.type.head != "Env"])
    return make(Opaque, name, given, kind if given or kind != "pure" else "unknown", type)


def unknown(type: Type | None) -> Opaque:
    return make(Opaque, "", (), "unknown", type)


def is_op(term: Term, *operators: str) -> bool:
    return type(term) is Op and term.operator in operators


@remembered
def negate(condition: Term) -> Term:
    if type(condition) is Const:
        return FALSE if condition.value else TRUE
    if type(condition) is not Op or (condition.operator not in _OPPOSITES and condition.operator != "not"):
        return op("not", condition, type=BOOL)
    operator, operands = condition.operator, condition.operands
    if operator == "not":
        return operands[0]
    if operator in ("and", "or"):
        operands = tuple(map(negate, operands))
    return make(Op, _OPPOSITES[operator], operands[::-1] if operator[0] == "<" else operands, BOOL)


def is_positive(condition: Term) -> bool:
    return type(condition) is not Op or condition.operator not in _NEGATIVE


def all_of(conditions: Iterable[Term]) -> Term:
    return _junction("and", conditions, TRUE, FALSE)


def any_of(conditions: Iterable[Term]) -> Term:
    return _junction("or", conditions, FALSE, TRUE)


def _junction(operator: str, conditions: Iterable[Term], neutral: Term, deciding: Term) -> Term:
    kept: dict[Term, None] = {}
    for condition in conditions:
        if kept and type(condition) is Op and condition.operator == _OPPOSITES[operator]:  # `a && (!a || b)`
            left = [each for each in condition.operands if each.is_vague or negate(each) not in kept]
            if len(left) < len(condition.operands):
                condition = _junction(condition.operator, left, deciding, neutral)
        for each in condition.operands if type(condition) is Op and condition.operator == operator else (condition,):
            if type(each) is Const:
                if bool(each.value) == (deciding is TRUE):
                    return deciding
            elif kept and not each.is_vague and negate(each) in kept:
                return deciding
            else:
                kept[each] = None
    if len(kept) > 1:
        kept = _without_other_constants(kept, "==" if operator == "and" else "!=")
    return make(Op, operator, tuple(kept), BOOL) if len(kept) > 1 else next(iter(kept), neutral)


def _without_other_constants(conditions: dict[Term, None], settling: str) -> dict[Term, None]:
    """`x != 1 && x == 2` is `x == 2`, and likewise for their opposites."""
    tests = [each for each in conditions if type(each) is Op and each.operator in ("==", "!=") and not each.is_vague]
    if len(tests) < 2:
        return conditions
    fixed = {each.operands[0]: each.operands[1] for each in tests if each.operator == settling}
    implied = [
        each
        for each in tests
        if each.operator != settling and (value := fixed.get(each.operands[0]))
        if type(value) is Const and type(each.operands[1]) is Const and equal(value, each.operands[1]) is FALSE
    ]
    return {each: None for each in conditions if each not in implied} if implied else conditions


def choice(condition: Term, then: Term, otherwise: Term) -> Term:
    if then is otherwise:
        return then
    if type(condition) is Const:
        return then if condition.value else otherwise
    if not is_positive(condition):
        condition, then, otherwise = negate(condition), otherwise, then
    if then is TRUE or then is FALSE:
        return any_of([condition, otherwise]) if then is TRUE else all_of([negate(condition), otherwise])
    if otherwise is TRUE or otherwise is FALSE:
        return any_of([negate(condition), then]) if otherwise is TRUE else all_of([condition, then])
    merged = _flattened(condition, then, otherwise) or _merged(condition, then, otherwise)
    return merged or make(Choice, condition, then, otherwise, fuller(then.type, otherwise.type))


def _flattened(condition: Term, then: Term, otherwise: Term) -> Term | None:
    """One choice for two that test the same, or that have a side in common."""
    if type(then) is Choice:
        if then.condition is condition and not condition.is_vague:
            return choice(condition, then.then, otherwise)
        if then.otherwise is otherwise:
            return choice(all_of([condition, then.condition]), then.then, otherwise)
        if then.then is otherwise:
            return choice(all_of([condition, negate(then.condition)]), then.otherwise, otherwise)
    if type(otherwise) is Choice:
        if otherwise.condition is condition and not condition.is_vague:
            return choice(condition, then, otherwise.otherwise)
        if otherwise.then is then:
            return choice(any_of([condition, otherwise.condition]), then, otherwise.otherwise)
        if otherwise.otherwise is then:
            return choice(any_of([condition, negate(otherwise.condition)]), then, otherwise.then)
    return None


def _merged(condition: Term, then: Term, otherwise: Term) -> Term | None:
    """Two values of one shape are that shape, with a choice in each part that differs."""
    if type(then) is Tagged and type(otherwise) is Tagged:
        if then.tag == otherwise.tag and len(then.payload) == len(otherwise.payload):
            pairs = zip(then.payload, otherwise.payload, strict=True)
            return tagged(then.tag, *(choice(condition, one, other) for one, other in pairs))
        if otherwise is NONE and type(condition) is Is and then.tag == condition.tag == "Some":
            content = then.payload[0]
            if type(content) is Payload and content.whole is condition.value and content.tag == "Some":
                return typed(content.whole, then.type)
        return None
    if type(then) is not Record and type(otherwise) is not Record:
        return None
    (base, names), (other_base, other_names) = _changes(then), _changes(otherwise)
    is_alike = base or (names == other_names and then.type and otherwise.type and then.type.head == otherwise.type.head)
    if base is not other_base or not is_alike:
        return None
    every = names if names == other_names else dict.fromkeys((*names, *other_names))
    parts = {name: choice(condition, field(then, name), field(otherwise, name)) for name in every}
    return record(fuller(then.type, otherwise.type), parts, base)


def _changes(value: Term) -> tuple[Term | None, tuple[str, ...]]:
    return (value.base, value.names) if type(value) is Record else (value, ())


@remembered
def sides_of(value: Term) -> tuple[Term, ...]:
    """Each thing that a choice may be."""
    return (
        tuple(dict.fromkeys((*sides_of(value.then), *sides_of(value.otherwise)))) if type(value) is Choice else (value,)
    )


@remembered
def cases(value: Term) -> dict[Term, Term]:
    """Its sides, each with the condition on which it is taken."""
    if type(value) is not Choice:
        return {value: TRUE}
    found: dict[Term, Term] = {}
    for side, taken in ((value.then, value.condition), (value.otherwise, negate(value.condition))):
        for option, condition in cases(side).items():
            found[option] = any_of([found.get(option, FALSE), all_of([taken, condition])])
    return found


def in_each_case(value: Term, change: Callable[[Term], Term]) -> Term:
    """The same choice, among the changed values."""
    changed = {each: change(each) for each in sides_of(value)}

    def rebuilt(part: Term) -> Term:
        if part not in changed:
            assert type(part) is Choice
            changed[part] = choice(part.condition, rebuilt(part.then), rebuilt(part.otherwise))
        return changed[part]

    return value if all(old is new for old, new in changed.items()) else rebuilt(value)


def tagged(tag: Tag, *payload: Term) -> Tagged:
    if not isinstance(tag, str):
        return make(Tagged, tag, payload, Type(tag.enum))
    inner = (payload[0].type,) if payload and tag != "Err" else ()
    return make(Tagged, tag, payload, Type("Option" if tag in ("Some", "None") else "Result", inner))


def record(type: Type | None, fields: dict[str, Term], base: Term | None = None) -> Term:
    if base is not None:
        if isinstance(base, Record):
            fields, base = base.fields | fields, base.base
        if base is not None and not (fields := {n: v for n, v in fields.items() if v is not field(base, n)}):
            return base
    names = _in_order(tuple(fields))
    return make(Record, names, tuple(map(fields.__getitem__, names)), base, type)


@lru_cache(4096)
def _in_order(names: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(sorted(names, key=lambda name: name.rjust(4) if name.isdigit() else name))


def tuple_of(values: Sequence[Term]) -> Term:
    kind = Type("()", tuple([value.type for value in values]))
    return make(Record, tuple(map(str, range(len(values)))), tuple(values), None, kind)


def items(elements: Sequence[Term], type: Type | None = None) -> Items:
    element = next((each.type for each in elements if each.type), None)
    return make(Items, tuple(elements), type or Type("Vec", (element,) if elements else ()))


def field(whole: Term, name: str) -> Term:
    if type(whole) is Record:
        if name in whole.names:
            return whole.values[whole.names.index(name)]
        return field(whole.base, name) if whole.base else ENV if name == "env" else UNKNOWN
    found = whole.cache.get(name)
    if found is None:
        if type(whole) is Choice:
            found = choice(whole.condition, field(whole.then, name), field(whole.otherwise, name))
        else:
            found = make(Field, whole, name, _field_type(whole.type, name))
        whole.cache[name] = found
    return found


def _field_type(whole: Type | None, name: str) -> Type | None:
    if whole and isinstance(whole.head, Struct):
        declared = member_types(whole.head).get(name)
        if declared is None or not declared.generic:
            return declared
        return substitute(declared, dict(zip(whole.head.generics, whole.arguments, strict=False)))
    return whole.argument(int(name)) if whole and name.isdigit() else None


def with_field(whole: Term, name: str, value: Term) -> Term:
    return record(whole.type, {name: typed(value, _field_type(whole.type, name))}, whole)


def is_variant(value: Term, tag: Tag) -> Term:
    """Where types are not known, an `Option` and a `Result` pass for one another."""
    if tag in _EMPTY:
        return negate(is_variant(value, "Some" if tag == "None" else "Ok"))
    if type(value) is Tagged and _are_kin(value.tag, tag):
        return TRUE if _is_the_same(value.tag, tag) else FALSE
    if type(value) is not Choice:
        return make(Is, _untyped(value), _tag_for(value, tag))
    if (found := value.cache.get((Is, tag))) is None:
        found = choice(value.condition, is_variant(value.then, tag), is_variant(value.otherwise, tag))
        value.cache[Is, tag] = found
    return found


def payload(whole: Term, tag: Tag, position: int = 0) -> Term:
    if type(whole) is Tagged and _are_kin(whole.tag, tag):
        return whole.payload[position] if _is_the_same(whole.tag, tag) and whole.payload[position:] else UNKNOWN
    if type(whole) is not Choice:
        return make(Payload, _untyped(whole), _tag_for(whole, tag), position, _payload_type(whole, tag, position))
    if (found := whole.cache.get((Payload, tag, position))) is None:
        sides = [each for each in (whole.then, whole.otherwise) if is_variant(each, tag) is not FALSE] or [NONE]
        found = choice(whole.condition, payload(sides[0], tag, position), payload(sides[-1], tag, position))
        whole.cache[Payload, tag, position] = found
    return found


def _payload_type(whole: Term, tag: Tag, position: int) -> Type | None:
    if isinstance(tag, str):
        return whole.type.argument(int(tag == "Err")) if whole.type and is_a(whole, "Option", "Result") else None
    declared = list(member_types(tag).values())[position : position + 1]
    generics = dict(zip(tag.enum.generics, whole.type.arguments if whole.type else (), strict=False))
    return substitute(declared[0], generics) if declared else None


def _are_kin(one: Tag, other: Tag) -> bool:
    """Variants of two enums meet only through a conversion that was not followed."""
    if isinstance(one, str) or isinstance(other, str):
        return isinstance(one, str) and isinstance(other, str)
    return one.enum is other.enum


def _is_the_same(one: Tag, other: Tag) -> bool:
    if isinstance(one, str) or isinstance(other, str):
        return (one in _FULL) == (other in _FULL)
    return one.name == other.name


def _tag_for(value: Term, tag: Tag) -> Tag:
    if tag not in _FULL or value.type is None:
        return tag
    return "Ok" if value.type.head == "Result" else "Some" if value.type.head == "Option" else tag


def _untyped(value: Term) -> Term:
    return make(Load, value.slot, value.version, NONE.type) if type(value) is Load else value


def equal(left: Term, right: Term) -> Term:
    if left is right and not left.is_vague:
        return TRUE
    if type(left) in (Const, Tagged) and type(right) is not Const:
        left, right = right, left
    if is_a(left, *NUMBERS) or type(left) is Const or type(right) is Const:
        left, right = as_number(left), as_number(right)
    if type(right) is Const:
        if type(left) is Const:
            return constant(left.value == right.value)
        if isinstance(right.value, bool):
            return left if right.value else negate(left)
        if type(left) is Choice and all(type(as_number(each)) is Const for each in sides_of(left)):
            return any_of(condition for each, condition in cases(left).items() if equal(each, right) is TRUE)
    if type(right) is Tagged and (type(left) is not Tagged or _are_kin(left.tag, right.tag)):
        if (is_it := is_variant(left, right.tag)) is FALSE:
            return FALSE
        return all_of([is_it, *(equal(payload(left, right.tag, at), each) for at, each in enumerate(right.payload))])
    if type(left) is Record and type(right) is Record and not (left.base or right.base) and left.names == right.names:
        return all_of(map(equal, left.values, right.values))
    return op("==", left, right, type=BOOL)


def as_number(value: Term) -> Term:
    """A variant that was cast stays a variant, since keys are named by it, until it meets a number."""
    if type(value) is Tagged and isinstance(value.tag, Variant) and not value.payload and value.tag.number is not None:
        return constant(value.tag.number, None, value.tag.qualified)
    return value


def typed(value: Term, declared: Type | None) -> Term:
    """`value` where the source declares its type, which is how the type of a stored value is learned."""
    kind = type(value)
    if declared is None or (value.type == declared and kind is not Choice and not declared.arguments):
        return value
    if (found := value.cache.get(declared)) is None:
        found = value.cache[declared] = _typed(value, declared)
    return found


def _typed(value: Term, declared: Type) -> Term:
    if isinstance(value, Choice):
        return choice(value.condition, typed(value.then, declared), typed(value.otherwise, declared))
    if isinstance(value, Tagged):
        return tagged(value.tag, typed(value.payload[0], declared.argument(0))) if value.tag in _FULL else value
    if isinstance(value, Record):
        is_tuple = declared.head == "()" and len(declared.arguments) == len(value.values) and not value.base
        return tuple_of(list(map(typed, value.values, declared.arguments))) if is_tuple else value
    if isinstance(value, Const):
        is_bare = value.type is None and type(value.value) is int and declared.head in NUMBERS
        return constant(value.value, declared, value.qualified) if is_bare else value
    if isinstance(value, Items):
        if declared.head not in ("Vec", "[]") or not declared.argument(0):
            return value
        elements = [typed(each, declared.argument(0)) for each in value.elements]
        return items(elements, None if elements else Type("Vec", declared.arguments[:1]))
    if value.varies and value.type is None and declared.head in NUMBERS:
        _type_counters(value, declared)
    if value is DEFAULT:
        return default(declared)
    return retyped(value, fuller(value.type, declared))


def _type_counters(value: Term, declared: Type) -> None:
    """A counter that starts as a bare literal learns its type from a later use."""
    if type(value) is Carried:
        value.type = declared
    for each in like_operands(value):
        typed(each, declared)


def like_operands(value: Term) -> Sequence[Term]:
    """The operands of a calculation that have its own type."""
    if type(value) is not Op:
        return ()
    if value.operator in OF_THE_LEFT_TYPE:
        return value.operands[:1]
    return value.operands if value.operator in _OF_ONE_TYPE else ()


def retyped(value: Term, wanted: Type | None) -> Term:
    if wanted == value.type or not isinstance(value, _LEARN_THEIR_TYPE):
        return value
    return make(*arguments_of(type(value))(value)[:-1], wanted)


DEFAULT = make(Opaque, "default", (), "pure", None)


def default(kind: Type | None) -> Term:
    """What `Default::default()` gives, where no impl of the project's says."""
    if kind is None:
        return DEFAULT
    if kind.head in NUMBERS or kind.head == "bool":
        return FALSE if kind.head == "bool" else constant(0, kind)
    if kind.head == "()":
        return tuple_of(list(map(default, kind.arguments)))
    if isinstance(kind.head, Struct) and not kind.head.generics and _derives_default(kind.head):
        return record(kind, {name: default(each) for name, each in member_types(kind.head).items()})
    return NONE if kind.head == "Option" else make(Opaque, "default", (), "pure", kind)


def _derives_default(struct: Struct) -> bool:
    return any(each.path[-1] == "derive" and "Default" in each.arguments for each in struct.attributes)
