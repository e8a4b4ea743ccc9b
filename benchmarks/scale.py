"""How time and memory grow from a generated workspace to one ten times its size (500 contracts, 800,000 lines).

python benchmarks/scale.py [CONTRACTS]      the smaller workspace's contracts (default 50)
python benchmarks/scale.py CONTRACTS DIR    only write a workspace to DIR, for a profiler

Memory is the peak of the command and its helper processes together, with shared pages counted once (Linux only).
"""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

MOST_GROWTH, MOST_MB = 12, 600
ASSETS, LIBRARIES, DIAMONDS, TESTS_EACH = 8, 5, 24, 3

LIBRARY = """#![no_std]
use soroban_sdk::{contracterror, contracttype, panic_with_error, Address, Env};

#[contracttype]
pub enum Role { Admin }

#[contracterror]
#[derive(Copy, Clone)]
pub enum Fault { Negative = 1, TooLarge = 2 }

pub fn set_admin(e: &Env, admin: &Address) {
    e.storage().instance().set(&Role::Admin, admin);
}

pub fn require_admin(e: &Env) {
    let admin: Address = e.storage().instance().get(&Role::Admin).unwrap();
    admin.require_auth();
    e.storage().instance().extend_ttl(1000, 2000);
}

pub fn checked_0(e: &Env, amount: i128) -> i128 {
    if amount < 0 {
        panic_with_error!(e, Fault::Negative);
    }
    amount
}
"""
# Helpers that fan out and rejoin: there are 2 ** DIAMONDS paths through them.
DIAMOND = """
pub fn checked_$N(e: &Env, amount: i128) -> i128 {
    if amount > $N { checked_$BELOW(e, amount) } else { checked_$BELOW(e, amount + 1) }
}
"""
CONTRACT = """#![no_std]
use soroban_sdk::{contract, contractimpl, symbol_short, token, Address, BytesN, Env};

mod peer { soroban_sdk::contractimport!(file = "../../target/wasm32v1-none/release/pool_$PEER.wasm"); }
mod storage;
#[cfg(test)]
mod test;

/// Holds deposits of several assets.
#[contract]
pub struct Pool$ID;

#[contractimpl]
impl Pool$ID {
    pub fn __constructor(e: Env, admin: Address, token: Address, peer: Address) {
        access::set_admin(&e, &admin);
        e.storage().instance().set(&storage::Key::Token, &token);
        e.storage().instance().set(&storage::Key::Peer, &peer);
    }

    pub fn upgrade(e: Env, hash: BytesN<32>) {
        access::require_admin(&e);
        e.deployer().update_current_contract_wasm(hash);
    }

    pub fn peer_balance(e: Env, who: Address) -> i128 {
        // TODO: cache the answer
        let peer: Address = e.storage().instance().get(&storage::Key::Peer).unwrap();
        peer::Client::new(&e, &peer).balance_0(&who)
    }
$ENTRIES}
"""
ENTRIES = """
    /// Takes `amount` of asset $N from `from`.
    pub fn deposit_$N(e: Env, from: Address, amount: i128) {
        from.require_auth();
        let amount = access::checked_$DIAMONDS(&e, amount);
        token::Client::new(&e, &storage::token(&e)).transfer(&from, &e.current_contract_address(), &amount);
        storage::write_$N(&e, &from, storage::read_$N(&e, &from) + amount);
        e.events().publish((symbol_short!("in_$N"), from), amount);
    }

    pub fn withdraw_$N(e: Env, to: Address, amount: i128) {
        access::require_admin(&e);
        storage::write_$N(&e, &to, access::checked_0(&e, storage::read_$N(&e, &to) - amount));
        token::Client::new(&e, &storage::token(&e)).transfer(&e.current_contract_address(), &to, &amount);
    }

    pub fn balance_$N(e: Env, who: Address) -> i128 {
        storage::read_$N(&e, &who)
    }
"""
STORAGE = """use soroban_sdk::{contracttype, Address, Env};

#[contracttype]
pub enum Key { Token, Peer, $VARIANTS }

pub fn token(e: &Env) -> Address {
    e.storage().instance().get(&Key::Token).unwrap()
}
"""
ACCESSORS = """
pub fn read_$N(e: &Env, who: &Address) -> i128 {
    e.storage().persistent().get(&Key::Balance$N(who.clone())).unwrap_or(0)
}

pub fn write_$N(e: &Env, who: &Address, amount: i128) {
    let key = Key::Balance$N(who.clone());
    e.storage().persistent().set(&key, &amount);
    e.storage().persistent().extend_ttl(&key, 1000, 2000);
}
"""
SET_UP = """use crate::{Pool$ID, Pool$IDClient};
use soroban_sdk::{testutils::Address as _, Address, Env};

fn create<'a>(e: &Env) -> Pool$IDClient<'a> {
    let (admin, token, peer) = (Address::generate(e), Address::generate(e), Address::generate(e));
    Pool$IDClient::new(e, &e.register(Pool$ID, (admin, token, peer)))
}
"""
TEST = """
#[test]
fn asset_$N_round_$ROUND() {
    let e = Env::default();
    e.mock_all_auths();
    let pool = create(&e);
$STEPS}
"""
STEP = """
    let user = Address::generate(&e);
    pool.deposit_$N(&user, &100);
    pool.withdraw_$N(&user, &40);
    assert_eq!(pool.balance_$N(&user), 60);
"""


def fill(template, **values):
    for name, value in values.items():
        template = template.replace(f"${name}", str(value))
    return template


