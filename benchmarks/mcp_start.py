"""The MCP server's start, against another release. Processor time of the whole process, in a copy of the demo.

Usage: python benchmarks/mcp_start.py OTHER_RELEASES_PROGRAM

Exits 1 unless listing the tools takes at most half of the other release's time.
"""

import json
import os
import resource
import shutil
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

PROGRAM = str(Path(sys.executable).with_name("stellar-memory"))
ROUNDS = 7
HELLO = {"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": {"name": "benchmark", "version": "1"}}
LISTING = [("initialize", HELLO), ("notifications/initialized", {}), ("tools/list", {})]
CASES = {
    "to the list of tools": (LISTING, "mem_search"),
    "to the first reply": ([*LISTING, ("tools/call", {"name": "project_overview", "arguments": {}})], "Payroll"),
}


def used():
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def cost(program, root, messages, expected):
    began = used()
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen([program, "mcp"], cwd=root, text=True, **pipes) as server:
        for number, (method, params) in enumerate(messages):
            id = {} if method.startswith("notifications/") else {"id": number}
            print(
                json.dumps({"jsonrpc": "2.0", **id, "method": method, "params": params}), file=server.stdin, flush=True
            )
            reply = server.stdout.readline() if id else ""
    if expected not in reply:
        sys.exit(f"{program} gave the wrong reply: {reply[:300]}")
    return used() - began


def main(other):
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["XDG_CACHE_HOME"] = f"{scratch}/cache"
        roots = {PROGRAM: Path(scratch, "ours"), other: Path(scratch, "other")}
        for program, root in roots.items():
            shutil.copytree(Path(__file__).parent.parent / "demo", root, ignore=shutil.ignore_patterns("target"))
            subprocess.run([program, "--cwd", root, "scan", "--offline"], check=True, capture_output=True)
        ratios = []
        for name, case in CASES.items():
            rounds = [[cost(*each, *case) for each in roots.items()] for _ in range(ROUNDS)]
            ours, theirs = map(statistics.median, zip(*rounds, strict=True))
            ratios.append(ours / theirs)
            print(f"{name:<22}{ours:5.2f} s against {theirs:5.2f} s: {ours / theirs:.2f}x")
    return int(ratios[0] > 0.5)


if __name__ == "__main__":
    sys.exit(main(os.path.abspath(sys.argv[1])) if len(sys.argv) == 2 else __doc__)
