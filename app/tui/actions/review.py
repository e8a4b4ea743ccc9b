"""Reviewing: picking the base, marking a change as read, and writing a memory on it."""

from collections.abc import AsyncIterator

from ....store.errors import Refused
from ....store.lineage.read_marks import set_read
from ....store.memory.model import MemoryFields
from ....widgets.dialogs import Palette
from ....widgets.panes import Row
from ....widgets.text import ACCENT, MUTED, PLAIN, WARN
from ...services.lineage import bases
from ..app_base import BaseApp, requires
from ..review import Item, marks_of
from ..tree import matching
from ..views.review import count_unread, gist
from .memories import MemoryActions

MOST_ANCHORS = 8
_TYPED = "typed:"


def _selected(app: BaseApp) -> list[Item]:
    items = app.model.review.at(app.browser.list.current.id) if app.browser.list.current else []
    if not items:
        raise Refused(f"Select a change in behaviour first: {app.keymap.key('view.changes')} lists them.")
    return items


class ReviewActions(MemoryActions):
    async def action_pick_base(self) -> None:
        model = self.model
        choices = await self.offload(lambda: bases.choices(model.snapshot))
        rows = [_choice_row(at, each, is_current=each.base == model.review.base) for at, each in enumerate(choices)]

        async def search(query: str) -> AsyncIterator[list[Row]]:
            ref = query.strip()
            found = sorted(matching(rows, query), key=lambda row: choices[int(row.id)].base.name != ref)
            typed = Row(_TYPED + ref, (("", PLAIN), (ref, ACCENT), ("as git reads it", MUTED)))
            yield found + [typed] * bool(ref)

        hint = "a branch, a tag, a commit, or a name such as HEAD~3"
        if not (chosen := await self.ask(Palette("Review the changes since", hint, search))):
            return
        if chosen.startswith(_TYPED):
            self.compare_with(await self.offload(lambda: bases.named(model.project.root, chosen.removeprefix(_TYPED))))
        else:
            self.compare_with(choices[int(chosen)].base)
        self.reload()
        self.browser.open_view("changes")
        self.browser.step(-(10**9))

    def compare_with(self, base: bases.Base) -> None:
        self.model.review.pick(base)
        self.model.settled = self.model.settled._replace(upgrades=[])
        for child in self.child_processes:
            child.compare_with(base)

    @requires(_selected)
    async def action_mark_read(self) -> None:
        model, review, items = self.model, self.model.review, _selected(self)
        marks = {mark for each in items for mark in marks_of(each, model.snapshot)}
        read = not marks <= review.read
        await self.offload(lambda: set_read(model.project, marks, read=read))
        review.read = review.read | marks if read else review.read - marks
        self.reload()
        if not read:
            self.say("Marked as unread.")
        elif self._go_to_unread():
            self.say("Marked as read.")
        elif count_unread(model):
            self.say("Marked as read. The unread changes are folded, or filtered out.")
        elif review.lost:
            self.say("All read. A lost protection stays until it is put back or accepted.", WARN)
        else:
            self.say("All read.")

    def _go_to_unread(self) -> bool:
        """The next one, or else the first. False if the list shows none."""
        model, listed = self.model, self.browser.list
        for at in [*range(listed.cursor + 1, len(listed.rows)), *range(listed.cursor)]:
            item = model.review.items.get(listed.rows[at].id)
            if item and not model.review.is_read(item, model.snapshot):
                self.browser.activate(listed)
                self.browser.step(at - listed.cursor)
                return True
        return False

    @requires(_selected)
    async def action_remember_change(self) -> None:
        items = _selected(self)
        what = [each.cause.summary if each.cause else f"{each.functions[0]}: {gist(each)}." for each in items]
        anchors = [id for id in items[0].functions if id in self.model.snapshot.nodes][:MOST_ANCHORS]
        await self.write_memory(MemoryFields("", "\n".join(what), kind="decision", anchors=anchors))


def _choice_row(at: int, choice: bases.Choice, *, is_current: bool) -> Row:
    cells = (choice.kind, MUTED), (choice.base.name, ACCENT), (choice.about, PLAIN)
    return Row(str(at), cells, (("the base now" if is_current else choice.age, MUTED),), words=choice.base.ref)
