import json
import os
import stat
import subprocess
import tomllib

import pytest
import yaml

from soroban_memory.app.install import json_text
from soroban_memory.app.install.hosts import HOSTS
from soroban_memory.app.install.wiring import write_subagents
from support.agents import files_under
from support.workspaces import write_files

COMMENTED = """\
// team settings
{
\t"model": "x", // keep this
\t/* and this */
\t"hooks": {
\t\t"PreToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", "command": "mine // not a comment"}]}],
\t\t"Stop": [],
\t},
}
"""
HERMES = """\
# my model
model:
  name: x   # aligned

hooks:
  pre_tool_call:
    # guard
    - matcher: terminal
      command: mine
mcp_servers: {}
# the end
"""


def theirs(host, project, home):
    """A file of the user's at each place that `host` uses."""
    for edit in HOSTS[host].edits:
        name = edit.file.split("|")[0]
        texts = {
            "json": COMMENTED,
            "yaml": HERMES,
            "toml": '# mine\n[mcp_servers.other]\ncommand = "x"',
            "md": "# Ours",
        }
        if text := texts.get(name.rpartition(".")[2]):
            write_files(home if name.startswith("~") else project.root, {name.removeprefix("~/"): text})


@pytest.mark.parametrize("existing", [False, True])
@pytest.mark.parametrize("host", HOSTS)
def test_a_second_install_changes_nothing_and_uninstall_restores(cli, project, home, host, existing):
    if existing:
        theirs(host, project, home)
    before = files_under(project.root, home)

    assert "stellar-memory" in cli("install", "--host", host, "--dry-run").out
    assert files_under(project.root, home) == before

    assert cli("install", "--host", host).code == 0
    installed = files_under(project.root, home)
    everything = b"".join(installed.values())
    assert b'"hook"' in everything or f"stellar-memory hook {host} before-tool".encode() in everything
    assert b"mem_context" in everything
    for path, content in before.items():
        remaining = iter(installed[path].replace(b" {}", b""))
        assert all(byte in remaining for byte in content.replace(b" {}", b"")), "text is only ever added"

    assert cli("install", "--host", host).out == "Nothing to change.\n"
    assert cli("uninstall", "--host", host).code == 0
    assert files_under(project.root, home) == before


def test_each_host_gets_its_own_format(cli, project, home):
    cli("install", "--host", *HOSTS)

    def read(name, root=project.root):
        return {"json": json.loads, "toml": tomllib.loads}.get(name[-4:], yaml.safe_load)((root / name).read_text())

    server = {"command": "stellar-memory", "args": ["mcp"]}
    assert read(".mcp.json") == {"mcpServers": {"stellar-memory": server}}
    assert read(".codex/config.toml") == {"mcp_servers": {"stellar-memory": server}}
    assert read("opencode.json")["mcp"]["stellar-memory"] == {"type": "local", "command": ["stellar-memory", "mcp"]}
    assert read(".claude/settings.json")["hooks"]["PreToolUse"] == [
        {"hooks": [{"type": "command", "command": "stellar-memory hook claude before-tool; exit 0", "timeout": 9}]}
    ]
    assert read(".gemini/settings.json")["hooks"]["BeforeTool"][0]["hooks"][0]["timeout"] == 9000
    assert read(".codex/hooks.json")["hooks"]["SessionEnd"][0]["hooks"][0]["timeout"] == 3
    assert read(".cursor/hooks.json")["version"] == read(".github/hooks/stellar-memory.json")["version"] == 1
    hermes = read(".hermes/config.yaml", home)
    assert hermes["hooks"]["pre_llm_call"] == [{"command": "stellar-memory hook hermes prompt", "timeout": 6}]
    zcode = read(".zcode/cli/config.json", home)["hooks"]
    assert zcode["enabled"] is True
    assert zcode["events"]["Stop"][0]["hooks"][0]["args"] == ["hook", "zcode", "stop"]
    assert (project.root / read(".dsh/stellar-memory.patch.yml")[0]["insert"][1]["config"]["configPath"]).is_file()
    assert (project.root / "AGENTS.md").read_text().count("stellar-memory:begin") == 1


