"""The default key bindings, and the user's changes to them. Help, the palette and the key reference list these."""

from collections.abc import Mapping, Sequence
from difflib import get_close_matches

from textual.binding import Binding
from textual.keys import Keys

from ...store.errors import Misuse
from .views.catalog import VIEWS

# Each row is an id, keys, an action and a description. Users' settings name the ids: never change one.
# The action `quit` is the app's method `action_quit`. `m r` is a sequence: `m` opens a menu, in which `r` chooses.
_GROUPS = {
    "General": [
        ("go.palette", ":,ctrl+p", "palette", "Ask a question, or search code, notes, memories and actions"),
        ("app.undo", "u", "undo", "Undo your last change to a memory, a finding or an invariant"),
        ("app.theme", "t", "next_theme", "Next theme: dark, light, the terminal's own"),
        ("help.show", "?", "help", "Help"),
        ("app.suspend", "ctrl+z", "suspend_process", "Suspend to the shell"),
        ("app.quit", "q,ctrl+c", "quit", "Quit"),
    ],
    "Move": [
        ("cursor.down", "j,down", "move(1)", "Down"),
        ("cursor.up", "k,up", "move(-1)", "Up"),
        ("cursor.page_down", "pagedown,ctrl+d,space", "move_page(1)", "Down a page"),
        ("cursor.page_up", "pageup,ctrl+u", "move_page(-1)", "Up a page"),
        ("cursor.top", "g,home", "move_to_end(-1)", "To the top"),
        ("cursor.bottom", "G,end", "move_to_end(1)", "To the bottom"),
        ("detail.down", "J", "scroll_detail(5)", "Scroll the detail down, from any pane"),
        ("detail.up", "K", "scroll_detail(-5)", "Scroll the detail up, from any pane"),
        ("list.fold", "h,left", "fold", "Fold, or return to the list"),
        ("list.unfold", "l,right", "unfold", "Unfold, or enter the detail"),
        ("pane.next", "tab", "cycle_pane(1)", "Next pane"),
        ("pane.previous", "shift+tab", "cycle_pane(-1)", "Previous pane"),
        ("pane.zoom", "z", "zoom", "One pane or three"),
        ("link.follow", "enter", "follow", "Open an entry point's steps; from a row to its links; follow a link"),
        ("back.go", "[,backspace", "go_back", "Back"),
        ("back.forward", "]", "go_forward", "Forward"),
        ("back.escape", "escape", "escape", "Return to the list, else clear the filter, else go back"),
        ("steps.plumbing", "p", "toggle_plumbing", "Show or hide reads and TTL extensions among the steps"),
        ("list.filter", "/", "filter", "Filter the list as you type"),
    ],
    "Views": [
        (f"view.{view.id}", str(number), f"show_view({view.id!r})", f"Show {view.title}")
        for number, view in enumerate(VIEWS.values())
    ],
    "Code": [
        ("code.outline", "c", "show_view('code')", "Show all the code, by file"),
        ("code.definition", "d", "definition", "Go to the definition"),
        ("code.references", "f", "show_around('references')", "Find its references"),
        ("code.calls", ">", "show_around('calls')", "Walk the tree of what it calls"),
        ("code.callers", "<", "show_around('callers')", "Walk the tree of what calls it"),
        ("code.why", "w", "why", "Quote the recorded reasons for it"),
    ],
    "Memories": [
        ("memory.accept", "m a", "accept_pending", "Accept this proposal, or a pool's offer"),
        ("memory.decline", "m d", "decline_pending", "Decline this proposal, or a pool's offer"),
        ("memory.settle", "m c", "settle_conflict", "Settle its conflict"),
        ("memory.keep", "!", "keep_memory", "Keep this memory, and retire the one that it conflicts with"),
        ("memory.keep_both", "=", "keep_both", "Both hold: stop flagging this conflict"),
        ("memory.new", "m n", "new_memory", "Write a memory on this node"),
        ("memory.edit", "m e", "edit_memory", "Edit this memory"),
        ("memory.cite_useful", "m +", "cite('useful')", "Cite it as useful"),
        ("memory.cite_unhelpful", "m -", "cite('unhelpful')", "Cite it as unhelpful"),
        ("memory.cite_untrue", "m !", "cite('untrue')", "Cite it as untrue"),
        ("memory.confirm", "m v", "vouch", "Vouch for it, or stop vouching"),
        ("memory.retire", "m r", "retire", "Retire it, with a reason"),
        ("memory.forget", "m f", "forget", "Forget it"),
        ("memory.bring_back", "m b", "bring_back", "Bring it back"),
        ("memory.promote", "m p", "promote", "Promote it to a rule"),
        ("memory.unpin", "m u", "unpin", "Unpin this rule"),
        ("memory.share", "m s", "share", "Share it with the team"),
        ("memory.show_inactive", ".", "toggle_inactive", "Show or hide retired and forgotten memories"),
    ],
    "Findings": [
        ("finding.accept", "a", "accept_finding", "Accept this finding or lost protection, with a reason"),
        ("finding.reopen", "A", "reopen_finding", "Reopen this accepted finding"),
    ],
    "Review": [
        ("review.base", "B", "pick_base", "Pick the base to review against: a branch, a commit, what is deployed"),
        ("review.read", "v", "mark_read", "Mark this change as read and go to the next, or mark it as unread"),
        ("review.memory", "n", "remember_change", "Write a memory on this change"),
    ],
    "Invariants": [
        ("invariant.add", "i", "add_invariant", "Record that this step must stay, or who may write this key"),
        ("invariant.remove", "I", "remove_invariant", "Remove this invariant"),
    ],
    "Project": [
        ("open.editor", "e", "open_editor", "Open in $EDITOR at the line"),
        ("copy.place", "y", "copy_place", "Copy file:line"),
        ("copy.id", "Y", "copy_id", "Copy the id"),
        ("scan.again", "r", "scan", "Scan again now"),
        ("scan.vault", "V", "make_vault", "Make the vault, in .stellar-memory/"),
        ("scan.chain", "D", "read_chain", "Read the chain and compare the deployments"),
        ("scan.baseline", "b", "reset_baseline", "Mark the changes as seen"),
    ],
    "Export": [
        ("export.svg", "x s", "export_screen('svg')", "Export this screen as SVG"),
        ("export.text", "x t", "export_screen('text')", "Export this screen as text"),
        ("export.markdown", "x m", "export_project('markdown')", "Export the project as a Markdown report"),
        ("export.json", "x j", "export_project('json')", "Export the project as JSON"),
        ("export.html", "x h", "export_project('html')", "Export the project as one HTML page"),
    ],
}

