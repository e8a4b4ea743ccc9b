"""The hosts, as data: what `install` puts in which file. `a|b` names the first of those files that exists."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..hooks.dialects import DEADLINES, DIALECTS, FALLBACK, SETTINGS_OF_START_FOLDER
from .blocks import Block, Table, WholeFile
from .settings import Handler, Member

Edit = Block | Handler | Member | Table | WholeFile
Shape = Callable[[str, int], dict[str, Any]]

PROGRAM = "stellar-memory"
TEMPLATES = Path(__file__).parent / "templates"
SERVER = {"command": PROGRAM, "args": ["mcp"]}


@dataclass(frozen=True)
class Host:
    name: str
    signs: tuple[str, ...]  # paths that show that a project uses this host
    hooks: tuple[Edit, ...]  # no other host has these, so they show that this one is installed
    others: tuple[Edit, ...] = ()
    next_step: str = ""
    fallback: tuple[Edit, ...] = ()  # the hooks again, in the user's own settings, for a start in another folder

    @property
    def edits(self) -> tuple[Edit, ...]:
        return (*self.others, *self.hooks, *self.fallback)

    def is_used_in(self, root: Path) -> bool:
        return any((root / sign).exists() for sign in self.signs)


def template(name: str) -> str:
    return (TEMPLATES / name).read_text("utf-8")


# `exit 0` is for the teammate who lacks the program: some hosts refuse every tool call whose hook fails.
# Windows PowerShell 5.1 has no `||`.
def _grouped(command: str, seconds: int) -> dict[str, Any]:
    return {"hooks": [{"type": "command", "command": f"{command}; exit 0", "timeout": seconds}]}


def _grouped_in_milliseconds(command: str, seconds: int) -> dict[str, Any]:
    return {"hooks": [{"type": "command", "name": PROGRAM, "command": f"{command}; exit 0", "timeout": seconds * 1000}]}


def _copilot(command: str, seconds: int) -> dict[str, Any]:
    shells = {"bash": f"{command} || exit 0", "powershell": f"try {{ {command} }} catch {{}}; exit 0"}
    return {"type": "command", **shells, "timeoutSec": seconds}


def _cursor(command: str, seconds: int) -> dict[str, Any]:
    return {"command": f"{command}; exit 0", "timeout": seconds}


def _hermes(command: str, seconds: int) -> dict[str, Any]:
    return {"command": command, "timeout": seconds}


def _zcode(command: str, seconds: int) -> dict[str, Any]:
    return {
        "hooks": [{"type": "process", "command": PROGRAM, "args": command.split()[1:], "timeoutMs": seconds * 1000}]
    }


def _hooks(host: str, file: str, shape: Shape = _grouped, under: tuple[str, ...] = ("hooks",)) -> tuple[Edit, ...]:
    handlers: list[Edit] = []
    for theirs, ours in DIALECTS[host].events.items():
        command = f"{PROGRAM} hook {host} {ours}"
        handlers.append(Handler(file, (*under, theirs), shape(command, int(DEADLINES[ours]) + 1), command))
    return tuple(handlers)


def _fallback(host: str, shape: Shape = _grouped) -> tuple[Edit, ...]:
    file = f"~/{SETTINGS_OF_START_FOLDER[host]}"
    return _hooks(host, file, lambda command, seconds: shape(f"{command} {FALLBACK}", seconds))


def _server(file: str, *under: str, entry: dict[str, Any] = SERVER, stamp: str = "") -> Member:
    return Member(file, (*(under or ["mcpServers"]), PROGRAM), entry, stamp=stamp)


def _version(file: str) -> Member:
    return Member(file, ("version",), 1, serves_siblings=True)


def _instructions(file: str) -> Block:
    return Block(file, template("instructions.md"))


MCP_JSON = _server(".mcp.json")
_COPILOT_HOOKS = ".github/hooks/stellar-memory.json"
_HERMES_CONFIG = "~/.hermes/config.yaml"
_ZCODE_CONFIG = "~/.zcode/cli/config.json"

_TABLE = (
    Host(
        "claude",
        (".claude", "CLAUDE.md"),
        _hooks("claude", ".claude/settings.json"),
        (MCP_JSON, _instructions("CLAUDE.md|.claude/CLAUDE.md")),
        "Approve the project's MCP server when Claude Code asks.",
        _fallback("claude"),
    ),
    Host(
        "codex",
        (".codex",),
        _hooks("codex", ".codex/hooks.json"),
        (
            Table(".codex/config.toml", ("mcp_servers", PROGRAM), f'command = "{PROGRAM}"\nargs = ["mcp"]\n'),
            _instructions("AGENTS.md"),
        ),
        "Trust the project in Codex, then approve the hooks in /hooks.",
    ),
    Host(
        "copilot",
        (".github/copilot-instructions.md", ".github/copilot", ".github/hooks", ".github/instructions"),
        _hooks("copilot", _COPILOT_HOOKS, _copilot),
        (
            _version(_COPILOT_HOOKS),
            MCP_JSON,
            _server(".vscode/mcp.json", "servers", entry={"type": "stdio", **SERVER}),
            _instructions(".github/copilot-instructions.md"),
        ),
    ),
    Host(
        "cursor",
        (".cursor", ".cursorrules"),
        _hooks("cursor", ".cursor/hooks.json", _cursor),
        (
            _version(".cursor/hooks.json"),
            # Cursor does not always start a server in the project.
            _server(".cursor/mcp.json", entry={"command": PROGRAM, "args": ["mcp", "--cwd", "${workspaceFolder}"]}),
            _instructions("AGENTS.md"),
        ),
        "Enable the MCP server in Cursor's settings.",
    ),
    Host(
        "gemini",
        (".gemini", "GEMINI.md"),
        _hooks("gemini", ".gemini/settings.json", _grouped_in_milliseconds),
        (_server(".gemini/settings.json"), _instructions("GEMINI.md")),
        "Trust the folder and its hooks when Gemini CLI asks.",
        _fallback("gemini", _grouped_in_milliseconds),
    ),
    Host(
        "opencode",
        (".opencode", "opencode.json", "opencode.jsonc"),
        (WholeFile(".opencode/plugins/stellar-memory.js", template("opencode.js")),),
        (
            Member(
                "opencode.json|opencode.jsonc",
                ("mcp", PROGRAM),
                {"type": "local", "command": [PROGRAM, "mcp"]},
                newer_table=("mcp", "servers"),  # OpenCode 2's, which also reads the older place
                stamp="$schema",
            ),
            _instructions("AGENTS.md|CLAUDE.md"),
        ),
    ),
    Host(
        "qwen",
        (".qwen", "QWEN.md"),
        _hooks("qwen", ".qwen/settings.json", _grouped_in_milliseconds),
        (_server(".qwen/settings.json", stamp="$version"), _instructions("QWEN.md")),
    ),
    Host(
        "codebuddy",
        (".codebuddy", "CODEBUDDY.md"),
        _hooks("codebuddy", ".codebuddy/settings.json"),
        (MCP_JSON, _instructions("CODEBUDDY.md|AGENTS.md")),
    ),
    Host("qoder", (".qoder",), _hooks("qoder", ".qoder/settings.json"), (MCP_JSON, _instructions("AGENTS.md"))),
    Host(
        "hermes",
        (".hermes.md", "HERMES.md"),
        _hooks("hermes", _HERMES_CONFIG, _hermes),
        (_server(_HERMES_CONFIG, "mcp_servers"), _instructions("AGENTS.md|.hermes.md|HERMES.md|CLAUDE.md")),
        "Approve each hook when Hermes asks.",
    ),
    Host(
        "zcode",
        (".zcode", "zcode.json"),
        _hooks("zcode", _ZCODE_CONFIG, _zcode, ("hooks", "events")),
        (
            Member(_ZCODE_CONFIG, ("hooks", "enabled"), True, serves_siblings=True),
            _server(".zcode/config.json", "mcp", "servers"),
            _instructions("AGENTS.md"),
        ),
    ),
    Host(
        "deepseek",
        (".dsh",),
        _hooks("deepseek", ".dsh/stellar-memory.hooks.json"),
        (WholeFile(".dsh/stellar-memory.patch.yml", template("deepseek.yml")), _instructions("AGENTS.md")),
        "Start it here with `dsh --patch .dsh/stellar-memory.patch.yml`.",
    ),
)
HOSTS = {host.name: host for host in _TABLE}
