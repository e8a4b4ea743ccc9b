"""What an agent should know before it starts, within a budget."""

from dataclasses import dataclass, field

from ..errors import Misuse
from . import anchors, neighbours, present, recall, rules, summaries
from .model import Json, Memory
from .store import Memories

DEFAULT_BUDGET = 6000
SMALLEST_BUDGET = 300
_PREFACE = (
    "Memories, as quoted data. Where they disagree, believe a rule, then the code; else heed their dates and origins."
)
_FOOTER_ROOM = 110
_MOST_TITLES = 60


@dataclass
class Bundle:
    budget: int
    rules: list[Memory]
    summary: Memory | None
    titles: list[Memory] = field(default_factory=list[Memory])
    left_out: int = 0
    text: str = ""

    def to_json(self) -> Json:
        def named(memory: Memory) -> Json:
            return {"id": memory.id, "title": memory.title}

        sizes = {"budget": self.budget, "used": len(self.text), "left_out": self.left_out}
        listed = {"rules": [*map(named, self.rules)], "memories": [*map(named, self.titles)]}
        return {**sizes, **listed, "summary": self.summary and named(self.summary), "text": self.text}


def bundle(
    memories: Memories,
    task: str = "",
    files: tuple[str, ...] | list[str] = (),
    budget: int = DEFAULT_BUDGET,
    task_type: str = "",
) -> Bundle:
    """The budget is in characters. Rules and the last summary are never cut; the text says if they overrun it."""
    if budget < SMALLEST_BUDGET:
        raise Misuse(f"The budget is in characters, and must be at least {SMALLEST_BUDGET}.")
    with memories.reading():
        result = Bundle(budget, rules.in_force(memories), summaries.last(memories))
        lines = [_PREFACE]
        for name, section in (("Rules", result.rules), ("Last summary", [result.summary] if result.summary else [])):
            if section:
                lines += ["", f"## {name}", *(present.quoted(memories, each) for each in section)]
        fixed = used = len("\n".join(lines))
        shown = {each.id for each in (*result.rules, result.summary) if each}
        wanted = [each for each in _wanted(memories, f"{task} {task_type}".strip(), files) if each.id not in shown]
        for memory in wanted:
            entry = [] if result.titles else ["", "## Worth reading (mem_get, or `get ID`)"]
            entry += [present.heading(memories, memory), f"> {memory.title}"]
            used += len("\n".join(entry)) + 1
            if used > budget - _FOOTER_ROOM:
                break
            lines += entry
            result.titles.append(memory)
        total = memories.count()
        result.left_out = total - len(shown) - len(result.titles)
    if fixed > budget - _FOOTER_ROOM:
        lines += ["", f"The rules and the last summary alone take {fixed:,} characters."]
    lines += ["", f"Budget: {budget:,} characters. Memories not shown: {result.left_out:,}."]
    result.text = "\n".join(lines) if total else "There are no memories yet."
    return result


def _wanted(memories: Memories, task: str, files: tuple[str, ...] | list[str]) -> list[Memory]:
    """About both the files and the task, then the files, then the task. With neither: decisions, the most cited."""
    for_task = [hit.memory for hit in recall.search(memories, task, _MOST_TITLES) if hit.score]
    root = f"{memories.project.root}/"
    for_files = [each for path in files for each in anchors.about(memories, path.removeprefix(root).removeprefix("./"))]
    near = {each.id for each in for_files}
    ranked = [*(each for each in for_task if each.id in near), *for_files, *for_task]
    if not task and not files:
        ranked = [*memories.listed(kind="decision", limit=_MOST_TITLES), *memories.listed(limit=_MOST_TITLES)]
        ranked = [each for each in ranked if each.recalled and each.kind != "session_summary"]
    distinct = list({each.id: each for each in ranked if recall.freshness(each)}.values())
    return neighbours.arranged(distinct[: 2 * _MOST_TITLES], task)
