"""A report as a person reads it: what fails in full, and the rest a line each."""

from ....scanner.model import CATEGORIES, Finding
from ....store.queries.findings import is_open_warning
from ....store.queries.wording import place
from ....store.text import plural
from .check import Report


def report_text(report: Report) -> str:
    """Notes are only counted, unless they can fail the gate."""
    old = [found for found in report.other if is_open_warning(found) and found.id in report.known]
    ungated = [found for found in report.other if is_open_warning(found) and found.id not in report.known]
    accepted = [found for found in report.other if found.accepted]
    notes = [found for found in report.other if found.severity == "info" and not found.accepted]
    show_notes = bool(report.gate and report.gate.notes_fail)
    blocks = [_in_full(finding) for finding in report.failing]
    for title, findings in (
        ("Warnings outside --fail-on", ungated),
        (f"Already in {report.against}", old),
        ("Notes", notes if show_notes else []),
        ("Accepted", accepted),
    ):
        if findings:
            blocks.append("\n".join([f"{title} ({len(findings)})", *map(_brief, findings)]))
    if report.removed:
        lines = [
            f"  {each.claim.statement if each.claim else each.id}\n    Why: {' '.join(each.why.split())}"
            for each in report.removed
        ]
        blocks.append("\n".join([f"Invariants removed since {report.against} ({len(lines)})", *lines]))
    if passing := report.behaviour.passing:
        lines = [f"  {place(*cause.edit)}: {cause.summary}" for cause in passing]
        blocks.append("\n".join([f"Other changes in behaviour ({len(passing)})", *lines]))
    if notes and not show_notes:
        blocks.append(f"{plural(len(notes), 'note')} not shown: --all or --json lists them.")
    return "\n\n".join([*blocks, "\n".join([*_extent(report), _verdict(report)])])


def _in_full(finding: Finding) -> str:
    lines = [
        f"{place(finding.path, finding.line) or 'project'}: {finding.severity} {finding.id}",
        f"  {finding.message}",
    ]
    lines += [f"    {place(step.path, step.line)}: {step.text}" for step in finding.evidence]
    return "\n".join([*lines, f"  Fix: {finding.fix}"])


def _brief(finding: Finding) -> str:
    line = f"  {place(finding.path, finding.line) or 'project'}: {finding.message} [{finding.id}]"
    return f"{line}\n    Reason: {' '.join(finding.accepted.reason.split())}" if finding.accepted else line


def _extent(report: Report) -> list[str]:
    """What the verdict rests on."""
    if not report.judged or not report.judged.coverage.entry_points:
        return []
    if report.obstacle and report.obstacle.error == "unreadable_source":  # its last good facts were not judged
        return []
    coverage, accepted = report.judged.coverage, report.judged.accepted
    lines = [f"Judged {coverage.judged} of {plural(coverage.entry_points, 'entry point')} in full."]
    lines += [
        f"  `{name}` hides code in {len(nodes)}{' (accepted)' if name in accepted else ''}."
        for name, nodes in coverage.by_source.items()
    ]
    if report.base and report.base != report.against:
        lines.append(f"Compared with {report.base[:8]}, where this branch left {report.against}.")
    if not report.compared_upgrade:
        why = f"{report.against} has none of these contracts" if report.against else "--against REF does that"
        lines.append(f"No upgrade was checked: {why}.")
    return lines


def _verdict(report: Report) -> str:
    if report.obstacle or not report.gate:
        return "Could not check."
    scope = "" if report.gate.categories == CATEGORIES else f" in {', '.join(report.gate.categories)}"
    scope += f" since {report.against}" if report.against else ""
    noun = ("new " if report.against else "") + ("finding" if report.gate.notes_fail else "warning")
    if not report.failing:
        return f"Passed: no {'' if report.against else 'open '}{noun}{scope}."
    against = f" --against {report.against}" if report.against else ""
    way_out = f"If one is no fault: stellar-memory accept ID --reason WHY{against}"
    can_accept = any(each.category != "invariant" for each in report.failing)
    return f"Failed: {plural(len(report.failing), noun)}{scope}." + f"\n{way_out}" * can_accept