def for_each_asset(template):
    return "".join(fill(template, N=asset, DIAMONDS=DIAMONDS) for asset in range(ASSETS))


def manifest(name, kind, dependency=""):
    package = f'[package]\nname = "{name}"\nversion = "0.1.0"\n[lib]\ncrate-type = ["{kind}"]\n'
    return f'{package}[dependencies]\nsoroban-sdk = "27"\n{dependency}\n'


def generate(root, contracts):
    """Each contract has 27 entry points and 1,600 lines, most of them tests, as in the repositories that we measure."""
    files = {"Cargo.toml": '[workspace]\nmembers = ["contracts/*", "libraries/*"]\n'}
    for number in range(LIBRARIES):
        diamonds = "".join(fill(DIAMOND, N=depth + 1, BELOW=depth) for depth in range(DIAMONDS))
        files[f"libraries/access-{number}/Cargo.toml"] = manifest(f"access-{number}", "rlib")
        files[f"libraries/access-{number}/src/lib.rs"] = LIBRARY + diamonds
    tests = "".join(for_each_asset(fill(TEST, ROUND=each, STEPS=STEP * 10)) for each in range(TESTS_EACH))
    for number in range(contracts):
        folder, library = f"contracts/pool-{number}", f"access-{number % LIBRARIES}"
        dependency = f'access = {{ package = "{library}", path = "../../libraries/{library}" }}'
        files[f"{folder}/Cargo.toml"] = manifest(f"pool-{number}", "cdylib", dependency)
        files[f"{folder}/README.md"] = f"# Pool {number}\n\n`Pool{number}` holds deposits.\n"
        files[f"{folder}/src/lib.rs"] = fill(CONTRACT, ID=number, PEER=number // 2, ENTRIES=for_each_asset(ENTRIES))
        variants = for_each_asset("Balance$N(Address), ")
        files[f"{folder}/src/storage.rs"] = fill(STORAGE, VARIANTS=variants) + for_each_asset(ACCESSORS)
        files[f"{folder}/src/test.rs"] = fill(SET_UP, ID=number) + tests
    for path, text in files.items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_text(text)
    subprocess.run(["git", "init", "-q", root], check=True)
    return sum(text.count("\n") for path, text in files.items() if path.endswith(".rs"))


def family(pid):
    """It and all below it, less those that have ended and hold no memory."""
    with suppress(OSError):
        if Path(f"/proc/{pid}/statm").read_text().split()[0] != "0":
            children = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
            return [pid, *(each for child in children for each in family(child))]
    return []


def own_megabytes(pid):
    with suppress(OSError, IndexError):
        return int(Path(f"/proc/{pid}/smaps_rollup").read_text().split("\nPss:")[1].split()[0]) / 1024
    return 0


def megabytes(pid):
    """Nothing if a helper starts or ends meanwhile: the pages that it shares would count twice."""
    total = sum(map(own_megabytes, pids := family(pid)))
    return total if family(pid) == pids else 0


def run(root, *words, watch_memory):
    """Seconds, or megabytes: watching memory slows the command down."""
    start, peak = time.perf_counter(), 0
    command = [sys.executable, "-P", "-m", "soroban_memory.app", "--cwd", root, *words]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    while watch_memory and process.poll() is None:
        peak = max(peak, megabytes(process.pid))
        time.sleep(0.01)
    assert process.wait() == 0
    return peak if watch_memory else time.perf_counter() - start


def one_round(root, *, watch_memory):
    for folder in (root / ".stellar-memory", root / ".git/stellar-memory", os.environ["XDG_CACHE_HOME"]):
        shutil.rmtree(folder, ignore_errors=True)
    scan, source = ("scan", "--offline", "--quiet"), root / "contracts/pool-1/src/lib.rs"
    found = {name: run(root, *scan, watch_memory=watch_memory) for name in ("first scan", "no change")}
    source.write_text(source.read_text().replace("from.require_auth();", "from.require_auth();\nlet _ = 1;", 1))
    found["one edit"] = run(root, *scan, watch_memory=watch_memory)
    return found | {"resume": run(root, "resume", watch_memory=watch_memory)}


def measure(contracts):
    with tempfile.TemporaryDirectory() as folder:
        os.environ["XDG_CACHE_HOME"], root = f"{folder}/cache", Path(folder, "pools")
        print(f"{contracts} contracts, {generate(root, contracts):,} lines of Rust", flush=True)
        memory = one_round(root, watch_memory=True)
        rounds = [one_round(root, watch_memory=False) for _ in range(3)]
        return {name: (sorted(each[name] for each in rounds)[1], memory[name]) for name in memory}


def main():
    contracts = int(sys.argv[1]) if len(sys.argv) > 1 else 50
    if len(sys.argv) > 2:
        generate(Path(sys.argv[2]), contracts)
        return 0
    small, large = measure(contracts), measure(10 * contracts)
    holds = True
    for name, (seconds, memory) in large.items():
        growth = seconds / small[name][0], memory / (small[name][1] or 1)
        holds &= max(growth) <= MOST_GROWTH and memory < MOST_MB
        print(
            f"{name:<11}{small[name][0]:6.2f} s to{seconds:6.2f} s ({growth[0]:.1f}x);"
            f"{small[name][1]:5.0f} MB to{memory:5.0f} MB ({growth[1]:.1f}x)"
        )
    print(f"{'Within' if holds else 'Beyond'} {MOST_GROWTH}x and {MOST_MB} MB")
    return 0 if holds else 1


if __name__ == "__main__":
    sys.exit(main())
