"""Instructions for agents, section by section: CLAUDE.md, AGENTS.md, Cursor's rules and their like."""

import re
from collections.abc import Iterator
from itertools import islice
from pathlib import PurePath

from ...base.data import as_list
from ..memory.globs import alternatives
from ..memory.markdown import headline
from ..memory.model import LIMITS, Guard, Json, MemoryFields
from ..scrub import scrub
from ..text import printable, shortened
from .documents import Document, pieces
from .drafts import Draft

# A line that only takes in another file, and the one with which Claude Code opens each CLAUDE.md that it writes.
_SAYS_NOTHING = re.compile(r"(?m)^(?:@\S+|This file provides guidance to Claude Code \(claude\.ai/code\) .*)$")
_MOST_GLOBS, _LONGEST_GLOBS = 100, 1000
_GLOB_FIELDS = ("globs", "paths", "applyto")  # Cursor's, Claude Code's and Copilot's


def read_instructions(document: Document, path: PurePath) -> Iterator[Draft]:
    is_rule = path.suffix.lower() == ".mdc" or path.name.lower() == ".cursorrules" or "rules" in path.parts[-3:-1]
    description, globs = document.fields.get("description"), _globs(document.fields)
    has_title = bool(document.title)
    for section in document.sections:
        text = _SAYS_NOTHING.sub("", section.text).strip()
        if not re.search(r"\w", text):
            continue
        headings = [each for each in (section.headings[has_title:] or section.headings)[-2:] if each]
        if headings and headings[-1].lower() == path.name.lower():
            headings = []
        title = ": ".join(headings) or (description if isinstance(description, str) and description.strip() else "")
        title = shortened(headline(title or text.lstrip("-*> ")), LIMITS["title"] - 10)
        # Scrubbed before it is cut, or a secret could be cut in two. A short text is scrubbed when it is saved.
        parts = pieces(scrub(printable(text)).text, LIMITS["what"]) if len(text) > LIMITS["what"] else [text]
        for number, part in enumerate(parts, 1):
            numbered = f"{title} ({number})" if number > 1 else title
            entry = MemoryFields(numbered, part, kind="user_rule" if is_rule else "fact", guard=Guard(applies_to=globs))
            yield Draft(entry, "\n".join((*section.headings[has_title:], str(number))), text)


def _globs(fields: Json) -> list[str]:
    """Cursor ignores the globs of a rule that always applies."""
    if str(fields.get("alwaysapply")).lower() == "true":
        return []
    given = (each for name in _GLOB_FIELDS for each in as_list(fields.get(name) or []) if isinstance(each, str))
    given = (each for each in islice(given, _MOST_GLOBS) if len(each) <= _LONGEST_GLOBS)
    globs = (printable(glob).strip(" \"'") for each in given for glob in alternatives(each))
    return [glob for glob in dict.fromkeys(globs) if glob and not scrub(glob).counts][:_MOST_GLOBS]
