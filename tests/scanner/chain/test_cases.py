"""Each file of cases/upgrades holds two versions of a contract, and names the warnings that the upgrade must get."""

import re
from pathlib import Path

import pytest

from support.workspaces import commit_all, workspace, write_files

CASES = sorted((Path(__file__).parents[2] / "cases/upgrades").glob("*.rs"))
# These write under other keys than before, which is a change in behaviour too.
MOVE_THEIR_WRITES = {
    "quiet-upgrade-old-key-still-read",
    "upgrade-cast-keys-reordered",
    "upgrade-key-payload-and-tier",
    "upgrade-keys-folded-into-struct",
}


@pytest.mark.parametrize("case", CASES, ids=lambda path: path.stem)
def test_check_against_gives_the_stated_warnings_and_no_other(cli, project, case):
    text = case.read_text()
    sdk = next(iter(re.findall(r"(?m)^//! sdk: (\d+)", text)), "27")
    before, after = text.split("//= after\n")
    write_files(project.root, workspace(before, sdk))
    commit_all(project.root)
    write_files(project.root, workspace(after, sdk))

    cli("scan", "--offline")
    report = cli("check", "--json", "--fail-on", "all", "--against", "HEAD").json
    warnings = [each for each in report["failing"] + report["other"] if each["severity"] == "warn"]
    warnings = [each for each in warnings if each["category"] != "behaviour" or case.stem not in MOVE_THEIR_WRITES]
    said = {f"{each['category']} {each['nodeId']}" for each in warnings}
    stated = [rf"{category} .*[.:]({names})" for category, names in re.findall(r"(?m)^//! warn: (\w+) (\S+)", text)]
    assert [pattern for pattern in stated if not any(re.fullmatch(pattern, each) for each in said)] == []
    assert [each for each in said if not any(re.fullmatch(pattern, each) for pattern in stated)] == []