def test_a_teammate_without_the_program_is_not_blocked(cli, project):
    cli("install", "--host", "copilot")
    hooks = json.loads((project.root / ".github/hooks/stellar-memory.json").read_text())["hooks"]
    ran = subprocess.run(["/bin/sh", "-c", hooks["preToolUse"][0]["bash"]], env={"PATH": ""}, capture_output=True)
    assert (ran.returncode, ran.stdout) == (0, b"")


@pytest.mark.parametrize(
    "content",
    [
        b"",
        b"{}",
        b"{ }\n",
        b'{"hooks":{}}',
        b'{"hooks": null, "a": 1}',
        b"// only a comment",
        b'\xef\xbb\xbf{\r\n    "a": "\xc3\xa9"\r\n}\r\n',
        '{\n  "a": 1\n}\n'.encode("utf-16"),
        b'{\r\n "a": 1, // caf\xe9\n "b": 2}',
    ],
)
def test_files_as_people_save_them_come_back_byte_for_byte(cli, project, content):
    write_files(project.root, {".claude/settings.json": content})
    settings = project.root / ".claude/settings.json"
    assert cli("install", "--host", "claude").code == 0
    raw = settings.read_bytes()
    assert len(json_text.load(raw.decode(json.detect_encoding(raw), "replace"))["hooks"]) == 8
    if content.endswith(b"\r\n"):
        assert raw.count(b"\n") == raw.count(b"\r\n")
    cli("uninstall", "--host", "claude")
    assert settings.read_bytes() == content


@pytest.mark.parametrize(
    "content",
    [
        "hooks:\n",
        "hooks: null # none\n",
        "hooks:\n    pre_verify: []\n    other:\n    - command: x\n",
        "hooks: {pre_verify: [{command: x}]}",
        "---\nhooks:\n  pre_verify:\n  - command: |\n      x\n",
    ],
)
def test_yaml_in_any_style(cli, home, content):
    write_files(home, {".hermes/config.yaml": content})
    config = home / ".hermes/config.yaml"
    config.chmod(0o600)
    assert cli("install", "--host", "hermes").code == 0
    assert yaml.safe_load(config.read_text())["hooks"]["pre_verify"][0]["command"].endswith("hermes stop")
    assert stat.S_IMODE(config.stat().st_mode) == 0o600
    cli("uninstall", "--host", "hermes")
    assert config.read_text() == content


@pytest.mark.parametrize(
    ("host", "name", "content", "cause"),
    [
        ("claude", ".claude/settings.json", '{\n"a": 1\n"b": 2}', "line 3"),
        ("claude", ".claude/settings.json", "[]", "top level"),
        ("claude", ".claude/settings.json", '{"hooks": {"Stop": "x"}}', "hooks.Stop is not a list"),
        ("claude", ".mcp.json", '{"mcpServers": []}', "mcpServers is not a table"),
        ("claude", ".mcp.json", '{"a": 1, "a": 2}', "given twice"),
        ("claude", ".mcp.json", "[" * 100_000, "while decoding"),
        ("claude", "CLAUDE.md", "a\n<!-- stellar-memory:begin -->\nmy words\n", "line 2"),
        ("codex", ".codex/config.toml", "a = ", "Invalid value"),
        ("codex", ".codex/config.toml", "mcp_servers = {}", "line 3"),
        ("opencode", ".opencode/plugins/stellar-memory.js", "// mine", "something other"),
    ],
    ids=lambda value: value[:20],
)
def test_a_file_that_cannot_be_edited_is_left_alone(cli, project, host, name, content, cause):
    write_files(project.root, {name: content})
    reply = cli("install", "--host", host)
    assert reply.code == 1
    assert f"{name} was left alone" in reply.err and cause in reply.err
    assert "created" in reply.out, "the other files are still wired"
    assert (project.root / name).read_text() == content


