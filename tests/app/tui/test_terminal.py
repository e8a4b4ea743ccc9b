"""The command itself, in a pseudo-terminal: Textual's own test driver starts an app in another way."""

import os
import select
import subprocess
import sys
import time

import pytest

from soroban_memory.app.services.demo import copy_demo
from support.tui import TIMEOUT

pty = pytest.importorskip("pty")


def test_the_bare_command_scans_opens_exports_and_quits(tmp_path):
    copy_demo(tmp_path / "payroll")
    ours, theirs = pty.openpty()
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), theirs)
    screen = {**os.environ, "TERM": "xterm-256color", "COLUMNS": "120", "LINES": "36"}
    command = [sys.executable, "-m", "soroban_memory.app", "-C", tmp_path / "payroll"]

    def after(keys, text):
        os.write(ours, keys)
        output, deadline = b"", time.monotonic() + TIMEOUT
        while text not in output:
            assert time.monotonic() < deadline, output.decode(errors="replace")[-3000:]
            output += os.read(ours, 1 << 16) if select.select([ours], [], [], 0.2)[0] else b""

    with subprocess.Popen(command, env=screen, start_new_session=True, **streams) as process:
        try:
            after(b"", b"Who calls and trusts whom")
            after(b"1", b"set_pay_token")
            after(b"3xt", b"Wrote stellar-memory-screen.txt")
            after(b"q", b"\x1b[?1049l")  # the terminal's own screen is back
            assert process.wait(TIMEOUT) == 0
        finally:
            process.kill()
            os.close(ours)
            os.close(theirs)
    assert "[3 Findings" in (tmp_path / "payroll/stellar-memory-screen.txt").read_text("utf-8")
