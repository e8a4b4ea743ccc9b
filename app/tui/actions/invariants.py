"""Recording an invariant on a step or a key, and removing one."""

from typing import TYPE_CHECKING

from ....scanner.model import FunctionNode, StorageNode
from ....scanner.model.invariants import Invariant
from ....scanner.model.traces import TraceStep
from ....store.errors import Refused
from ....store.queries.authority import who_may_call
from ....store.queries.invariants import invariants_on
from ....store.queries.wording import bare_name, label
from ....store.text import shortened
from ....widgets.blocks import Block, Paragraph, Sentence
from ....widgets.dialogs import Field, Values
from ....widgets.text import prose
from ..app_base import BaseApp, Undo, requires

if TYPE_CHECKING:
    from ....store.invariants.files import Stored

_LONGEST = 300  # characters of what a form quotes


def _selected_step(app: BaseApp) -> tuple[FunctionNode, TraceStep] | None:
    function_id, _, number = app.browser.selected_id.removeprefix("step:").partition("\t")
    function, trace = app.model.snapshot.get(function_id, FunctionNode), app.model.trace(function_id)
    step = trace.step(number) if trace and number else None
    return (function, step) if function and step else None


def _can_record(app: BaseApp) -> None:
    model, id = app.model, app.browser.selected_id
    if not (_selected_step(app) or model.snapshot.get(id, StorageNode) or id in (model.cards or {})):
        steps = f"{app.keymap.key('link.follow')} on an entry point opens its steps"
        raise Refused(f"Select a step, a storage key or a memory that proposes one: {steps}.")


def _selected_invariants(app: BaseApp) -> list[Invariant]:
    snapshot, id = app.model.snapshot, app.browser.selected_id
    node, finding = snapshot.get(id, StorageNode), app.model.finding(id.removeprefix("finding:"))
    if selected := _selected_step(app):
        found = list(selected[1].invariants)
    elif finding:
        found = [each for each in snapshot.invariants if any(step.path == each.path for step in finding.evidence)]
    else:
        found = invariants_on(snapshot, node) if node else []
    if not found:
        raise Refused("Select a step or a key that has an invariant, or the finding of a broken one.")
    return found


class InvariantActions(BaseApp):
    @requires(_can_record)
    async def action_add_invariant(self) -> None:
        from ....store.invariants.writers import writing
        from ...pipeline.invariants import step_text
        from ...pipeline.rescan import current
        from ...services import invariants

        model, id, proposal = self.model, self.browser.selected_id, None
        node, step = _selected_step(self) or (model.snapshot.get(id, StorageNode), None)
        if node is None:
            proposal = await self.offload(lambda: invariants.proposal_of(model.snapshot, model.memories.get(id)))
            if proposal is None or (isinstance(proposal.node, FunctionNode) and not proposal.step):
                raise Refused("This memory names no key, and quotes no step of an entry point. Select one of those.")
            node, step = proposal.node, proposal.step
        elif step and (trace := model.trace(node.id)) and (refusal := invariants.why_not(trace, step)):
            raise Refused(refusal)
        subject, proposed_by = node, proposal.memory.id if proposal else None

        async def save(values: Values) -> None:
            why = values["why"]
            stored = await self.offload(lambda: invariants.add(current(model.project), subject, step, why, proposed_by))
            self.undos.append(Undo(f"Remove the invariant {stored.id}.", lambda: self._remove_invariant(stored)))
            self._invariants_changed(f"Recorded. Commit {stored.path}")

        if step:
            title, kept = f"Step {step.number} of {label(node)} must stay", step_text(step)
        else:
            assert isinstance(node, StorageNode)
            writers = (f"{each.title} ({who_may_call(each)})" for each in writing(model.snapshot, node))
            title, kept = f"Only these may write {bare_name(node)}", "; ".join(writers) or "no entry point"
        about = f"From now on, `check` fails unless this holds: {shortened(kept, _LONGEST)}"
        why = " ".join(proposal.why.split()) if proposal else ""
        reason = Field("why", "Why", why, hint="what goes wrong without it", required=True)
        await self.fill_in(title, about, [reason], "record", save)

    @requires(_selected_invariants)
    async def action_remove_invariant(self) -> None:
        from ....store.invariants import files

        project, invariant = self.model.project, _selected_invariants(self)[0]
        effect: list[Block] = [Sentence(prose(invariant.statement or invariant.trouble))]
        effect += [Paragraph(f"Why: {invariant.brief_why}")] if invariant.why else []
        if not await self.confirm(f"Remove the invariant {invariant.id}", effect, "remove"):
            return
        stored = files.find(project, invariant.id)
        held = await self._remove_invariant(stored)

        async def put_back() -> None:
            await self.offload(lambda: files.put_back(project, stored, held))
            self._invariants_changed(f"{stored.id} is back.")

        self.undos.append(Undo(f"Put the invariant {stored.id} back.", put_back))

    async def _remove_invariant(self, stored: "Stored") -> bytes:
        from ....store.invariants import files

        held = await self.offload(lambda: files.remove(self.model.project, stored))
        self._invariants_changed(f"Removed {stored.id}.")
        return held

    def _invariants_changed(self, message: str) -> None:
        if self.watcher:
            self.watcher.request("scan")
        self.say(message)
