"""Events, published as topics and data or declared as structs."""

import re

from ...flow.interpreter.frame import Frame
from ...flow.normal import constant, field, tuple_of
from ...flow.steps import Emit
from ...flow.terms import SYMBOL, UNIT, UNKNOWN, Term
from ...rust.items import Item, Struct
from ...rust.syntax import snake_case


def fixed_topics(event: Item) -> list[str]:
    declared = event.attribute("contractevent")
    listed = re.search(r"topics\s*=\s*\[([^\]]*)\]", declared.arguments) if declared else None
    return re.findall(r'"([^"]*)"', listed[1]) if listed else [snake_case(event.name)]


def topic_fields(event: Struct) -> list[str]:
    return [each.name for each in event.members if any(one.path[-1] == "topic" for one in each.attributes)]


def publish(frame: Frame, topics: Term, data: Term, line: int) -> None:
    parts, names = {topics, data, *topics.parts(), *data.parts()}, frame.summary.body.names
    held = [(names[slot], value) for slot, value in enumerate(frame.locals) if value in parts and slot in names]
    frame.steps.append(Emit(line, topics, data, None, tuple((name, value) for name, value in held if value)))


def publish_struct(frame: Frame, event: Term, line: int) -> Term:
    def emit(option: Term) -> Term:
        head = option.type and option.type.head
        if isinstance(head, Struct) and head.attribute("contractevent"):
            marked = topic_fields(head)
            topics = [*(constant(each, SYMBOL) for each in fixed_topics(head)), *(field(option, n) for n in marked)]
            frame.steps.append(Emit(line, tuple_of(topics), option, head))
        else:
            frame.steps.append(Emit(line, UNKNOWN, option, None))
        return UNIT

    return frame.for_each_case(event, emit, line)
