"""Every quirk of a host: what it calls the steps of a conversation, what it sends, and the replies that it reads."""

TYPE_CHECKING = False  # importing `typing` would take a tenth of the before-tool hook's time
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    Json = dict[str, Any]

# Seconds that a hook may take. Hosts are told to wait a little longer.
DEADLINES = {"start": 15, "subagent": 15, "prompt": 5, "before-tool": 8, "after-tool": 15, "stop": 20, "end": 2.5}
TEXT = "{text}"
PROJECT_VARIABLES = [f"{host}_PROJECT_DIR" for host in ("CLAUDE", "CURSOR", "GEMINI", "QWEN", "CODEBUDDY", "QODER")]
# These hosts read only the settings of the folder that they start in. So the user's own get our hooks too, marked.
SETTINGS_OF_START_FOLDER = {"claude": ".claude/settings.json", "gemini": ".gemini/settings.json"}
FALLBACK = "--fallback"
UNATTENDED_MODES = ("bypassPermissions", "yolo")  # in these a host would answer "ask" itself


class Dialect:
    def __init__(
        self,
        events: dict[str, str],
        replies: "dict[str, Json]",
        *,
        rewrites: str = "",
        reports_failures: bool = False,
        accumulates: bool = False,
    ) -> None:
        self.events = events  # the host's name for an event, and ours
        self.replies = replies  # by our name for the event, or "deny" or "ask"; a missing one cannot be said
        self.rewrites = rewrites  # the payload's field that a reply to a prompt replaces, if it cannot simply add
        self.reports_failures = reports_failures  # so a command that it does not call failed has passed
        self.accumulates = accumulates  # at a stop it gives all that the agent said since the prompt

    def without(self, *names: str) -> "Dialect":
        """For a host that copies this one's hooks, less these events and replies."""
        events = {theirs: ours for theirs, ours in self.events.items() if theirs not in names}
        return Dialect(events, {name: shape for name, shape in self.replies.items() if name not in names})

    def reply(self, name: str, text: str) -> "Json":
        return _filled(self.replies[name], text)


def _filled(shape: "Json", text: str) -> "Json":
    return {
        key: text if value == TEXT else _filled(shape[key], text) if isinstance(value, dict) else value
        for key, value in shape.items()
    }


def _specific(event: str, **fields: str) -> "Json":
    return {"hookSpecificOutput": {"hookEventName": event, **fields}}


def _context(event: str) -> "Json":
    return _specific(event, additionalContext=TEXT)


def _permission(decision: str) -> dict[str, str]:
    return {"permissionDecision": decision, "permissionDecisionReason": TEXT}


_BLOCK = {"decision": "block", "reason": TEXT}

CLAUDE = Dialect(
    {
        "SessionStart": "start",
        "UserPromptSubmit": "prompt",
        "PreToolUse": "before-tool",
        "PostToolUse": "after-tool",
        "PostToolUseFailure": "after-tool",
        "Stop": "stop",
        "SessionEnd": "end",
    },
    {
        "start": _context("SessionStart"),
        "prompt": _context("UserPromptSubmit"),
        "before-tool": _context("PreToolUse"),
        "deny": _specific("PreToolUse", **_permission("deny")),
        "ask": _specific("PreToolUse", **_permission("ask")),
        "after-tool": _context("PostToolUse"),
        "stop": _BLOCK,
    },
    reports_failures=True,
)

# Hosts that copy its hooks may refuse an event that they do not know.
CLAUDE_CODE = Dialect(
    {**CLAUDE.events, "SubagentStart": "subagent"},
    {**CLAUDE.replies, "subagent": _context("SubagentStart")},
    reports_failures=True,
)

# The CLI reads the top level and VS Code reads `hookSpecificOutput`; both load the same file.
COPILOT = Dialect(
    {
        "sessionStart": "start",
        "userPromptTransformed": "prompt",
        "preToolUse": "before-tool",
        "postToolUse": "after-tool",
        "postToolUseFailure": "after-tool",
        "agentStop": "stop",
        "sessionEnd": "end",
    },
    {
        "start": {"additionalContext": TEXT, **CLAUDE.replies["start"]},
        "prompt": {"modifiedTransformedPrompt": TEXT},
        "deny": {**_permission("deny"), **CLAUDE.replies["deny"]},
        "ask": {**_permission("ask"), **CLAUDE.replies["ask"]},
        "after-tool": {"additionalContext": TEXT, **CLAUDE.replies["after-tool"]},
        "stop": {**_BLOCK, **_specific("Stop", **_BLOCK)},
    },
    rewrites="transformed_prompt",
)

# Cursor accepts "ask" before a tool and then runs the tool anyway, so it gets none.
CURSOR = Dialect(
    {
        "sessionStart": "start",
        "beforeSubmitPrompt": "prompt",
        "preToolUse": "before-tool",
        "postToolUse": "after-tool",
        "postToolUseFailure": "after-tool",
        "stop": "stop",
        "sessionEnd": "end",
    },
    {
        "start": {"additional_context": TEXT},
        "prompt": {"continue": True, "additional_context": TEXT},
        "deny": {"permission": "deny", "user_message": TEXT, "agent_message": TEXT},
        "after-tool": {"additional_context": TEXT},
        "stop": {"followup_message": TEXT},
    },
)

GEMINI = Dialect(
    {
        "SessionStart": "start",
        "BeforeAgent": "prompt",
        "BeforeTool": "before-tool",
        "AfterTool": "after-tool",
        "AfterAgent": "stop",
        "SessionEnd": "end",
    },
    {
        "start": _context("SessionStart"),
        "prompt": _context("BeforeAgent"),
        "deny": {"decision": "deny", "reason": TEXT},
        "after-tool": _context("AfterTool"),
        "stop": {"decision": "deny", "reason": TEXT},
    },
    accumulates=True,
)

HERMES = Dialect(
    {
        "pre_llm_call": "prompt",
        "pre_tool_call": "before-tool",
        "post_tool_call": "after-tool",
        "pre_verify": "stop",
        "on_session_finalize": "end",
    },
    {"prompt": {"context": TEXT}, "deny": _BLOCK, "stop": _BLOCK},
)

# Spoken by our own plugin, install/templates/opencode.js.
OPENCODE = Dialect(
    {name: name for name in DEADLINES if name not in ("subagent", "end")},
    {"deny": {"deny": TEXT}, **{name: {"context": TEXT} for name in ("start", "prompt", "after-tool", "stop")}},
)

DIALECTS = {
    "claude": CLAUDE_CODE,
    "codex": CLAUDE.without("PostToolUseFailure", "ask", "before-tool"),
    "copilot": COPILOT,
    "cursor": CURSOR,
    "gemini": GEMINI,
    "opencode": OPENCODE,
    "qwen": CLAUDE.without("before-tool"),
    "codebuddy": CLAUDE.without("PostToolUseFailure", "before-tool"),
    "qoder": CLAUDE.without("before-tool"),
    "hermes": HERMES,
    "zcode": CLAUDE.without("SessionEnd", "ask", "before-tool"),
    "deepseek": CLAUDE.without("PostToolUseFailure", "SessionEnd", "before-tool"),
}


def flattened(payload: "Json") -> "Json":
    """Hermes keeps most fields under `extra`."""
    return {**payload["extra"], **payload} if isinstance(payload.get("extra"), dict) else payload


def sender(wired_as: str, field: "Callable[[str], object]") -> str:
    """Cursor and Copilot also run the hooks in .claude/settings.json, and must be answered in their own words."""
    if wired_as != "claude":
        return wired_as
    return "cursor" if field("cursor_version") else "copilot" if field("timestamp") else "claude"
