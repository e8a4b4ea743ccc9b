"""Results go to stdout; progress and errors go to stderr."""

import json
import sys

from ...store.errors import Failure
from ...store.text import printable


def show(text: str) -> None:
    print(printable(text))


def show_json(data: object) -> None:
    print(json.dumps(data, indent=2))


def tell(text: str) -> None:
    print(printable(text), file=sys.stderr)


def as_failure(error: OSError) -> Failure:
    return Failure(f"{error}. Check the path, its permissions and the free space.")


def report_failure(failure: Failure, *, as_json: bool) -> None:
    """An error quotes its input, and that may be a secret pasted in the wrong place."""
    from ...base.secrets.redact import redact, redact_data

    tell(json.dumps(redact_data(failure.to_json())) if as_json else f"error: {redact(str(failure))}")
