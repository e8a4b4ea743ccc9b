from collections.abc import Iterator

from ...chain.verdict import Judgement
from ...model import DeploymentNode, Finding, Rule

RULE = Rule(
    "drift-archived",
    "drift",
    "warn",
    "The deployment is archived",
    "The TTL of its instance or its code ran out. Nothing is lost, but it must be restored, for a fee, before it runs.",
    "Restore it with `stellar contract restore`, then extend its instance and code regularly.",
)


def check(deployment: DeploymentNode, judgement: Judgement) -> Iterator[Finding]:
    if judgement.verdict == "archived":
        yield RULE.finding(deployment, f"{deployment.title}: {judgement.text}")
