import re
from pathlib import Path

from soroban_memory.app.services.demo import copy_demo
from support.workspaces import commit_all

README = Path(__file__).parents[2] / "README.md"


def test_the_first_screen_shows_what_the_demo_prints(project, cli):
    copy_demo(demo := project.root / "demo")
    cli("scan", "--offline", cwd=demo)
    commit_all(demo)
    source = demo / "contracts/payroll/src/lib.rs"
    source.write_text(re.sub(r".*set_last_paid.*\n", "", source.read_text()))
    shown = re.findall(r"(?ms)^```console\n\$ stellar-memory (.*?)\n(.*?)…\n```", README.read_text("utf-8"))
    assert len(shown) == 2
    for command, start in shown:
        assert cli(*command.split(), cwd=demo).out.startswith(start)
