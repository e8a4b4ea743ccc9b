"""The text of the steps that hold no others."""

import re

from ...base.dates import ledgers_as_time
from ..flow.normal import field
from ..flow.steps import TOO_NESTED, Compute, Emit, Extend, Fail, Invoke, Loop, Movement, Unseen
from ..flow.terms import UNKNOWN, Const, Items, Op, Record, Tagged, Term, is_a
from .names import bare
from .phrases import ATOM, CAST, SUM, Phrases, declared_fields
from .stored import is_nothing, without_marks


def failure_text(phrases: Phrases, fail: Fail) -> str:
    if fail.error is not None:
        return phrases.whole(fail.error).text
    return f'panic "{" ".join(repr(fail.message[:80])[1:-1].split())}"' if fail.message else "panic"


def error_variant(error: Term) -> Tagged | None:
    error = bare(error)
    return error if isinstance(error, Tagged) and not isinstance(error.tag, str) else None


def trap_text(phrases: Phrases, compute: Compute) -> tuple[str, str] | None:
    """What arithmetic asks for, and its opposite. None for a plain overflow, which any sum or product may meet."""
    value = compute.value
    if isinstance(value, Op) and value.operator in ("/", "%") and not isinstance(value.operands[1], Const):
        divisor = phrases.short(value.operands[1]).within(SUM)
        return f"{divisor} != 0", f"{divisor} == 0"
    if isinstance(value, Op) and value.operator == "-" and value.type and value.type.name[0] in "uU":
        left, right = (phrases.short(each).within(SUM) for each in value.operands)
        return f"{left} >= {right}", f"{left} < {right}"
    if compute.is_checked:
        text, kind = phrases.short(value).within(SUM), value.type or "its type"
        return f"{text} fits {kind}", f"{text} does not fit {kind}"
    return None


def extension_text(phrases: Phrases, extend: Extend) -> str:
    what = phrases.key(extend.slot) if extend.slot else "the instance"
    low, high = _span(phrases, extend.low), _span(phrases, extend.high)
    if extend.target:
        return f"{what} to {_span(phrases, extend.target)}, by at least {low} and at most {high}"
    return f"{what} to {high}, if it has at most {low} left"


def _span(phrases: Phrases, ledgers: Term) -> str:
    ledgers = bare(ledgers)
    if not (isinstance(ledgers, Const) and isinstance(ledgers.value, int) and ledgers.value.bit_length() <= 64):
        return f"{phrases.short(ledgers).within(CAST)} ledgers"
    name = f"{ledgers.name}, " if ledgers.name else ""
    return f"{ledgers_as_time(ledgers.value)} ({name}{ledgers.value:,} ledgers)"


def move_text(phrases: Phrases, call: Invoke, movement: Movement) -> str:
    payer = phrases.short(movement.sender).within(SUM) if movement.sender else "minted"
    payee = phrases.short(movement.recipient).within(SUM) if movement.recipient else "burnt"
    amount, token = phrases.short(movement.amount).within(CAST), phrases.short(call.address).within(CAST)
    text = f"{amount} of {token}: {payer} -> {payee}"
    if movement.method.endswith("_from") and movement.signer:
        text += f", on the allowance of {phrases.short(movement.signer).within(SUM)}"
    elif movement.method not in ("transfer", "mint", "burn"):
        text += f", by {movement.method}"
    return text + (", and goes on if that fails" if call.is_tried else "")


def call_text(phrases: Phrases, call: Invoke, contract: str | None) -> str:
    """With a `contract` of the project, its address follows unless it goes by that name."""
    address, name = phrases.short(call.address).within(ATOM), phrases.reply_name(call.reply)
    method = "try_" * call.is_tried + (call.method or "<a method chosen at run time>")
    text = f"{contract or address}.{method}({phrases.listed(call.arguments)})"
    return (
        (f"{name} = " if name else "")
        + text
        + (f" at {address}" if contract and without_marks(address).rpartition(".")[2] != contract else "")
    )


def event_text(phrases: Phrases, emit: Emit) -> str:
    """`first_topic(other topics) with data`."""
    topics = _members(emit.topics)
    if emit.declared and emit.declared.module.crate.is_sketch and topics:  # a sketch does not say which are topics
        fields = {each.name: field(emit.data, each.name) for each in emit.declared.members}
        told = (name if value.is_vague else phrases.field(name, value) for name, value in fields.items())
        return f"{_topic(phrases, topics[0])} with {', '.join(told)}".removesuffix(" with ")
    if topics:
        text = f"{_topic(phrases, topics[0])}({phrases.listed(topics[1:])})"
    elif topics is not None:
        text = "an event without topics"
    else:
        text = "an event" if emit.topics is UNKNOWN else phrases.whole(emit.topics).text
    if emit.declared:
        members = emit.declared.members
        names = [each.name for each in members if all(one.path[-1] != "topic" for one in each.attributes)]
        data = ", ".join(phrases.field(name, field(emit.data, name)) for name in names)
    elif (values := _members(emit.data)) is not None:
        data = phrases.listed(values)
    elif isinstance(record := bare(emit.data), Record) and not record.base:
        data = ", ".join(phrases.field(name, value) for name, value in declared_fields(record).items())
    else:
        data = phrases.whole(emit.data).text
    return f"{text} with {data}" if data else text


def _topic(phrases: Phrases, topic: Term) -> str:
    if isinstance(topic := bare(topic), Const) and re.fullmatch(r"[\w.:-]+", str(topic.value)):
        return str(topic.value)
    return f"<{phrases.short(topic).text}>"


def _members(term: Term) -> tuple[Term, ...] | None:
    term = bare(term)
    if isinstance(term, Record) and is_a(term, "()") and not term.base:
        return term.values
    return term.elements if isinstance(term, Items) else None


def loop_text(phrases: Phrases, loop: Loop, condition: Term | None) -> str:
    over = loop.round.over
    if over is None:
        return f"while {phrases.condition(condition).text}" if condition else "until it is left"
    elements, counter = phrases.names.elements(loop.round), phrases.short(loop.round).text
    if not elements:
        if isinstance(over, Op) and over.operator == "range" and is_nothing(over.operands[0]):
            return f"for {counter} in {phrases.whole(over).text}"
        return f"over {phrases.whole(over).text}, counting {counter}"
    names = phrases.listed(elements)
    return f"for {f'({names})' if elements[1:] else names} in {phrases.whole(over).text}"


def unseen_text(phrases: Phrases, unseen: Unseen) -> str:
    if unseen.name == TOO_NESTED:
        return "the whole function: it nests or branches too far to follow"
    why = "it nests too far to follow" if unseen.is_past_a_limit else "its source is not here"
    return f"{unseen.name}({phrases.listed(unseen.arguments)}): {why}"
