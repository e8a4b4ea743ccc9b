"""Events that are declared as structs."""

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


def publish_struct(frame: Frame, event: Term, line: int) -> Term:
    def emit(option: Term) -> Term:
        head = option.type and option.type.head
        if isinstance(head, Struct) and head.attribute("contractevent"):
            marked = [each.name for each in head.members if any(one.path[-1] == "topic" for one in each.attributes)]
            topics = [*(constant(each, SYMBOL) for each in fixed_topics(head)), *(field(option, n) for n in marked)]
            frame.steps.append(Emit(line, tuple_of(topics), option, head))
        else:
            frame.steps.append(Emit(line, UNKNOWN, option, None))
        return UNIT

    return frame.for_each_case(event, emit, line)
