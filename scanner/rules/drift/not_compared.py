from collections.abc import Iterator

from ...chain.subjects import Compared
from ...model import Finding, Rule

RULE = Rule(
    "drift-not-compared",
    "drift",
    "info",
    "A deployment could not be compared",
    "The network was not read or has no such contract, or there is no local build. Nothing is known about drift.",
    "Build the contract, then run `stellar-memory scan` without --offline. After a network reset, remove the old id.",
)


def check(compared: Compared) -> Iterator[Finding]:
    deployment = compared.deployment
    if deployment.verdict in ("not-checked", "not-found", "no-local-build"):
        yield RULE.finding(deployment, f"{deployment.title}: {deployment.verdict_text}")
