"""Decisions that only a person makes: on a distilled proposal, a pool's offer, or a conflict."""

from functools import partial

from ....store.errors import Refused
from ....store.memory import lifecycle, neighbours, rules, saving, settling
from ....store.memory.model import Memory
from ....store.memory.sharing import WARNING
from ....store.queries.wording import one_line
from ....store.team import adoption, distill
from ....widgets.blocks import Block, Fields, Paragraph
from ....widgets.dialogs import Menu
from ....widgets.panes import Row
from ....widgets.text import KEY, MUTED, PLAIN, STRONG, WARN
from ..app_base import BaseApp, requires
from ..pages.memory import guard_fields, offered, version
from .memories import Curator, a_memory, selected


def _offer(app: BaseApp) -> adoption.Offer | None:
    with app.model.quick_read() as store:
        memory = store.find(app.browser.selected_id)
        return memory and adoption.offer_for(store, memory)


def _has_pending(app: BaseApp) -> None:
    subject = app.browser.selected_id
    if not (app.model.proposal(subject) or (subject.startswith("nod_") and _offer(app))):
        raise Refused("Select a proposal first, or a memory that a pool offers.")


def _rivals(app: BaseApp) -> list[Memory]:
    with app.model.quick_read() as store:
        return neighbours.of(store, selected(app)).rivals


def _has_rival(app: BaseApp) -> None:
    if not _rivals(app):
        raise Refused("No memory conflicts with it.")


def _can_be_kept(app: BaseApp) -> None:
    if not selected(app).waiting:
        _has_rival(app)


def _in_conflict(memory: Memory) -> None:
    if not memory.conflict:
        raise Refused("It has no competing versions.")


class TeamActions(BaseApp):
    @requires(_has_pending, hide=True)
    async def action_accept_pending(self) -> None:
        if proposal := self.model.proposal(self.browser.selected_id):
            await self._accept_proposal(proposal)
        elif offer := _offer(self):
            await self._accept_offer(offer)

    @requires(_has_pending, hide=True)
    async def action_decline_pending(self) -> None:
        curator = Curator(self)
        if proposal := self.model.proposal(self.browser.selected_id):
            effect = "It is not proposed again, in these words or others. The memories behind it stay."
            if await self.confirm("Decline", [Paragraph(proposal.entry.title, STRONG), Paragraph(effect)], "decline"):
                await self.offload(lambda: distill.reject(curator.store, proposal.id, curator.person))
                self.model.drop_proposal(proposal)
                self.reload()
                self.say("Declined.")
        elif offer := _offer(self):
            effect = "Nothing changes here. It is offered again only if its project changes it."
            if await self.confirm("Decline", [*offered(offer), Paragraph(effect)], "decline"):
                await curator.do(lambda: adoption.decline(curator.store, offer.memory.id, curator.person), "Declined.")

    @requires(a_memory(_in_conflict), hide=True)
    async def action_settle_conflict(self) -> None:
        curator, memory = Curator(self), selected(self)
        sides = {str(number): side for number, side in enumerate(memory.conflict, 1)}
        rows = [
            Row(number, ((number, KEY), (one_line(f"{side['title']}: {side['what']}"), PLAIN)))
            for number, side in sides.items()
        ]
        note = f"To join them in your own words, edit it: {self.keymap.key('memory.edit')}"
        number = await self.ask(Menu("Keep which version?", rows, {number: number for number in sides}, note))
        effect = Paragraph("The other versions stay in its history.", MUTED)
        if number and await self.confirm(f"Keep version {number}", [*version(sides[number]), effect], "keep it"):

            def keep() -> Memory:
                with curator.store.changing(memory.id) as current:
                    _require_unchanged(current.conflict == memory.conflict)
                    return saving.settle(curator.store, memory.id, curator.person, int(number))

            await curator.do(keep, "Settled.")

    @requires(_can_be_kept, hide=True)
    async def action_keep_memory(self) -> None:
        """It asks nothing: both texts are on the screen, and one key undoes it."""
        curator, memory = Curator(self), selected(self)
        store, person = curator.store, curator.person
        if memory.waiting:
            undo = "Take it out of automatic recall again", lambda: settling.hold_again(store, memory, person)
            await curator.do(lambda: settling.release(store, memory.id, person), "It is recalled from now on.", undo)
        elif rival := await self._choose_rival("Retire which?"):
            await curator.do(
                lambda: settling.keep(store, memory.id, rival.id, person),
                f"Retired: {one_line(rival.title, 40)}.",
                ("Bring back the retired memory", lambda: lifecycle.reaffirm(store, rival.id, person)),
            )

    @requires(_has_rival, hide=True)
    async def action_keep_both(self) -> None:
        curator, memory = Curator(self), selected(self)
        if rival := await self._choose_rival("Which holds as well?"):
            job = partial(settling.keep_both, curator.store, memory.id, rival.id, curator.person)
            await curator.do(job, "Both hold.", ("Flag the conflict again", partial(job, undo=True)))

    async def _choose_rival(self, question: str) -> Memory | None:
        rivals = {str(number): rival for number, rival in enumerate(_rivals(self), 1)}
        if len(rivals) == 1:
            return rivals["1"]
        rows = [Row(number, ((number, KEY), (one_line(each.title), PLAIN))) for number, each in rivals.items()]
        return rivals.get(await self.ask(Menu(question, rows, {number: number for number in rivals})) or "")

    async def _accept_proposal(self, proposal: distill.Proposal) -> None:
        curator, is_rule = Curator(self), proposal.kind == "rule"
        effect: list[Block] = [*version(proposal.entry.words), Fields.plain(guard_fields(proposal.entry.guard))]
        effect.append(
            Paragraph(WARNING, WARN) if is_rule else Paragraph("It is yours alone until you share it.", MUTED)
        )
        if await self.confirm(f"Accept as a {proposal.kind}", effect, "accept"):
            memory = await self.offload(lambda: distill.accept(curator.store, proposal.id, curator.person))
            self.model.drop_proposal(proposal)
            await curator.do(lambda: memory, "Accepted: it is a rule now." if is_rule else "Accepted.")
            self.browser.go_to(memory.id)

    async def _accept_offer(self, offer: adoption.Offer) -> None:
        from ...services.rules import gaps_in_scope  # slow to import

        curator, id = Curator(self), offer.memory.id
        if offer.kind == "withdrawn":
            if await self.confirm("Lift the rule", offered(offer), "lift it"):
                await curator.do(lambda: rules.unpin(curator.store, id, curator.person), "Unpinned.")
        elif await self.confirm("Adopt", [*offered(offer), Paragraph(WARNING, WARN)], "adopt"):

            def adopt() -> Memory:
                with curator.store.changing(id) as current:
                    _require_unchanged(adoption.offer_for(curator.store, current) == offer)
                    return adoption.adopt(curator.store, id, curator.person)

            adopted = await curator.do(adopt, "Adopted: commit the vault.")
            if gaps := await self.offload(lambda: gaps_in_scope(self.model.project, adopted)):
                self.show_notice("Adopted, but", gaps)


def _require_unchanged(same: bool) -> None:
    """A `sync` or a merge can arrive while the question is open."""
    if not same:
        raise Refused("It changed while you were reading. Look at it again.")
