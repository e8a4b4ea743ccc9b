"""The TUI in a real pseudo-terminal, on a copy of a project with many memories, against four marks.

python benchmarks/tui.py PROJECT [MEMORIES] [FOLDER]      (default: 20000; a FOLDER is kept and reused)
"""

import fcntl
import os
import pty
import random
import re
import select
import shutil
import statistics
import struct
import subprocess
import sys
import tempfile
import termios
import time
from contextlib import contextmanager
from pathlib import Path

from soroban_memory.app.pipeline.rescan import current, rescan
from soroban_memory.app.services.live.job_queue import DEBOUNCE, HEAD_START_AFTER
from soroban_memory.app.services.memories import open_memories
from soroban_memory.scanner.model import FunctionNode, StorageNode
from soroban_memory.store.memory.events import Event
from soroban_memory.store.memory.markdown import render
from soroban_memory.store.memory.model import MemoryFields, new_id, timestamp
from soroban_memory.store.project import Project
from soroban_memory.store.queries.overview import main_first

ROUNDS = 7
ANCHORED = 0.25  # of the memories, each to a function or a key
EMPTY_APP = """
from textual.app import App
from textual.widgets import Static
class Empty(App):
    def compose(self): yield Static("nothing here")
Empty().run()
"""
BARE_PARSE = """
import pathlib, sys, tree_sitter, tree_sitter_rust
parser = tree_sitter.Parser(tree_sitter.Language(tree_sitter_rust.language()))
for path in pathlib.Path(sys.argv[1]).rglob("*.rs"): parser.parse(path.read_bytes())
"""
ESCAPES = re.compile(rb"\x1b\[[0-9;?<>$]*[a-zA-Z]")


class Terminal:
    def __init__(self, descriptor):
        self._descriptor, self._output = descriptor, b""

    def read(self, seconds):
        if ready := select.select([self._descriptor], [], [], seconds)[0]:
            self._output += os.read(self._descriptor, 1 << 20)
        return bool(ready)

    def shows(self, pattern):
        """Whether it was drawn since the last `forget`."""
        return re.search(pattern, ESCAPES.sub(b"", self._output).decode(errors="ignore"))

    def forget(self):
        self._output = b""

    def wait_for(self, pattern):
        deadline = time.monotonic() + 300
        while not self.shows(pattern):
            if time.monotonic() > deadline:
                sys.exit(f"The screen never showed {pattern}.")
            self.read(1)

    def rest(self, seconds):
        deadline = time.monotonic() + seconds
        while (left := deadline - time.monotonic()) > 0:
            self.read(left)

    def type(self, keys):
        os.write(self._descriptor, keys.encode())


@contextmanager
def opened(*arguments):
    ours, theirs = pty.openpty()
    fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("HHHH", 36, 120, 0, 0))
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), theirs)
    with subprocess.Popen([sys.executable, "-P", *arguments], start_new_session=True, **streams) as process:
        try:
            yield Terminal(ours)
        finally:
            process.kill()  # the scanning child ends when its pipe closes
            os.close(ours)
            os.close(theirs)


def tui(project):
    return opened("-m", "soroban_memory.app", "-C", project.root)


def seconds(work):
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def remember(project, count):
    """Written as `save` would, without waiting for the disk each time."""
    memories, snapshot, chance = open_memories(project), current(project), random.Random(1)
    targets = [node.id for node in snapshot.of_kind(FunctionNode) + snapshot.of_kind(StorageNode)]
    words = sorted({word for node in snapshot.nodes.values() for word in re.findall("[a-z]{3,}", node.title)})
    folder, view = memories.places.folders["personal"], memories.view
    folder.mkdir(parents=True, exist_ok=True)
    with memories.places.log.open("w") as log:
        for _ in range(count):
            title, what = (" ".join(chance.choices(words, k=length)) for length in (6, 34))
            anchors = [chance.choice(targets)] if chance.random() < ANCHORED else []
            entry = MemoryFields(title, what, anchors=anchors, id=new_id("nod"), author="person", created=timestamp())
            (folder / f"{entry.id}.md").write_text(render(entry))
            saved = {"words": entry.words, "marks": {anchor: view.mark(anchor) for anchor in anchors}}
            log.write(Event(new_id("evt"), entry.id, "saved", 1, timestamp(), "person", saved).line())


class Editor:
    """Each save makes an entry point in the largest contract file write another key, so the graph gains an edge."""

    def __init__(self, project):
        functions = [node for node in current(project).of_kind(FunctionNode) if node.authority]
        self._path = max((project.root / node.path for node in functions), key=lambda path: path.stat().st_size)
        self._text, self._keys = self._path.read_text(), 0
        line = min(node.line for node in functions if project.root / node.path == self._path)
        start = len("".join(self._text.splitlines(keepends=True)[: line - 1]))
        self._body, self._env = self._text.index("{", start) + 1, re.search(r"(\w+): &?Env", self._text[start:])[1]

    def save(self):
        self._keys += 1
        writes = "".join(f"\n{self._env}.storage().instance().set(&{key}u32, &true);" for key in range(self._keys))
        self._path.write_text(self._text[: self._body] + writes + self._text[self._body :])

    def write_only(self, key):
        write = f"\n{self._env}.storage().instance().set(&{key}u32, &true);"
        self._path.write_text(self._text[: self._body] + write + self._text[self._body :])

    def put_back(self):
        self._path.write_text(self._text)


