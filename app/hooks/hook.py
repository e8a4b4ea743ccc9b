"""One step of a conversation, read from any host's payload: what its handler is given, and what that gives back."""

import os
import time
import zlib
from pathlib import Path

from ...base import git
from ...store.conversations.log import Conversation
from ...store.project import Project
from .dialects import DIALECTS, PROJECT_VARIABLES, flattened, sender
from .tool_call import Fields, ToolCall

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .dialects import Json


class Event:
    def __init__(self, host: str, name: str, raw: dict[str, object]) -> None:
        payload = self.payload = Fields(flattened(raw))
        self.name = name  # one of DEADLINES
        self.wired_as = host  # the host named on the command line, which is not always the caller
        self.host = sender(host, payload.get)
        self.dialect = DIALECTS[self.host]
        self.conversation = payload.text("conversation_id", "session_id") or time.strftime(f"{self.host}-%Y-%m-%d")
        self.subagent = payload.text("agent_id")[:100]  # which shares its parent's conversation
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
        self.keeps_last_reply = payload.get("keeps_last_reply") is True  # after a tool, from our OpenCode plugin
        self.continued = payload.get("stop_hook_active") is True or bool(payload.number("loop_count", "attempt"))
        self.aborted = payload.text("status") in ("aborted", "error")

    @property
    def fingerprint(self) -> str:
        """Identifies a step, whichever settings file's hook reports it."""
        tool = self.tool
        step = self.subagent, self.source, self.prompt, self.rewritten, self.reply, self.continued
        return f"{self.name}-{zlib.crc32(ascii((step, tool.id, tool.command, tool.paths)).encode()):x}"


class Answer:
    def __init__(self, text: str, *, decision: str = "", memories: list[str] | None = None) -> None:
        self.text = text  # context for the agent; at stop, the reason to go on
        self.decision = decision  # before a tool: "deny" or "ask"
        self.memories = memories or []  # ids of those that the text quotes


class Hook:
    def __init__(self, event: Event, project: Project) -> None:
        self.event = event
        self.project = project
        self.dialect = event.dialect
        self.conversation = Conversation(project, event.conversation, event.subagent)
        self.at_deadline: Answer | None = None  # set before slow work, to be sent if time runs out

    def say(self, text: str, *, first: bool = False) -> None:
        """Adds a paragraph to the answer so far."""
        if text:
            so_far = self.at_deadline or Answer("")
            paragraphs = [text, so_far.text] if first else [so_far.text, text]
            self.at_deadline = Answer("\n\n".join(filter(None, paragraphs)), memories=so_far.memories)

    def note(self, kind: str, **facts: object) -> bool:
        """Logs something about this worktree. A conversation may work in several."""
        return self.conversation.add(kind, root=str(self.project.root), **facts)

    def notes(self, kind: str) -> "list[Json]":
        root = str(self.project.root)
        return [each for each in self.conversation.records(kind) if each.get("root", root) == root]

    def worktrees_of_subagents(self, since: float = 0) -> "list[Hook]":
        """This step, in each worktree whose contracts a subagent has edited."""
        edits = [] if self.event.subagent else self.conversation.records("delegated")
        roots = dict.fromkeys(each["root"] for each in edits if each["at"] > since)
        projects = (Project(Path(root)) for root in roots if os.path.isdir(root))
        return [Hook(self.event, project) for project in projects if project.personal == self.project.personal]

    def unseen_work_of_subagents(self) -> "list[Hook]":
        return self.worktrees_of_subagents((self.conversation.last("looked") or {}).get("at", 0))

    def can_say(self, reply: str) -> bool:
        if reply == "prompt" and self.dialect.rewrites:  # it can only rewrite a prompt that it sent
            return bool(self.event.rewritten)
        return reply in self.dialect.replies

    def is_first(self) -> bool:
        """False for the duplicate call that comes when a host loads our hook from two settings files."""
        event = self.event
        repeats = event.name not in ("start", "subagent") and not event.tool.id
        return self.conversation.claim(event.fingerprint, event.wired_as, repeats=repeats)

    def changed_files(self) -> list[str]:
        """From the project's root. A shell line's `$VARIABLE` or `{}` is left out, since it could be any file."""
        tool = self.event.tool
        names = dict.fromkeys(name for path in tool.paths for name in self.names_of(path))
        return [
            name
            for name in names
            if not (tool.command and ("$" in name or "{}" in name)) or os.path.lexists(self.project.root / name)
        ]

    def name_in_other_worktree(self, path: str) -> str | None:
        """The path's name in another worktree of the repository. Rules apply there too, as its work gets merged."""
        return git.from_other_worktree(self.project.root, Path(path))

    def names_of(self, path: str) -> list[str]:
        """A path from the project's root, as written and as its links lead. Empty if it is outside."""
        root = os.path.join(self.project.root, "")
        forms = (os.path.join(form, "") for form in dict.fromkeys([path, os.path.realpath(path)]))
        return [form[len(root) : -1].replace(os.sep, "/") for form in forms if form.startswith(root)]
