"""A run's id, and its record as a file."""

import hashlib
import json
import re
from collections import Counter

from msgspec import ValidationError, convert

from ...scanner.model import Run
from ..encoding import parse_record
from ..memory.validation import Scrubber, scrub_all
from ..scrub import scrub

FORMAT = 1
ID = re.compile(r"run_[0-9a-f]{16}")


def run_id(conversation: str) -> str:
    """A host's own id for a conversation can open its transcript, so it is not kept."""
    return "run_" + hashlib.sha256(conversation.encode(errors="replace")).hexdigest()[:16]


def render_run(run: Run, scrubber: Scrubber = scrub) -> str:
    return json.dumps({"format": FORMAT, **scrub_all(run.to_json(), Counter(), scrubber)}, indent=1) + "\n"


def parse_run(text: str | bytes) -> Run:
    """Raises ValueError with the cause."""
    given = parse_record(text, FORMAT)
    if not isinstance(given.get("id"), str) or not ID.fullmatch(given["id"]):
        raise ValueError("it has no run id")
    try:
        run = convert(given | {"shared": False}, Run)
    except ValidationError as error:
        name = re.search(r"`\$\.(\w+)", str(error))
        raise ValueError(f"its `{name[1]}` is damaged" if name else "it is damaged") from error
    run.task = scrub_all(run.task, Counter())
    return run
