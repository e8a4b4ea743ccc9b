"""A rule's `EXAMPLE` as the source of a whole contract, `Example`."""

import re

FRAME = """use soroban_sdk::*;
{types}
#[contract]
pub struct Example;
#[contractimpl]
impl Example {{
{functions}
}}
"""
DECLARATION = r"(?m)^#\[contract(?:type|error)\]\n.*\n"
FAULTY, MENDED = "+", "-"  # each leaves out the lines that start so


def example_source(example, left_out):
    code = "".join(f"{line[2:]}\n" for line in example.splitlines() if not line.startswith(left_out))
    types, functions = "".join(re.findall(DECLARATION, code)), re.sub(DECLARATION, "", code)
    if "enum Key" not in types:
        types += _keys(example)
    types = re.sub(r"(?m)^#\[contract\w+\]$", r"\g<0>\n#[derive(Clone, Debug, PartialEq)]", types)
    return FRAME.format(types=types, functions=functions)


def _keys(example):
    """The enum that its uses imply, where each payload is an address."""
    keys = dict(re.findall(r"Key::(\w+)(\([^)]*(?:\(\)[^)]*)*\))?", re.sub(r"\.clone\(\)", "", example)))
    variants = ", ".join(name + re.sub(r"\w+", "Address", payload) for name, payload in keys.items())
    return f"#[contracttype]\npub enum Key {{ {variants} }}\n" if keys else ""
