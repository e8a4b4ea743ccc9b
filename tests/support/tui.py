"""A small fixed project for the TUI's pictures, and helpers that drive the app."""

import asyncio
import time
from contextlib import asynccontextmanager
from dataclasses import replace

from textual import events
from textual.binding import Binding

from soroban_memory.app.services.live.memory_feed import all_memories, review
from soroban_memory.app.services.live.updates import Scanned
from soroban_memory.app.tui.actions.export import as_text
from soroban_memory.app.tui.app import MemoryApp
from soroban_memory.app.tui.settings import Settings
from soroban_memory.scanner.model import (
    EDGE_KINDS,
    AssetNode,
    AuthCheck,
    ContractNode,
    Edge,
    Evidence,
    Finding,
    FunctionNode,
    Graph,
    NamedType,
    Node,
    ProjectNode,
    StorageNode,
    TokenFlow,
    only,
    source,
)
from soroban_memory.store.snapshot import Snapshot
from support.workspaces import write_files

TIMEOUT = 90  # seconds, as a loaded machine may need
WIDE, NARROW = (120, 36), (80, 24)
LIB = "till/src/lib.rs"
CODE = """\
#[contracttype]
pub enum Key {
    Owner,
    Token,
    Paid(Address),
}

#[contract]
pub struct Till;

#[contractimpl]
impl Till {
    pub fn pay(env: Env, to: Address, amount: i128) {
        owner(&env).require_auth();
        // Once for each payee.
        env.storage().temporary().set(&Key::Paid(to.clone()), &true);
        let token = env.storage().instance().get(&Key::Token).unwrap();
        TokenClient::new(&env, &token).transfer(&env.current_contract_address(), &to, &amount);
    }

    pub fn set_token(env: Env, token: Address) {
        env.storage().instance().set(&Key::Token, &token);
    }
}

fn owner(env: &Env) -> Address {
    env.storage().instance().get(&Key::Owner).expect("no owner")
}

#[contract]
pub struct Shop;

#[contractimpl]
impl Shop {
    pub fn refund(env: Env, till: Address, buyer: Address) {
        TillClient::new(&env, &till).pay(&buyer, &1);
    }
}
"""
PAY, SET_TOKEN, REFUND = "function:Till.pay", "function:Till.set_token", "function:Shop.refund"
OWNER, TOKEN = "storage:Till.instance.Key::Owner", "storage:Till.instance.Key::Token"
PAID, ASSET = "storage:Till.temporary.Key::Paid", "asset:Till.token.Key::Token"
OPEN_SETTER, LOST_GUARD = "open-setter-00000001", "lost-guard-00000002"


class Voyage(Node, kw_only=True):
    """A kind that no view knows."""

    kind = "voyage"

    legs: int
    ports: list[str]
    done: bool


class Visited(Edge):
    kind = "visited"


