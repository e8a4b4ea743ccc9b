"""A contract's spec and meta sections as plain data, with types spelt as in Rust and shaped as in the graph."""

import re
from collections.abc import Callable
from itertools import count
from typing import TYPE_CHECKING

from ...base.secrets.redact import redact
from ..model import Json, without_none
from .xdr import decode_stream

if TYPE_CHECKING:
    from stellar_sdk.xdr import SCEnvMetaEntry, SCMetaEntry, SCSpecEntry, SCSpecFunctionV0, SCSpecTypeDef

_LOWERCASE = ("BOOL", "U32", "I32", "U64", "I64", "U128", "I128")
_IRREGULAR = {"VOID": "()", "MUXED_ADDRESS": "MuxedAddress"}
_UNPRINTABLE = "\N{REPLACEMENT CHARACTER}"
_NUMBER = re.compile(r"(?<=\D)([2-9]|[1-9]\d+)$")
_Namer = Callable[[object], str]


def read_interface(section: bytes) -> Json:
    """`functions[]`, `events[]`, and `types{}` and `errors{}` by name."""
    entries: list[SCSpecEntry] = decode_stream("sc_spec_entry", "SCSpecEntry", section)
    simple = _simple_names(entries)
    functions = [_function(entry.function_v0, simple) for entry in entries if entry.function_v0]
    events: list[str] = []
    types: Json = {}
    errors: Json = {}
    for entry in entries:
        if struct := entry.udt_struct_v0:
            fields = [{"name": text(each.name), "type": _spell(each.type, simple)} for each in struct.fields]
            shape = "tuple" if fields and all(each["name"].isdigit() for each in fields) else "struct"
            types[simple(struct.name)] = {"shape": shape, "fields": fields}
        elif union := entry.udt_union_v0:
            variants: list[Json] = []
            for case in union.cases:
                if case.tuple_case:
                    payload = [_spell(each, simple) for each in case.tuple_case.type]
                    variants.append({"name": text(case.tuple_case.name), "payload": payload})
                elif case.void_case:
                    variants.append({"name": text(case.void_case.name), "payload": []})
            types[simple(union.name)] = {"shape": "enum", "variants": variants}
        elif numbered := entry.udt_enum_v0:
            variants = [{"name": text(case.name), "code": case.value.uint32} for case in numbered.cases]
            types[simple(numbered.name)] = {"shape": "numbered", "variants": variants}
        elif error := entry.udt_error_enum_v0:
            codes = [{"name": text(case.name), "code": case.value.uint32} for case in error.cases]
            errors.setdefault(simple(error.name), []).extend(codes)  # two crates may each bring an `Error`
        elif event := entry.event_v0:
            params = ", ".join(f"{text(each.name)}: {_spell(each.type, simple)}" for each in event.params)
            events.append(f"{simple(event.name)}({params})")
    functions.sort(key=lambda function: function["name"])
    return {"functions": functions, "events": sorted(events), "types": types, "errors": errors}


def read_meta(meta_section: bytes, environment_section: bytes) -> dict[str, str]:
    entries: list[SCMetaEntry] = decode_stream("sc_meta_entry", "SCMetaEntry", meta_section)
    meta = {text(entry.v0.key): text(entry.v0.val) for entry in entries if entry.v0}
    versions: list[SCEnvMetaEntry] = decode_stream("sc_env_meta_entry", "SCEnvMetaEntry", environment_section)
    for entry in versions:
        if version := entry.interface_version:
            meta["protocol"] = str(version.protocol.uint32)
    return meta


def text(raw: bytes) -> str:
    """Whoever built the Wasm chose these bytes."""
    words = " ".join(raw.decode("utf-8", "replace").split())
    return words if words.isprintable() else "".join(each if each.isprintable() else _UNPRINTABLE for each in words)


def unnumbered(name: str, interface: Json) -> str:
    """`Error` for `Error2`, if the spec has both. From soroban-sdk 30 on, a build numbers types that share a name."""
    base = _NUMBER.sub("", name)
    events = (event.partition("(")[0] for event in interface["events"])
    return base if base in interface["types"] or base in interface["errors"] or base in events else name


def _simple_names(entries: "list[SCSpecEntry]") -> _Namer:
    """Takes module paths off names, and numbers those that are then alike, as the Stellar CLI does after a build."""
    declared = (
        each.udt_struct_v0 or each.udt_union_v0 or each.udt_enum_v0 or each.udt_error_enum_v0 or each.event_v0
        for each in entries
    )
    paths = sorted({_path(each.name) for each in declared if each}, key=lambda path: ("::" in path, path))
    owners = {path.rpartition("::")[2]: path for path in reversed(paths)}
    names = {path: name for name, path in owners.items()}
    numbers = {name: count(2) for name in owners}
    for path in paths:
        if path not in names:
            base = path.rpartition("::")[2]
            names[path] = next(name for number in numbers[base] if (name := f"{base}{number}") not in owners)
            owners[names[path]] = path
    return lambda name: names.get(_path(name)) or _path(name).rpartition("::")[2]


def _path(name: object) -> str:
    """Releases of stellar-sdk differ on whether a name comes wrapped."""
    return text(name if isinstance(name, bytes) else getattr(name, "sc_symbol", b"")).removeprefix("::")


def _function(function: "SCSpecFunctionV0", simple: _Namer) -> Json:
    name = text(function.name.sc_symbol)
    params = [{"name": text(each.name), "type": _spell(each.type, simple)} for each in function.inputs]
    returns = next((_spell(each, simple) for each in function.outputs), None)
    listed = ", ".join(f"{each['name']}: {each['type']}" for each in params)
    signature = f"fn {name}({listed})" + (f" -> {returns}" if returns else "")
    doc = redact(text(function.doc.strip().partition(b"\n\n")[0])) or None
    return without_none({"name": name, "params": params, "returns": returns, "signature": signature, "doc": doc})


def _spell(kind: "SCSpecTypeDef", simple: _Namer) -> str:
    if kind.udt:
        return simple(kind.udt.name)
    if kind.option:
        return f"Option<{_spell(kind.option.value_type, simple)}>"
    if kind.result:
        return f"Result<{_spell(kind.result.ok_type, simple)}, {_spell(kind.result.error_type, simple)}>"
    if kind.vec:
        return f"Vec<{_spell(kind.vec.element_type, simple)}>"
    if kind.map:
        return f"Map<{_spell(kind.map.key_type, simple)}, {_spell(kind.map.value_type, simple)}>"
    if kind.tuple:
        members = [_spell(each, simple) for each in kind.tuple.value_types]
        return f"({', '.join(members)}{',' if len(members) == 1 else ''})"
    if kind.bytes_n:
        return f"BytesN<{kind.bytes_n.n.uint32}>"
    name = kind.type.name.removeprefix("SC_SPEC_TYPE_")
    return name.lower() if name in _LOWERCASE else _IRREGULAR.get(name, name.capitalize())
