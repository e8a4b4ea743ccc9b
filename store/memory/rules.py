"""A rule is a memory with a file in rules/. Only a person puts one there."""

import os
from dataclasses import replace
from pathlib import Path

from ..errors import Misuse, Refused
from ..scrub import scrub
from ..text import plural
from . import saving, sharing
from .globs import rooted
from .markdown import headline, render
from .model import PROMOTION_STREAK, Actor, Guard, Memory, MemoryFields
from .permissions import require
from .places import rule_name
from .store import Memories
from .uncommitted import take_back


def in_force(memories: Memories) -> list[Memory]:
    return memories.where("state = 'promoted' ORDER BY created, id")


def unread_files(memories: Memories) -> list[str]:
    """The files in rules/ that could not be read as a rule, from the project's root."""
    read = {each.path for rule in memories.where("state != 'active'") for each in memories.copies(rule.id)}
    damaged = (Path(path) for path, _ in memories.problems() if path not in read)
    root, folder = memories.project.root, memories.places.folders["rules"]
    return [each.relative_to(root).as_posix() for each in damaged if each.is_relative_to(folder)]


def slug(rule: Memory) -> str:
    return Path(rule.path).stem


def require_promotable(memory: Memory) -> None:
    """A rule that came from a pool or from `distill` has its evidence elsewhere: a person adopts it outright."""
    sharing.require_settled(memory)
    if memory.state == "promoted":
        raise Refused(f"{memory.id} is a rule already, in {memory.vault_path}.")
    if not memory.promotable and not memory.advice and not (memory.origin and memory.kind == "user_rule"):
        raise Refused(
            f"{memory.id} has {plural(memory.streak, 'good citation')} in a row, and promotion needs "
            f"more than {PROMOTION_STREAK}. To state a rule outright, use `rule add TEXT`.",
            streak=memory.streak,
            needed=PROMOTION_STREAK + 1,
        )


def promote(memories: Memories, memory_id: str, actor: Actor, guard: Guard | None = None) -> Memory:
    require(actor, "promote")
    with memories.changing(memory_id) as memory:
        require_promotable(memory)
        return _pin(memories, memory, actor, checked_guard(memories, guard or memory.guard))


def add(memories: Memories, text: str, actor: Actor, guard: Guard | None = None) -> Memory:
    require(actor, "promote")
    guard = checked_guard(memories, guard or Guard())
    if not text.strip():
        raise Misuse("A rule needs its text: it is what an agent is told.")
    draft = MemoryFields(headline(text), text, kind="user_rule")
    with memories.writing():
        saved = saving.save(memories, draft, actor, shared=True)
        memory = memories.get(saved.id)
        if memory.state == "promoted" and (memory.guard == guard or memory.what == text.strip()):
            advice = f"To change its guard, `rule unpin {memory.id}` and add it again."
            raise Refused(f"{memory.id} is that rule already. {advice}", id=memory.id)
        # The person's own words are the rule, and a personal memory is never shared unseen.
        if saved.status == "duplicate" and (memory.what != text.strip() or not memory.shared):
            memory = memories.get(saving.save(memories, draft, actor, shared=True, anyway=True).id)
        sharing.require_settled(memory)
        return _pin(memories, memory, actor, guard)


def unpin(memories: Memories, name: str, actor: Actor, reason: str = "") -> Memory:
    """`name` is an id, or the rule's file name. The rule goes back to being a shared memory."""
    named = [rule.id for rule in in_force(memories) if name in (slug(rule), Path(rule.path).name)]
    with memories.changing(named[0] if named else name) as memory:
        require(actor, "unpin", memory)
        if not memory.pinned:
            raise Refused(f"{memory.id} is not a rule. `rule list` shows those that are.")
        sharing.require_one_version(memory)
        tracked = [copy for copy in memories.copies(memory.id) if copy.shared]
        home = next((copy.path for copy in tracked if not copy.pinned), None)
        files: dict[Path, str | None] = {Path(copy.path): None for copy in tracked if copy.pinned}
        files[Path(home) if home else memories.places.vacant_file("shared", memory.id)] = render(memory)
        why = sharing.scrubbed_texts(memories, True, reason=reason)
        memories.commit(files, [memories.new_event(memory.id, "unpinned", actor, True, **why)])
        take_back(memories, memory.id, removed=[path for path, text in files.items() if text is None])
        return memories.get(memory.id)


def _pin(memories: Memories, memory: Memory, actor: Actor, guard: Guard) -> Memory:
    if not memory.shared:
        memories.commit(*sharing.tracked_copy(memories, memory, actor))
        memory = memories.get(memory.id)
    name = rule_name(memory)
    folder = memories.places.folders["rules"]
    if os.path.lexists(folder / f"{name}.md"):
        name += f"-{os.urandom(3).hex()}"
    event = memories.new_event(memory.id, "promoted", actor, True, rule=name, streak=memory.streak)
    memories.commit({folder / f"{name}.md": render(replace(memory, guard=guard))}, [event])
    return memories.get(memory.id)


def checked_guard(memories: Memories, guard: Guard) -> Guard:
    """Paths are kept relative to the project, so that the rule binds in every clone."""
    for pattern in (each for patterns in vars(guard).values() for each in patterns):
        if not pattern.strip():
            raise Misuse("A rule's pattern is empty. Give a glob such as `contracts/**`.")
        if secrets := scrub(pattern).counts:
            raise Refused(
                f"A pattern holds a secret ({', '.join(secrets)}), and rules are tracked. Use `*` in its place."
            )
    root = memories.project.root
    paths, scope = ([rooted(each, root) for each in globs] for globs in (guard.deny_paths, guard.applies_to))
    return replace(guard, deny_paths=paths, applies_to=scope)