# Textual runs a priority binding while it dispatches the key, which tells `TypeAhead` when the action has ended.
BINDINGS = {
    id: Binding(keys, action, description, id=id, priority=True)
    for rows in _GROUPS.values()
    for id, keys, action, description in rows
}
GROUP_OF = {id: group for group, rows in _GROUPS.items() for id, *_ in rows}

_ALIASES = {"esc": "escape", "return": "enter"}
_MODIFIERS = {"ctrl", "alt", "shift", "super", "meta"}

KeySequence = tuple[str, ...]


class Keymap:
    """The keys of each binding once the user's settings are applied."""

    def __init__(self, settings: Mapping[str, Sequence[str]] | None = None) -> None:
        chosen = {id: [_parse(id, text) for text in texts] for id, texts in (settings or {}).items()}
        self._ids: dict[KeySequence, str] = {}
        for id, sequences in chosen.items():
            if id not in BINDINGS:
                guess = "".join(f" Did you mean `{close}`?" for close in get_close_matches(id, BINDINGS, 1))
                raise Misuse(f"There is no action `{id}`.{guess} `stellar-memory tui --keys` lists them.")
            for sequence in sequences:
                if other := self._clash(sequence):
                    raise Misuse(f"`{' '.join(sequence)}` is wanted by both `{id}` and `{other}`. Change one.")
                self._ids[sequence] = id
        for id in BINDINGS:
            for sequence in [] if id in chosen else _defaults(id):
                if not self._clash(sequence):  # the user's choice wins over a default
                    self._ids[sequence] = id

    def overrides(self) -> dict[str, str]:
        """For `App.set_keymap`, which takes no sequences, and ignores an entry with no key."""
        return {
            id: ",".join("comma" if keys == (",",) else keys[0] for keys in sequences if len(keys) == 1) or "no key"
            for id in BINDINGS
            if (sequences := self._sequences(id)) != _defaults(id)
        }

    def id_for(self, key: str) -> str | None:
        return self._ids.get((key,))

    def menu(self, key: str) -> dict[str, str]:
        """The second keys that may follow `key`, each with its binding's id."""
        return {keys[1]: id for keys, id in self._ids.items() if len(keys) == 2 and keys[0] == key}

    def keys(self, id: str) -> list[str]:
        return [" ".join(keys).replace("escape", "esc") for keys in self._sequences(id)]

    def key(self, id: str) -> str:
        """What to press for an action. One with no key is still in the palette."""
        return next(iter(self.keys(id)), f"{id} (in the palette)")

    def markdown_table(self) -> str:
        lines = ["| Group | Keys | Action | Id |", "|---|---|---|---|"]
        for id, binding in BINDINGS.items():
            keys = ", ".join(f"`{key}`" for key in self.keys(id))
            lines.append(f"| {GROUP_OF[id]} | {keys} | {binding.description} | `{id}` |")
        return "\n".join(lines)

    def _sequences(self, id: str) -> list[KeySequence]:
        return [keys for keys, owner in self._ids.items() if owner == id]

    def _clash(self, sequence: KeySequence) -> str | None:
        """The id that has these keys already, or a sequence that starts the same way."""
        return next((id for keys, id in self._ids.items() if keys[: len(sequence)] == sequence[: len(keys)]), None)


def _defaults(id: str) -> list[KeySequence]:
    return [tuple(text.split()) for text in BINDINGS[id].key.split(",")]


def _parse(id: str, text: str) -> KeySequence:
    keys = tuple(_ALIASES.get(key, key) for key in text.split())
    if not 1 <= len(keys) <= 2 or not all(map(_is_key, keys)):
        raise Misuse(f'`{text}` is no key for `{id}`. Write one key ("R", "ctrl+r", "f5") or two ("m r").')
    return keys


def _is_key(key: str) -> bool:
    *modifiers, last = key.split("+") if len(key) > 1 else [key]
    return set(modifiers) <= _MODIFIERS and (len(last) == 1 or last in {known.value for known in Keys})
