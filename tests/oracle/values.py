"""Values as the ledger holds them: a struct is a map, a variant is a list that starts with its name, `None` is void.

A symbol is a `str`, a list is a `tuple`, and a number is an `int`, which is sent as an i128 unless it says otherwise.
"""

from base64 import b32decode
from dataclasses import dataclass, field


class U32(int):
    pass


class U64(int):
    pass


@dataclass(frozen=True, order=True)
class Text:
    text: str

    def __len__(self):
        return len(self.text.encode())


@dataclass(frozen=True, order=True)
class Address:
    raw: bytes  # the host orders addresses by these
    strkey: str = field(compare=False)

    @classmethod
    def parse(cls, strkey):
        return cls(b32decode(strkey), strkey)

    def __repr__(self):
        return f"@{self.strkey[-4:]}"


@dataclass(frozen=True)
class Map:
    rows: tuple  # of key and value, in the order of the keys

    @classmethod
    def of(cls, entries):
        return cls(tuple(sorted(entries.items(), key=lambda row: row[0])))

    def __getitem__(self, key):
        return dict(self.rows)[key]

    def __contains__(self, key):
        return key in dict(self.rows)

    def __len__(self):
        return len(self.rows)


@dataclass(frozen=True)
class Wrapped:
    """`Some`, `Ok` or `Err` during a call. On the ledger, only what it holds is left."""

    tag: str
    value: object


def struct(**fields):
    return Map.of(fields)


def stored(value):
    match value:
        case Wrapped(tag="Some" | "Ok"):
            return stored(value.value)
        case tuple():
            return tuple(map(stored, value))
        case Map():
            return Map(stored(value.rows))
    return value


def to_json(value):
    match value:
        case None:
            return "void"
        case bool():
            return {"bool": value}
        case U32():
            return {"u32": value}
        case int():
            return {"u64" if isinstance(value, U64) else "i128": str(int(value))}
        case str():
            return {"symbol": value}
        case bytes():
            return {"bytes": value.hex()}
        case Text():
            return {"string": value.text}
        case Address():
            return {"address": value.strkey}
        case Map():
            return {"map": [{"key": to_json(key), "val": to_json(held)} for key, held in value.rows]}
    return {"vec": [to_json(each) for each in value]}


def from_json(written):
    if written == "void":
        return None
    [(kind, content)] = written.items()
    match kind:
        case "bool" | "symbol":
            return content
        case "bytes":
            return bytes.fromhex(content)
        case "string":
            return Text(content.encode().decode("unicode_escape").encode("latin-1").decode())  # its bytes are escaped
        case "address":
            return Address.parse(content)
        case "vec":
            return tuple(map(from_json, content))
        case "map":
            return Map(tuple((from_json(row["key"]), from_json(row["val"])) for row in content))
    return int(content)
