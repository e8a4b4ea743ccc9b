"""Curating memories. Each action stays with the memory that it was opened on, wherever the cursor goes."""

from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING

from ....store.errors import Refused
from ....store.memory import lifecycle, rules, saving, sharing
from ....store.memory.markdown import headline
from ....store.memory.model import Entry, Memory
from ....widgets.blocks import Block, Fields, Heading, Paragraph
from ....widgets.dialogs.field import Field, Values
from ....widgets.ink import STRONG, WARN
from ..curating import Curator, Job, selected, when
from ..pages.memory import guard_fields
from .asking import confirm, fill_in
from .table import action

if TYPE_CHECKING:
    from ..app import MemoryApp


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
        raise Refused("It has {streak} of {needed} good citations in a row.".format(**refusal.details)) from refusal


def _pinned(memory: Memory) -> None:
    if not memory.pinned:
        raise Refused("It is not a rule.")


def _add_citation(verdict: str, key: str) -> None:
    async def cite(app: "MemoryApp") -> None:
        curator, memory = Curator(app), selected(app)
        await curator.do(
            lambda: lifecycle.cite(curator.store, memory.id, curator.person, verdict), f"Cited as {verdict}."
        )

    action(f"memory.cite_{verdict}", "Memories", f"m {key}", f"Cite it as {verdict}", when())(cite)


for _verdict, _key in {"useful": "+", "unhelpful": "-", "untrue": "!"}.items():
    _add_citation(_verdict, _key)


@action("memory.confirm", "Memories", "m v", "Vouch for it, or stop vouching", when())
async def vouch(app: "MemoryApp") -> None:
    curator, memory = Curator(app), selected(app)

    def job(undo: bool) -> Job:
        return lambda: lifecycle.confirm(curator.store, memory.id, curator.person, undo)

    verb = "Stop vouching" if memory.confirmed else "Vouch"
    if await confirm(app, verb, _effect(memory, "A memory that a person vouches for cannot be retired."), verb.lower()):
        back = "Vouch again" if memory.confirmed else "Stop vouching"
        await curator.do(job(memory.confirmed), "Done.", (back, job(not memory.confirmed)))


@action("memory.retire", "Memories", "m r", "Retire it, with a reason", when(lifecycle.require_retirable))
async def retire(app: "MemoryApp") -> None:
    curator, memory = Curator(app), selected(app)

    async def take(values: Values) -> None:
        await curator.decide(
            lambda: lifecycle.retire(curator.store, memory.id, curator.person, values["reason"]), "Retired."
        )

    reason = Field("reason", "Reason", hint="why it no longer holds", required=True)
    await fill_in(
        app, f"Retire: {memory.title}", "Agents stop recalling it. Nothing is deleted.", [reason], "retire", take
    )


@action("memory.forget", "Memories", "m f", "Forget it", when(_forgettable))
async def forget(app: "MemoryApp") -> None:
    curator, memory = Curator(app), selected(app)
    effect = f"It is never recalled again, and a reworded copy is refused. {lifecycle.STAYS_ON_DISK}"
    if await confirm(app, "Forget", _effect(memory, effect), "forget"):
        await curator.decide(lambda: lifecycle.forget(curator.store, memory.id, curator.person), "Forgotten.")


@action("memory.bring_back", "Memories", "m b", "Bring it back", when(_inactive), rare=True)
async def bring_back(app: "MemoryApp") -> None:
    curator, memory = Curator(app), selected(app)
    lift, end = (lifecycle.restore, lifecycle.forget) if memory.tombstone else (lifecycle.reaffirm, lifecycle.retire)
    reason = (memory.tombstone or memory.retirement or {}).get("reason", "")
    if await confirm(app, "Bring back", _effect(memory, f"It is no longer {memory.state}."), "bring it back"):
        await curator.do(
            lambda: lift(curator.store, memory.id, curator.person),
            "Brought back.",
            (f"Make it {memory.state} again", lambda: end(curator.store, memory.id, curator.person, reason)),
        )


@action("memory.promote", "Memories", "m p", "Promote it to a rule", when(_promotable))
async def promote(app: "MemoryApp") -> None:
    curator, memory = Curator(app), selected(app)
    effect = _effect(memory, "It becomes a rule, which every agent is given at the start of its work.")
    effect.append(Fields.plain(guard_fields(memory.guard)))
    if await confirm(app, "Promote", effect + ([] if memory.shared else _shared_copy(curator, memory)), "promote"):
        await curator.decide(lambda: rules.promote(curator.store, memory.id, curator.person), "Promoted to a rule.")


@action("memory.unpin", "Memories", "m u", "Unpin this rule", when(_pinned), rare=True)
async def unpin(app: "MemoryApp") -> None:
    curator, memory = Curator(app), selected(app)
    again = _pinning_again(curator, memory)
    effect = "It stops being a rule, and stays a shared memory." + ("" if again else " This cannot be undone here.")
    if await confirm(app, "Unpin", _effect(memory, effect), "unpin"):
        undo = ("Pin the rule again, with its guard", again) if again else None
        await curator.do(lambda: rules.unpin(curator.store, memory.id, curator.person), "Unpinned.", undo)


def _pinning_again(curator: Curator, rule: Memory) -> Job | None:
    """It is promoted if it has earned that, or else added again if that is sure to pin this very memory."""
    if rule.state != "promoted" or rule.conflict:
        return None
    with suppress(Refused):
        rules.require_promotable(replace(rule, state="active"))
        return lambda: rules.promote(curator.store, rule.id, curator.person, rule.guard)
    if (rule.title, rule.learned) != (headline(rule.what), ""):
        return None
    with curator.store.reading(sweep=False):
        twin = saving.duplicate_of(curator.store, Entry(rule.title, rule.what))
    if twin is None or twin.id != rule.id:
        return None
    return lambda: rules.add(curator.store, rule.what, curator.person, rule.guard)


@action("memory.share", "Memories", "m s", "Share it with the team", when(sharing.require_shareable))
async def share(app: "MemoryApp") -> None:
    curator, memory = Curator(app), selected(app)
    if await confirm(app, "Share", _shared_copy(curator, memory), "share"):
        await curator.do(lambda: sharing.share(curator.store, memory.id, curator.person), "Shared: commit the vault.")


@action("memory.show_inactive", "Memories", ".", "Show or hide retired and forgotten memories")
def show_inactive(app: "MemoryApp") -> None:
    app.model.show_inactive = not app.model.show_inactive
    app.reload()
    app.say(f"Retired and forgotten memories are {'shown' if app.model.show_inactive else 'hidden'}.")


def _effect(memory: Memory, effect: str) -> list[Block]:
    return [Paragraph(memory.title, STRONG), Paragraph(effect)]


def _shared_copy(curator: Curator, memory: Memory) -> list[Block]:
    copy = sharing.preview(curator.store, memory.id).strip()
    return [Paragraph(sharing.WARNING, WARN), Heading("The copy that is shared"), Paragraph(copy)]
