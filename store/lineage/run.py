"""A run's id, and its record as a file."""

import hashlib
import json
import re
from collections import Counter
from typing import Any, cast

from msgspec import ValidationError, convert

from ...scanner.model import Json, Run
from ..memory.validation import Scrubber, scrub_all
from ..scrub.text import scrub

FORMAT = 1
ID = re.compile(r"run_[0-9a-f]{16}")


def run_id(conversation: str) -> str:
    """A host's own id for a conversation can open its transcript, so it is not kept."""
    return "run_" + hashlib.sha256(conversation.encode(errors="replace")).hexdigest()[:16]


def render_run(run: Run, scrubber: Scrubber = scrub) -> str:
    return json.dumps({"format": FORMAT, **scrub_all(run.to_json(), Counter(), scrubber)}, indent=1) + "\n"


def parse_run(text: str | bytes) -> Run:
    """Raises ValueError with the cause."""
    try:
        raw: Any = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise ValueError("it is not valid JSON") from error
    given = cast(Json, raw) if isinstance(raw, dict) else {}
    if isinstance(given.get("format"), int) and given["format"] > FORMAT:
        raise ValueError("a newer stellar-memory wrote it, so upgrade")
    if not isinstance(given.get("id"), str) or not ID.fullmatch(given["id"]):
        raise ValueError("it has no run id")
    try:
        run = convert(given | {"shared": False}, Run)
    except ValidationError as error:
        name = re.search(r"`\$\.(\w+)", str(error))
        raise ValueError(f"its `{name[1]}` is damaged" if name else "it is damaged") from error
    run.task = scrub_all(run.task, Counter())
    return run
