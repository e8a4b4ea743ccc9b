"""A report as SARIF 2.1.0, which code scanning shows beside the source."""

from importlib.metadata import version
from urllib.parse import quote

from ....scanner.model import Finding, Json, Rule
from ....scanner.rules.catalog import all_rules
from .check import Report

SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
_LEVELS = {"warn": "warning", "info": "note"}


def sarif(report: Report, folder: str = "") -> Json:
    """`folder` is the project's place in its repository, from whose root viewers resolve paths."""
    rules = {rule.id: rule for rule in all_rules()}
    results = [_result(report, finding, "error", folder) for finding in report.failing]
    # GitHub ignores `suppressions`, and would show an accepted finding as an open alert.
    others = [finding for finding in report.other if not finding.accepted]
    results += [_result(report, finding, _LEVELS[finding.severity], folder) for finding in others]
    invocation: Json = {"executionSuccessful": report.obstacle is None, "exitCode": report.exit_code}
    if report.obstacle:
        invocation["toolExecutionNotifications"] = [{"level": "error", "message": _message(str(report.obstacle))}]
    driver = {"name": "stellar-memory", "version": version("soroban-memory"), "rules": [*map(_rule, rules.values())]}
    run: Json = {"tool": {"driver": driver}, "invocations": [invocation]}
    if results or not report.obstacle:  # an empty list would say that the code was checked and is clean
        run["results"] = results
    return {"$schema": SCHEMA, "version": "2.1.0", "runs": [run]}


def _rule(rule: Rule) -> Json:
    return {
        "id": rule.id,
        "shortDescription": {"text": rule.title},
        "fullDescription": {"text": rule.explanation},
        "help": {"text": rule.fix},
        "defaultConfiguration": {"level": _LEVELS[rule.severity]},
        "properties": {"tags": [rule.category]},
    }


def _result(report: Report, finding: Finding, level: str, folder: str) -> Json:
    # Code scanning refuses a whole file for one result with no place, so a project-wide finding names the manifest.
    location = _location(folder, finding.path or "Cargo.toml", finding.line)
    if finding.node_id:
        location["logicalLocations"] = [{"fullyQualifiedName": finding.node_id}]
    result: Json = {
        "ruleId": finding.rule,
        "level": level,
        "message": _message(finding.message),
        "locations": [location],
        "partialFingerprints": {"findingId/v1": finding.id},
        "suppressions": [],
        "properties": {"category": finding.category, "fix": finding.fix},
    }
    steps = [_location(folder, step.path, step.line) | {"message": _message(step.text)} for step in finding.evidence]
    if steps:
        result["codeFlows"] = [{"threadFlows": [{"locations": [{"location": step} for step in steps]}]}]
    if report.against:
        result["baselineState"] = "unchanged" if finding.id in report.known else "new"
    return result


def _location(folder: str, path: str, line: int | None) -> Json:
    artifact = {"uri": quote(f"{folder}/{path}" if folder else path), "uriBaseId": "%SRCROOT%"}
    return {"physicalLocation": {"artifactLocation": artifact, "region": {"startLine": line or 1}}}


def _message(text: str) -> Json:
    """In SARIF, `[text](target)` is a link."""
    return {"text": text.replace("[", r"\[").replace("]", r"\]") if "](" in text else text}
