import json
import os
import re
import subprocess
import sys

import pytest

from soroban_memory.app.services.export import FORMATS, render
from soroban_memory.store.snapshot import Snapshot
from support.pages import AWKWARD, CONTRACT, sample
from support.workspaces import commit_all, git, workspace, write_files


@pytest.fixture
def till(project, cli):
    write_files(project.root, workspace(CONTRACT))
    cli("scan", "--offline")
    return project


def exported(project, form, *text):
    return render(project, form, snapshot=Snapshot(project, sample(*text)))


def test_the_report_has_findings_authority_storage_and_deployments(project):
    lines = exported(project, "markdown").splitlines()
    assert "| Payroll | 1 | 1 | Treasury | not upgradeable | 1 |" in lines
    assert "Anyone can set the token. Pays people `payroll/src/lib.rs:20`" in lines
    assert "| `set_token()` | Anyone may call it | `DataKey::Token` |  |" in lines
    assert "| `DataKey::Token` | instance | `Pays people` | never extended |  | `set_token` |" in lines
    assert "| Payroll | testnet | `CABC` | unknown |" in lines


def test_json_holds_the_whole_graph(project):
    data, graph = json.loads(exported(project, "json")), sample()
    assert data["version"] == 1
    assert [node["id"] for node in data["nodes"]] == list(graph.nodes)
    assert (len(data["edges"]), data["findings"][0]["rule"]) == (len(graph.edges), "auth-open")


def test_awkward_text_stays_text(project):
    page, report = exported(project, "html", AWKWARD), exported(project, "markdown", AWKWARD)
    assert page.count("</script>") == 3 and "<img" not in page
    assert "<" not in re.sub("`[^`]*`", "", report)
    assert "\x1b" not in page + report and "\\u001b" not in page
    assert all("#[contractimpl] [/x]" in text for text in (page, report))


@pytest.mark.parametrize("form", FORMATS)
def test_no_export_refers_to_a_server_or_to_this_machine(till, form):
    text = render(till, form)
    assert "fill" in text
    assert not re.search(r"://|EventSource|fetch\(|connect-src", text) and str(till.root) not in text


def test_two_clones_give_the_same_bytes(till, cli, tmp_path):
    memory = cli("save", "--title", "Cash is net", "--what", "Fees come off first.", "--shared", "--json").json["id"]
    cli("scan", "--offline")
    commit_all(till.root)
    git(tmp_path, "clone", "-q", till.root, "elsewhere")
    cli("cite", memory)
    cli("save", "--title", "A private hunch", "--what", "Only mine.")
    script = "from soroban_memory.app.cli.main import main\n"
    script += "for f in 'markdown json html'.split(): main(['export', '-f', f, '-o', '-'])"

    def everything(root, seed):
        environment = {**os.environ, "PYTHONHASHSEED": seed}
        return subprocess.run([sys.executable, "-c", script], cwd=root, env=environment, capture_output=True).stdout

    first = everything(till.root, "1")
    assert first.count(b"Fees come off first.") == 3
    assert first == everything(tmp_path / "elsewhere", "2")


@pytest.mark.parametrize("form", FORMATS)
def test_personal_memories_only_when_asked_and_retired_ones_never(till, cli, form):
    cli("save", "--title", "A private hunch", "--what", "Only mine.")
    old = cli("save", "--title", "An outdated belief", "--what", "No longer so.", "--shared", "--json").json["id"]
    cli("retire", old, "--reason", "wrong")
    plain, full = (cli("export", "-f", form, "-o", "-", *flag).out for flag in ([], ["--personal"]))
    assert "private hunch" not in plain and "private hunch" in full
    assert "outdated belief" not in plain + full


def test_every_command_writes_the_same_page_and_exports_do_not_enter_the_graph(till, cli):
    page, written = till.root / "stellar-memory-graph.html", set()
    for words in (["export", "-f", "html"], ["graph", "-f", "html"], ["ui", "--once"]):
        assert cli(*words).code == 0
        written.add(page.read_bytes())
        cli("export", "-o", "stellar-memory-report.md")
    assert len(written) == 1


def test_the_format_follows_the_suffix(till, cli):
    assert cli("export", "-o", "out/a.json", "--json").json == {"format": "json", "path": str(till.root / "out/a.json")}
    assert json.loads((till.root / "out/a.json").read_text())["version"] == 1
    assert cli("export").out.startswith("# project\n")


def test_the_screen_as_svg(till, cli):
    assert cli("export", "--format", "svg").code == 0
    assert "Till" in (till.root / "stellar-memory-screen.svg").read_text()


def test_a_write_never_follows_a_link_out_of_the_project(till, cli, tmp_path):
    (tmp_path / "precious").write_text("kept")
    (till.root / "stellar-memory-graph.html").symlink_to(tmp_path / "precious")
    (till.root / "out").symlink_to(tmp_path)
    assert [cli("export", *words).code for words in (["-f", "html"], ["-o", "out/precious"], ["-o", "till"])] == [
        5,
        5,
        2,
    ]
    assert (tmp_path / "precious").read_text() == "kept"


WRITERS = [
    *(["export", "-f", form] for form in (*FORMATS, "svg", "text")),
    *(["graph", "-f", form] for form in ("tree", "mermaid", "dot", "json", "html")),
    ["graph", "--focus", "contract:Till"],
]


@pytest.mark.parametrize("words", WRITERS, ids=" ".join)
def test_only_an_earlier_export_is_replaced(till, cli, words):
    for name in ("till/src/lib.rs", ".git/config"):
        before = (till.root / name).read_bytes()
        reply = cli(*words, "-o", name)
        assert (reply.code, (till.root / name).read_bytes()) == (5, before) and "--force" in reply.err
    assert cli(*words, "-o", "out").code == cli(*words, "-o", "out").code == 0
    (till.root / "out").rename(till.root / "from-another-clone")
    assert cli(*words, "-o", "from-another-clone").code == 0


def test_an_export_that_was_edited_is_kept_until_git_has_it_or_it_is_forced(till, cli):
    report = till.root / "REVIEW.md"

    def add_remark():
        report.write_text(report.read_text("utf-8") + "My remark.\n", "utf-8")

    cli("export", "-o", report)
    add_remark()
    assert cli("export", "-o", report).code == 5
    commit_all(till.root)
    assert cli("export", "-o", report).code == 0
    add_remark()
    add_remark()
    assert cli("export", "-o", report).code == 5
    assert cli("export", "-o", report, "--force").code == 0
    assert "My remark" not in report.read_text("utf-8")


def test_a_page_of_someone_elses_is_not_replaced_by_ui_once(till, cli):
    write_files(till.root, {"stellar-memory-graph.html": "<p>Mine"})
    assert (cli("ui", "--once").code, cli("ui", "--once", "--force").code) == (5, 0)


@pytest.mark.skipif(os.name != "posix", reason="modes")
def test_an_export_with_personal_memories_is_closed_to_other_users(till, cli):
    cli("export", "-o", "old.md")
    for name in ("old.md", "new.md"):
        cli("export", "--personal", "-o", name)
        assert (till.root / name).stat().st_mode & 0o077 == 0