def test_what_the_user_changes_later_outlives_uninstall(cli, project):
    cli("install", "--host", "claude", "codex")
    settings = project.root / ".claude/settings.json"
    data = json.loads(settings.read_text())
    data["hooks"]["Stop"][0]["hooks"].append({"type": "command", "command": "say done"})
    data["hooks"]["PreToolUse"][0]["hooks"][0]["timeout"] = 99
    settings.write_text(json.dumps(data))
    for name, text in {"CLAUDE.md": "Later words.\n", ".codex/config.toml": "[later]\n"}.items():
        with (project.root / name).open("a") as file:
            file.write(text)

    assert cli("install", "--host", "claude", "codex").out == "Nothing to change.\n"
    cli("uninstall", "--all")
    assert json.loads(settings.read_text()) == {"hooks": {"Stop": [{"hooks": data["hooks"]["Stop"][0]["hooks"][1:]}]}}
    assert (project.root / "CLAUDE.md").read_text() == "Later words.\n"
    assert (project.root / ".codex/config.toml").read_text() == "[later]\n"


def test_a_server_entry_that_the_user_wrote_is_kept(cli, project):
    mine = '{"mcpServers": {"stellar-memory": {"command": "/opt/stellar-memory", "args": ["mcp"]}}}'
    write_files(project.root, {".mcp.json": mine})
    for command in ("install", "uninstall"):
        cli(command, "--host", "claude")
        assert (project.root / ".mcp.json").read_text() == mine
    assert ".mcp.json has its own `stellar-memory`" in cli("install", "--host", "claude").err


@pytest.mark.parametrize("servers", [{}, {"other": {"type": "local"}}])
def test_opencode_2_settings_get_the_server_in_their_own_table(cli, project, servers):
    theirs = json.dumps({"mcp": {"servers": servers}})
    write_files(project.root, {"opencode.json": theirs})
    cli("install", "--host", "opencode")
    [(table, listed)] = json.loads((project.root / "opencode.json").read_text())["mcp"].items()
    assert (table, list(listed)) == ("servers", [*servers, "stellar-memory"])
    cli("uninstall", "--host", "opencode")
    assert (project.root / "opencode.json").read_text() == theirs


def test_markers_quoted_in_a_code_fence_are_text(cli, project):
    quoted = "```\n<!-- stellar-memory:begin -->\nexample\n<!-- stellar-memory:end -->\n```\n"
    write_files(project.root, {"CLAUDE.md": quoted})
    cli("install", "--host", "claude")
    assert (project.root / "CLAUDE.md").read_text().startswith(quoted + "\n<!-- stellar-memory:begin")


def test_a_shared_file_stays_until_its_last_host_goes(cli, project):
    write_files(project.root, {"AGENTS.md": "# Ours"})
    (project.root / "CLAUDE.md").symlink_to("AGENTS.md")
    before = files_under(project.root)
    for host in ("claude", "codex", "qoder"):
        cli("install", "--host", host)
    cli("uninstall", "--host", "claude", "codex")
    assert (project.root / "CLAUDE.md").is_symlink()
    assert (project.root / "AGENTS.md").read_text().count("stellar-memory:begin") == 1
    assert (project.root / ".mcp.json").exists()
    cli("uninstall", "--host", "qoder")
    assert files_under(project.root) == before
    assert not (project.root / ".qoder").exists()


def test_all_means_the_hosts_found_and_no_global_file(cli, project, home):
    assert cli("install", "--all").code == 3
    write_files(project.root, {"GEMINI.md": "", ".zcode/config.json": "{}", "opencode.jsonc": "{}"})
    reply = cli("install", "--all", "--json").json
    assert reply["hosts"] == ["gemini", "opencode", "zcode"]
    assert any("install --host zcode" in note for note in reply["notes"])
    assert not (project.root / "opencode.json").exists()
    assert files_under(home) == {}

    cli("install", "--host", "zcode")
    assert "uninstall --host zcode" in cli("uninstall", "--all").err
    assert (home / ".zcode/cli/config.json").exists()


