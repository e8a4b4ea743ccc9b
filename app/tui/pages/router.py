"""From a row's id to its page."""

from ....store.errors import Failure
from ....store.project import VAULT
from ....widgets.blocks import Paragraph
from ....widgets.text import BAD, MUTED, STRONG
from ..model import Model
from .change import change_page, edge_page, failure_page, problem_page, since_page
from .code import answer_page, file_page, site_page, symbol_page
from .finding import finding_page
from .groups import kind_page, layout_page
from .memory import memory_page, proposal_page
from .node import node_page
from .page import Page
from .review import review_failure_page, review_page
from .step import step_page
from .table import table_page


def page_for(model: Model, id: str) -> Page:
    id = id.rpartition("\n")[2]  # of a link, what to show for it
    try:
        return _page(model, id) or Page("Gone", [Paragraph(f"{id} is no longer there.", MUTED)])
    except (Failure, OSError) as failure:
        return Page("Cannot be shown", [Paragraph(str(failure), BAD)])


def _page(model: Model, id: str) -> Page | None:
    if node := model.snapshot.nodes.get(id):
        return node_page(model, node)
    if model.code and (symbol := model.code.symbols.get(id)):
        return symbol_page(model, model.code, symbol)
    prefix, _, rest = id.partition(":")
    match prefix:
        case "finding":
            return (finding := model.finding(rest)) and finding_page(model, finding)
        case "fixed":
            return next(
                (finding_page(model, each, fixed=True) for each in model.session.fixed if each.id == rest), None
            )
        case "edge":
            return edge_page(model, *rest.split("\t", 2))
        case "change":
            return next((change_page(model, change) for change in model.changes if change.id == rest), None)
        case "problem":
            return problem_page(model, model.snapshot.problems[int(rest)])
        case "failure":
            return review_failure_page(model) if rest == "review" else failure_page(model)
        case "behaviour" | "reach":
            return review_page(model, id)
        case "since":
            return since_page(model)
        case "unread":
            causes = [Paragraph(cause) for path, cause in model.memory_problems if path == rest]
            return Page("Not read in full", [Paragraph(rest, STRONG), *causes], path=rest)
        case "note":
            note = next((note for note in model.settled.notes if note.id == id), None)
            return note and Page(
                note.title, [Paragraph(note.text)], path=f"{VAULT}/{note.path.removeprefix(f'{VAULT}/')}"
            )
        case "step":
            return step_page(model, *rest.split("\t"))
        case "site":
            return site_page(model, rest)
        case "file":
            return model.code and file_page(model.code, rest)
        case "answer":
            return answer_page(model, *rest.split("\t", 1))
        case "kind":
            return kind_page(model, rest)
        case "keys":
            return layout_page(model, rest)
        case "table":
            return table_page(model, *rest.split("\t", 2))
        case "proposal":
            return (proposal := model.proposal(id)) and proposal_page(model, proposal)
        case _:
            return memory_page(model, id)
