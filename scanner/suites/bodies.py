"""What one test or set-up function does: the contracts that it registers, its calls, and how it treats auth."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

TYPE = r"\w+(?:::\w+)*"
_CLIENT = re.compile(r"\b(?:\w+::)*\w*Client\b")
# Matched on reversed code, since a pattern that starts with one literal character is many times faster.
_REVERSED_CALL = re.compile(r"\((\w[\w:]*+)(?:(\.)\s*+(?:\][^\[\]]*\[)?(\w*+)(?:(\.)\s*+(\w*+\.?))?)?")
# Values of the SDK's own types are neither clients nor fixtures.
_SDK_TYPES = frozenset({"Env", "Address", "Vec", "Map", "String", "Symbol", "Bytes", "BytesN"})
_LET = re.compile(r"let\s+(?:mut\s+)?(?:(\w+)|\(([^()=;]*)\))\s*(?::([^=;]*))?=\s*&?([\w:.]*)(?:\[[^\[\]]*\])?\s*(.)")
_PARAMETER = re.compile(rf"(\w+)\s*:\s*&?(?:'\w+\s+)?(?:mut\s+)?({TYPE})")
_REGISTER = re.compile(
    rf"\.(?:(?:register_(?:at|contract|contract_wasm)|upload_at)\([^,;]{{0,200}},|(?:register|upload|upload_contract_wasm)\()"
    rf"\s*&?({TYPE})"
)
_CHAINED = re.compile(r"\s*\.\s*(\w+)\(")
_AUTH_SETTERS = ("mock_auths", "set_auths", "mock_all_auths", "mock_all_auths_allowing_non_root_auth")
_CHECKS_AUTH = re.compile(r"\.(?:mock_auths|set_auths|auths|try_invoke_contract_check_auth)\b")
_EXPECTS_DENIAL = re.compile(r"Unauthori[sz]ed|NotAuthori[sz]ed|NotAdmin|NotOwner")


class Receiver(NamedTuple):
    """Where a method's receiver comes from: a declared type, a call's result (`part` of a tuple), or a field."""

    kind: Literal["type", "result", "field"]
    path: str
    part: int = 0
    holder: str = ""  # the type of the fixture that has the field, where that can be told

    @property
    def type_name(self) -> str:
        """A result is taken to be of the type whose function gave it."""
        return {"type": self.path, "result": self.path.rpartition("::")[0], "field": ""}[self.kind]


Variables = dict[str, Receiver | None]  # None for one whose source is unknown


class Body(NamedTuple):
    name: str
    line: int
    scope: int  # which of its file's namespaces its names are looked up in
    returns: tuple[str | None, ...]  # the client type in each part of the result
    registers: dict[str, int]  # path, line
    calls: tuple[str, ...]
    methods: dict[tuple[Receiver, str], int]  # receiver and method, line
    mocks_all: bool
    checks_auth: bool
    expects_denial: bool
    has_result: bool
    has_cases: bool = False  # a macro makes several tests of it


def read_body(name: str, line: int, signature: str, code: str, own_type: str, scope: int) -> Body:
    parameters, _, result = signature.partition("->")
    code = code.replace("Self::", f"{own_type}::") if own_type else code
    first_line = line + signature.count("\n")
    calls: dict[str, None] = {}
    methods: dict[tuple[Receiver, str], int] = {}
    for start, end, variables in _segments(parameters, code, own_type):
        for receiver, called in _calls(code[start:end], variables):
            if receiver is None:
                calls[called] = None
            elif (receiver, called) not in methods:
                methods[receiver, called] = first_line + code.count("\n", 0, max(code.find(f".{called}(", start), 0))
    result = result.strip()
    return Body(
        name,
        line,
        scope,
        tuple(map(client_type, split_commas(result[1:-1]) if result.startswith("(") else [result])),
        {found[1]: first_line + code.count("\n", 0, found.start()) for found in _REGISTER.finditer(code)},
        tuple(calls),
        methods,
        ".mock_all_auths" in code,
        "auth" in code and _CHECKS_AUTH.search(code) is not None,
        ".try_" in code and _EXPECTS_DENIAL.search(code) is not None,
        bool(result),
    )


def client_type(declared: str) -> str | None:
    found: list[str] = _CLIENT.findall(declared) if "Client" in declared else []
    return found[0] if len(found) == 1 else None


def closing(code: str, opens: int) -> int:
    """Where the bracket at `opens` closes; the end of `code` if it never does."""
    left, depth, at = code[opens], 1, opens
    right = "}" if left == "{" else ")"
    while depth:
        end = code.find(right, at + 1)
        if end < 0:
            return len(code)
        depth, at = depth + code.count(left, at + 1, end) - 1, end
    return at


def split_commas(text: str) -> list[str]:
    """Split outside all brackets."""
    parts: list[str] = []
    depth = 0
    for piece in text.split(","):
        if depth > 0:
            parts[-1] += f",{piece}"
        else:
            parts.append(piece)
        depth += sum(map(piece.count, "<([")) - sum(map(piece.count, ">)]"))
    return parts


def _segments(parameters: str, code: str, own_type: str) -> Iterator[tuple[int, int, Variables]]:
    """The body, cut wherever a variable is bound to something else, with the variables of each part."""
    declared = {name: Receiver("type", path) for name, path in _PARAMETER.findall(parameters)}
    variables: Variables = {"self": Receiver("type", own_type), **declared}
    start = 0
    for found in _LET.finditer(code):
        for name, receiver in _bindings(found, variables):
            if variables.get(name, receiver) != receiver:
                end = max(code.find(";", found.end() - 1), start)
                yield start, end, variables
                # A binding in an inner block ends with it, so from here on the name could mean either.
                is_inner = code.count("{", 0, found.start()) - code.count("}", 0, found.start()) > 1
                start, variables[name] = end, None if is_inner else receiver
            else:
                variables[name] = receiver
    yield start, len(code), variables


def _bindings(let: re.Match[str], variables: Variables) -> list[tuple[str, Receiver | None]]:
    name, names, declared, value, follows = let.groups("")
    receiver = None
    if name and (client := client_type(declared)):
        receiver = Receiver("type", client)
    elif follows == "(" and "." not in value:
        receiver = None if value.partition(":")[0] in _SDK_TYPES else Receiver("result", value)
    elif follows == ";" and name:
        holder, _, last = value.rpartition(".")
        receiver = _field(last, variables.get(holder)) if holder else variables.get(value)
    if name:
        return [(name, receiver)] if name != "_" else []
    parts = enumerate(each.strip().removeprefix("mut ") for each in names.split(","))
    return [(each, receiver._replace(part=part) if receiver else None) for part, each in parts if each != "_"]


def _field(name: str, holder: Receiver | None) -> Receiver:
    return Receiver("field", name, holder=holder.type_name if holder else "")


def _calls(code: str, variables: Variables) -> Iterator[tuple[Receiver | None, str]]:
    """Each method with its receiver, and each plain call with None."""
    for last, is_method, variable, is_field, holder in dict.fromkeys(_REVERSED_CALL.findall(code[::-1])):
        called = last[::-1]
        if variable and called != "clone":
            name = variable[::-1]
            # A name that no `let` binds plainly comes from a pattern, as in `let Setup { vault, .. }`.
            receiver = (
                _field(name, variables.get(holder[::-1])) if is_field else variables.get(name, Receiver("field", name))
            )
            if receiver and receiver.path not in _SDK_TYPES:
                methods = _chained(code, name, called) if called in _AUTH_SETTERS else (called,)
                yield from ((receiver, method) for method in methods)
        elif not is_method and called.partition(":")[0] not in _SDK_TYPES:
            yield None, called
            if called.endswith(("Client::new", "client")):
                yield from ((Receiver("result", called), method) for method in _chained(code, called, ""))


def _chained(code: str, path: str, method: str) -> Iterator[str]:
    """The method that is called on the result of each such call, past any that only sets auth."""
    for found in re.finditer(rf"{path}(?<!\w{path})" + (rf"\s*\.\s*{method}\(" if method else r"\("), code):
        following = _CHAINED.match(code, closing(code, found.end() - 1) + 1)
        while following and following[1] in _AUTH_SETTERS:
            following = _CHAINED.match(code, closing(code, following.end() - 1) + 1)
        if following:
            yield following[1]
