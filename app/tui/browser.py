"""The list, detail and links panes: the cursor, the filter, folding, and the history of back and forward."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from textual.app import ComposeResult
from textual.containers import Vertical
from textual.message import Message
from textual.widget import Widget

from ...scanner.model import FunctionNode
from ...widgets.blocks import Heading
from ...widgets.panes import PageView, Pane, Row, RowList
from .model import INACTIVE, Model
from .pages.page import Page
from .pages.router import page_for
from .tree import ancestors, as_tree, matching
from .views import steps
from .views.catalog import VIEWS, view_for, view_named

NARROW = 100  # columns, under which one pane shows at a time
PREVIEW_FROM = 15  # lines, from which a narrow screen previews the detail
MAX_UNFOLDED_ROWS = 60  # a longer tree starts folded
MAX_HISTORY = 200


@dataclass(frozen=True)
class Position:
    view: str
    row: str | None = None
    filter: str = ""
    top: int | None = None  # the list's first visible row
    pane: str = "list"
    link: str | None = None
    name: str = ""  # for the breadcrumbs


class Browser(Widget):
    @dataclass
    class Moved(Message):
        """The cursor or the active pane changed."""

    def __init__(self, model: Model) -> None:
        super().__init__(id="panes")
        self.model = model
        self.list, self.detail, self.links = RowList("list"), PageView("detail"), RowList("links")
        self._side = Vertical(self.list, self.links, id="side")
        self.pane: Pane = self.list
        self.view = next(iter(VIEWS.values()))
        self.filter = ""
        self.page = self.shown = Page("")  # the row's page, and the one in the detail pane
        self.back_stack, self.forward_stack = list[Position](), list[Position]()
        self.zoomed = self.is_narrow = False
        self._rows: dict[str, Sequence[Row]] = {}
        self._last_position: dict[str, Position] = {}
        self._folds: dict[tuple[str, str], bool] = {}
        self._page_of: str | None = None
        self._detail_of: tuple[str | None, str | None, bool] | None = None

    def compose(self) -> ComposeResult:
        yield self._side
        yield self.detail

    def on_mount(self) -> None:
        self.is_narrow = self.screen.size.width < NARROW
        self._restore(Position(self.view.id))

    def on_resize(self) -> None:
        self.is_narrow = self.size.width < NARROW
        self.activate(self.pane)

    @property
    def position(self) -> Position:
        row, link = self.list.current, self.links.current
        top, pane = self.list.scroll_offset.y, str(self.pane.id)
        return Position(self.view.id, row and row.id, self.filter, top, pane, link and link.id, self.page.name)

    @property
    def selected_id(self) -> str:
        """The id of what the cursor is on, in the list or among the links."""
        row = self.links.current if self.pane is self.links and self.links.current else self.list.current
        return row.id.partition("\n")[0] if row else ""

    @property
    def single_pane(self) -> bool:
        return self.zoomed or self.is_narrow

    @property
    def traced_function(self) -> str | None:
        """The entry point whose steps the list holds."""
        return self.view.id.removeprefix(steps.PREFIX) if self.view.id.startswith(steps.PREFIX) else None

    @property
    def tab(self) -> str:
        return "contracts" if self.traced_function else self.view.id

    @property
    def function_to_open(self) -> str | None:
        """The entry point under the cursor, if it has steps to show or may soon have."""
        node = self.model.snapshot.nodes.get(self.selected_id) if self.pane is not self.links else None
        if not isinstance(node, FunctionNode) or self.view.is_of_links:
            return None
        has_steps = self.model.trace(node.id) if node.id in self.model.traced else self.model.can_trace
        return node.id if has_steps else None

    def reload(self) -> None:
        """Show the model as it is now. The cursor stays on its row, or on what that was renamed to."""
        self._rows.clear()
        row = self.list.current
        gone = row and row.id == self.page.node_id and all(other.id != row.id for other in self._all_rows(self.view.id))
        node = self.model.snapshot.node(row.id) if row and gone else None
        self._list_rows(node.id if node else row and row.id)
        self._show_page(force=True)

    def open_view(self, view_id: str) -> None:
        if view_id == self.view.id:
            self.activate(self.list)
            return
        self._push_history()
        self._restore(replace(self._last_position.get(view_id, Position(view_id)), pane="list"))

    def go_to(self, target: str) -> bool:
        """Selects the row `target` in the view that lists it. False if none does."""
        view = view_for(self.model, target)
        if (card := (self.model.cards or {}).get(target)) and card.state in INACTIVE:
            self.model.show_inactive = True
            self._rows.pop(view.id, None)
        if not any(row.id == target for row in self._all_rows(view.id)):
            return False
        self._push_history()
        self._restore(Position(view.id, target, pane="detail" if self.single_pane else "list"))
        return True

    def travel(self, *, forward: bool) -> bool:
        """One step through the history. False if there is none to take."""
        source, other = (self.forward_stack, self.back_stack) if forward else (self.back_stack, self.forward_stack)
        if not source:
            return False
        other.append(self.position)
        self._restore(source.pop())
        return True

    def _push_history(self) -> None:
        self.back_stack, self.forward_stack = [*self.back_stack[-MAX_HISTORY:], self.position], []

    def follow(self) -> None:
        if self.pane is self.links and self.links.current:
            self.go_to(self.selected_id)
        elif self.view.is_of_links and self.go_to(self.selected_id):
            return
        elif function_id := self.function_to_open:
            self._push_history()
            view_id = steps.PREFIX + function_id
            self._restore(replace(self._last_position.get(view_id, Position(view_id)), pane="list"))
        elif self.traced_function and self.pane is self.list and self.fold(folded=False):
            return
        elif self.pane is self.list and self.single_pane and self.list.current:
            self.activate(self.detail)
        elif self.links.rows:
            self.activate(self.links)
        elif self.list.current:
            self.activate(self.detail)

    def step(self, lines: int) -> None:
        self.pane.step(lines)
        self._show_page()

    def set_filter(self, query: str) -> None:
        if query != self.filter:
            self.filter, row = query, self.list.current
            self._list_rows(None if query else row and row.id, reveal=not query)
            self._show_page()

    def fold(self, *, folded: bool) -> bool:
        """False if there was nothing to do."""
        row = self.list.current
        if row is None or self.filter:
            return False
        rows = self._all_rows(self.view.id)
        can_change = any(other.parent == row.id for other in rows) and (row.id in self._folded(rows)) != folded
        group = row.id if can_change else row.parent or row.id
        if all(other.parent != group for other in rows) or (group in self._folded(rows)) == folded:
            return False
        self._folds[self.view.id, group] = folded
        self._list_rows(group, top=self.list.scroll_offset.y)
        self._show_page()
        return True

    def activate(self, pane: Pane) -> None:
        self.pane = pane
        self._arrange()
        self._show_detail()

    def cycle(self, step: int) -> None:
        panes: list[Pane] = [self.list, self.detail, self.links]
        self.activate(panes[(panes.index(self.pane) + step) % len(panes)])

    def on_pane_activated(self, message: Pane.Activated) -> None:
        self.activate(message.pane)

    def on_row_list_clicked(self, message: RowList.Clicked) -> None:
        self.activate(message.pane)
        self._show_page()
        if message.double and not (message.pane is self.list and (self.fold(folded=False) or self._fold_parent())):
            self.follow()

    def _fold_parent(self) -> bool:
        row = self.list.current
        return row is not None and not row.parent and not self.single_pane and self.fold(folded=True)

    def _restore(self, position: Position) -> None:
        self._last_position[self.view.id] = self.position
        self.view, self.filter, self.pane = view_named(position.view), position.filter, self.list
        self._list_rows(position.row, top=position.top, reveal=True)
        self._show_page(force=True, link=position.link)
        self.activate({"detail": self.detail, "links": self.links}.get(position.pane, self.list))

    def _all_rows(self, view_id: str) -> Sequence[Row]:
        if view_id not in self._rows:
            self._rows[view_id] = view_named(view_id).rows(self.model)
        return self._rows[view_id]

    def _folded(self, rows: Sequence[Row]) -> set[str]:
        groups = {row.parent for row in rows if row.parent}
        if fresh := [group for group in groups if (self.view.id, group) not in self._folds]:
            is_long = len(rows) > MAX_UNFOLDED_ROWS and len(groups) > 1
            folded = self.view.folded(self.model) if self.view.folded else groups if is_long else ()
            self._folds |= {(self.view.id, group): group in folded for group in fresh}
        return {group for group in groups if self._folds[self.view.id, group]}

    def _list_rows(self, on: str | None, *, top: int | None = None, reveal: bool = False) -> None:
        rows = self._all_rows(self.view.id)
        if reveal and on:
            self._folds |= {(self.view.id, parent): False for parent in ancestors(rows, on)}
        shown = as_tree(matching(rows, self.filter), ()) if self.filter else as_tree(rows, self._folded(rows))
        empty = f"Nothing matches /{self.filter}\n{self.model.key('back.escape')} clears the filter."
        self.list.show(shown, on=on, top=top, empty="\n" + (empty if self.filter else self.view.empty(self.model)))
        if self.filter and on is None:  # the first rows may be there only as the parents of the first match
            self.list.move_to(next((at for at in range(len(shown)) if matching(shown[: at + 1], self.filter)), 0))

    def _show_page(self, *, force: bool = False, link: str | None = None) -> None:
        row = self.list.current
        same = self._page_of == (row and row.id)
        self.model.subject = self.traced_function or (row and row.id)
        if force or not same:
            self._page_of = row and row.id
            self.page = page_for(self.model, row.id) if row else Page("")
            link = link or (self.links.current.id if same and self.links.current else None)
            self.links.show(self.page.links, on=link, empty="Nothing links here." if row else "")
        self._show_detail(force=force, keep_place=same)

    def _show_detail(self, *, force: bool = False, keep_place: bool = False) -> None:
        """The row's page; or while the cursor is among its links, the evidence for the one that it is on."""
        link = self.links.current if self.pane is self.links else None
        brief = self.has_class("-preview")  # three lines have no room for headings
        wanted = self._page_of, link and link.id, brief
        if force or wanted != self._detail_of:
            self.shown = page_for(self.model, link.id) if link else self.page
            blocks = (brief and self.shown.preview) or self.shown.blocks
            blocks = [block for block in blocks if not (brief and isinstance(block, Heading))]
            self.detail.show(blocks, keep_place=keep_place and wanted == self._detail_of)
            self._detail_of = wanted
        self._set_titles()

    def _set_titles(self) -> None:
        title = self.view.heading(self.model) if self.view.heading else self.view.title
        self.list.set_title(title + (f"  /{self.filter}" if self.filter else ""), _counter(self.list))
        self.detail.set_title(self.shown.name or "Detail")
        self.links.set_title("Links", _counter(self.links))
        self.post_message(self.Moved())

    def _arrange(self) -> None:
        # With one pane, the first lines of the detail show under the list if there is room.
        preview = self.single_pane and self.pane is self.list and not self.zoomed and self.size.height >= PREVIEW_FROM
        self.set_class(self.single_pane, "-single").set_class(preview, "-preview")
        self.set_class(bool(self.traced_function) or self.view.is_of_links, "-steps")
        self.set_class(self.view.id == "changes", "-review")
        for pane in (self.list, self.detail, self.links):
            pane.set_class(pane is self.pane, "-active")
            pane.display = pane is self.pane or not self.single_pane or (preview and pane is self.detail)
        self._side.display = self.pane is not self.detail or not self.single_pane
        self.post_message(self.Moved())


def _counter(rows: RowList) -> str:
    return f"{rows.cursor + 1} of {len(rows.rows)}" if rows.rows else ""
