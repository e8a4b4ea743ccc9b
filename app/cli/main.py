"""The entry point: runs a hook or a command, and turns what it raises into a message and an exit code."""

import gc
import os
import sys

from ...base.collector import end_collecting

DEFAULT_COMMAND = "tui"
# They end soon after making a great many objects, so collecting garbage would only cost time.
SHORT_LIVED = ("scan", "check", "status", "resume", "hook")
PLAIN_FLAGS = {"scan": {"--offline", "--quiet", "--json", "--expand"}, "resume": {"--json"}}


def main(argv: list[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    if sys.stdout.errors in ("strict", "surrogateescape") and (reconfigure := getattr(sys.stdout, "reconfigure", None)):
        reconfigure(errors="replace")  # a console may lack a character that a source file has
    before, name, after = _split(words)
    short_lived = argv is None and name in SHORT_LIVED
    if short_lived:
        end_collecting()
    try:
        return _run(before, name, after)
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or the flush at exit fails again
        return 0
    except Exception as error:
        from ...store.errors import Failure
        from .output import as_failure, report_failure

        if isinstance(error, OSError):
            error = as_failure(error)
        if not isinstance(error, Failure):
            raise
        report_failure(error, as_json="--json" in words)
        return error.exit_code
    finally:
        if short_lived:
            gc.freeze()  # Python collects on its way out, enabled or not


def _run(before: list[str], name: str, after: list[str]) -> int:
    """What agents and git run all day does not pay for importing click: hooks, and a plain `scan` or `resume`."""
    if name == "hook" and not {"-h", "--help"} & set(after):
        from ..hooks.main import main as hook

        return hook([*before, *after])
    cwd = before[1] if len(before) == 2 and before[0] in ("-C", "--cwd") else None
    if name in PLAIN_FLAGS and PLAIN_FLAGS[name].issuperset(after) and (cwd or not before):
        from . import quick

        if name == "scan":
            offline, quiet, as_json = (flag in after for flag in ("--offline", "--quiet", "--json"))
            quick.scan(cwd, offline=offline, quiet=quiet, as_json=as_json, expand="--expand" in after or None)
        else:
            quick.resume(cwd, "--json" in after)
        return 0
    from .root import run

    return run([*before, "mcp" if name == "--mcp" else name, *after])


def _split(words: list[str]) -> tuple[list[str], str, list[str]]:
    """The options before the command, its name, and the words after it."""
    at = 0
    while at < len(words) and words[at].startswith(("-C", "--cwd", "--json")):
        at += 2 if words[at] in ("-C", "--cwd") else 1
    if at >= len(words):
        return [], DEFAULT_COMMAND, words
    return words[:at], words[at], words[at + 1 :]
