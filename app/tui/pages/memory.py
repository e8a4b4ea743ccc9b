"""The pages of a memory and of a proposal: text, state, pending decisions and anchors."""

from ....scanner.model import Json, RunNode
from ....store.memory import anchors, neighbours, present
from ....store.memory.model import PROMOTION_STREAK, Guard, Memory, MemoryFields
from ....store.memory.similarity import own_words
from ....store.queries.wording import one_line
from ....store.team.adoption import Offer, offer_for
from ....store.team.distill import Proposal
from ....widgets.blocks import Block, Fields, Heading, Paragraph, Sentence
from ....widgets.panes import Row
from ....widgets.text import MUTED, NOTE, PLAIN, STRONG, WARN
from ..model import Model
from ..views.memories import PROPOSED, STATES
from .page import Page, link_to

MAX_MEMORIES = 3
MAX_OWN_WORDS = 8
_OFFERS = {
    "rule": "{origin} has this as a rule. Here it is advice, until you adopt it.",
    "update": "{origin} has another version of it.",
    "withdrawn": "{origin} withdrew this rule: {reason}. It holds here until you lift it.",
}


def memories_on(model: Model, node_id: str) -> tuple[list[Block], list[Row]]:
    """The memories anchored to a node, as blocks and links for its page."""
    if not model.cards or not node_id:
        return [], []
    with model.quick_read() as store:
        found = [memory for memory in anchors.about(store, node_id) if memory.shared or model.personal]
        shown = neighbours.arranged(found[: 3 * MAX_MEMORIES])[:MAX_MEMORIES]
        warnings = [present.warning(store, memory) for memory in shown]
    blocks: list[Block] = [Heading("Memories")] if found else []
    for memory, warning in zip(shown, warnings, strict=True):
        blocks.append(Paragraph(memory.title, STRONG, ("RULE " if memory.state == "promoted" else "• ", NOTE)))
        if (gist := memory.learned or memory.what) != memory.title:
            blocks.append(Paragraph(one_line(gist), PLAIN, ("  ", PLAIN)))
        if warning:
            blocks.append(Paragraph(warning, WARN, ("  ! ", WARN)))
    if len(found) > len(shown):
        blocks.append(Paragraph(f"… and {len(found) - len(shown)} more among the links", MUTED))
    return blocks, [_link("← memory", memory) for memory in found]


def memory_page(model: Model, memory_id: str) -> Page | None:
    with model.quick_read() as store:
        memory = store.find(memory_id)
        if memory is None:
            return None
        anchored, offer = anchors.states(store, memory), offer_for(store, memory)
        near, wrong = neighbours.of(store, memory), present.wrong_values(store, memory)
        resembled = store.find(memory.waiting) if memory.waiting and memory.recalled else None
    home = "shared" if memory.shared else "all your projects" if memory.everywhere else "personal"
    details = f" · {memory.kind} · {home}" + (f" · from {memory.origin}" if memory.origin else "")
    blocks: list[Block] = [Paragraph(memory.title, STRONG), Sentence((STATES[memory.state], (details, MUTED)))]
    blocks += [
        Paragraph(f"{model.names.of_id(anchor.target) or anchor.target}: {warning}", WARN, ("! ", WARN))
        for anchor in anchored
        if (warning := anchors.warning([anchor]))
    ]
    disputes = [
        f"{_age(rival, memory)} says: {one_line(rival.title)}" for rival in near.rivals
    ]  # a preview shows these
    blocks += [Paragraph(each, WARN, ("! ", WARN)) for each in (*wrong, *disputes)]
    if ending := memory.tombstone or memory.retirement:
        blocks.append(Heading(memory.state.capitalize(), f"{model.key('memory.bring_back')} brings it back"))
        blocks.append(Paragraph(f"{ending['at'][:10]}: {ending['reason'] or 'no reason was given'}"))
    if offer:
        blocks += [Heading("Waits for you", _choices(model)), *offered(offer, with_words=offer.words != memory.words)]
    for number, side in enumerate(memory.conflict, 1):
        blocks += [Heading(f"Version {number}", f"{model.key('memory.settle')} settles the conflict"), *version(side)]
    if not memory.conflict:
        blocks += _body(memory)
    if resembled:
        blocks.append(Heading("Waits for you", f"{model.key('memory.keep')} lets agents recall it"))
        why = (resembled.tombstone or {}).get("reason")
        blocks.append(Paragraph(f"It resembles a memory that was forgotten{f' ({why})' if why else ''}:", WARN))
        blocks += _beside(memory, resembled)
    keys = f"{model.key('memory.keep')} retires that one, {model.key('memory.keep_both')} keeps both"
    for rival in near.rivals:
        blocks += [Heading("May conflict", keys), *_beside(memory, rival)]
    blocks += [Heading("Record"), _record(memory, [f"{anchor.target} ({anchor.state})" for anchor in anchored])]
    links = _anchor_links(model, [anchor.target for anchor in anchored])
    links += [_link("conflicts", each) for each in near.rivals] + [
        _link("restated", each) for each in near.restatements
    ]
    runs = (node for node in model.snapshot.of_kind(RunNode) if memory.id in node.run.lessons)
    links += [link_to(model, "learned in", run) for run in runs]
    return Page(one_line(memory.title, 50), blocks, links, memory.path)


