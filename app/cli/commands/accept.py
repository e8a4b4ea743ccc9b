"""Accept a finding, with the reason why it is no fault here.

The acceptance is a file in .stellar-memory/accepted/, meant for git. The finding stays listed and no longer fails
`check`. ID may also name a crate or macro that `check` says hides code. With no ID, lists what is accepted.
"""

from argparse import ArgumentParser, Namespace

from ....scanner.coverage import unseen_finding_id
from ....scanner.model import Finding
from ....store.errors import Misuse, NotFound
from ....store.locate import find_project
from ....store.project import Project
from ..output import show, show_json
from ..parser import add_json_flag

GROUP = "Scan"


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("id", nargs="?", metavar="ID", help="a finding's id, or a crate or macro, as `check` prints it")
    parser.add_argument("--reason", default="", metavar="WHY", help="why it is no fault here (required)")
    parser.add_argument("--undo", action="store_true", help="withdraw the acceptance")
    parser.add_argument("--against", metavar="REF", help="for a finding that only `check --against REF` shows")
    add_json_flag(parser)


def run(args: Namespace) -> None:
    from ....store import accepted

    project = find_project(args.cwd)
    if args.id is None:
        if args.reason or args.undo:
            raise Misuse("Name the finding by its id. `stellar-memory check --all` lists them.")
        return _list(project, _findings(project, args.against), as_json=args.json)
    # The note about a crate or macro goes by that name too. Cargo spells with `-` what Rust spells with `_`.
    ids = [unseen_finding_id(args.id), unseen_finding_id(args.id.replace("-", "_")), args.id]
    if args.undo:
        recorded = accepted.accepted_ids(project)
        finding_id = next((each for each in ids if each in recorded), None)
        if finding_id is None:
            finding = _findings(project, args.against).get(args.id)
            finding_id = accepted.accepted_as(finding) if finding else args.id
        reason = accepted.withdraw(project, finding_id)
        outcome = {"id": finding_id, "status": "withdrawn", "reason": reason}
        said = f"{args.id} is open again. The reason was: {reason}"
    else:
        findings = _findings(project, args.against)
        formerly = [each for each in findings.values() if accepted.former_id(each) == args.id]
        finding = next(
            (findings[each] for each in ids if each in findings), formerly[0] if len(formerly) == 1 else None
        )
        if finding is None:
            raise NotFound(
                f"There is no finding {args.id}. `stellar-memory check --all` lists them; "
                "if it came from `check --against REF`, pass the same --against here."
            )
        path = accepted.accept(project, finding, args.reason).relative_to(project.root).as_posix()
        outcome = {"id": finding.id, "status": "accepted", "path": path}
        said = f"Accepted: {finding.message}\nCommit {path} so that CI sees it."
    return show_json(outcome) if args.json else show(said)


def _findings(project: Project, against: str | None) -> dict[str, Finding]:
    from ....store.queries.findings import Gate
    from ...services.ci.check import check

    report = check(project, Gate.parse(""), against)
    return {finding.id: finding for finding in report.failing + report.other}


def _list(project: Project, findings: dict[str, Finding], *, as_json: bool) -> None:
    from ....store.accepted import accepted_as, accepted_ids

    standing = [finding for finding in findings.values() if finding.accepted]
    unmatched = sorted(set(accepted_ids(project)) - set(map(accepted_as, standing)))
    if as_json:
        return show_json({"accepted": [finding.to_json() for finding in standing], "unmatched": unmatched})
    lines = [f"{f.id}: {f.message}\n  Reason: {f.accepted['reason']}" for f in standing if f.accepted]
    lines += [
        f"{name}: accepts nothing now (no such harm, a further one, or no reason). --undo removes it."
        for name in unmatched
    ]
    return show("\n".join(lines) or "No finding is accepted.")
