"""Each file in tests/cases/facts states what the JSON of an entry point, with the edges that leave it, must say.

//! has: Vault.pay REGEX      or `lacks:`
//! sdk: 28                   the version of soroban-sdk, if not 27
"""

import json
import re
from pathlib import Path

import pytest

from support.workspaces import scan_text

CASES = sorted((Path(__file__).parents[2] / "cases" / "facts").glob("*.rs"))


@pytest.mark.parametrize("path", CASES, ids=lambda path: path.stem)
def test_case(path):
    text = path.read_text()
    graph = scan_text(text, *re.findall(r"(?m)^//! sdk: (\S+)", text))
    facts = re.findall(r"(?m)^//! (has|lacks): (\S+) (.+)", text)

    assert facts
    for verb, name, pattern in facts:
        function = graph.nodes[f"function:{name}"]
        parts = [function, *(edge for edge in graph.edges if edge.source == function.id)]
        told = json.dumps([each.to_json() for each in parts])
        assert bool(re.search(pattern, told)) == (verb == "has"), (verb, pattern, told)
