"""Anyone can replace the contract's code."""

from collections.abc import Iterator

from ...effects.effects import Deploy, Upgrade
from ...effects.trace import Seen
from ...effects.values import Stored, is_a
from ...model import Rule
from .stranger import Harm, Stranger

RULE = Rule(
    "open-upgrade",
    "auth",
    "warn",
    "Anyone can replace the code",
    "Whoever replaces a contract's code owns its state and its funds. Applying stored code is not reported where it "
    "waits for a delay or an approval.",
    "Load the administrator from storage and call `require_auth()` on it before the upgrade.",
)


def harms(stranger: Stranger) -> Iterator[Harm]:
    entry = stranger.entry
    for seen in [*entry.of(Upgrade), *(seen for seen in entry.of(Deploy) if seen.effect.replaces)]:
        if not stranger.can_reach(seen):
            continue
        code = f"`{stranger.describe(seen.effect.code)}`"
        if stranger.chooses(seen.effect.code):
            yield Harm(RULE, seen, "replace the code with their own", f" {code}")
        elif stranger.from_state(seen.effect.code) and not _was_approved(stranger, seen):
            yield Harm(RULE, seen, f"replace the code with the stored {code}, at once")


def _was_approved(stranger: Stranger, seen: Seen[Upgrade | Deploy]) -> bool:
    """A count of votes or a status was tested. A flag under a fixed key is only a pause switch."""
    tested = [each for each in stranger.tested(seen) if isinstance(each, Stored)]
    is_counted = any(each.key.taint or not is_a(each, "bool", "Address") for each in tested)
    return is_counted or stranger.waits_for_the_clock(seen) or stranger.asks_others(seen)
