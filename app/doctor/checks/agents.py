"""Agents: their wiring works, and what every conversation starts with fits its budget."""

from collections.abc import Iterator

from ....store.memory.present import CUT_SHORT
from ....store.memory.store import Memories
from ....store.project import Project
from ....store.queries.findings import open_warnings
from ...hooks.briefing import BUDGET, CHART_SIZE, briefing, sections
from ...hooks.injected import framed
from ...install.health import faults_by_host, unanswered
from ...pipeline import rescan
from ...services.chart.top import top_of_chart
from ..result import Result


def check(project: Project) -> Iterator[Result]:
    hosts = faults_by_host(project)
    for name, faults in hosts.items():
        yield Result(f"agent {name}", "warn" if faults else "ok", " ".join(faults) or "Its entries are in place.")
    if hosts:
        silence = unanswered(project)
        yield Result("hooks", "fail" if silence else "ok", " ".join(silence) or "The program on PATH answers a hook.")
    else:
        yield Result("agents", "ok", "None is wired in. `stellar-memory install --all` does that.")
    yield _budget(project)


def _budget(project: Project) -> Result:
    scanned = rescan.last(project)
    warnings = open_warnings(scanned.findings) if scanned else []
    parts = sections(Memories(project), warnings, top_of_chart(project, CHART_SIZE))
    size = len(framed(briefing(parts).text))
    rules = parts[0]
    whole = sum(not rules.items[at][0].endswith(CUT_SHORT) for at in rules.taken)
    if whole < rules.total:
        advice = "Guards still block. Shorten some, or `stellar-memory rule unpin` those that matter least."
        return Result(
            "briefing", "warn", f"Only {whole} of {rules.total} rules fit whole in {BUDGET} characters. {advice}"
        )
    return Result("briefing", "ok", f"A conversation starts with {size} of at most {BUDGET} characters.")
