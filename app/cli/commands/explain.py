"""Answer a question about the project, or search everything that is known of it.

Needs no model: "how does pay work?", "who can upgrade this, and what does it write?", "who changes the admin?",
"what raises error 7?". With no words, prints the overview.
"""

from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING

from ....store.errors import Failure
from ....store.locate import find_project
from ..outline import show_outline
from ..output import show, show_json, tell
from ..parser import add_json_flag, count

if TYPE_CHECKING:
    from ....store.queries.explain import Match
    from ....store.queries.questions.answers import Passage
    from ....store.snapshot import Snapshot

GROUP = "Look"
DEFAULT_HITS = 8
EXAMPLES = 'Try a name, or ask "who can upgrade this?", "what can anyone call?" or "how does NAME work?".'
SEE_ALSO = 5  # hits under a direct answer


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("words", nargs="*", metavar="WORDS", help="a question, a name or an id")
    parser.add_argument("--kind", help="only this kind (function, storage, task, note, ...); with no words, all of it")
    parser.add_argument("--limit", type=count, metavar="N", help=f"how many hits (default {DEFAULT_HITS})")
    parser.add_argument("--ai", action="store_true", help="send a scrubbed digest to Claude, and print what it infers")
    add_json_flag(parser)


def run(args: Namespace) -> None:
    from ....store.queries.explain import inquire
    from ....store.queries.lookup import caveats
    from ....store.queries.overview import overview
    from ...pipeline.rescan import searchable
    from ...services.memories import open_memories

    project, question = find_project(args.cwd), " ".join(args.words).strip()
    memories = open_memories(project)
    snapshot = searchable(project, memories)
    for caveat in caveats(snapshot):
        tell(caveat)
    if args.ai and _show_inferred(snapshot, question, as_json=args.json):
        return
    limit = args.limit or (DEFAULT_HITS if question else 100_000)
    passages, matches = inquire(snapshot, memories, question, args.kind, limit)
    if not (question or args.kind):
        digest = overview(snapshot)
        show_json({"digest": digest}) if args.json else show(digest)
    elif args.json:
        show_json(_as_json(snapshot, passages, matches))
    else:
        show_outline(_as_text(passages, matches) or f"Nothing matches. {EXAMPLES}")


def _show_inferred(snapshot: "Snapshot", question: str, *, as_json: bool) -> bool:
    from ...services.ai import infer

    try:
        text, model = infer(snapshot, question)
    except Failure as failure:
        tell(f"No inferred answer: {failure} This is the plain answer.")
        return False
    if as_json:
        show_json({"text": text, "model": model, "inferred": True})
    else:
        show(f"Inferred by {model} from a digest of the graph. Check it against the source.\n\n{text}")
    return True


def _as_json(snapshot: "Snapshot", passages: "list[Passage]", matches: "list[Match]") -> list[object]:
    """Always a list of hits. An answer rides on its subject's hit, which for a wide question is the project."""
    told = {passage.node.id: passage.to_json() for passage in passages if passage.node}
    whole = {"id": f"project:{snapshot.name}", "kind": "project", "title": snapshot.name, "why": "a direct answer"}
    wide = [{**whole, "answer": passage.to_json()} for passage in passages if not passage.node]
    return [*wide, *(m.to_json("why") | ({"answer": told[m.id]} if m.id in told else {}) for m in matches)]


def _as_text(passages: "list[Passage]", matches: "list[Match]") -> str:
    from ....store.queries.questions.answers import answer_text
    from ....store.queries.wording import one_line, place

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
