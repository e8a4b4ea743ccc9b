"""Holds the evaluator's predictions against what the host did."""

from collections import Counter
from dataclasses import dataclass, field

from oracle.bindings import BadTree, NoPrediction
from oracle.evaluator import predict
from oracle.ledger import Outcome


@dataclass
class Verdict:
    agreed: int = 0
    unpredicted: Counter = field(default_factory=Counter)  # by entry point and cause
    disagreements: list = field(default_factory=list)  # the run, and how the two differ in each aspect

    def told(self):
        """The first disagreement of each entry point."""
        first = {run.name: (run, found) for run, found in reversed(self.disagreements)}
        return [f"{name}{run.request.arguments}: {found}" for name, (run, found) in first.items()]


def compare(behaviours, runs):
    verdict = Verdict()
    for run in runs:
        try:
            found = differences(predict(behaviours, run.before, run.request), run.outcome)
        except NoPrediction as cause:
            verdict.unpredicted[run.name, str(cause)] += 1
            continue
        except BadTree as fault:
            found = {"tree": str(fault)}
        if found:
            verdict.disagreements.append((run, found))
        else:
            verdict.agreed += 1
    return verdict


def differences(ours: Outcome, host: Outcome):
    if ours.error != host.error:
        return {"error": f"predicted {ours.error}, the host gave {host.error}"}
    aspects = {
        "value": (ours.value, host.value),
        "storage": _unlike(ours.after.entries, host.after.entries),
        "lifetimes": _unlike(ours.after.live_until, host.after.live_until),
        "transfers": (ours.transfers, host.transfers),
        "events": (ours.events, host.events),
    }
    return {
        name: f"predicted {left}, the host gave {right}" for name, (left, right) in aspects.items() if left != right
    }


def _unlike(left, right):
    places = [] if left == right else [each for each in left | right if left.get(each, ...) != right.get(each, ...)]
    return [{place: side[place] for place in places if place in side} for side in (left, right)]
