"""A value that may change any number of times, made loose enough to stand for every state that it takes."""

from ..rust.items import Variant
from .universe import Universe
from .values import Constant, Items, Record, Tagged, Value, alternatives


def loosened(universe: Universe, value: Value) -> Value:
    if isinstance(value, Record) and value.fields:
        return universe.record(
            value.type, {name: loosened(universe, each) for name, each in value.fields.items()}, value.base
        )
    if any(isinstance(each, (Constant, Tagged)) for each, _ in alternatives(value)):
        is_key = isinstance(value, Tagged) and isinstance(value.tag, Variant)
        return (
            universe.any_of([value, universe.blur([value], value.type)])
            if is_key
            else universe.blur([value], value.type)
        )
    return universe.items(value.elements) if isinstance(value, Items) else value
