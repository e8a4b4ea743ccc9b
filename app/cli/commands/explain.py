import click

from ....store.errors import Failure
from ....store.locate import find_project
from ....store.queries.explain import Match, inquire
from ....store.queries.lookup import caveats
from ....store.queries.overview import overview
from ....store.queries.questions.answers import Passage, answer_text
from ....store.queries.wording import one_line, place
from ....store.snapshot import Snapshot
from ...pipeline.rescan import searchable
from ...pipeline.tracing import tracer
from ...services.memories import open_memories
from .. import completers
from ..command import Command
from ..options import COUNT, json_option
from ..output import show_json, show_outline, show_result, tell

DEFAULT_HITS = 8
EXAMPLES = 'Try a name, or ask "who can upgrade this?", "what can anyone call?" or "how does NAME work?".'
SEE_ALSO = 5  # hits under a direct answer


@click.command(cls=Command)
@click.argument("words", nargs=-1, shell_complete=completers.functions, help="a question, a name or an id")
@click.option(
    "--kind", metavar="KIND", help="only this kind (function, storage, task, note, ...); with no words, all of it"
)
@click.option("--limit", type=COUNT, metavar="N", help=f"how many hits (default {DEFAULT_HITS})")
@click.option("--ai", is_flag=True, help="send a scrubbed digest to Claude, and print what it infers")
@json_option
def explain(
    cwd: str | None, words: tuple[str, ...], kind: str | None, limit: int | None, ai: bool, as_json: bool
) -> None:
    """Answer a question about the project, or search everything that is known of it.

    Needs no model: "how does pay work?", "who can upgrade this, and what does it write?", "who changes the admin?",
    "what raises error 7?". With no words, prints the overview.
    """
    project, question = find_project(cwd), " ".join(words).strip()
    memories = open_memories(project)
    snapshot = searchable(project, memories)
    for caveat in caveats(snapshot):
        tell(caveat)
    if ai and _show_inferred(snapshot, question, as_json):
        return
    limit = limit or (DEFAULT_HITS if question else 100_000)
    passages, matches = inquire(snapshot, memories, question, kind, limit, tracer(project))
    if not (question or kind):
        digest = overview(snapshot)
        show_result({"digest": digest}, digest, as_json)
    elif as_json:
        show_json(_as_json(snapshot, passages, matches))
    else:
        show_outline(_as_text(passages, matches) or f"Nothing matches. {EXAMPLES}")


def _show_inferred(snapshot: Snapshot, question: str, as_json: bool) -> bool:
    from ...services.ai import infer

    try:
        text, model = infer(snapshot, question)
    except Failure as failure:
        tell(f"No inferred answer: {failure} This is the plain answer.")
        return False
    caution = f"Inferred by {model} from a digest of the graph. Check it against the source."
    show_result({"text": text, "model": model, "inferred": True}, f"{caution}\n\n{text}", as_json)
    return True


def _as_json(snapshot: Snapshot, passages: list[Passage], matches: list[Match]) -> list[object]:
    """Always a list of hits. An answer rides on its subject's hit, which for a wide question is the project."""
    told = {passage.node.id: passage.to_json() for passage in passages if passage.node}
    whole = {"id": f"project:{snapshot.name}", "kind": "project", "title": snapshot.name, "why": "a direct answer"}
    wide = [{**whole, "answer": passage.to_json()} for passage in passages if not passage.node]
    return [*wide, *(m.to_json("why") | ({"answer": told[m.id]} if m.id in told else {}) for m in matches)]


def _as_text(passages: list[Passage], matches: list[Match]) -> str:
    answered: set[str | None] = {passage.node.id for passage in passages if passage.node}
    answered |= {fact.node_id for passage in passages for section in passage.sections for fact in section.facts}
    lines: list[str] = []
    for match in [match for match in matches if match.id not in answered][: SEE_ALSO if passages else None]:
        where = f"  [{place(match.path, match.line)}]" if match.path else ""
        if match.kind in ("task", "decision", "note", "memory"):  # their ids say nothing
            lines.append(f"{match.kind}: {match.title}" + (where or f"  ({match.id})"))
        else:
            lines.append(match.id + where)
        details = [match.summary, match.why if match.kind == "memory" or ": " in match.why else None]
        lines += [] if passages and match.kind != "memory" else [f"  {one_line(d, 260)}" for d in details if d]
    if not passages:
        return "\n".join(lines)
    return answer_text(passages) + ("\n\nSee also\n" + "\n".join(f"  {line}" for line in lines) if lines else "")
