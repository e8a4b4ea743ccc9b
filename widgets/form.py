"""A dialog of text fields. It stays open, with its text, until the text has been accepted."""

# ruff: noqa: RUF012  (Textual reads BINDINGS from the class)

from collections.abc import Awaitable, Callable, Sequence

from textual import events, on
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal
from textual.widgets import Input, Static, TextArea

from .dialogs import Dialog, Field, Values
from .text import BAD, MUTED, clean, text_of

Submit = Callable[[Values], Awaitable[str | None]]  # returns an error to show, or None


class Form(Dialog[Values]):
    AUTO_FOCUS = "Input, TextArea"
    BINDINGS = [
        Binding("enter", "submit", priority=True),
        Binding("tab", "next_field", priority=True),
        Binding("shift+tab", "previous_field", priority=True),
        Binding("ctrl+j", "new_line", priority=True),
    ]
    has_draft = True

    def __init__(self, title: str, about: str, fields: Sequence[Field], verb: str, submit: Submit) -> None:
        hints = [("enter", verb)]
        if len(fields) > 1:
            hints.append(("tab", "next field"))
        if any(field.multiline for field in fields):
            hints.append(("ctrl+j", "new line"))
        super().__init__(title, *hints, ("esc", "cancel"))
        self._about, self._fields, self._submit = about, fields, submit
        self._editors = [_editor(field) for field in fields]
        self._initial = self._texts()
        self._error = Static(markup=False)
        self._error.display = False
        self._warned = False  # whether the last key was an escape that would have dropped the text

    def compose_body(self) -> ComposeResult:
        yield Static(text_of([(self._about, MUTED)]))
        for field, editor in zip(self._fields, self._editors, strict=True):
            yield Horizontal(Static(field.label, classes="label", markup=False), editor, classes="field")
        yield self._error

    @on(Input.Changed)
    @on(TextArea.Changed)
    @on(TextArea.SelectionChanged)
    @on(events.DescendantFocus)
    def _resume_editing(self) -> None:
        self._warned = False

    def action_cancel(self) -> None:
        if len(self._fields) > 1 and self._texts() != self._initial and not self._warned:
            self._warned = True
            self._show_error("What you typed is not saved. Press esc again to drop it.")
        else:
            self.finish(None)

    def action_next_field(self) -> None:
        self.focus_next()

    def action_previous_field(self) -> None:
        self.focus_previous()

    def action_new_line(self) -> None:
        if isinstance(self.focused, TextArea):
            self.focused.insert("\n")

    async def action_submit(self) -> None:
        self._resume_editing()
        values: Values = {}
        for field, editor, initial, text in zip(self._fields, self._editors, self._initial, self._texts(), strict=True):
            if field.required and not text.strip():
                self._show_error("" if values and self.focused is not editor else f"{field.label} is required.")
                self.set_focus(editor)
                return
            # An untouched field keeps its value, from which the editor may have removed control characters.
            values[field.name] = field.value if text == initial else text.strip()
        if error := await self._submit(values):
            self._show_error(error)
        else:
            self.finish(values)

    def _texts(self) -> list[str]:
        return [editor.text if isinstance(editor, TextArea) else editor.value for editor in self._editors]

    def _show_error(self, error: str) -> None:
        self._error.update(text_of([(error, BAD)]))
        self._error.display = bool(error)


def _editor(field: Field) -> Input | TextArea:
    if field.multiline:
        text = "\n".join(map(clean, field.value.split("\n")))
        editor = TextArea(text, compact=True, highlight_cursor_line=False, placeholder=field.hint)
        editor.move_cursor(editor.document.end)
    else:
        editor = Input(clean(field.value), field.hint, compact=True, select_on_focus=False)
    editor.cursor_blink = False
    return editor
