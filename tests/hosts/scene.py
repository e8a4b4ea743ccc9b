"""A copy of the demo with a rule and memories, wired to one host, whose program is then run in it."""

import json
import os
import shutil
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

from hosts.model import Model
from support.workspaces import write_files

DEMO = Path(__file__).parents[2] / "demo"
RULE = "The registry is audited"
RECALLED, ANCHORED, ON_LEDGERS = "Agreed with the zebra", "Agreed with the okapi", "Agreed with the tapir"
PATIENCE = 600  # seconds for one program; only a hang reaches it
TRIES = 3


class Scene:
    def __init__(self, folder, client, *install_options):
        self.client, self.root, self.home = client, folder / "project", folder / "home"
        self.registry, self.treasury = (self.root / f"contracts/{n}/src/lib.rs" for n in ("registry", "treasury"))
        shutil.copytree(DEMO, self.root, ignore=shutil.ignore_patterns("target", "__pycache__"))
        write_files(self.home, {".gitconfig": "[user]\nname = Tester\nemail = tester@example.invalid\n"})
        (folder / "tmp").mkdir()
        programs = [Path(sys.executable).parent, Path(shutil.which("node")).parent, "/usr/bin", "/bin"]
        self.environment = {
            "HOME": str(self.home),
            "TMPDIR": str(folder / "tmp"),
            "PATH": os.pathsep.join(map(str, programs)),
            "STELLAR_MEMORY_DEBUG": "1",
        }
        self.run("git", "init", "-q", "-b", "main")
        self.ours("init")
        self.ours("rule", "add", RULE, "--deny-path", "contracts/registry/**")
        self.ours("save", "--title", "Salary rounding favours the treasury", "--what", RECALLED)
        self.ours("save", "--title", "Ledger closing times drift on testnet", "--what", ON_LEDGERS)
        self.ours("save", "--title", "Funds stay put", "--what", ANCHORED, "--anchor", "contracts/treasury/src/lib.rs")
        self.before_install = self.commit()
        self.ours("install", "--host", client.name, *install_options)
        self.commit()

    def run(self, *command, cwd=None, more=None):
        options = {"cwd": cwd or self.root, "env": self.environment | (more or {}), "stdin": subprocess.DEVNULL}
        done = subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE, **options)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def ours(self, *words):
        return self.run(Path(sys.executable).with_name("stellar-memory"), *words)

    def commit(self):
        self.run("git", "add", "-A")
        self.run("git", "commit", "-q", "-m", "Step")
        return self.run("git", "rev-parse", "HEAD").strip()

    @contextmanager
    def model(self, scripts):
        """Gives the environment in which the host's program talks to it."""
        with Model(scripts) as model:
            self.all_requests = model.requests
            yield self.client.configure(self.home, model.url)

    def play(self, scripts, folder="."):
        """Runs the host on the first prompt."""
        with self.model(scripts) as environment:
            self.run(*self.client.command(next(iter(scripts))), cwd=self.root / folder, more=environment)

    def requests(self, prompt):
        return [request for request in self.all_requests if request.script == prompt]

    def summaries(self):
        return [row["summary"] for row in json.loads(self.ours("sessions", "--json"))["sessions"]]

    def doctor(self):
        return next(c for c in json.loads(self.ours("doctor", "--json"))["checks"] if c["name"].startswith("agent "))

    @property
    def was_starved(self):
        """A hook gives up at its deadline. The last, which only saves what is staged, has the shortest."""
        log = self.root / ".git/stellar-memory/hooks/debug.log"
        lines = log.read_text().splitlines() if log.exists() else []
        return any(line.endswith("out of time") and " end " not in line for line in lines)


def staged(tmp_path_factory, client, act, *install_options):
    """A scene after `act`. It is played again only if the machine was too busy for a hook to meet its deadline."""
    for _ in range(TRIES):
        scene = Scene(tmp_path_factory.mktemp(client.name), client, *install_options)
        act(scene)
        if not scene.was_starved:
            return scene
    raise AssertionError(f"A hook ran out of time in each of {TRIES} runs. The last is in {scene.root}.")
