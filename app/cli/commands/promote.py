"""Make a well-cited memory a rule, which every agent is always given."""

from argparse import ArgumentParser, Namespace

from ..consent import add_yes, consent_to_share
from ..memory_options import add_guard, add_id, given_guard
from ..remembering import opened, report, you

GROUP = "Curate"


def configure(parser: ArgumentParser) -> None:
    add_id(parser)
    add_guard(parser)
    add_yes(parser)


def run(args: Namespace) -> None:
    from ....store.memory import rules, sharing

    memories = opened(args)
    memory = memories.get(args.id)
    rules.require_promotable(memory)
    if not memory.shared:
        consent_to_share(args, sharing.preview(memories, memory.id))
    rule = rules.promote(memories, memory.id, you(memories), given_guard(args))
    report(args, rule, "promoted", f"Wrote {rule.vault_path}. `rule unpin {rule.id}` undoes it.", path=rule.path)
