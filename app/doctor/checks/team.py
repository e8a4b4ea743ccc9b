"""Nothing that a pool offers, no failing distilled rule, and no guard that matches nothing waits unseen."""

from collections.abc import Iterator

from ....store.memory import rules
from ....store.memory.blind_spots import blind_spots
from ....store.memory.store import Memories
from ....store.project import Project
from ....store.team import adoption, outcomes, pools
from ....store.text import plural
from ...services.rules import known_files
from ..result import Result


def check(project: Project) -> Iterator[Result]:
    memories = Memories(project)
    if joined := pools.joined(project):
        listed = ", ".join(f"{pool.name} ({pools.without_credentials(pool.url)})" for pool in joined)
        yield Result("pools", "ok", f"{listed}, as {pools.namespace(project)}. None was contacted.")
    if waiting := adoption.offers(memories):
        yield Result("pools", "warn", f"{plural(len(waiting), 'offer waits', 'offers wait')} for a person: `adopt`.")
    for rule, reason in outcomes.failing(memories):
        yield Result("rules", "warn", f"{rule.id} is failing: {reason}. `distill` or `rule verify` unpins it.")
    files = known_files(project)
    for rule in rules.in_force(memories):
        for spot in blind_spots(memories, rule, files):
            if not spot.is_out_of_sight:
                yield Result("guards", "fail" if spot.is_mistake else "warn", f"In {rule.vault_path}, {spot.sentence}")
