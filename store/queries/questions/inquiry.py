"""What a question is about: what it names, or else what lies nearest to its words."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Generic, TypeVar

from ....scanner.model import CallsEdge, ContractNode, FunctionNode, Node, StorageNode, WritesEdge, only
from ....scanner.model.symbols import Symbol
from ...search.nearest import Entry, Near, nearest, stems
from ...snapshot import Snapshot
from ..code import Code
from ..code_search import search_code
from ..links import functions_of
from ..lookup import own_contracts
from ..storage import keys_of, type_held
from ..traces.turned import Tracer
from ..wording import bare_name, some
from .mentions import mentions
from .phrasings import PREVENTS, WORKINGS
from .words import is_cue, is_plain, spelt_as_code, without_names, without_preamble, words

T = TypeVar("T")
T_co = TypeVar("T_co", covariant=True)
N = TypeVar("N", bound=Node)
MOST_IN_FULL = 3
_LEAST_SHARE = 0.35  # of the question's words, for a guess
_CLOSE = 0.75  # of the best score, for a runner-up
_CLOSE_IF_POOR = 0.55


@dataclass(frozen=True)
class Subjects(Generic[T_co]):
    """False when there are none."""

    items: Sequence[T_co] = ()
    guess: str = ""  # what they were guessed from; empty if the question names them
    missing: tuple[str, ...] = ()  # the words that the first of a guess lacks

    def __bool__(self) -> bool:
        return bool(self.items)

    def reading(self, asked: str, name: Callable[[T_co], str]) -> str:
        """`asked` has a `{}` for their names."""
        return asked.format(some(map(name, self.items), MOST_IN_FULL)) + (f" ({self.guess})" if self.guess else "")


class Inquiry:
    def __init__(self, snapshot: Snapshot, question: str, tracer: Tracer, code: Callable[[], Code]) -> None:
        """`code` is called only if the answer needs it, since it may have to index the sources."""
        self.snapshot, self.tracer, self._code = snapshot, tracer, code
        self.question = without_preamble(question[:1000])
        self.named = mentions(snapshot, self.question)
        self.contracts = self.named.contracts or own_contracts(snapshot)
        self.spelt = spelt_as_code(self.question)
        self.phrasing = without_names(self.question)
        in_names = {
            word for name in self.spelt if len(words(name)) > 1 and name != "require_auth" for word in words(name)
        }
        about = [*self.named.part_words, *(w for w in self.named.other_words if w in in_names or not is_cue(w))]
        about = [word for word in about if not self.says(rf"^what (?={PREVENTS}){word}\b")]
        self.words = [word for word in dict.fromkeys(words(self.question)) if word in about]  # what it is about
        self.hints = [word for word in dict.fromkeys(words(self.question)) if word not in about]

    @cached_property
    def code(self) -> Code:
        return self._code()

    def says(self, pattern: str) -> bool:
        return bool(re.search(pattern, self.phrasing))

    def exactly(self, kind: type[N]) -> Subjects[N]:
        """Those that it spells as code, or that account for all its words."""
        nodes = only(kind, self.named.namesakes)
        spelt = {"".join(words(name.rpartition(".")[2].rpartition("::")[2])) for name in self.spelt}
        names = {node.id: bare_name(node) if isinstance(node, StorageNode) else node.title for node in nodes}
        as_code = [node for node in nodes if "".join(words(names[node.id])) in spelt]
        acting = [node for node in nodes if node in self.named.actors and not self.says(WORKINGS)]
        whole = [node for node in nodes if stems(" ".join(self.words)) <= stems(f"{node.id} {node.title}")]
        is_sure = as_code or not self.named.is_ambiguous
        return Subjects(as_code or whole or acting, "" if is_sure else "a guess: a contract goes by that name too")

    def functions(self, *, acting: bool = False) -> Subjects[FunctionNode]:
        """With `acting`, a guess leaves out getters."""
        if (exact := self.exactly(FunctionNode)) or not self.words:
            return exact
        functions = [each for c in self._searched for each in functions_of(self.snapshot, c.id)]
        if acting:
            functions = [each for each in functions if self._may_act(each)]
        return self.guess(map(self._function_entry, functions), lambda function: self.is_in_scope([function]))

    def keys(self) -> Subjects[StorageNode]:
        if (exact := self.exactly(StorageNode)) or not self.words:
            return exact
        keys = keys_of(self.snapshot, self._searched)
        return self.guess(map(self._key_entry, keys), lambda key: self.is_in_scope([key]))

    def symbols(self, names: Iterable[str]) -> Subjects[Symbol]:
        """The definitions of the first of `names` that has any."""
        for name in names:
            found = [each for each in self.code.named(name) if each.has_body]
            if found := [each for each in found if self.has_in_scope(each)] or found:
                return Subjects(found)
        return Subjects()

    def nearest_symbols(
        self, among: Iterable[Symbol], weight: Callable[[Symbol], float], closeness: float = _CLOSE
    ) -> Subjects[Symbol]:
        sought = self.words or [word for word in self.hints if not is_plain(word)]
        found = search_code(self.code, among, sought, self.hints)[:200]
        return self._best(
            [near._replace(score=near.score * weight(near.item)) for near in found], self.has_in_scope, closeness
        )

    def guess(self, entries: Iterable[Entry[T]], is_in_scope: Callable[[T], bool]) -> Subjects[T]:
        return self._best(nearest(entries, self.words, self.hints), is_in_scope)

    def is_in_scope(self, parts: Iterable[Node]) -> bool:
        """Whether one belongs to a contract that the question names, if it names any."""
        return not self.named.contracts or any(part.owner == c.id for part in parts for c in self.named.contracts)

    def has_in_scope(self, symbol: Symbol) -> bool:
        is_declared_there = any(symbol.crate == each.crate for each in self.named.contracts)
        return not self.named.contracts or is_declared_there or self.is_in_scope(self.code.entry_points(symbol))

    @property
    def _searched(self) -> list[ContractNode]:
        """A contract's name may be a plain noun: "who can deploy a pool?" asks of the factory."""
        return list({each.id: each for each in (*self.contracts, *own_contracts(self.snapshot))}.values())

    def _may_act(self, function: FunctionNode) -> bool:
        acts = self.snapshot.outgoing(function.id, WritesEdge, CallsEdge)
        return bool(acts or function.upgrades or function.not_seen_through)

    def _best(self, found: list[Near[T]], is_in_scope: Callable[[T], bool], closeness: float = _CLOSE) -> Subjects[T]:
        elsewhere = 0.4 if self.named.is_pinned else 0.7
        fitting = (
            near for near in found if near.share >= _LEAST_SHARE and len(near.missing) * 3 < max(len(self.words), 1) * 2
        )
        scored = [(near.score * (1 if is_in_scope(near.item) else elsewhere), near) for near in fitting]
        scored.sort(key=lambda pair: -pair[0])
        if scored and scored[0][1].missing:  # a poor guess: those behind it are about as likely
            closeness = min(closeness, _CLOSE_IF_POOR)
        best = [near for score, near in scored if score >= closeness * scored[0][0]]
        if not best:
            return Subjects()
        lacks = f"; the first lacks “{' '.join(best[0].missing)}”" if best[0].missing else ""
        return Subjects(
            [near.item for near in best[:8]],
            f"a guess from “{' '.join(self.words) or self.question}”{lacks}",
            best[0].missing,
        )

    def _function_entry(self, function: FunctionNode) -> Entry[FunctionNode]:
        """A deed is often named only in a comment, a helper, a role or a key."""
        body = self.code.of_node(function)
        run = [body, *(call.target for call in self.code.callees(body))] if body else []
        remarks = " ".join(remark.text for each in run for remark in each.remarks)
        written = " ".join(key.title for key in self.snapshot.targets(function.id, WritesEdge))
        inside = " ".join([function.auth_summary, written, *(each.words for each in run)])
        doc = body.doc if body else function.summary or ""
        return Entry(function, function.title, ((0.6, doc), (0.4, remarks), (0.45, inside)))

    def _key_entry(self, key: StorageNode) -> Entry[StorageNode]:
        held, declared = type_held(self.snapshot, key), self.code.of_node(key)
        fields = " ".join(field.name for field in (held and held.fields) or ())
        users = " ".join(each.user.name for each in self.code.references(declared)) if declared else ""
        texts = (0.8, fields), (0.7, f"{key.ledger_name} {key.value_type or ''}"), (0.6, users)
        return Entry(key, bare_name(key).removesuffix("_KEY"), (*texts, (0.5, declared.doc if declared else "")))
