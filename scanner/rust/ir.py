"""The small language that bodies are lowered to. Locals are numbered slots, and paths are resolved."""

from __future__ import annotations

from typing import NamedTuple

from msgspec import Struct

from .items import Attribute, Constant, Foreign, Item, Origin
from .modules import Module
from .types import Type


class _Node(Struct, eq=False):
    """Each scan defines these classes anew, and a dataclass takes ten times as long to define."""


class Expression(_Node):
    pass


class Pattern(_Node):
    pass


class Literal(Expression):
    value: int | str | bool | None  # None for one whose value does not matter
    type: Type | None = None


class Local(Expression):
    slot: int
    may_refer: bool = False  # the slot may hold a reference into another
    is_lent: bool = False  # it is written `&mut`, or is a mutable reference itself
    is_kept: bool = False  # and a pattern keeps that borrow, so it stands for the place


class Named(Expression):
    """A function, a constant, a variant or a struct."""

    target: Item | Foreign
    type_arguments: tuple[Type | None, ...] = ()


class Associated(Expression):
    """`Type::name`, which may depend on generic parameters."""

    subject: Type | None
    name: str
    type_arguments: tuple[Type | None, ...] = ()
    trait: str = ""  # of `<Type as Trait>::name`


class Call(Expression):
    callee: Expression
    arguments: list[Expression]
    line: int
    lent: tuple[int, ...] = ()  # the arguments that are written `&mut`
    use: str | None = None  # "returned" if it gives the function's result, "tried" if `?` follows it


class MethodCall(Expression):
    name: str
    arguments: list[Expression]  # the receiver first
    type_arguments: tuple[Type | None, ...]
    line: int
    lent: tuple[int, ...] = ()
    use: str | None = None


class Macro(Expression):
    """A macro whose definition is not in the project, with the arguments that parse as expressions."""

    path: tuple[str, ...]
    arguments: list[Expression]
    line: int


class Field(Expression):
    base: Expression
    name: str  # "[]" for an index
    index: Expression | None = None
    line: int = 0  # of an index
    is_lent: bool = False  # as for a `Local`
    is_kept: bool = False


class Operation(Expression):
    operator: str  # unary minus is "neg"
    operands: list[Expression]
    line: int
    assigns: bool = False  # as `+=` does


class Cast(Expression):
    value: Expression
    type: Type | None


class Construct(Expression):
    """A struct literal, or with no `kind` a tuple or an array."""

    kind: Expression | None
    fields: list[tuple[str, Expression]]
    base: Expression | None = None
    is_list: bool = False
    line: int = 0  # of a struct literal
    length: Expression | None = None  # of `[element; length]`


class Assign(Expression):
    place: Expression
    value: Expression
    line: int


class Let(Expression):
    pattern: Pattern
    value: Expression
    type: Type | None


class Test(Expression):
    """`let pattern = value` as a condition."""

    pattern: Pattern
    value: Expression


class Discard(Expression):
    value: Expression
    line: int
    is_named: bool = False  # by `let _name`, so later code may still use it


class Block(Expression):
    statements: list[Expression]
    tail: Expression
    line: int  # of its last statement


class If(Expression):
    condition: Expression
    then: Expression
    otherwise: Expression
    line: int


class Arm(NamedTuple):
    pattern: Pattern
    guard: Expression | None
    code: Expression
    line: int


class Match(Expression):
    value: Expression
    arms: list[Arm]


class Loop(Expression):
    body: Expression
    assigned: set[int]
    over: tuple[Pattern, Expression] | None = None
    line: int = 0


class Leave(Expression):
    """`break` or `continue`, out of the loop that is `depth` loops out."""

    value: Expression
    depth: int
    line: int
    continues: bool = False


class Return(Expression):
    value: Expression
    line: int


class Try(Expression):
    value: Expression
    line: int


class Lambda(Expression):
    parameters: list[Parameter]
    body: Expression
    captured: list[int]
    assigned: set[int]


class Bind(Pattern):
    """Matches what `inner` matches, or anything. With no slot it is `_`."""

    slot: int | None
    inner: Pattern | None = None
    is_reference: bool = False  # what is assigned through it changes the value that was matched


class Shape(Pattern):
    """A variant or a struct, or with no `kind` a tuple, with patterns for some fields."""

    kind: Expression | None
    fields: list[tuple[str, Pattern]]
    length: int | None = None  # of a slice pattern
    has_rest: bool = False  # so its length is the least


class Between(Pattern):
    low: Expression | None
    high: Expression | None
    is_inclusive: bool


class Equal(Pattern):
    value: Expression


class AnyOf(Pattern):
    options: list[Pattern]


class Parameter(_Node):
    pattern: Pattern
    type: Type | None
    name: str = ""
    written: str = ""  # the type as the source spells it
    mutable: bool = False  # `&mut`, so the caller sees what is assigned to it


class Body(_Node):
    parameters: list[Parameter]
    returns: Type | None
    written_returns: str | None
    generics: list[str]
    code: Expression
    slots: int
    module: Module
    origin: Origin
    attributes: list[Attribute]
    constants: list[Constant]
    names: dict[int, str]  # of the slots


def last_line(code: Expression) -> int:
    """Where the value of some code is made, or 0 if that is not known."""
    if isinstance(code, Block):
        return last_line(code.tail) or code.line
    return getattr(code, "line", 0)


def owner_of(place: Expression) -> Local | None:
    """The local that a place lies in, or None for what is no place."""
    while isinstance(place, Field):
        place = place.base
    return place if isinstance(place, Local) else None