def proposal_page(model: Model, proposal: Proposal) -> Page:
    entry = proposal.entry
    blocks: list[Block] = [Paragraph(entry.title, STRONG), Sentence((PROPOSED, (f" as a {proposal.kind}", MUTED)))]
    blocks += [Heading("Why", _choices(model)), Paragraph(f"Because {proposal.why}."), *_body(entry)]
    scope = Fields.plain(guard_fields(entry.guard) | {"anchors": entry.anchors})
    blocks += [Heading("Scope"), scope] if scope.entries else []
    links = [_link("→ drawn from", source) for source in proposal.sources] + _anchor_links(model, entry.anchors)
    runs = filter(None, (model.snapshot.nodes.get(f"run:{run}") for run in proposal.runs))
    return Page(one_line(entry.title, 50), blocks, links + [link_to(model, "seen in", run) for run in runs])


def offered(offer: Offer, *, with_words: bool = True) -> list[Block]:
    """Everything that adopting it would add to the project."""
    blocks: list[Block] = [Paragraph(_OFFERS[offer.kind].format(origin=offer.origin, reason=offer.reason), WARN)]
    return blocks + (version(offer.words) if with_words else []) + [Fields.plain(guard_fields(offer.guard))]


def version(words: Json) -> list[Block]:
    title, *texts = filter(None, dict.fromkeys(words[name] for name in ("title", "what", "learned")))
    guard = [Fields.plain(guard_fields(Guard(**words["guard"])))] if "guard" in words else []
    return [Paragraph(title, STRONG), *map(Paragraph, texts), *guard]


def guard_fields(guard: Guard) -> dict[str, list[str]]:
    denied = {"denies paths": guard.deny_paths, "denies commands": guard.deny_commands}
    return {"applies to": guard.applies_to, **denied, "forbids findings": guard.forbid_findings}


def _choices(model: Model) -> str:
    return f"{model.key('memory.accept')} accepts, {model.key('memory.decline')} declines"


def _body(entry: MemoryFields) -> list[Block]:
    texts = {"What": "" if entry.what == entry.title else entry.what, "Learned": entry.learned}
    return [block for title, text in texts.items() if text for block in (Heading(title), Paragraph(text))]


def _age(rival: Memory, memory: Memory) -> str:
    return "a rule" if rival.pinned else "a newer one" if neighbours.is_newer(rival, memory) else "an older one"


def _beside(memory: Memory, other: Memory) -> list[Block]:
    """The other's words, and where the two part."""
    mine, theirs = (", ".join(own_words(*pair)[:MAX_OWN_WORDS]) for pair in ((memory, other), (other, memory)))
    superseding = (
        "this one's" if memory.supersedes == other.id else "that one's" if other.supersedes == memory.id else ""
    )
    fields = {"only here": [mine], "only there": [theirs], "written": [present.origin(other)]}
    fields["supersedes"] = [f"so says {superseding} writer"] if superseding else []
    return [*version(other.words), Fields.plain(fields)]


def _link(relation: str, memory: Memory) -> Row:
    cited = f"cited {memory.useful}x" if memory.useful else ""
    return Row(memory.id, ((relation, MUTED), (memory.title, PLAIN)), ((cited, MUTED),))


def _anchor_links(model: Model, targets: list[str]) -> list[Row]:
    nodes = filter(None, (model.snapshot.nodes.get(target) for target in targets))
    return [link_to(model, "anchored to", node) for node in nodes]


def _record(memory: Memory, anchored: list[str]) -> Fields:
    streak = f"{memory.streak} of {PROMOTION_STREAK + 1} good citations in a row"
    promotion = "can be promoted" if memory.promotable else streak
    cited = f"{memory.useful} useful, {memory.unhelpful} unhelpful, {memory.untrue} untrue"
    return Fields.plain(
        {
            "cited": [cited if memory.citations else "never"],
            "promotion": [promotion] if memory.state == "active" else [],
            "vouched": ["a person vouched for it"] if memory.confirmed else [],
            "anchors": anchored,
            **guard_fields(memory.guard),
            "tags": [", ".join(memory.tags)],
            "task type": [memory.task_type],
            "written": [" by ".join(filter(None, (memory.created[:10], memory.author)))],
            "version": [str(memory.version)] if memory.version > 1 else [],
            "published to": memory.published,
            "id": [memory.id],
        }
    )
