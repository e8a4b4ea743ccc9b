"""Places boxes in columns, so that arrows run from left to right and seldom cross."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise
from typing import Any

import networkx

BOX_WIDTH = 228
COLUMN_GAP = 76
ROW_GAP = 22
LANE_GAP = 8  # between arrows that pass a column
GROUP_GAP = 44
SWEEPS = 8

Point = tuple[int, int]
Arrow = tuple[str, str]


@dataclass(slots=True)
class Layout:
    corners: dict[str, Point]  # top left
    routes: dict[Arrow, list[Point]]  # from the source's edge to the target's
    width: int = 0
    height: int = 0


def lay_out(heights: Mapping[str, int], arrows: Sequence[Arrow]) -> Layout:
    """Places the boxes that an arrow touches. Groups with no arrow between them are stacked, largest first."""
    names = list(heights)
    number = {name: at for at, name in enumerate(names)}  # sets of numbers, unlike strings, iterate alike in every run
    graph: Any = networkx.DiGraph([(number[source], number[target]) for source, target in arrows if source != target])
    layout = Layout({}, {})
    groups: list[set[int]] = list(networkx.weakly_connected_components(graph))  # pyright: ignore[reportUnknownMemberType]
    for members in sorted(groups, key=lambda members: (-len(members), min(members))):
        edges: list[tuple[int, int]] = sorted(graph.subgraph(members).edges)
        _Group(edges, {at: heights[names[at]] for at in sorted(members)}).draw(layout, names)
    return layout


class _Group:
    """Boxes have numbers from 0. An arrow that passes a column gets a waypoint there, with a number below 0."""

    def __init__(self, edges: list[tuple[int, int]], heights: dict[int, int]) -> None:
        self.heights = heights
        self.column = _columns(edges)
        self.chains = {edge: self._chain(*sorted(edge, key=self.column.__getitem__)) for edge in edges}
        self.near: dict[int, list[int]] = {each: [] for each in self.column}
        for chain in self.chains.values():
            for left, right in pairwise(chain):
                self.near[left].append(right)
                self.near[right].append(left)
        self.middle = dict.fromkeys(self.column, 0.0)
        self._settle()

    def draw(self, layout: Layout, names: list[str]) -> None:
        top = min(self.middle[each] - self.heights[each] / 2 for each in self.column)
        shift = layout.height + (GROUP_GAP if layout.height else 0) - top
        for each in self.column:
            self.middle[each] += shift
            if each >= 0:
                layout.corners[names[each]] = self._left(each), round(self.middle[each] - self.heights[each] / 2)
            layout.width = max(layout.width, self._left(each) + BOX_WIDTH)
            layout.height = max(layout.height, round(self.middle[each] + self.heights[each] / 2))
        for (source, target), chain in self.chains.items():
            points = [(self._left(chain[0]) + BOX_WIDTH, self._port(chain, 0, 1))]
            points += [(self._left(at) + run, round(self.middle[at])) for at in chain[1:-1] for run in (0, BOX_WIDTH)]
            points.append((self._left(chain[-1]), self._port(chain, -1, -2)))
            layout.routes[names[source], names[target]] = points if chain[0] == source else points[::-1]

    def _chain(self, left: int, right: int) -> list[int]:
        chain = [left]
        for column in range(self.column[left] + 1, self.column[right]):
            waypoint = -len(self.column)
            self.column[waypoint], self.heights[waypoint] = column, 0
            chain.append(waypoint)
        return [*chain, right]

    def _settle(self) -> None:
        """Sweeps to and fro, moving each box towards its neighbours in the column just swept, then towards all."""
        columns: list[list[int]] = [[] for _ in range(max(self.column.values()) + 1)]
        for each, column in self.column.items():
            columns[column].append(each)
        for side in (*(-1, 1) * SWEEPS, -1, 0, 0, 0):
            for boxes in columns[:: -1 if side == 1 else 1]:
                wanted = {each: self._pull(each, side) for each in boxes}
                if side:
                    boxes.sort(key=wanted.__getitem__)
                self._spread(boxes, wanted)

    def _pull(self, box: int, side: int) -> float:
        near = [self.middle[each] for each in self.near[box] if side in (0, self.column[each] - self.column[box])]
        return sum(near) / len(near) if near else self.middle[box]

    def _spread(self, boxes: list[int], wanted: Mapping[int, float]) -> None:
        """The places nearest to those wanted at which no two boxes overlap: runs that collide move as one."""
        steps = (
            (self.heights[upper] + self.heights[lower]) / 2 + (ROW_GAP if max(upper, lower) >= 0 else LANE_GAP)
            for upper, lower in pairwise(boxes)
        )
        offsets = list(accumulate(steps, initial=0.0))
        runs: list[tuple[float, int]] = []  # the sum of each run's wanted starts, and its length
        for box, offset in zip(boxes, offsets, strict=False):
            total, count = wanted[box] - offset, 1
            while runs and runs[-1][0] / runs[-1][1] > total / count:
                before = runs.pop()
                total, count = total + before[0], count + before[1]
            runs.append((total, count))
        starts = (total / count for total, count in runs for _ in range(count))
        for box, offset, start in zip(boxes, offsets, starts, strict=False):
            self.middle[box] = round(start + offset, 3)  # `sum` rounds differently from one Python to the next

    def _port(self, chain: list[int], end: int, beside: int) -> int:
        """Arrows meet a box's side apart, in the order of where they lead."""
        box = chain[end]
        sharing = sorted(
            (each for each in self.chains.values() if each[end] == box), key=lambda each: self.middle[each[beside]]
        )
        step = min(12, (self.heights[box] - 20) / len(sharing))
        at = next(at for at, each in enumerate(sharing) if each is chain)
        return round(self.middle[box] + (at - (len(sharing) - 1) / 2) * step)

    def _left(self, box: int) -> int:
        return self.column[box] * (BOX_WIDTH + COLUMN_GAP)


def _columns(edges: list[tuple[int, int]]) -> dict[int, int]:
    """Each box stands right of its callers. In a cycle of calls, the box that calls most goes first."""
    algorithms: Any = networkx
    graph: Any = algorithms.DiGraph(edges)
    component: dict[int, int] = algorithms.condensation(graph).graph["mapping"]
    rank = {each: (graph.in_degree(each) - graph.out_degree(each), each) for each in component}
    forward: Any = algorithms.DiGraph(
        [
            edge if component[edge[0]] != component[edge[1]] else tuple(sorted(edge, key=rank.__getitem__))
            for edge in edges
        ]
    )
    generations: list[list[int]] = list(algorithms.topological_generations(forward))
    column = {each: at for at, generation in enumerate(generations) for each in sorted(generation)}
    for each in generations[0]:  # a box that nothing calls stands next to what it calls
        column[each] = min(column[callee] for callee in forward.successors(each)) - 1
    return column
