"""What a step's handler is given, and what it gives back."""

import os
from pathlib import Path

from ...base import git
from ...store.conversations.log import Conversation
from ...store.project import Project
from .event import Event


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
        self.conversation = Conversation(project, event.conversation)
        self.at_deadline: Answer | None = None  # set before slow work, to be sent if time runs out

    def can_say(self, reply: str) -> bool:
        if reply == "prompt" and self.dialect.rewrites:  # it can only rewrite a prompt that it sent
            return bool(self.event.rewritten)
        return reply in self.dialect.replies

    def is_first(self) -> bool:
        """False in the second run of a step that a host reports through two files."""
        event = self.event
        repeats = event.name != "start" and not event.tool.id
        return self.conversation.claim(event.fingerprint, event.wired_as, repeats=repeats)

    def changed_files(self) -> list[str]:
        """Less what a shell line names through a variable or a placeholder, which may be anywhere."""
        tool = self.event.tool
        names = dict.fromkeys(name for path in tool.paths for name in self.names_of(path))
        return [
            name
            for name in names
            if not (tool.command and ("$" in name or "{}" in name)) or os.path.lexists(self.project.root / name)
        ]

    def name_in_other_worktree(self, path: str) -> str | None:
        """Rules bind there too, as what is done there gets merged."""
        return git.from_other_worktree(self.project.root, Path(path))

    def names_of(self, path: str) -> list[str]:
        """A path from the project's root, as written and as its links lead. Empty if it is outside."""
        root = os.path.join(self.project.root, "")
        forms = (os.path.join(form, "") for form in dict.fromkeys([path, os.path.realpath(path)]))
        return [form[len(root) : -1].replace(os.sep, "/") for form in forms if form.startswith(root)]
