"""One fault or near miss each, written many ways. Each is put into the contract in frame.rs.

A heading `//= warns:` expects one warning of the file's category, `//= growth:` one of that, and `//= quiet:` none.
"""

import re
from pathlib import Path

import pytest

from support.workspaces import scan_text

FOLDER = Path(__file__).parents[2] / "cases" / "variations"
FRAME = (FOLDER / "frame.rs").read_text()
# The other files are about auth.
CATEGORIES = {"expiry": "ttl", "records": "state"} | dict.fromkeys(("payments", "amounts", "counterparties"), "value")


def variations():
    for name in sorted({path.stem for path in FOLDER.glob("*.rs")} - {"frame"}):
        category = CATEGORIES.get(name, "auth")
        parts = re.split(r"(?m)^//= (\w+): (.+)\n", (FOLDER / f"{name}.rs").read_text())[1:]
        for verdict, title, code in zip(parts[::3], parts[1::3], parts[2::3], strict=True):
            expected = {"warns": [category], "quiet": []}.get(verdict, [verdict])
            yield pytest.param(code, expected, id=f"{name}: {title}")


@pytest.mark.parametrize(("code", "expected"), list(variations()))
def test_variation(code, expected):
    graph = scan_text("//- sample/src/lib.rs\n" + FRAME.replace("// VARIATION", code))
    warnings = [each for each in graph.findings if each.severity == "warn"]

    assert not graph.problems
    assert [each.category for each in warnings] == expected
    assert all(each.category == "ttl" or each.node_id.endswith(".subject") for each in warnings)