def test_an_unknown_host_is_misuse(cli):
    reply = cli("install", "--host", "claud")
    assert reply.code == 2 and "claude, codex" in reply.err


@pytest.mark.parametrize(
    ("link", "target"), [(".claude", "../outside"), ("CLAUDE.md", ".env"), (".mcp.json", ".mcp.json")]
)
def test_install_follows_no_link_out_of_the_project(cli, project, tmp_path, link, target):
    write_files(tmp_path, {"outside/settings.json": "{}", "project/.env": "hush=1\n"})
    os.symlink(target, project.root / link)
    for options in (["--dry-run"], []):
        reply = cli("install", "--host", "claude", *options)
        assert reply.code == 1 and "hush" not in reply.out
    assert (tmp_path / "outside/settings.json").read_text() == "{}"
    assert (project.root / ".env").read_text() == "hush=1\n"


def test_subagents_differ_and_overwrite_nothing(cli, project):
    write_files(project.root, {".mcp.json": '{"mcpServers": {"other": {}}}'})
    write_subagents(project)
    fronts = [yaml.safe_load(path.read_text().split("---")[1]) for path in project.root.glob(".claude/agents/*.md")]
    tools = {front["name"]: set(front["tools"].split(", ")) for front in fronts}
    assert len({frozenset(its) for its in tools.values()}) == 5
    assert [name for name, its in tools.items() if "Write" in its] == ["stellar-builder"]
    assert not {"Edit", "Bash"} & (tools["stellar-explorer"] | tools["stellar-resume"])

    builder = project.root / ".claude/agents/stellar-builder.md"
    builder.write_text("mine")
    write_subagents(project)
    cli("install", "--host", "claude")
    cli("uninstall", "--host", "claude")
    assert builder.read_text() == "mine"
    assert list(json.loads((project.root / ".mcp.json").read_text())["mcpServers"]) == ["other", "stellar-memory"]


@pytest.mark.parametrize(
    ("host", "name", "key"), [("opencode", "opencode.json", "$schema"), ("qwen", ".qwen/settings.json", "$version")]
)
@pytest.mark.parametrize("was_there", [False, True])
def test_a_key_that_the_host_stamps_on_our_file_does_not_keep_it(cli, project, host, name, key, was_there):
    write_files(project.root, {name: json.dumps({key: 4})} if was_there else {})
    before = files_under(project.root)
    cli("uninstall", "--host", host)
    cli("install", "--host", host)
    if not was_there:
        (project.root / name).write_text(json.dumps({key: 4} | json.loads((project.root / name).read_text())))
    cli("uninstall", "--host", host)
    assert files_under(project.root) == before


def test_no_hook_line_needs_more_than_windows_powershell_has(cli, project, home):
    cli("install", "--host", *(HOSTS.keys() - {"copilot"}))  # which has a line for each shell
    assert not [
        path for path, content in files_under(project.root, home).items() if b"||" in content and path.suffix != ".js"
    ]


def test_hooks_in_the_users_settings_stay_until_the_last_project_goes(cli, project, home, tmp_path):
    (other := tmp_path / "other").mkdir()
    settings = home / ".claude/settings.json"
    for folder in (project.root, other):
        cli("install", "--host", "claude", cwd=folder)
    cli("uninstall", "--host", "claude")
    assert "hook claude before-tool --fallback" in settings.read_text()
    cli("uninstall", "--host", "claude", cwd=other)
    assert files_under(home) == {}


def test_the_users_settings_are_spared_or_found_where_they_were_moved(cli, home, tmp_path, monkeypatch):
    assert "subfolder" in cli("install", "--host", "claude", "--project-only").err
    assert files_under(home) == {}
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(tmp_path / "moved"))
    cli("install", "--host", "claude")
    assert (tmp_path / "moved/settings.json").exists() and not (home / ".claude").exists()
