"""Builds a crate's module tree: follows `mod`, applies `cfg` and expands the macros that make items."""

import posixpath
from collections.abc import Callable, Sequence

from .cfg import active_attributes, attribute_conditions, cfg_if_branch, conditions_in
from .items import (
    Attribute,
    Constant,
    Enum,
    Function,
    Impl,
    Import,
    Item,
    MacroCall,
    MacroDefinition,
    ModuleItem,
    Origin,
    Struct,
    Trait,
)
from .macros import MAX_CRATE_CHARACTERS, MAX_DEPTH, Budget, TooLarge, expand, paste
from .modules import Conditional, LoadedCrate, Module
from .procedural import expand_call, expand_item, find_macro, may_have_macro
from .sources import Sources, missing_module, too_deep
from .summarise import summarise
from .syntax import parse

# Given a collected item, the further items that procedural macros make from it.
Generator = Callable[[Item], list[Item]]


def expansion(call: MacroCall, module: Module, budget: Budget) -> tuple[str, Origin] | None:
    """The text that a macro call stands for, if its definition is known, and where that text is from."""
    if use := find_macro(module, call.path, "call"):
        return expand_call(use, call, module, budget)
    text = _declarative_expansion(call, module, budget)
    return None if text is None else (text, call.origin._replace(expanded=True))


def _declarative_expansion(call: MacroCall, module: Module, budget: Budget) -> str | None:
    if definition := module.macro(call.path):
        return expand(definition.source, call.source, definition.module.crate.dollar_name, budget)
    if call.name == "paste" or call.path == ("paste", "item"):
        return paste(call.source)
    return cfg_if_branch(call.source, module.crate.features) if call.name == "cfg_if" else None


