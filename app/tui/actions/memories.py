"""Writing and curating memories. An action keeps to the memory that it was opened on, wherever the cursor goes."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import cached_property

from ....store.errors import Failure, Refused
from ....store.memory import lifecycle, rules, saving, sharing
from ....store.memory.markdown import headline
from ....store.memory.model import KINDS, Actor, Memory, MemoryFields
from ....store.memory.permissions import person
from ....widgets.blocks import Block, Fields, Heading, Paragraph
from ....widgets.dialogs import Field, Values
from ....widgets.text import STRONG, WARN
from ..app_base import BaseApp, Check, Undo, requires
from ..pages.memory import guard_fields

Job = Callable[[], Memory]

# By the state that a decision leads to, which is also the type of its event.
_REVERSALS = {
    "retired": ("Bring back the retired memory", lifecycle.reaffirm),
    "forgotten": ("Restore the forgotten memory", lifecycle.restore),
    "promoted": ("Unpin the rule, which stays a shared memory", rules.unpin),
}


class Curator:
    """Changes memories as the user, shows the result, and records how to undo it."""

    def __init__(self, app: BaseApp) -> None:
        self._app = app
        self.store = app.model.memories

    @cached_property
    def person(self) -> Actor:
        return person(self._app.model.project.root)

    async def do(self, job: Job, done: str, undo: tuple[str, Job] | None = None) -> Memory:
        """Runs `job`, then says `done`. `undo` is the description and the job of the reverse change."""
        app = self._app
        memory = await app.offload(job)
        app.model.update_memory(memory)
        app.reload()
        if undo:
            app.undos.append(self._undo(memory, *undo))
        app.say(done + (f" {app.keymap.key('app.undo')} undoes it." if undo else ""))
        return memory

    async def decide(self, job: Job, done: str) -> None:
        """`do`, for retiring, forgetting and promoting."""
        memory = await self._app.offload(job)
        await self.do(lambda: memory, done, self._reversal(memory))

    def last_decision(self) -> Undo | None:
        """The latest of this person's decisions that still stands. It comes from the log, so it outlives a restart."""
        with self._app.model.quick_read() as store:
            events = [event for state in _REVERSALS for event in store.events_of_type(state)]
            latest = {event.subject: event for event in sorted(events, key=lambda event: event.lamport)}
            mine = (event for event in latest.values() if event.by == str(self.person))
            for event in sorted(mine, key=lambda event: event.at, reverse=True):
                if (memory := store.find(event.subject)) and memory.state == event.type:
                    return self._undo(memory, *self._reversal(memory), f" ({event.type} on {event.at[:10]})")
        return None

    def _reversal(self, memory: Memory) -> tuple[str, Job]:
        effect, reverse = _REVERSALS[memory.state]
        return effect, lambda: reverse(self.store, memory.id, self.person)

    def _undo(self, memory: Memory, effect: str, job: Job, note: str = "") -> Undo:
        return Undo(f"{effect}: {memory.title}{note}", lambda: self.do(job, "Undone."))


def selected(app: BaseApp) -> Memory:
    if not app.browser.selected_id.startswith("nod_"):
        raise Refused(
            f"To curate a memory, select it: in its view ({app.keymap.key('view.memories')}), or among the links."
        )
    with app.model.quick_read() as store:
        return store.get(app.browser.selected_id)


def a_memory(check: Callable[[Memory], None] = lambda _: None) -> Check:
    """The precondition that a memory is selected, and that `check` does not refuse it."""

    def precondition(app: BaseApp) -> None:
        try:
            check(selected(app))
        except Failure as failure:
            raise Refused(re.sub(r"^nod_\S+", "It", str(failure))) from failure

    return precondition


def _forgettable(memory: Memory) -> None:
    if memory.tombstone:
        raise Refused("It is forgotten already.")


def _inactive(memory: Memory) -> None:
    if not (memory.tombstone or memory.retirement):
        raise Refused("It is neither retired nor forgotten.")


def _promotable(memory: Memory) -> None:
    try:
        rules.require_promotable(memory)
    except Refused as refusal:
        if "needed" not in refusal.details:
            raise
        told = "It has {streak} of {needed} good citations; see `rule add`."
        raise Refused(told.format(**refusal.details)) from refusal


