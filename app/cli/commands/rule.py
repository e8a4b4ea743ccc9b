from typing import Unpack

import click

from ....store.memory import present, rules
from ...services.rules import gaps_in_scope, verify
from ..command import Group
from ..memories import (
    GuardOptions,
    current_user,
    given_guard,
    guard_options,
    memories_in,
    memory_ids,
    show_change,
    tell_problems,
)
from ..options import json_option
from ..output import show, show_json, show_result, tell


@click.group("rule", cls=Group)
@json_option
def rule_group(cwd: str | None, as_json: bool) -> None:
    """Write, list, verify and lift the rules that agents are always given."""


@rule_group.command()
@click.argument("text", help="what an agent is told")
@guard_options
@json_option
def add(cwd: str | None, text: str, as_json: bool, **guard: Unpack[GuardOptions]) -> None:
    """Write a rule outright."""
    memories = memories_in(cwd)
    rule = rules.add(memories, text, current_user(memories), given_guard(cwd, guard))
    gaps = gaps_in_scope(memories.project, rule)
    if not as_json:
        for gap in gaps:
            tell(f"warning: {gap}")
    sentence = f"Wrote {rule.vault_path}. `rule unpin {rule.id}` lifts it."
    details = {"slug": rules.slug(rule), "path": rule.path, "warnings": gaps, **vars(rule.guard)}
    show_change(rule, "promoted", sentence, as_json, **details)


@rule_group.command()
@json_option
def list_command(cwd: str | None, as_json: bool) -> None:
    """List the rules in force."""
    memories = memories_in(cwd)
    with memories.reading():
        found, problems = rules.in_force(memories), tell_problems(memories, as_json)
        gaps = {rule.id: gaps_in_scope(memories.project, rule) for rule in found}
        if as_json:
            rows = [
                present.full(memories, rule) | vars(rule.guard) | {"slug": rules.slug(rule), "warnings": gaps[rule.id]}
                for rule in found
            ]
            show_json({"schema_version": present.SCHEMA_VERSION, "rules": rows, "problems": problems})
        else:
            show("\n\n".join(present.quoted(memories, rule) for rule in found) or "No rules. `rule add` writes one.")
            for rule in found:
                for gap in gaps[rule.id]:
                    tell(f"warning: {rule.id}: {gap}")


@rule_group.command()
@click.argument("id", shell_complete=memory_ids(["promoted"]), help="the rule's id, or its file name")
@click.option("--reason", default="", metavar="WHY", help="kept on record")
@json_option
def unpin(cwd: str | None, id: str, reason: str, as_json: bool) -> None:
    """Lift a rule; it stays as a shared memory."""
    memories = memories_in(cwd)
    memory = rules.unpin(memories, id, current_user(memories), reason)
    sentence = f"{memory.id} is no longer a rule. It stays in {memory.vault_path}."
    show_change(memory, "unpinned", sentence, as_json)


@rule_group.command()
@click.argument("ref", default="HEAD", help="compare the work tree with this, or A..B")
@click.option("--ai", is_flag=True, help="send the scrubbed diff to a model, for rules with no guard")
@json_option
def verify_command(cwd: str | None, ref: str, ai: bool, as_json: bool) -> int:
    """Hold a diff against the rules; exits 1 on a violation."""
    memories = memories_in(cwd)
    done = verify(memories.project, ref, ai=ai)
    show_result(done.to_json() | {"problems": tell_problems(memories, as_json)}, done.text, as_json)
    return done.exit_code