def till_graph(*, fixed=False):
    """Written out by hand, so that no change to the scanner changes a picture."""
    owner = [AuthCheck(kind="stored", who="the owner", key=OWNER, always=True, path=LIB, line=14)]

    def function(id, line, end, params, authority):
        contract, name = id.removeprefix("function:").split(".")
        node = FunctionNode(id, name, LIB, line, contract=f"contract:{contract}", authority=authority, end_line=end)
        node.params = [NamedType(*param.split(": ")) for param in params.split(", ")]
        node.auth_summary = "The owner must sign" if authority else "Anyone may call it"
        return node

    def key(id, line, value):
        _, tier, name = id.split(".")
        node = StorageNode(id, f"{name} ({tier})", LIB, line, contract="contract:Till", durability=tier, key=name)
        node.ledger_name, node.value_type = name[5:], value
        return node

    def edge(start, kind, end, *lines, **fields):
        always = {"always": True} if kind in ("reads", "writes") else {}
        return EDGE_KINDS[kind](start, end, provenance=[source(LIB, line) for line in lines], **always, **fields)

    origin = {"address_origin": "storage", "address_key": "Key::Token"}
    nodes = [
        ProjectNode("project:corner-shop", "corner-shop", summary="Pays refunds out of a till."),
        ContractNode("contract:Till", "Till", LIB, 9, "Holds the money.", crate="till", upgradeable=False),
        ContractNode("contract:Shop", "Shop", LIB, 31, crate="till", upgradeable=False),
        function(PAY, 13, 19, "to: Address, amount: i128", owner),
        function(SET_TOKEN, 21, 23, "token: Address", owner if fixed else []),
        function(REFUND, 35, 37, "till: Address, buyer: Address", []),
        key(OWNER, 3, "Address"),
        key(TOKEN, 4, "Address"),
        key(PAID, 5, "bool"),
        AssetNode(ASSET, "token at Key::Token", LIB, 18, contract="contract:Till", **origin),
        Voyage("voyage:first", "A kind from the future", legs=3, ports=["Ys", "Mu"], done=False),
    ]
    edges = [
        *(edge(node.contract, "defines", node.id, node.line) for node in only(FunctionNode, nodes)),
        edge(PAY, "reads", OWNER, 14, 27, note="`get`"),
        edge(PAY, "reads", TOKEN, 17, note="`get`"),
        edge(PAY, "writes", PAID, 16, note="`set`"),
        edge(
            PAY,
            "calls",
            ASSET,
            18,
            methods=["transfer"],
            flows=[TokenFlow(method="transfer", direction="out")],
            **origin,
        ),
        edge(SET_TOKEN, "writes", TOKEN, 22, note="`set`"),
        edge(REFUND, "calls", "contract:Till", 36, methods=["pay"], address_origin="param"),
        edge("contract:Shop", "calls", "contract:Till", 36, methods=["pay"], address_origin="param"),
        Visited("voyage:first", PAY),
        *([edge(SET_TOKEN, "reads", OWNER, 22, 27, note="`get`")] if fixed else []),
    ]
    setter = "Anyone can call `set_token`, which changes the token that `pay` moves.", "Require the owner's signature."
    guard = "`pay` guards on `Paid`, which is temporary.", "Keep the guard in persistent storage."
    findings = [
        Finding(
            OPEN_SETTER, "open-setter", "warn", "auth", *setter, SET_TOKEN, LIB, 21, [Evidence(LIB, 22, "writes Token")]
        ),
        Finding(LOST_GUARD, "lost-guard", "warn", "ttl", *guard, PAID, LIB, 5, [Evidence(LIB, 16, "sets the guard")]),
    ]
    return Graph({node.id: node for node in nodes}, edges, findings[fixed:])


def write_memory(project, name, title, what, anchor="", day=1):
    """By hand, so that its id and date are fixed."""
    front = f"id: nod_{name}\ntitle: {title}\nkind: decision\ncreated: '2026-01-{day:02}T00:00:00Z'\n"
    front += f"anchors: ['{anchor}']\n" if anchor else ""
    write_files(project.personal / "memories", {f"nod_{name}.md": f"---\n{front}---\n\n{what}\n"})
    return f"nod_{name}"


def till_app(project, graph=None, settings=None, view="contracts"):
    """With no watcher: a test hands it updates."""
    if not (project.root / LIB).exists():
        write_files(project.root, {LIB: CODE})
    app = MemoryApp(Snapshot(project, graph or till_graph()), replace(settings or Settings(), view=view))
    app.model.apply(scanned())
    app.model.apply(all_memories(project))
    app.model.apply(review(app.model.snapshot))
    return app


def scanned(snapshot=None):
    return Scanned(snapshot, "14:02:11", 0.3, "main@3f2a91c")


def textual_name(key):
    """`slash` for `/`, as Textual reports it from a terminal."""
    key = {" ": "space", ",": "comma"}.get(key, key)
    return next(iter(Binding.make_bindings([(key, "")]))).key


class Driver:
    def __init__(self, pilot):
        self.pilot, self.app = pilot, pilot.app

    async def press(self, *keys):
        """Sends the keys in one burst, as a slow link does."""
        for key in keys:
            character = key.removeprefix("alt+")
            self.app.post_message(events.Key(textual_name(key), character if len(character) == 1 else None))
        await self.pilot.pause()
        await self.wait_until(lambda: self.app.typeahead.idle)
        await self.pilot.pause()

    @property
    def screen(self):
        return as_text(self.app)

    @property
    def rows(self):
        return [tuple(text.strip() for text, _ in row.cells) for row in self.app.browser.list.rows]

    async def wait_for_text(self, text):
        await self.wait_until(lambda: text in self.screen)

    async def wait_until(self, condition):
        deadline = time.monotonic() + TIMEOUT
        while not condition() and self.app.return_code is None:  # a crash is raised when the app is left
            assert time.monotonic() < deadline, f"timed out; the screen shows:\n{self.screen}"
            await asyncio.sleep(0.02)


@asynccontextmanager
async def run_app(app, size=WIDE):
    async with app.run_test(size=size) as pilot:
        await pilot.pause()
        yield Driver(pilot)
