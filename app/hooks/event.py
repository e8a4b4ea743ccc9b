"""One step of a conversation, read from any host's payload."""

import os
import time
import zlib

from .dialects import DIALECTS, PROJECT_VARIABLES, flattened, sender
from .tool_call import Fields, ToolCall


class Event:
    def __init__(self, host: str, name: str, raw: dict[str, object]) -> None:
        payload = self.payload = Fields(flattened(raw))
        self.name = name  # start, prompt, before-tool, after-tool, stop or end
        self.wired_as = host
        self.host = sender(host, payload.get)
        self.dialect = DIALECTS[self.host]
        self.conversation = payload.text("conversation_id", "session_id") or time.strftime(f"{self.host}-%Y-%m-%d")
        self.parent = payload.text("parent_session_id")
        self.model = payload.text("model")
        self.cost = payload.number("total_cost_usd") or Fields(payload.get("cost")).number("total_cost_usd")
        self.source = payload.text("source")  # at start: startup, resume, clear, compact or fork

        roots = [root for root in payload.items("workspace_roots") if isinstance(root, str)]
        self.cwd = os.path.abspath(next(filter(None, [payload.text("cwd"), *roots]), ".").replace("\0", ""))
        self.roots = [*roots, *filter(None, map(os.environ.get, PROJECT_VARIABLES))]

        self.prompt = payload.text("submitted_prompt", "prompt", "user_message") if name == "prompt" else ""
        self.rewritten = payload.text(self.dialect.rewrites) if self.dialect.rewrites and name == "prompt" else ""
        self.tool = ToolCall(payload if name.endswith("-tool") else Fields(None), self.cwd)
        self.reply = payload.text("last_assistant_message", "prompt_response")  # the agent's, at stop
        self.continued = payload.get("stop_hook_active") is True or bool(payload.number("loop_count", "attempt"))
        self.aborted = payload.text("status") in ("aborted", "error")

    @property
    def fingerprint(self) -> str:
        """The same for one step, whichever file had the host report it."""
        tool = self.tool
        step = self.source, self.prompt, self.rewritten, self.reply, self.continued
        return f"{self.name}-{zlib.crc32(ascii((step, tool.id, tool.command, tool.paths)).encode()):x}"
