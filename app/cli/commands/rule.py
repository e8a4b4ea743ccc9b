"""Write, list, verify and lift the rules that agents are always given."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable

from ..memory_options import add_guard, given_guard
from ..output import show, show_json, tell
from ..parser import add_cwd, add_json_flag
from ..remembering import opened, report, tell_problems, you

GROUP = "Curate"


def configure(parser: ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action", required=True, metavar="ACTION")

    def action(name: str, handler: Callable[[Namespace], int | None], meaning: str) -> ArgumentParser:
        own = actions.add_parser(name, help=meaning, description=meaning)
        add_cwd(own, inherited=True)
        own.set_defaults(handler=handler)
        add_json_flag(own)
        return own

    add = action("add", _add, "write a rule outright")
    add.add_argument("text", metavar="TEXT", help="what an agent is told")
    add_guard(add)
    action("list", _list, "list the rules in force")
    unpin = action("unpin", _unpin, "lift a rule; it stays as a shared memory")
    unpin.add_argument("id", metavar="ID", help="the rule's id, or its file name")
    unpin.add_argument("--reason", default="", metavar="WHY", help="kept on record")
    verify = action("verify", _verify, "hold a diff against the rules; exits 1 on a violation")
    verify.add_argument(
        "ref", nargs="?", default="HEAD", metavar="REF", help="compare the work tree with this, or A..B"
    )
    verify.add_argument("--ai", action="store_true", help="send the scrubbed diff to a model, for rules with no guard")


def run(args: Namespace) -> int:
    return args.handler(args) or 0


def _add(args: Namespace) -> None:
    from ....store.memory import rules
    from ...services.rules import gaps_in_scope

    memories = opened(args)
    rule = rules.add(memories, args.text, you(memories), given_guard(args))
    sentence = f"Wrote {rule.vault_path}. `rule unpin {rule.id}` lifts it."
    gaps = gaps_in_scope(memories.project, rule)
    for gap in () if args.json else gaps:
        tell(f"warning: {gap}")
    report(args, rule, "promoted", sentence, slug=rules.slug(rule), path=rule.path, warnings=gaps, **vars(rule.guard))


def _list(args: Namespace) -> None:
    from ....store.memory import present, rules
    from ...services.rules import gaps_in_scope

    memories = opened(args)
    with memories.reading():
        found, problems = rules.in_force(memories), tell_problems(args, memories)
        gaps = {rule.id: gaps_in_scope(memories.project, rule) for rule in found}
        if args.json:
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


def _unpin(args: Namespace) -> None:
    from ....store.memory import rules

    memories = opened(args)
    memory = rules.unpin(memories, args.id, you(memories), args.reason)
    report(args, memory, "unpinned", f"{memory.id} is no longer a rule. It stays in {memory.vault_path}.")


def _verify(args: Namespace) -> int:
    from ...services.rules import verify

    memories = opened(args)
    done = verify(memories.project, args.ref, ai=args.ai)
    problems = tell_problems(args, memories)
    show_json(done.to_json() | {"problems": problems}) if args.json else show(done.text)
    return done.exit_code
