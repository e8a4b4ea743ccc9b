import re

import pytest

from soroban_memory.app.cli.main import main
from soroban_memory.app.services.chart.top import top_of_chart
from soroban_memory.scanner.outline import languages, tags
from support.mcp import call
from support.workspaces import write_files

WEB = {
    "web/net.ts": "export function send(tx: string): void {}\n",
    "web/pay.ts": 'import { send } from "./net";\nexport function pay(to: string) { send(to) }\n',
    "scripts/deploy.py": "def deploy(name):\n    pass\n\ndeploy('a')\n",
}


def functions(count, name="step"):
    """About 60 characters of chart each."""
    return "".join(f"def {name}_{at:04}(first_argument, second_argument, third_one): pass\n" for at in range(count))


def test_a_small_project_is_one_chart(project, cli):
    write_files(project.root, WEB)
    text = cli("chart").out
    assert "## web/pay.ts (2 lines)\nimports ./net\n2 function pay(to: string)\n" in text
    assert "1 function send(tx: string): void <~ pay\n" in text
    assert "1 def deploy(name) <~ deploy.py\n" in text
    assert call(project, "get_chart").content[0].text == text.rstrip("\n")
    send = cli("chart", "web/net.ts", "--json").json["files"][0]["symbols"][0]
    assert (send["matchedBy"], send["callers"]) == ("name", [{"name": "pay", "place": "web/pay.ts:2"}])


def test_a_folder_splits_above_one_size_and_merges_only_below_a_smaller(project, cli):
    def is_split(count):
        write_files(project.root, {"a/x.py": functions(count), "b/deep/y.py": functions(1)})
        return [each["path"] for each in cli("chart", "--json").json["folders"]] == ["a", "b/deep"]

    assert [is_split(count) for count in (260, 320, 260, 200, 260)] == [False, True, True, False, False]


def test_an_oversized_leaf_is_paged_and_loses_nothing(project):
    write_files(project.root, {"big/x.py": functions(600)})
    pages = [call(project, "get_chart", path="big", page=number).content[0].text for number in (1, 2, 3)]
    assert all(len(page) <= 16_000 for page in pages)
    assert pages[1].startswith("## big/x.py (600 lines) (continued)")
    assert pages[1].endswith("[Page 2 of 3. Ask for page 3 to go on.]")
    assert re.findall(r"step_(\d+)", "".join(pages)) == [f"{at:04}" for at in range(600)]
    assert "has 3 pages" in call(project, "get_chart", path="big", page=4).content[0].text


def test_only_changed_files_are_read_again(project, cli, monkeypatch):
    monkeypatch.setattr("soroban_memory.scanner.workspace.disk._FINE_TICK", 0)
    monkeypatch.setattr("soroban_memory.scanner.workspace.disk._COARSE_TICK", 0)
    write_files(project.root, WEB)
    cli("chart")
    read, outline = [], tags.redacted_outline
    monkeypatch.setattr(tags, "redacted_outline", lambda *file: read.append(file[1]) or outline(*file))
    write_files(project.root, {"web/pay.ts": "export function wait() {}\n"})
    (project.root / "scripts/deploy.py").unlink()
    text = cli("chart").out
    assert read == ["export function wait() {}\n"]
    assert "wait()" in text and "<~ pay" not in text and "deploy" not in text
    for file in (project.cache / "chart").iterdir():
        file.write_bytes(b"damaged")
    assert cli("chart").out == text


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_files_as_people_save_them(project, cli, encoding):
    source = "# café\ndef a():\n\tb()\ndef b(): pass\n"
    write_files(project.root, {"mes scripts/é.py": source})
    clean = cli("chart", "mes scripts").out
    write_files(project.root, {"mes scripts/é.py": source.replace("\n", "\r\n").encode(encoding)})
    assert cli("chart", "mes scripts/").out == clean
    assert "4 def b() <~ a" in clean


def test_files_past_a_limit_are_named_and_the_rest_is_charted(project, cli, monkeypatch):
    monkeypatch.setattr(languages, "_has_package", lambda name: name != "tree_sitter_java")
    files = {"big.py": "#" * 2**21 + "\n", "min.js": "a();" * 5000, "bin.py": b"a\0b", "A.java": "class A {}"}
    write_files(project.root, {**files, "ok.py": "def fine(): pass"})
    text = cli("chart").out
    for row in ("big.py (not outlined: over 2,048 KiB", "minified", "binary", "extra [languages]", "def fine()"):
        assert row in text


def test_a_wrong_path_is_refused_with_its_cause(project, cli):
    write_files(project.root, WEB)
    missing = cli("chart", "wbe")
    assert (missing.code, "Did you mean web?" in missing.err) == (3, True)
    assert cli("chart", "..").code == 5
    assert cli("chart", project.root / "web").out == cli("chart", "./web/").out


def test_the_top_of_the_chart_keeps_to_its_budget(project):
    assert top_of_chart(project) == ""
    write_files(project.root, WEB)
    assert top_of_chart(project) == "- web/ 2 TypeScript\n- scripts/ 1 Python"
    write_files(project.root, {f"folder{at}/a.go": "" for at in range(50)})
    assert top_of_chart(project, 60) == "- web/ 2 TypeScript\n- folder0/ 1 Go\n- and 50 more folders"


def test_a_path_may_start_at_the_current_folder(project, monkeypatch, capsys):
    write_files(project.root, {"web/lib/pay.ts": "export function pay() {}\n"})
    monkeypatch.chdir(project.root / "web")
    assert main(["chart", "lib"]) == 0
    assert "## web/lib/pay.ts" in capsys.readouterr().out
