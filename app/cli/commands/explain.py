import click

from ....store.errors import Failure
from ....store.locate import find_project
from ....store.queries.explain import DEFAULT_HITS, Reply
from ....store.queries.lookup import caveats
from ....store.queries.overview import overview
from ....store.snapshot import Snapshot
from ...pipeline.rescan import searchable
from ...services.asking import ask
from ...services.memories import open_memories
from .. import completers
from ..command import Command
from ..options import COUNT, json_option
from ..output import ProgressLine, show_json, show_outline, show_result, tell

EXAMPLES = 'Try a name, or ask "who can upgrade this?", "what can anyone call?" or "how does NAME work?".'


@click.command(cls=Command)
@click.argument("words", nargs=-1, shell_complete=completers.functions, help="a question, a name or an id")
@click.option(
    "--kind",
    metavar="KIND",
    help="only this kind (function, helper, constant, storage, note, ...); with no words, all of it",
)
@click.option("--limit", type=COUNT, metavar="N", help=f"how many hits (default {DEFAULT_HITS})")
@click.option("--all", "in_full", is_flag=True, help="cut no list in the answer short")
@click.option("--ai", is_flag=True, help="send a scrubbed digest to Claude, and print what it infers")
@json_option
def explain(
    cwd: str | None, words: tuple[str, ...], kind: str | None, limit: int | None, in_full: bool, ai: bool, as_json: bool
) -> None:
    """Answer a question about the project, or search everything that is known of it.

    Needs no model: "how does pay work?", "who can upgrade this, and what does it write?", "why would withdraw revert?",
    "where do we reject stale prices?", "who calls require_admin?". The first line says how it was read.
    With no words, prints the overview.
    """
    project, question = find_project(cwd), " ".join(words).strip()
    memories = open_memories(project)
    snapshot = searchable(project, memories)
    for caveat in caveats(snapshot):
        tell(caveat)
    if ai and _show_inferred(snapshot, question, as_json):
        return
    limit = limit or (DEFAULT_HITS if question else 100_000)
    with ProgressLine() as progress:
        reply = ask(snapshot, memories, question, kind, limit, progress)
    if not (question or kind):
        digest = overview(snapshot)
        show_result({"digest": digest}, digest, as_json)
    elif as_json:
        show_json(_as_json(snapshot, reply))
    else:
        show_outline(reply.text(in_full=in_full) or f"Nothing matches. {EXAMPLES}")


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


def _as_json(snapshot: Snapshot, reply: Reply) -> list[object]:
    """Always a list of hits. An answer rides on its subject's hit, which for a wide question is the project."""
    answers = [(each.subject_id, {**each.to_json(), "readAs": reply.answer.reading}) for each in reply.answer.passages]
    whole = {"id": f"project:{snapshot.name}", "kind": "project", "title": snapshot.name, "why": "a direct answer"}
    told, wide = dict(answers), [{**whole, "answer": answer} for subject, answer in answers if not subject]
    hits = [m.to_json("why") | ({"answer": told[m.id]} if m.id in told else {}) for m in reply.matches]
    subjects = len(answers) - len(wide)
    return [*hits[:subjects], *wide, *hits[subjects:]]
