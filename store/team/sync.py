"""Fetch, take in, send. Each step can be repeated, so a sync that stopped anywhere is mended by the next."""

import random
import time

from ..memory.model import Actor
from ..memory.permissions import require
from ..memory.store import Memories
from ..text import plural
from ..vault import config
from . import pools
from .contents import PoolContents
from .exchange import Exchange, Summary
from .receiving import Receiver
from .remote import Remote
from .sending import Choice, Sender

ATTEMPTS = 12
_ATTEMPTS_AT_ONE_TIP = 3  # another sync may hold the branch's lock and not have moved it yet


def sync(
    memories: Memories, pool: pools.Pool, actor: Actor, choice: Choice | None = None, *, dry_run: bool = False
) -> Summary:
    require(actor, "sync")
    project = memories.project
    summary, remote = Summary(pool.name, pools.namespace(project)), Remote(project, pool)
    refused: list[tuple[str | None, str]] = []  # each push's tip, and git's complaint
    with remote.held():
        while True:
            listing = remote.fetch()
            if len(refused) >= ATTEMPTS or sum(tip == listing.tip for tip, _ in refused) >= _ATTEMPTS_AT_ONE_TIP:
                raise remote.failure("write to", refused[-1][1])
            contents = PoolContents(listing.files, listing.unread, project.root)
            sender = _receive_and_plan(Exchange(memories, actor, pool, contents, summary, dry_run), choice or Choice())
            message = f"Sync {plural(len(sender.sent), 'record')} from {summary.project}"
            if dry_run or not sender.files or not (complaint := remote.push(listing.tip, sender.files, message)):
                summary.sent, summary.problems = sender.sent, contents.complaints()
                return summary
            refused.append((listing.tip, complaint))
            time.sleep(random.uniform(0, 0.1 * len(refused)))


def _receive_and_plan(exchange: Exchange, choice: Choice) -> Sender:
    """Takes in what the pool has, and records what is about to be sent."""
    memories, sender = exchange.memories, Sender(exchange, choice)
    project = memories.project
    with memories.reading(sweep=True) if exchange.dry_run else memories.writing():
        memories.refresh(sweep=True)
        Receiver(exchange).receive()
        sender.plan()
        if not exchange.dry_run:
            pools.join(project, exchange.pool)
            settings = config.Config.load(project)
            if sender.files and not settings.get("project.name", ""):  # or each clone would go by its folder's name
                config.pin_name(project, settings.name)
            if sender.to_record:
                memories.commit(events=sender.to_record)
    return sender