def _pinned(memory: Memory) -> None:
    if not memory.pinned:
        raise Refused("It is not a rule.")


class MemoryActions(BaseApp):
    async def action_new_memory(self) -> None:
        await self.write_memory(MemoryFields("", "", anchors=list(filter(None, [self.browser.page.node_id]))))

    async def write_memory(self, draft: MemoryFields) -> None:
        curator = Curator(self)

        async def save(values: Values) -> None:
            words = values["title"], values["what"] or values["title"], values["learned"], values["kind"]
            entry = MemoryFields(*words, _split_list(values["tags"]), anchors=_split_list(values["anchors"]))
            saved = await self.offload(lambda: saving.save(curator.store, entry, curator.person))
            if saved.status == "duplicate":
                raise Refused(saved.message)
            scrubbed = f" Scrubbed from it: {', '.join(saved.scrubbed)}." if saved.scrubbed else ""
            rival = f" It may replace: {saved.may_replace[0]['title']}." if saved.may_replace else ""
            told = f"Saved, for you alone until you share it.{scrubbed}{rival}"
            await curator.do(lambda: curator.store.get(saved.id), told)

        await self.fill_in(
            "New memory", "Write down what the code cannot say. Secrets are scrubbed.", _fields(draft), "save", save
        )

    @requires(a_memory())
    async def action_edit_memory(self) -> None:
        curator, memory = Curator(self), selected(self)
        fields = _fields(replace(memory, anchors=memory.live_anchors))

        def change(values: Values, names: list[str]) -> Job:
            changes = {
                name: _split_list(values[name]) if name in ("tags", "anchors") else values[name] for name in names
            }
            return lambda: saving.edit(curator.store, memory.id, curator.person, **changes)

        async def save(values: Values) -> None:
            old = {field.name: field.value for field in fields}
            values = {**values, "what": values["what"] or values["title"]}
            names = [name for name in old if values[name] != old[name] or (name == "what" and memory.conflict)]
            if not names:
                raise Refused("Nothing was changed. Press esc to leave it as it is.")
            await curator.do(change(values, names), "Edited.", ("Put back the earlier words", change(old, names)))

        await self.fill_in(
            "Edit memory", "This makes a new version. The old words stay in history.", fields, "save", save
        )

    @requires(a_memory())
    async def action_cite(self, verdict: str) -> None:
        curator, memory = Curator(self), selected(self)
        await curator.do(
            lambda: lifecycle.cite(curator.store, memory.id, curator.person, verdict), f"Cited as {verdict}."
        )

    @requires(a_memory())
    async def action_vouch(self) -> None:
        curator, memory = Curator(self), selected(self)

        def job(undo: bool) -> Job:
            return lambda: lifecycle.confirm(curator.store, memory.id, curator.person, undo)

        verb, back = ("Stop vouching", "Vouch again") if memory.confirmed else ("Vouch", "Stop vouching")
        effect = _effect(memory, "A memory that a person vouches for cannot be retired.")
        if await self.confirm(verb, effect, verb.lower()):
            await curator.do(job(memory.confirmed), "Done.", (back, job(not memory.confirmed)))

    @requires(a_memory(lifecycle.require_retirable))
    async def action_retire(self) -> None:
        curator, memory = Curator(self), selected(self)

        async def save(values: Values) -> None:
            await curator.decide(
                lambda: lifecycle.retire(curator.store, memory.id, curator.person, values["reason"]), "Retired."
            )

        reason = Field("reason", "Reason", hint="why it no longer holds", required=True)
        await self.fill_in(
            f"Retire: {memory.title}", "Agents stop recalling it. Nothing is deleted.", [reason], "retire", save
        )

    @requires(a_memory(_forgettable))
    async def action_forget(self) -> None:
        curator, memory = Curator(self), selected(self)
        effect = f"It is never recalled again, and a restatement is refused. {lifecycle.STAYS_ON_DISK}"
        if await self.confirm("Forget", _effect(memory, effect), "forget"):
            await curator.decide(lambda: lifecycle.forget(curator.store, memory.id, curator.person), "Forgotten.")

    @requires(a_memory(_inactive), hide=True)
    async def action_bring_back(self) -> None:
        curator, memory = Curator(self), selected(self)
        revive, deactivate = (
            (lifecycle.restore, lifecycle.forget) if memory.tombstone else (lifecycle.reaffirm, lifecycle.retire)
        )
        reason = (memory.tombstone or memory.retirement or {}).get("reason", "")
        if await self.confirm("Bring back", _effect(memory, f"It is no longer {memory.state}."), "bring it back"):
            await curator.do(
                lambda: revive(curator.store, memory.id, curator.person),
                "Brought back.",
                (f"Make it {memory.state} again", lambda: deactivate(curator.store, memory.id, curator.person, reason)),
            )

    @requires(a_memory(_promotable))
    async def action_promote(self) -> None:
        curator, memory = Curator(self), selected(self)
        effect = _effect(memory, "It becomes a rule, which every agent is given at the start of its work.")
        effect.append(Fields.plain(guard_fields(memory.guard)))
        if not memory.shared:
            effect += _shared_copy(curator, memory)
        if await self.confirm("Promote", effect, "promote"):
            await curator.decide(lambda: rules.promote(curator.store, memory.id, curator.person), "Promoted to a rule.")

    @requires(a_memory(_pinned), hide=True)
    async def action_unpin(self) -> None:
        curator, memory = Curator(self), selected(self)
        again = _repin_job(curator, memory)
        effect = "It stops being a rule, and stays a shared memory." + ("" if again else " This cannot be undone here.")
        if await self.confirm("Unpin", _effect(memory, effect), "unpin"):
            undo = ("Pin the rule again, with its guard", again) if again else None
            await curator.do(lambda: rules.unpin(curator.store, memory.id, curator.person), "Unpinned.", undo)

    @requires(a_memory(sharing.require_shareable))
    async def action_share(self) -> None:
        curator, memory = Curator(self), selected(self)
        if await self.confirm("Share", _shared_copy(curator, memory), "share"):
            await curator.do(
                lambda: sharing.share(curator.store, memory.id, curator.person), "Shared: commit the vault."
            )

    def action_toggle_inactive(self) -> None:
        self.model.show_inactive = not self.model.show_inactive
        self.reload()
        self.say(f"Retired and forgotten memories are {'shown' if self.model.show_inactive else 'hidden'}.")


