"""The steps of a few lines of Rust, in a form that can be compared."""

from msgspec.structs import asdict

from soroban_memory.scanner.behaviour import behaviours
from soroban_memory.scanner.flow.digests import digest
from soroban_memory.scanner.flow.steps import Call, Return, Step, walk
from soroban_memory.scanner.flow.terms import Term
from soroban_memory.scanner.workspace.tree import MemoryTree
from support.facts import PARAMETERS, PRELUDE
from support.workspaces import workspace


def behaviour_of(body, items="", returns="()"):
    function = f"#[contractimpl] impl C {{ pub fn f({PARAMETERS}) -> {returns} {{ {body} }} }}"
    return behaviours(MemoryTree(workspace(f"//- c/src/lib.rs\n{PRELUDE}{function}\n{items}\n")))["function:C.f"]


def steps_of(kind, body, items="", returns="()"):
    return [step for step, _ in walk(behaviour_of(body, items, returns).summary) if isinstance(step, kind)]


def meaning(body, items="", returns="()"):
    """Without lines, names, and the helpers that steps sit in."""
    return _spelt(behaviour_of(body, items, returns).summary.steps)


def _spelt(value):
    if isinstance(value, Term):
        return digest(value)
    if isinstance(value, Step):
        ignored = ("line", "is_checked", "wraps", "message", "client", "declared")
        return type(value).__name__, *(_spelt(each) for name, each in asdict(value).items() if name not in ignored)
    return [_spelt(each) for each in _inlined(value)] if isinstance(value, list | tuple) else value


def _inlined(steps):
    for step in steps:
        if isinstance(step, Call):
            yield from (each for each in _inlined(step.summary.steps) if not isinstance(each, Return))
        else:
            yield step