class Collector:
    def __init__(self, crate: LoadedCrate, sources: Sources | None = None, generate: Generator | None = None) -> None:
        self._crate, self._sources, self._generate = crate, sources, generate
        self._calls: list[tuple[MacroCall, Impl | Trait | None]] = []
        self._annotated: list[tuple[Item, Impl | Trait | None]] = []  # they wait until macros' names can be resolved
        self._budgets: dict[Origin, Budget] = {}  # one for each call in the source, with all that it leads to
        self._shared_budget = Budget(MAX_CRATE_CHARACTERS)

    def collect_crate(self) -> None:
        crate, root_file = self._crate, self._crate.manifest.root_file
        crate.root = Module(crate.rust_name, crate, None, posixpath.dirname(root_file or ""))
        if root_file:
            self._add_file(crate.root, [root_file])
        self._expand_macros()
        for item in list(crate.items):
            self.add(item.module, self._generate(item) if self._generate else [])
        crate.complete = True

    def add(self, module: Module, items: list[Item], owner: Impl | Trait | None = None) -> None:
        for item in items:
            attributes = active_attributes(item.attributes, self._crate.features)
            if self._sources and not self._crate.is_library:
                self._note_conditions(item, owner, is_compiled=attributes is not None)
            if attributes is None:
                continue
            item.attributes, item.module = attributes, module
            if isinstance(item, MacroCall):
                self._calls.append((item, owner))
            elif item.written and self._crate.macro_crates and not self._crate.complete and may_have_macro(item):
                self._annotated.append((item, owner))
            else:
                self._place(item, owner)

    def _place(self, item: Item, owner: Impl | Trait | None) -> None:
        if owner is None:
            self._declare(item.module, item)
        else:
            owner.items.append(item)
            if isinstance(item, Function):
                item.owner = owner

    def _note_conditions(self, item: Item, owner: Impl | Trait | None, *, is_compiled: bool) -> None:
        if isinstance(item, MacroCall) and item.name == "compile_error":
            return
        found = [attribute_conditions(item.attributes)] if item.attributes else []
        if is_compiled and isinstance(item, Function | Constant | MacroCall | MacroDefinition):
            found.append(conditions_in(item.source or "", is_cfg_if=item.name == "cfg_if"))
        elif is_compiled and isinstance(item, Struct | Enum):
            parts = item.members if isinstance(item, Struct) else item.variants
            found += [attribute_conditions(each.attributes) for each in parts if each.attributes]
        elif isinstance(item, Function) and owner is None and any(found):
            self._crate.left_out.add(item.name)
        self._crate.conditionals += [Conditional(item.origin, item.name, tuple(each)) for each in found if each]

    def _declare(self, module: Module, item: Item) -> None:
        if not module.is_block and not isinstance(item, Import | ModuleItem):
            self._crate.items.append(item)
        if isinstance(item, Import):
            (module.globs if item.name == "*" else module.imports.setdefault(item.name, [])).append(item)
        elif isinstance(item, ModuleItem):
            self._add_module(module, item)
        elif isinstance(item, MacroDefinition):
            module.names["macro", item.name] = item
            if not module.is_block:
                self._crate.macros[item.name] = item
            if item.attribute("macro_export") and not module.is_block:
                self._crate.root.names["macro", item.name] = item
        elif isinstance(item, Function | Constant):
            module.names["value", item.name] = item
        elif not isinstance(item, Impl):
            module.names["type", item.name] = item
        if isinstance(item, Struct):
            item.members = [each for each in item.members if self._is_compiled(each.attributes)]
        if isinstance(item, Struct) and all(member.name.isdigit() for member in item.members):
            module.names["value", item.name] = item
        elif isinstance(item, Enum):
            item.variants = [each for each in item.variants if self._is_compiled(each.attributes)]
            for variant in item.variants:
                variant.module = module
        elif isinstance(item, Impl | Trait):
            members, item.items = item.items, []
            self.add(module, members, item)
            if isinstance(item, Impl) and not module.is_block:
                self._crate.impls.append(item)

    def _is_compiled(self, attributes: Sequence[Attribute]) -> bool:
        return not attributes or active_attributes(list(attributes), self._crate.features) is not None

    def _add_module(self, parent: Module, item: ModuleItem) -> None:
        folder = posixpath.join(parent.folder, item.name)
        module = parent.names["type", item.name] = Module(item.name, self._crate, parent, folder, declaration=item)
        if item.items is not None:
            self.add(module, item.items)
            return
        candidates = [f"{folder}.rs", f"{folder}/mod.rs"]
        if placed := item.attribute("path"):
            path = posixpath.normpath(posixpath.join(posixpath.dirname(item.origin.path), placed.arguments.strip('"')))
            module.folder, candidates = posixpath.dirname(path), [path]
        self._add_file(module, candidates)
        if self._sources and not self._crate.is_library and not any(map(self._crate.files.get, candidates)):
            self._crate.problems.append(missing_module(item, candidates[0]))

    def _add_file(self, module: Module, candidates: list[str]) -> None:
        for path in candidates:
            if self._sources is None or self._crate.files.get(path):  # a file that includes itself is read once
                return
            self._crate.files[path] = self._sources.tree.stamps.get(path)
            if self._crate.files[path]:
                items, problem = self._sources.items(path)
                self._crate.problems += [problem] if problem else []
                try:
                    self.add(module, items)
                except RecursionError:
                    self._crate.problems.append(too_deep(path))
                return

    def _expand_macros(self) -> None:
        """In rounds, since one macro's output may define or call another."""
        for depth in range(MAX_DEPTH + 1):
            calls, self._calls = self._calls, []
            waiting = [(call, owner) for call, owner in calls if not self._expand(call, owner, depth)]
            self._calls += waiting
            if len(waiting) == len(calls) and not self._annotated:
                break
            self._apply_attributes(depth)
        self._crate.unexpanded = [call for call, _ in self._calls]
        for call in self._crate.unexpanded:
            self.add(call.module, self._generate(call) if self._generate else [])

    def _apply_attributes(self, depth: int) -> None:
        annotated, self._annotated = self._annotated, []
        for item, owner in annotated:
            try:
                if depth == MAX_DEPTH:
                    raise TooLarge
                made = expand_item(item, owner, self._shared_budget)
            except (TooLarge, RecursionError):
                self._crate.problems.append(too_deep(item.origin.path, item.origin.line))
                made = None
            if made is None:
                self._place(item, owner)
            else:
                self.add(item.module, made, owner)

    def _expand(self, call: MacroCall, owner: Impl | Trait | None, depth: int) -> bool:
        if call.path == ("include",):
            included = posixpath.join(posixpath.dirname(call.origin.path), call.source.strip().strip('"'))
            self._add_file(call.module, [posixpath.normpath(included)])
            return bool(self._crate.files.get(posixpath.normpath(included)))
        try:
            budget = self._budgets.setdefault(Origin(*call.origin[:2]), Budget(within=self._shared_budget))
            found = expansion(call, call.module, budget)
            if found is None or (root := parse(found[0])).has_error:
                return False
            if depth == MAX_DEPTH:
                raise TooLarge
            items = summarise(root, found[1], keep_text=bool(self._crate.macro_crates))
            for function in (each for each in items if isinstance(each, Function)):
                function.made_later = owner is not None and not owner.origin.expanded
            self.add(call.module, items, owner)
        except (TooLarge, RecursionError):
            self._crate.problems.append(too_deep(call.origin.path, call.origin.line))
        return True
