"""Child processes, and the faults that they are put through.

The long run: STELLAR_MEMORY_KILLS=200 sets the kills of every `kill -9` test, and STELLAR_MEMORY_SEEDS=20 the seeds
of every test that does things at random.
"""

import os
import sys

import pytest

COMMAND = [sys.executable, "-P", "-m", "soroban_memory.app"]
# Read now, since each test runs without the product's variables.
_KILLS, _SEEDS = (os.environ.get(f"STELLAR_MEMORY_{name}") for name in ("KILLS", "SEEDS"))

# Starts a child's script. From here on it can write no file past `sys.argv[2]` bytes.
FILL_THE_DISK = """
import resource, signal, sys
sys.dont_write_bytecode = True
signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
resource.setrlimit(resource.RLIMIT_FSIZE, (int(sys.argv[2]),) * 2)
"""

posix = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals and limits")


def kill_count(default):
    return int(_KILLS or default)


def seeds(default):
    return range(int(_SEEDS or default))