def first_paint(project):
    """From the start of the process until the stored contracts are on the screen."""

    def painted(program, text):
        start = time.perf_counter()
        with program as terminal:
            terminal.wait_for(text)
            return time.perf_counter() - start

    contract = re.escape(main_first(current(project))[0].title[:20])
    pairs = [
        (painted(tui(project), contract), painted(opened("-c", EMPTY_APP), "nothing here")) for _ in range(ROUNDS + 1)
    ]
    return map(statistics.median, zip(*pairs[1:], strict=True))  # the first round compiles


def key_to_screen(terminal, at):
    """The cursor goes down and up among the first contracts, each of which has a page to draw."""
    terminal.rest(0.04)
    key, row = (("j", 2), ("j", 3), ("k", 2), ("k", 1))[at % 4]
    terminal.forget()
    return seconds(lambda: (terminal.type(key), terminal.wait_for(rf"━ {row} of \d+ ━")))


def keys_for(terminal, length):
    times, deadline = [], time.monotonic() + length
    while time.monotonic() < deadline or len(times) % 4:
        times.append(key_to_screen(terminal, len(times)))
    return times


def save_to_screen(terminal, editor):
    terminal.forget()
    return seconds(lambda: (editor.save(), terminal.wait_for(r"edges \d+ \("))) - DEBOUNCE


def bare_parse(project):
    return seconds(lambda: subprocess.run([sys.executable, "-c", BARE_PARSE, project.root], check=True))


def settle(terminal, parses):
    """Until the work that follows a scan is over, which takes longer on a slow machine."""
    terminal.rest(1 + 8 * statistics.median(parses))


def review(project, count):
    """From a save until the step that it adds is in the review, less the debounce."""
    editor, saves, parses = Editor(project), [], [bare_parse(project)]

    def change_to_screen(terminal, key):
        terminal.forget()
        return seconds(lambda: (editor.write_only(key), terminal.wait_for(rf"\+ writes +\S*{key}"))) - DEBOUNCE

    try:
        with tui(project) as terminal:
            terminal.wait_for(f"Memories {count}")
            terminal.type("5b")
            terminal.wait_for("Nothing behaves differently")
            terminal.rest(30 * parses[0])
            for at in range(ROUNDS + 1):
                saves.append(change_to_screen(terminal, 700 + at))
                settle(terminal, parses)
                parses.append(bare_parse(project))
    finally:
        editor.put_back()
    return saves[0], statistics.median(saves[1:]), statistics.median(parses)


def live(project, count):
    editor, idle, busy, saves, parses = Editor(project), [], [], [], []

    try:
        with tui(project) as terminal:
            terminal.wait_for(f"Memories {count}")
            terminal.type("1")
            editor.save()  # the first save also imports the scanner, and scans HEAD for what an upgrade would break
            parses.append(bare_parse(project))
            terminal.rest(30 * parses[0])
            for _ in range(ROUNDS):  # turn about, so that a busy machine slows both sides
                terminal.type("b")  # which clears the header's "was"
                settle(terminal, parses)
                saves.append(save_to_screen(terminal, editor))
                settle(terminal, parses)
                parses.append(bare_parse(project))
                idle += keys_for(terminal, 1)
                editor.save()
                terminal.rest(HEAD_START_AFTER)
                busy += keys_for(terminal, saves[-1] + DEBOUNCE + 0.3)  # through the scan and its arrival
                terminal.rest(saves[-1])
    finally:
        editor.put_back()
    return idle, busy, saves, parses


def report(name, ours, floor, mark=None):
    verdict = f" (at most {mark}x)" if mark else ""
    print(f"{name}: {ours * 1000:.0f} ms against {floor * 1000:.0f} ms, {ours / floor:.2f}x{verdict}", flush=True)
    return not mark or ours / floor <= mark


def main(source, count, folder):
    os.environ |= {"XDG_CACHE_HOME": str(folder / "cache"), "XDG_CONFIG_HOME": str(folder / "config")}
    os.environ |= {"TERM": "xterm-256color", "PYTHONPYCACHEPREFIX": str(folder / "bytecode")}
    for name in ("PYTHONDONTWRITEBYTECODE", "NO_COLOR", "COLUMNS", "LINES"):
        os.environ.pop(name, None)
    project = Project(folder / source.name)
    if not project.root.exists():
        shutil.copytree(source, project.root, symlinks=True, ignore=shutil.ignore_patterns("target", ".stellar-memory"))
        subprocess.run(["git", "init", "-q", project.root], check=True)
        remember(project, count)
    open_memories(project).refresh()
    rescan(project)
    met = [report("first paint, against an empty Textual app", *first_paint(project), 2)]
    idle, busy, saves, parses = live(project, count)
    met += [report("key to screen in a rescan, against idle", *map(statistics.median, (busy, idle)), 1.5)]
    report("  the same at the 95th percentile", *(statistics.quantiles(each, n=20)[-1] for each in (busy, idle)))
    save, parse = map(statistics.median, (saves, parses))
    met += [report("save to screen less the debounce, against a parse", save, parse, 1)]
    report("  with the part of the debounce in which the scanner works", save + DEBOUNCE - HEAD_START_AFTER, parse)
    first, save, parse = review(project, count)
    met += [report("save to its change in behaviour less the debounce, against a parse", save, parse, 1)]
    report("  with the part of the debounce in which the comparison runs", save + DEBOUNCE - HEAD_START_AFTER, parse)
    report("  the first save of a sitting, less the debounce", first, parse)
    return all(met)


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as scratch:
        given = [*sys.argv[1:], *["20000", scratch][len(sys.argv) - 2 :]]
        sys.exit(not main(Path(given[0]).resolve(), int(given[1]), Path(given[2]).resolve()))
