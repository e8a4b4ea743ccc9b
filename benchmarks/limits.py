"""Runs the commands on generated code and history far past real use, each under a cap on memory and CPU time.

Usage: python benchmarks/limits.py [NAME...]      (POSIX only; default: every case)

Prints each command's CPU seconds. Exits 1 if one passes a cap, fails, or says something false.
"""

import os
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

MOST_BYTES, MOST_SECONDS = 2 << 30, 30
MANIFEST = '[package]\nname = "c"\n[lib]\ncrate-type = ["cdylib"]\n[dependencies]\nsoroban-sdk = "27"\n'
GATE = "e.storage().instance().get::<_, Address>(&0).unwrap().require_auth();"
SET, WRITE = "e.storage().instance().set(&1, &x);", "e.storage().instance().set(&(@u32, 2), &m);"
REASON = "The fee is capped because larger ones drained the pool."


def lines(count, text):
    """`@` is the line's number, and `@@` the next."""
    return "".join(text.replace("@@", str(at + 1)).replace("@", str(at)) + "\n" for at in range(count))


def helpers(count, body):
    return lines(count, f"fn h@(e: &Env, x: i128) {{ {body} }}") + f"fn h{count}(e: &Env, x: i128) {{ {SET} }}"


def source(body="", items="", gate=GATE, fee=1):
    entry = f"pub fn pay(e: Env, n: i128, m: i128, mut c: bool) {{\n{gate}\nlet mut x = n + {fee};\n{body or SET}\n}}"
    return f"use soroban_sdk::*;\n#[contract] pub struct C;\n#[contractimpl] impl C {{\n{entry}\n}}\n{items}\n"


CODE = {
    "doubling-sum": (lines(2_000, "x = x * x + m;") + SET, ""),
    "doubling-condition": (lines(200, "c = (c && x > @) || (!c && m < @);") + "assert!(c);" + SET, ""),
    "choices": (lines(1_000, "if x > @ { x += m } else { x *= 2 }") + SET, ""),
    "requirements": (lines(3_000, "assert!(x != @);") + SET, ""),
    "branches-at-the-limit": (lines(250, f"if x == @ {{ return; }} {WRITE}"), ""),
    "branches": (lines(5_000, f"if x == @ {{ {WRITE} }}"), ""),
    "signers": (lines(5_000, f"if x == @ {{ {GATE} }}"), ""),
    "arms": ("match x {" + lines(3_000, f"@ => {{ {WRITE} }}") + "_ => {} }", ""),
    "nested-loops": (lines(25, "for i in 0..n { x += i;") + SET + "}" * 25, ""),
    "deep-helpers": ("h0(&e, x);", helpers(2_000, "assert!(x != @); h@@(e, x + 1)")),
    "doubling-helpers": ("h0(&e, x);", helpers(30, "if x > @ { h@@(e, x * 2) } h@@(e, x + 1)")),
}
# Each is the commits that come before the one with the reason: a message, and files (None deletes one).
HISTORY = {
    "many-commits": lambda: [(f"Step {at}", {"src/old.rs": f"fn f{at}() {{}}"}) for at in range(20_000)],
    "many-files": lambda: [
        ("Add", {f"a/{at}.rs": lines(5, f"fn f{at}_@() {{}}") for at in range(5_000)}),
        ("Move", {"a": None} | {f"b/{at}.rs": lines(5, f"fn f{at}_@() {{}}") for at in range(5_000)}),
        ("Move", {"b": None} | {f"c/{at // 2}.rs": lines(5, f"fn f{at}_@() {{}}") for at in range(5_000)}),
        ("Remove", {"c": None}),
    ],
    "many-items": lambda: [("Add", {"old.rs": lines(80_000, "fn f@() {}")}), ("Remove", {"old.rs": None})],
    "large-file": lambda: [("Add", {"old.rs": "// words\n" * 10_000_000}), ("Remove", {"old.rs": None})],
    "nested-file": lambda: [("Add", {"old.rs": "mod a {" * 20_000 + "}" * 20_000}), ("Remove", {"old.rs": None})],
    "long-messages": lambda: [
        (text, {"src/lib.rs": source(fee=at + 5)})
        for at, text in enumerate(["pay fee " * 5_000_000, "Fee\n\nfixes " + "<" * 1_000_000, "Fee\n" + "a-" * 500_000])
    ],
}


def repository(root, commits):
    stream = []
    for at, (message, files) in enumerate(commits, 1_700_000_000):
        stream.append(f"commit refs/heads/main\ncommitter A <a@example.invalid> {at} +0000\n{_data(message)}")
        for path, text in files.items():
            stream.append(f"D {path}\n" if text is None else f"M 100644 inline {path}\n{_data(text)}")
    for words, given in (("init -q -b main", ""), ("fast-import --quiet", "".join(stream)), ("reset -q --hard", "")):
        subprocess.run(["git", "-C", root, *words.split()], input=given.encode(), check=True)


def _data(text):
    return f"data {len(text.encode())}\n{text}\n"


def _cap():
    resource.setrlimit(resource.RLIMIT_AS, (MOST_BYTES, MOST_BYTES))
    resource.setrlimit(resource.RLIMIT_CPU, (MOST_SECONDS, MOST_SECONDS))


def run(root, *words, says=("",)):
    """Whether it ends well and says one of these things."""
    command = [sys.executable, "-P", "-m", "soroban_memory.app", "--cwd", root, *words]
    home = {name: str(root.parent) for name in ("HOME", "XDG_CACHE_HOME", "XDG_DATA_HOME")}
    before = sum(os.times()[2:4])
    done = subprocess.run(command, env=os.environ | home, preexec_fn=_cap, capture_output=True, text=True)
    is_right = not done.returncode and any(each in done.stdout for each in says)
    print(f"  {words[0]} {sum(os.times()[2:4]) - before:.1f}", end="", flush=True)
    if not is_right:
        print(f" FAILED ({done.returncode}): {done.stdout[:300]} {done.stderr[-600:]}")
    return is_right


def of_code(root, body, items):
    repository(root, [("Start", {"Cargo.toml": MANIFEST, "src/lib.rs": source(body, items)})])
    yield run(root, "scan", "--offline")
    yield run(root, "trace", "pay", says=("signs", "too far to follow"))
    for edit, told in (({"gate": ""}, "signer is gone"), ({"fee": 2}, "in behaviour")):
        (root / "src/lib.rs").write_text(source(body, items, **edit))
        yield run(root, "impact", says=(told, "too far to follow"))


def of_history(root, commits):
    first, last = {"Cargo.toml": MANIFEST, "src/lib.rs": source()}, {"src/lib.rs": source(fee=2)}
    repository(root, [("Start", first), *commits(), (f"Cap the fee of pay\n\n{REASON}", last)])
    yield run(root, "explain", "why is the fee of pay capped?", says=(REASON,))
    yield run(root, "history", "pay", says=("Cap the fee",))


def main(names):
    failed = 0
    for name in names or [*CODE, *HISTORY]:
        with tempfile.TemporaryDirectory() as folder:
            (root := Path(folder, "project")).mkdir()
            print(f"{name:24}", end="")
            failed += not all(list(of_code(root, *CODE[name]) if name in CODE else of_history(root, HISTORY[name])))
            print()
    print(f"{failed} failed")
    return bool(failed)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
