"""Which steps of a trace to show, and what to say of those that are folded away."""

import heapq
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import count
from typing import NamedTuple

from ....scanner.model.traces import SCREEN, Place, Trace, TraceStep, all_steps
from ...text import plural
from ..wording import some

_KEY = re.compile(r"(?:\w+\.(?=[A-Z]))?[^\s(.\[,]+")  # at the start of a write's text
_OTHER_CONTRACT = 2  # as if it lay this much deeper


class Line(NamedTuple):
    step: TraceStep
    depth: int
    is_folded: bool


def visible(steps: Sequence[TraceStep], plumbing: bool = False) -> list[TraceStep]:
    return [step for step in steps if plumbing or not step.is_plumbing]


def opened_to_fit(steps: Sequence[TraceStep], room: int = SCREEN, plumbing: bool = False) -> set[str]:
    """The numbers of the steps to open while they fit: outer ones first, and among those the tiny, then the large."""
    opened, waiting, order = set[str](), list[tuple[int, bool, int, int, list[TraceStep]]](), count()

    def size(arms: list[TraceStep]) -> int:
        return sum(len(visible(step.steps, plumbing)) for step in arms)

    def offer(holder: Sequence[TraceStep], depth: int) -> None:
        for arms in _alternatives(visible(holder, plumbing)):
            weight = sum(not step.is_plumbing for step in all_steps(arms))
            rank = depth + _OTHER_CONTRACT * arms[0].is_other_contract
            heapq.heappush(waiting, (rank, size(arms) > 1, -weight, next(order), arms))

    room -= len(visible(steps, plumbing))
    offer(steps, 0)
    while waiting:
        depth, *_, arms = heapq.heappop(waiting)
        if size(arms) <= room:
            room -= size(arms)
            for step in arms:
                opened.add(step.number)
                offer(step.steps, depth + 1)
    return opened


def _alternatives(steps: list[TraceStep]) -> list[list[TraceStep]]:
    """The arms of one `if` open together, or not at all."""
    groups: list[list[TraceStep]] = []
    for step in steps:
        if groups and step.verb.startswith("else"):
            groups[-1].append(step)
        elif step.steps:
            groups.append([step])
    return groups


def outline(
    steps: Sequence[TraceStep], opened: Collection[str] | None, plumbing: bool = False, depth: int = 0
) -> Iterator[Line]:
    """With no `opened`, nothing is folded."""
    for step in visible(steps, plumbing):
        is_open = opened is None or step.number in opened
        yield Line(step, depth, not is_open and bool(visible(step.steps, plumbing)))
        if is_open:
            yield from outline(step.steps, opened, plumbing, depth + 1)


def gist(step: TraceStep) -> str:
    """What the steps within it come to."""
    inner = list(all_steps(step.steps))
    acting = [each for each in inner if not each.is_plumbing]
    kinds = Counter(each.word for each in acting)

    def of(kind: str) -> Iterator[str]:
        return (found[0] for each in acting if each.word == kind and (found := _KEY.match(each.text)))

    errors = [each.raises.variant for each in acting if each.raises and each.raises.variant]
    helpers = [each.text for each in visible(step.steps) if each.verb == "runs"] if step.verb != "runs" else []
    parts = [f"runs {some(helpers, 2)}"] if helpers else []
    parts += [word for word in ("signs", "moves", "upgrades", "deploys", "unseen") if kinds[word]]
    parts += [f"writes {some(of('writes'), 2)}"] if kinds["writes"] else []
    parts += [f"emits {some(of('emits'), 1)}"] if kinds["emits"] and len(parts) < 2 else []
    parts += [f"may raise {some(errors, 1)}"] if errors and len(parts) < 2 else []
    return plural(len(acting) or len(inner), "step") + (f": {'; '.join(parts)}" if parts else "")


def plumbing_count(steps: Sequence[TraceStep]) -> int:
    return sum(step.is_plumbing for step in all_steps(steps))


def terms_behind(trace: Trace, names: Iterable[str], most: int) -> list[str]:
    """`names`, and then those in their definitions."""
    found = list(dict.fromkeys(names))
    for name in found:
        if len(found) >= most:
            break
        found += [each for each in trace.terms[name].terms if each not in found]
    return found[:most]


class Places:
    """Short names for a trace's places: a bare line in its own file, else as much of a path as tells it apart."""

    def __init__(self, trace: Trace) -> None:
        paths = {trace.site[0], *(path for step in all_steps(trace.steps) for path, _ in step.sites)}
        uses = Counter(ending for path in paths for ending in _endings(path))
        self._names = {path: next((each for each in _endings(path) if uses[each] == 1), path) for path in paths}
        self._names[trace.site[0]] = ""

    def of(self, step: TraceStep) -> str:
        via = f" via {step.via}" if step.via else ""
        return self.short(step.sites[-1]) + via if step.sites else ""

    def short(self, site: Place) -> str:
        return f"{self._names[site[0]]}:{site[1]}"


def _endings(path: str) -> list[str]:
    parts = path.split("/")
    return [ending for at in range(len(parts) - 1, -1, -1) if not (ending := "/".join(parts[at:])).startswith("src/")]
