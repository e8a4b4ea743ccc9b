"""Other programs that the TUI runs: the user's editor, and the system's clipboard."""

import os
import shlex
import shutil
import subprocess
from contextlib import suppress
from pathlib import Path

from textual.app import App, SuspendNotSupported

from ...store.errors import Failure
from ...store.files import inside
from ...store.project import Project

_GOTO_FLAG = ("code", "code-insiders", "codium", "cursor", "windsurf")
_COLON = ("hx", "helix", "subl", "zed", "zeditor")
_LINE_FLAG = ("idea", "rustrover", "clion", "kate", "mate")

# Each clipboard command, and the environment variable that shows that it can work.
_CLIPBOARDS = (
    ("pbcopy", "PATH"),
    ("wl-copy", "WAYLAND_DISPLAY"),
    ("xclip -selection clipboard", "DISPLAY"),
    ("xsel --input --clipboard", "DISPLAY"),
    ("clip.exe", "PATH"),
)
_TMUX = "tmux load-buffer -w -"  # by default tmux drops a program's OSC 52, but passes its own on


def editor_command(path: Path, line: int | None) -> list[str]:
    chosen = os.environ.get("VISUAL") or os.environ.get("EDITOR") or ""
    fallback = next(filter(shutil.which, ("nano", "vim", "vi", "notepad")), "")
    try:
        words = [chosen] if shutil.which(chosen) else shlex.split(chosen, posix=os.name == "posix") or [fallback]
    except ValueError as error:
        raise Failure(f"$EDITOR cannot be read: {error}. Set it to a command such as `vim`.") from error
    program = shutil.which(words[0])
    if program is None:
        raise Failure(f"The editor `{words[0] or 'vi'}` was not found. Set $EDITOR to the one that you use.")
    name, command = Path(program).stem.lower(), [program, *words[1:]]
    if line is None or name == "notepad":
        return [*command, str(path)]
    if name in _GOTO_FLAG:
        return [*command, "--goto", f"{path}:{line}"]
    if name in _COLON:
        return [*command, f"{path}:{line}"]
    if name in _LINE_FLAG:
        return [*command, "--line", str(line), str(path)]
    return [*command, f"+{line}", str(path)]


def open_in_editor(app: App[None], project: Project, path: str, line: int | None) -> None:
    file = inside(project.personal if Path(path).is_relative_to(project.personal) else project.root, path)
    command = editor_command(file, line)
    try:
        with app.suspend():
            problem = _run(command, project.root)
    except SuspendNotSupported:
        problem = _run(command, project.root)
    if problem:
        raise Failure(problem)


def _run(command: list[str], folder: Path) -> str | None:
    """Returns the error, because `App.suspend` does not restore the screen after an exception."""
    try:
        code = subprocess.run(command, cwd=folder, check=False).returncode
    except OSError as error:
        return f"The editor could not be started: {error}. Check $EDITOR."
    return f"The editor ended with code {code}." if code else None


def copy_to_system_clipboard(text: str) -> None:
    """For terminals that ignore OSC 52."""
    commands = list[str]()
    if not os.environ.get("SSH_CONNECTION"):
        commands += [name for name, needs in _CLIPBOARDS if os.environ.get(needs) and shutil.which(name.split()[0])][:1]
    if os.environ.get("TMUX"):
        commands.append(_TMUX)
    for command in commands:
        with suppress(OSError, subprocess.SubprocessError):
            nowhere = subprocess.DEVNULL
            subprocess.run(command.split(), input=text.encode(), stdout=nowhere, stderr=nowhere, timeout=1, check=False)
