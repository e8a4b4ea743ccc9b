"""The value of a term, given the arguments of one call and what it has read and been told so far."""

from ast import literal_eval

from oracle.operators import OF_A_WIDTH, OPERATORS, UNDEFINED, bounds
from oracle.values import Map, Text, Wrapped
from soroban_memory.scanner.flow import terms
from soroban_memory.scanner.flow.digests import digest
from soroban_memory.scanner.rust.items import Enum
from soroban_memory.scanner.rust.types import NUMBERS

FAILED = object()  # the reply to a `try_` call that failed


class NoPrediction(Exception):
    """The tree admits that it does not know."""


class BadTree(Exception):
    """The tree contradicts itself, or uses a term that has no value. That counts as a disagreement."""


class Bindings:
    def __init__(self, behaviour, arguments, context):
        self._type_of = behaviour.type_of
        self._arguments = dict(zip((each.name for each in behaviour.parameters), arguments, strict=True))
        self._context = context
        self._bound = {}
        self._known = {}

    def bind(self, term, value):
        key = _identity(term)
        if self._bound.get(key, value) != value:
            if isinstance(term, terms.Load) and not term.varies:
                raise BadTree(f"one term stands for two contents of {self.value(term.slot.key)}")
            self._known.clear()
        self._bound[key] = value

    def value(self, term):
        if term not in self._known:
            self._known[term] = self._evaluate(term)
        return self._known[term]

    def fits(self, term):
        try:
            number = self.value(term)
        except UNDEFINED:
            return False
        low, high = self._bounds(term)
        return low <= number <= high

    def _evaluate(self, term):
        match term:
            case terms.Param():
                return self._arguments[term.name]
            case terms.Const():
                # A term keeps a literal's escapes as they are written.
                return Text(literal_eval(f'"{term.value}"')) if terms.is_a(term, "String") else term.value
            case terms.Context() if term.name in self._context:
                return self._context[term.name]
            case terms.Load() | terms.Reply() | terms.Round() | terms.Carried() | terms.Left():
                return self._look_up(term)
            case terms.Field():
                whole = self.value(term.whole)
                return whole[int(term.name) if term.name.isdigit() else term.name]
            case terms.Tagged():
                return _tagged(term.tag, tuple(map(self.value, term.payload)))
            case terms.Is():
                return _is(self.value(term.value), term.tag)
            case terms.Payload():
                return _payload(self.value(term.whole), term.tag, term.position)
            case terms.Record():
                return self._record(term)
            case terms.Items():
                return tuple(map(self.value, term.elements))
            case terms.Choice():
                return self.value(term.then if self.value(term.condition) else term.otherwise)
            case terms.Op():
                return self._operate(term)
        raise NoPrediction(f"{type(term).__name__} {getattr(term, 'name', '')}")

    def _look_up(self, term):
        if _identity(term) not in self._bound:
            raise BadTree(f"a {type(term).__name__} is used before the step that gives it a value")
        value = self._bound[_identity(term)]
        if isinstance(value, Exception):
            raise value
        return value

    def _record(self, term):
        fields = {name: self.value(each) for name, each in term.fields.items()}
        base = self.value(term.base) if term.base else ()
        if isinstance(base, Map):
            return Map.of(dict(base.rows) | fields)
        if not all(name.isdigit() for name in fields):
            return Map.of(fields)
        positions = dict(enumerate(base)) | {int(name): each for name, each in fields.items()}
        return tuple(positions[at] for at in sorted(positions)) or None

    def _operate(self, term):
        name, operands = term.operator, term.operands
        if name in ("and", "or"):
            return (all if name == "and" else any)(map(self.value, operands))
        if name == "fits":
            return self.fits(operands[0])
        if name == "succeeds":
            return self.value(operands[0]) is not FAILED
        if name in ("<", "<="):
            return OPERATORS[name](*(_rank(self.value(each), each.type) for each in operands))
        if name in OF_A_WIDTH:
            return OF_A_WIDTH[name](*map(self.value, operands), *self._bounds(term))
        if name not in OPERATORS:
            raise NoPrediction(f"the operator {name}")
        return OPERATORS[name](*map(self.value, operands))

    def _bounds(self, term):
        found = self._type_of(term)
        if found is None or found.head not in NUMBERS:
            raise NoPrediction("a number of unknown width")
        return bounds(found.head)


def _identity(term):
    """One read or reply can occur with and without its type; two loops over one list have one digest."""
    return digest(term) if isinstance(term, terms.Load | terms.Reply) else term


def _rank(value, kind):
    """Variants are in the order of their declaration, not of their names."""
    if not (kind and isinstance(kind.head, Enum) and isinstance(value, tuple)):
        return value
    return [each.name for each in kind.head.variants].index(value[0]), *value[1:]


def _tagged(tag, payload):
    if isinstance(tag, str):
        return Wrapped(tag, payload[0]) if payload else None
    is_plain = not tag.enum.attribute("contracttype") and not any(each.members for each in tag.enum.variants)
    return tag.number if tag.code or is_plain else (tag.name, *payload)


def _is(value, tag):
    if tag in ("Some", "None"):
        return (value is None) == (tag == "None")
    if tag in ("Ok", "Err"):
        return (isinstance(value, Wrapped) and value.tag == "Err") == (tag == "Err")
    return value[0] == tag.name if isinstance(value, tuple) else value == tag.number


def _payload(value, tag, position):
    if not _is(value, tag):
        raise LookupError(f"{value} is no {terms.tag_name(tag)}")
    if isinstance(tag, str):
        return value.value if isinstance(value, Wrapped) else value
    return value[1 + position]
