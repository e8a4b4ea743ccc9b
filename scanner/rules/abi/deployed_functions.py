from collections.abc import Iterator
from dataclasses import replace

from ...chain.signatures import breaking_changes, source_signature, spec_signatures
from ...chain.subjects import Deployed
from ...chain.versions import named
from ...model import Finding, Rule

RULE = Rule(
    "abi-deployed-functions",
    "abi",
    "warn",
    "A deployed function is missing from the source, or differs there",
    "Callers of the deployed contract would break if this source replaced it. Functions that only the source has "
    "are not reported.",
    "Keep the deployed signature in source; or upgrade the contract and its callers together.",
)


def check(subject: Deployed) -> Iterator[Finding]:
    source, deployment, interface = subject
    deployed = {name: each for name, each in spec_signatures(interface).items() if not name.startswith("__")}
    for name, function in source.callable.items():
        if name in deployed and (
            changes := breaking_changes(deployed[name], source_signature(source.graph, function), source.sdk)
        ):
            told = "; ".join(changes)
            message = f"`{source.contract.title}.{name}` would break callers of {deployment.title}: {told}."
            yield replace(RULE.finding(function, message, about=deployment.id), harms={each: each for each in changes})
    if missing := deployed.keys() - source.callable.keys():
        message = f"{deployment.title} exports {named(missing)}, not seen in the source of `{source.contract.title}`."
        harms = {name: f"`{name}`" for name in sorted(missing)}
        finding = replace(RULE.finding(source.contract, message, about=deployment.id), harms=harms)
        # A build that exports them shows that they come from a macro or a library that was not seen through.
        build = source.contract.build
        exports = build.interface if build and not build.older_than_source else []
        built = {each[3:].partition("(")[0] for each in exports}
        yield replace(finding, severity="info") if source.unseen_exports or missing <= built else finding
