"""The conversation is over: save its summary and its run. Hosts may not wait, and the next start saves them then."""

from ....store.conversations.summaries import save_staged
from ..hook import Hook
from ..recording import record


def handle(hook: Hook) -> None:
    if hook.is_first():
        save_staged(hook.project, hook.conversation.id)
        record(hook)
