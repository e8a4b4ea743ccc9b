import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from soroban_memory.base.atomic import write_atomically
from soroban_memory.store import files
from soroban_memory.store.errors import Failure
from soroban_memory.store.lock import locked

COUNT = """
import sys
from soroban_memory.store.lock import locked
from soroban_memory.store.locate import find_project
project = find_project(sys.argv[1])
for _ in range(50):
    with locked(project), locked(project):
        counter = project.root / "count"
        counter.write_text(str(int(counter.read_text()) + 1))
"""


def test_the_lock_holds_between_processes(project):
    (project.root / "count").write_text("0")
    writers = [subprocess.Popen([sys.executable, "-P", "-c", COUNT, project.root]) for _ in range(3)]
    assert [writer.wait() for writer in writers] == [0, 0, 0]
    assert (project.root / "count").read_text() == "150"


def test_the_lock_holds_between_threads(project, monkeypatch):
    monkeypatch.setattr(files, "LOCK_SECONDS", 0.05)

    def take():
        with locked(project):
            return True

    with ThreadPoolExecutor() as pool:
        with locked(project), pytest.raises(Failure, match="still writing"):
            pool.submit(take).result()
        assert pool.submit(take).result()


def test_a_rewrite_keeps_permissions(tmp_path):
    write_atomically(tmp_path / "hook", "one", mode=0o700)
    write_atomically(tmp_path / "hook", "two")
    assert (tmp_path / "hook").stat().st_mode & 0o777 == 0o700
