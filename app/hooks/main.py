"""`hook HOST EVENT`. Whatever happens it exits 0 by its deadline: hosts take a failure as a reason to block."""

import importlib
import json
import os
import signal
import sys
import threading
import time
from pathlib import Path

from ...store.conversations import presence
from ...store.conversations.log import append_line, hooks_folder
from ...store.locate import open_project
from ...store.project import VAULT, Project
from .dialects import DEADLINES, DIALECTS, FALLBACK, SETTINGS_OF_START_FOLDER
from .hook import Answer, Event, Hook

MAX_PAYLOAD_BYTES = 64 * 1024 * 1024
PROBE = "doctor"  # the conversation of `doctor`, which is no host
_ALARM_DELAY = 0.3


def main(words: list[str]) -> int:
    if words[-2:] == ["exit", "0"]:  # cmd.exe passes on what follows a semicolon
        words = [word.removesuffix(";") for word in words[:-2]]
    folder, names = _options([word for word in words if word != FALLBACK])
    dialect = DIALECTS.get(names[0]) if len(names) == 2 else None
    name = dialect.events.get(names[1], names[1]) if dialect else ""
    if name not in DEADLINES:
        print(f"usage: stellar-memory hook {{{','.join(DIALECTS)}}} {{{','.join(DEADLINES)}}}", file=sys.stderr)
        return 0
    if dialect and name not in dialect.events.values():
        print(f"{names[0]} has no {name} event.", file=sys.stderr)
        return 0
    run = _Run(names[0], name)
    deadline = threading.Timer(DEADLINES[name], run.give_up)
    deadline.start()
    _set_alarm(DEADLINES[name] + _ALARM_DELAY, run)
    try:
        run.handle(folder, is_fallback=FALLBACK in words)
    except BaseException as error:
        run.log(f"failed: {type(error).__name__}: {error}")
        run.send(run.hook.at_deadline if run.hook else None)
    finally:
        deadline.cancel()
        _set_alarm(0, run)
    return 0


def _set_alarm(seconds: float, run: "_Run") -> None:
    """The timer's thread cannot run during a regular expression, and a signal's handler not during a wait in C."""
    if hasattr(signal, "setitimer") and threading.current_thread() is threading.main_thread():
        signal.signal(signal.SIGALRM, lambda number, frame: run.give_up())
        signal.setitimer(signal.ITIMER_REAL, seconds)


class _Run:
    def __init__(self, host: str, name: str) -> None:
        self.host = host
        self.name = name
        self.hook: Hook | None = None
        self._began = time.monotonic()
        self._one_reply = threading.Lock()

    def handle(self, folder: str | None, *, is_fallback: bool) -> None:
        raw = sys.stdin.buffer.read(MAX_PAYLOAD_BYTES)
        payload = json.loads(raw.decode(json.detect_encoding(raw), "replace"), strict=False)
        if not isinstance(payload, dict):
            return self.log("the payload is not a JSON object")
        event = Event(self.host, self.name, {"cwd": folder, **payload})  # pyright: ignore[reportUnknownArgumentType]
        places = [folder] if folder else [event.cwd, *event.roots, *event.tool.paths[:1]]
        project = next(filter(None, map(_project_around, places)), None)
        if project is None:
            return self.log("not in a project")
        if is_fallback and not _needs_fallback(event, project):
            return self.log("left to the project's own settings")
        self.hook = Hook(event, project)
        if event.conversation != PROBE:
            presence.note_run(project, event.host)
        answer = importlib.import_module(f"{__package__}.steps.{self.name.replace('-', '_')}").handle(self.hook)
        self.log(f"{answer.decision or 'said'} ({len(answer.text)} characters)" if answer else "nothing to say")
        return self.send(answer)

    def give_up(self) -> None:
        try:
            self.log("out of time")
            self.send(self.hook.at_deadline if self.hook else None)
        finally:
            os._exit(0)

    def send(self, answer: Answer | None) -> None:
        if answer is None or self.hook is None or not self._one_reply.acquire(blocking=False):
            return
        from .injected import framed, remember

        text = answer.text if answer.decision else framed(answer.text)
        if prompt := self.hook.event.rewritten:
            text = f"{prompt}\n\n{text}"
        try:
            print(json.dumps(self.hook.dialect.reply(answer.decision or self.name, text)), flush=True)
            remember(self.hook.conversation, answer)
        except BrokenPipeError:
            os._exit(0)  # or the flush at exit fails again

    def log(self, what: str) -> None:
        if os.environ.get("STELLAR_MEMORY_DEBUG", "") in ("", "0"):
            return
        took = (time.monotonic() - self._began) * 1000
        line = f"{time.strftime('%Y-%m-%dT%H:%M:%S')} {self.host} {self.name} {took:.0f} ms: {what}"
        try:
            print(line, file=sys.stderr)
            if self.hook:  # hosts seldom show stderr
                append_line(hooks_folder(self.hook.project) / "debug.log", line)
        except OSError:
            return


def _options(words: list[str]) -> tuple[str | None, list[str]]:
    folder, names = None, list[str]()
    rest = iter(words)
    for word in rest:
        if word in ("-C", "--cwd"):
            folder = next(rest, None)
        elif word.startswith(("-C", "--cwd=")):
            folder = word.removeprefix("--cwd=").removeprefix("-C")
        else:
            names.append(word)
    return folder, names


def _needs_fallback(event: Event, project: Project) -> bool:
    """Whether the project has our hooks, in settings that the host did not read since it was started elsewhere."""
    host, started_in = event.wired_as, next(iter(event.roots), event.cwd)

    def has_hooks(folder: Path) -> bool:
        try:
            path = folder / SETTINGS_OF_START_FOLDER[host]
            raw = path.read_bytes() if path.is_file() else b""
        except (OSError, KeyError):
            return False
        text, command = raw.decode(json.detect_encoding(raw), "replace"), f"hook {host} before-tool"
        return text.count(command) > text.count(f"{command} {FALLBACK}")

    return not has_hooks(Path(started_in)) and has_hooks(project.root)


def _project_around(place: str) -> Project | None:
    """The nearest folder with a vault, or else a repository that has personal memories or was wired by `install`."""
    here = Path(os.path.abspath(place.replace("\0", "")))
    for folder in (here, *here.parents):
        if os.path.isdir(folder / VAULT):
            return open_project(folder)
        if os.path.exists(folder / ".git") and Project(folder).personal.is_dir():
            return open_project(folder)
    return None