def _fields(entry: MemoryFields) -> list[Field]:
    return [
        Field("title", "Title", entry.title, "the lesson in one line", required=True),
        Field("what", "What", entry.what, "what happened, or why it is so", multiline=True),
        Field("learned", "Learned", entry.learned, "what to do next time", multiline=True),
        Field("kind", "Kind", entry.kind, ", ".join(KINDS), required=True),
        Field("tags", "Tags", ", ".join(entry.tags), "between commas"),
        Field("anchors", "About", ", ".join(entry.anchors), "nodes or paths, between commas"),
    ]


def _split_list(text: str) -> list[str]:
    """A comma inside brackets is part of a name: a key can be a tuple."""
    return [part.strip() for part in re.split(r",(?![^(<\[]*[)>\]])", text) if part.strip()]


def _repin_job(curator: Curator, rule: Memory) -> Job | None:
    """How to undo unpinning: promote it if it qualifies, else `rules.add` it if that is sure to pin the same memory."""
    if rule.state != "promoted" or rule.conflict:
        return None
    with suppress(Refused):
        rules.require_promotable(replace(rule, state="active"))
        return lambda: rules.promote(curator.store, rule.id, curator.person, rule.guard)
    if (rule.title, rule.learned) != (headline(rule.what), ""):
        return None
    with curator.store.reading(sweep=False):
        twin = saving.duplicate_of(curator.store, MemoryFields(rule.title, rule.what))
    if twin is None or twin.id != rule.id:
        return None
    return lambda: rules.add(curator.store, rule.what, curator.person, rule.guard)


def _effect(memory: Memory, effect: str) -> list[Block]:
    return [Paragraph(memory.title, STRONG), Paragraph(effect)]


def _shared_copy(curator: Curator, memory: Memory) -> list[Block]:
    copy = sharing.preview(curator.store, memory.id).strip()
    return [Paragraph(sharing.WARNING, WARN), Heading("The copy that is shared"), Paragraph(copy)]
