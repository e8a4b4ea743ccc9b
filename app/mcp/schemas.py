"""A tool's schema and its arguments, as models need the one and send the other."""

from typing import Any, cast

from pydantic import ValidationError

from ...scanner.model import Json
from ...store.memory.model import kind_named

_NAMED_SCHEMAS = ("properties", "$defs")
_LITERALS = ("default", "enum", "const", "examples")


def lean(schema: Json, *, arguments: bool = False) -> Json:
    """No titles. An optional argument is simply left out of a call, so it needs no `null` either."""
    kept: Json = {}
    for name, value in schema.items():
        if name == "title" or (name, value) in (("default", None), ("additionalProperties", True)):
            continue
        if name in _NAMED_SCHEMAS:
            kept[name] = {key: lean(part, arguments=arguments) for key, part in value.items()}
        else:
            kept[name] = value if name in _LITERALS else _lean_part(value, arguments)
    if arguments and "anyOf" in kept:
        choices = [choice for choice in kept.pop("anyOf") if choice != {"type": "null"}]
        kept = {**choices[0], **kept} if len(choices) == 1 else {"anyOf": choices, **kept}
    return kept


def _lean_part(value: Any, arguments: bool) -> Any:
    if isinstance(value, dict):
        return lean(cast("Json", value), arguments=arguments)
    if isinstance(value, list):
        return [_lean_part(item, arguments) for item in cast("list[Any]", value)]
    return value


def coerced_arguments(arguments: Json, properties: Json) -> Json:
    """Some clients must send every argument, and give null for those that they leave out."""
    return {name: _fitted(name, value, properties[name]) for name, value in arguments.items() if value is not None}


def validation_message(tool: str, error: ValidationError) -> str:
    faults = (f"`{each['loc'][0]}`: {each['msg']}." for each in error.errors() if each["loc"])
    return " ".join([f"{tool} was not run.", *dict.fromkeys(faults)])


def _fitted(name: str, value: Any, schema: Json) -> Any:
    if schema.get("type") == "array" and isinstance(value, str) and not value.lstrip().startswith("["):
        return [value] if value.strip() else []
    if schema.get("type") == "string" and type(value) in (int, float):
        return str(value)
    if name == "kind" and isinstance(value, str) and kind_named(value) in schema.get("enum", ()):
        return kind_named(value)
    return value
