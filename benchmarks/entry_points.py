"""How a scan's CPU time and memory grow with a contract's entry points, and with helpers that fan out and rejoin.

python benchmarks/entry_points.py
"""

import gc
import resource
import subprocess
import sys
import time

MOST_GROWTH = 2.6  # when the size doubles
MANIFEST = '[package]\nname = "wide"\nversion = "0.1.0"\n[dependencies]\nsoroban-sdk = "27"\n'
HEAD = """use soroban_sdk::*;
#[contracttype] pub enum Key { Admin, Fee, Paused, Total, Balance(Address) }
#[contract] pub struct Wide;
fn admin(e: &Env) -> Address { e.storage().instance().get(&Key::Admin).unwrap() }
fn add(e: &Env, key: Key, n: i128) { e.storage().persistent().update(&key, |old: Option<i128>| old.unwrap_or(0) + n); }
"""
BODIES = (
    "admin(&e).require_auth(); e.storage().instance().set(&Key::Fee, &(n + NUMBER));",
    "who.require_auth(); add(&e, Key::Balance(who), -n); add(&e, Key::Total, NUMBER);",
    "e.storage().instance().set(&Key::Paused, &true);",
    "assert!(who == admin(&e)); e.storage().instance().set(&Key::Admin, &who);",
    "assert!(!e.storage().instance().has(&Key::Admin)); e.storage().instance().set(&Key::Admin, &who);",
)


def wide(count: int) -> str:
    """Entry points that share their keys."""
    bodies = (BODIES[at % len(BODIES)].replace("NUMBER", str(at)) for at in range(count))
    functions = (f"pub fn f{at}(e: Env, who: Address, n: i128) {{ {body} }}\n" for at, body in enumerate(bodies))
    return f"{HEAD}#[contractimpl] impl Wide {{\n{''.join(functions)}}}"


def fanned(levels: int) -> str:
    """Each helper calls the next twice, with new numbers and after a new write."""
    step = "if n > {0} {{ h{0}(e, who, n * 2) }} h{0}(e, who, n - 1)"
    helpers = (f"fn h{at}(e: &Env, who: &Address, n: i128) {{ {step.format(at + 1)} }}\n" for at in range(levels))
    last = f"fn h{levels}(e: &Env, who: &Address, n: i128) {{ add(e, Key::Balance(who.clone()), n) }}\n"
    entry = "pub fn f(e: Env, who: Address, n: i128) { who.require_auth(); h0(&e, &who, n) }"
    return f"{HEAD}{''.join(helpers)}{last}#[contractimpl] impl Wide {{ {entry} }}"


SHAPES = {"entry points": (wide, (500, 1000, 2000)), "levels of helpers": (fanned, (20, 40, 80))}


def measure(shape: str, size: int) -> None:
    from soroban_memory.scanner import parallel
    from soroban_memory.scanner.scan import scan
    from soroban_memory.scanner.workspace.tree import MemoryTree

    parallel.cores = lambda: 1  # so that this process does all the work
    gc.disable()  # as a scan from the command line does
    start = time.process_time()
    graph = scan(MemoryTree({"Cargo.toml": MANIFEST, "src/lib.rs": SHAPES[shape][0](size)}), "wide")
    assert not graph.problems, graph.problems
    print(time.process_time() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024)


def main() -> None:
    growth = 0.0
    for shape, (_, sizes) in SHAPES.items():
        earlier = None
        for size in sizes:
            seconds, megabytes = map(
                float, subprocess.check_output([sys.executable, __file__, shape, str(size)]).split()
            )
            print(f"{size:,} {shape}: {seconds:.2f} s, {megabytes:.0f} MB")
            growth, earlier = max(growth, seconds / (earlier or seconds)), seconds
    print(f"twice the size takes at most {growth:.1f}x the time (aim: {MOST_GROWTH})")
    sys.exit(growth > MOST_GROWTH)


if __name__ == "__main__":
    measure(sys.argv[1], int(sys.argv[2])) if sys.argv[1:] else main()
