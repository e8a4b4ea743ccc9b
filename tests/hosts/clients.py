"""Each host's own program: how to point it at the mock model, and what it calls its tools."""

import json
import os
from pathlib import Path

from hosts.model import Call
from support.workspaces import write_files

MODULES = Path(os.environ.get("HOST_CLIENTS", ""), "node_modules").resolve()


def _native(pattern):
    """The program in a platform's own package, which an install script would otherwise link."""
    return min(MODULES.glob(pattern), key=lambda path: len(str(path)))


class Client:
    name = ""
    passes_reply = True  # to its stop hook; if not, its agent is asked to call `mem_save`

    @property
    def sign_of_our_tools(self):
        return self.mcp("mem_cite").tool

    def configure(self, home, url):
        """Writes its settings, and returns its environment."""
        raise NotImplementedError

    def command(self, prompt):
        raise NotImplementedError

    def edit(self, path, old, new):
        raise NotImplementedError

    def shell(self, line):
        raise NotImplementedError

    def mcp(self, tool, **arguments):
        return Call(f"mcp__stellar-memory__{tool}", arguments)


class Claude(Client):
    name = "claude"

    def configure(self, home, url):
        quiet = ("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "DISABLE_TELEMETRY", "DISABLE_AUTOUPDATER")
        return {"ANTHROPIC_BASE_URL": url, "ANTHROPIC_API_KEY": "dummy", **dict.fromkeys(quiet, "1")}

    def command(self, prompt):
        allowed = ["--permission-mode", "acceptEdits", "--allowedTools", "Bash Edit EnterWorktree mcp__stellar-memory"]
        return [_native("@anthropic-ai/claude-code-*/claude"), "-p", prompt, *allowed]

    def edit(self, path, old, new):
        read = Call("Read", {"file_path": str(path)})
        return [read, Call("Edit", {"file_path": str(path), "old_string": old, "new_string": new})]

    def shell(self, line):
        return Call("Bash", {"command": line})


class Codex(Client):
    name = "codex"
    sign_of_our_tools = "mcp__stellar_memory"  # it lists a server's tools only when its model asks
    SETTINGS = """\
model_provider = "mock"
check_for_update_on_startup = false
analytics.enabled = false
feedback.enabled = false
model_providers.mock = {{ name = "mock", base_url = "{url}/v1", env_key = "MOCK_KEY", wire_api = "responses" }}
"""

    def __init__(self, *, hooks_approved=True):
        self.approval = ["--dangerously-bypass-hook-trust"] if hooks_approved else []

    def configure(self, home, url):
        write_files(home, {".codex/config.toml": self.SETTINGS.format(url=url)})
        return {"MOCK_KEY": "dummy"}

    def command(self, prompt):
        return [MODULES / ".bin/codex", "exec", "--trust", *self.approval, "-s", "workspace-write", prompt]

    def edit(self, path, old, new):
        lines = [*(f"-{line}" for line in old.splitlines()), *(f"+{line}" for line in new.splitlines())]
        patch = "\n".join(["*** Begin Patch", f"*** Update File: {path}", "@@", *lines, "*** End Patch"])
        return [self._script("apply_patch", patch)]

    def shell(self, line):
        return self._script("exec_command", {"cmd": line, "login": False})

    def mcp(self, tool, **arguments):
        return self._script(f"mcp__stellar_memory__{tool}", arguments)

    def _script(self, tool, argument):
        """Its model has one tool, which runs JavaScript."""
        wait = '// @exec: {"yield_time_ms": 120000}'
        return Call("exec", f"{wait}\ntext(await tools.{tool}({json.dumps(argument)}))")


class Gemini(Client):
    name = "gemini"

    def configure(self, home, url):
        _add_settings(
            home / ".gemini/settings.json",
            general={"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
            privacy={"usageStatisticsEnabled": False},
            telemetry={"enabled": False},
            security={"auth": {"selectedType": "gemini-api-key"}},
        )
        trust = {"GEMINI_CLI_TRUST_WORKSPACE": "true", "GEMINI_CLI_NO_RELAUNCH": "true"}
        return {"GEMINI_API_KEY": "dummy", "GOOGLE_GEMINI_BASE_URL": url, **trust}

    def command(self, prompt):
        return [MODULES / ".bin/gemini", "-m", "gemini-2.5-pro", "--approval-mode", "yolo", "-p", prompt]

    def edit(self, path, old, new):
        return [Call("replace", {"file_path": str(path), "instruction": "Edit", "old_string": old, "new_string": new})]

    def shell(self, line):
        return Call("run_shell_command", {"command": line})

    def mcp(self, tool, **arguments):
        return Call(f"mcp_stellar-memory_{tool}", arguments)


class OpenCode(Client):
    name = "opencode"

    def configure(self, home, url):
        options = {"baseURL": f"{url}/v1", "apiKey": "dummy"}
        mock = {"npm": "@ai-sdk/openai-compatible", "options": options, "models": {"m": {"tool_call": True}}}
        _add_settings(
            home / ".config/opencode/opencode.json",
            **dict.fromkeys(("autoupdate", "lsp", "formatter", "snapshot"), False),
            **dict.fromkeys(("model", "small_model"), "mock/m"),
            share="disabled",
            enabled_providers=["mock"],
            provider={"mock": mock},
        )
        off = ("AUTOUPDATE", "MODELS_FETCH", "DEFAULT_PLUGINS", "LSP_DOWNLOAD")
        return {"npm_config_offline": "true", **{f"OPENCODE_DISABLE_{name}": "1" for name in off}}

    @property
    def program(self):
        return _native("opencode-*/bin/opencode")

    def command(self, prompt):
        return [self.program, "run", *prompt.split()]  # it quotes a word with spaces

    def edit(self, path, old, new):
        return [Call("edit", {"filePath": str(path), "oldString": old, "newString": new})]

    def shell(self, line):
        return Call("bash", {"command": line, "description": "Run"})

    def mcp(self, tool, **arguments):
        return Call(f"stellar-memory_{tool}", arguments)


class Copilot(Client):
    name = "copilot"
    passes_reply = False

    def configure(self, home, url):
        provider = {"COPILOT_PROVIDER_BASE_URL": f"{url}/v1", "COPILOT_MODEL": "m"}
        return {**provider, "COPILOT_OFFLINE": "true", "COPILOT_AUTO_UPDATE": "false", "COPILOT_ALLOW_ALL": "true"}

    def command(self, prompt):
        return [MODULES / ".bin/copilot", "-p", prompt]

    def edit(self, path, old, new):
        return [Call("edit", {"path": str(path), "old_str": old, "new_str": new})]

    def shell(self, line):
        return Call("bash", {"command": line, "description": "Run"})

    def mcp(self, tool, **arguments):
        return Call(f"stellar-memory-{tool}", arguments)


class Qwen(Client):
    name = "qwen"

    def configure(self, home, url):
        _add_settings(
            home / ".qwen/settings.json",
            general={"enableAutoUpdate": False},
            privacy={"usageStatisticsEnabled": False},
            security={"auth": {"selectedType": "openai"}},
        )
        return {"OPENAI_API_KEY": "dummy", "OPENAI_BASE_URL": f"{url}/v1", "OPENAI_MODEL": "m"}

    def command(self, prompt):
        return [MODULES / ".bin/qwen", "--approval-mode", "yolo", "-p", prompt]

    def edit(self, path, old, new):
        read = Call("read_file", {"file_path": str(path)})
        return [read, Call("edit", {"file_path": str(path), "old_string": old, "new_string": new})]

    def shell(self, line):
        return Call("run_shell_command", {"command": line})


def _add_settings(path, **settings):
    """Beside the hooks that `install` may have put there."""
    kept = json.loads(path.read_text()) if path.exists() else {}
    write_files(path.parent, {path.name: json.dumps(kept | settings)})
