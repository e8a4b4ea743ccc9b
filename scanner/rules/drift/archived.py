from collections.abc import Iterator

from ...chain.subjects import Compared
from ...model import Finding, Rule

RULE = Rule(
    "drift-archived",
    "drift",
    "warn",
    "The deployment is archived",
    "The TTL of its instance or its code ran out. Nothing is lost, but it must be restored, for a fee, before it runs.",
    "Restore it with `stellar contract restore`, then extend its instance and code regularly.",
)


def check(compared: Compared) -> Iterator[Finding]:
    deployment, judgement = compared
    if judgement.verdict == "archived":
        yield RULE.finding(deployment, f"{deployment.title}: {judgement.text}")
