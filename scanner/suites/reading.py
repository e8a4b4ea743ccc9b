"""Reads every Rust file that has tests, and follows each test through its set-up to the contracts that it uses."""

import hashlib
import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from ..cache import Cache
from ..model import TestCase
from ..workspace.cargo import Crate, crate_of
from ..workspace.per_file import PerFile, read_source
from ..workspace.tree import SourceTree
from .bodies import Body, Receiver
from .crates import CratesUnderTest, Located
from .model import Item, Place, Suite, Target, Use
from .summary import Summary, has_tests, summarise

Call = tuple[Item, str]  # a client, and its method
_SET_UP = re.compile(r"(^|_)(set_?up|fixture|init|initiali[sz]e)(_|$)")


@dataclass(slots=True)
class _TestEffects:
    registered: dict[Item, Place] = field(default_factory=dict[Item, Place])
    called: dict[Call, Place] = field(default_factory=dict[Call, Place])
    cases: dict[Call, TestCase] = field(default_factory=dict[Call, TestCase])  # its calls outside shared set-up
    mocks_all: bool = False
    checks_auth: bool = False
    expects_denial: bool = False


def read_suites(tree: SourceTree, crates: dict[str, Crate], cache: Cache) -> list[Suite]:
    """After an edit that no test can see, only that file is read again."""
    tested = PerFile(tree, cache, "has-tests", has_tests, names_only=True)
    with_tests = {path: tested[path] for path in tree.stamps if path.endswith(".rs")}
    tested.save()
    layout = _digest((crates, with_tests))
    if (kept := cache.get("suites")) and kept[0] == layout and all(_is_unchanged(tree, *each) for each in kept[1]):
        return kept[2]
    summaries = PerFile(tree, cache, "test-code", summarise, names_only=True)
    follower = _TestFollower(tree, crates, summaries)
    suites = [
        _suite(
            path, [(test, follower.follow(path, test)) for test in summaries[path].tests], follower.names.command(path)
        )
        for path in with_tests
        if with_tests[path] and summaries[path].tests
    ]
    summaries.save()
    # Nearly any edit to a file with tests moves their lines, so only the other files get a digest.
    inputs = [
        (path, tree.stamps[path], None if with_tests[path] else _digest(summaries[path])) for path in summaries.used
    ]
    cache.put("suites", (layout, inputs, suites))
    return suites


class _TestFollower:
    """Works out which contracts a test registers, and which of their methods it calls."""

    def __init__(self, tree: SourceTree, crates: dict[str, Crate], summaries: PerFile[Summary]) -> None:
        self._crates, self._summaries = crates, summaries
        self.names = CratesUnderTest(tree, crates, summaries)
        self._set_up: dict[int, bool] = {}
        self._callees: dict[int, list[Located]] = {}
        self._calls: dict[tuple[int, frozenset[str]], dict[Call, Place]] = {}
        self._fields: dict[tuple[str, str, frozenset[str]], Item | None] = {}

    def follow(self, file: str, test: Body) -> _TestEffects:
        bodies, found = self._with_set_up(file, test), _TestEffects()
        for path, body in bodies:
            found.mocks_all |= body.mocks_all
            found.checks_auth |= body.checks_auth
            found.expects_denial |= body.expects_denial
            for name, line in body.registers.items():
                if item := self.names.subject(path, body.scope, name):
                    found.registered.setdefault(item, (path, line))
        files = frozenset(path for path, _ in bodies)
        for path, body in reversed(bodies):  # so that the test's own line wins
            if (id(body), files) not in self._calls:
                self._calls[id(body), files] = dict(self._called(path, body, files))
            found.called |= self._calls[id(body), files]
        name = self.names.test_name(file, test)
        for body, through in reversed(self._without_set_up(test)):
            case = TestCase(name=name, line=test.line, through=through, has_cases=test.has_cases)
            found.cases |= dict.fromkeys(self._calls[id(body), files], case)
        return found

    def _without_set_up(self, test: Body) -> list[tuple[Body, str | None]]:
        """The test and its other helpers, each with the one that the test itself calls."""
        bodies, seen = list[tuple[Body, str | None]]([(test, None)]), {id(test)}
        for body, through in bodies:
            for path, callee in self._callees[id(body)]:
                if id(callee) not in seen and not self._is_set_up(path, callee):
                    seen.add(id(callee))
                    bodies.append((callee, through or callee.name))
        return bodies

    def _is_set_up(self, file: str, helper: Body) -> bool:
        """It hands back contracts that it has registered, or says so in its name."""
        if id(helper) not in self._set_up:
            builds = helper.has_result and any(body.registers for _, body in self._with_set_up(file, helper))
            self._set_up[id(helper)] = builds or _SET_UP.search(helper.name) is not None
        return self._set_up[id(helper)]

    def _with_set_up(self, file: str, test: Body) -> list[Located]:
        bodies, seen = [(file, test)], {id(test)}
        for path, body in bodies:
            if id(body) not in self._callees:
                methods = (f"{receiver.type_name}::{name}" for receiver, name in body.methods if _is_fixture(receiver))
                helpers = (self.names.helper(path, body.scope, name) for name in (*body.calls, *methods))
                self._callees[id(body)] = [helper for helper in helpers if helper]
            for callee in self._callees[id(body)]:
                if id(callee[1]) not in seen:
                    seen.add(id(callee[1]))
                    bodies.append(callee)
        return bodies

    def _called(self, file: str, body: Body, files: frozenset[str]) -> Iterator[tuple[Call, Place]]:
        for (receiver, method), line in body.methods.items():
            if client := self._client(file, body, receiver, files):
                yield (client, method), (file, line)

    def _client(self, file: str, body: Body, receiver: Receiver, files: frozenset[str]) -> Item | None:
        if receiver.kind == "field":
            held = self.names.field(file, body.scope, receiver.holder, receiver.path) if receiver.holder else None
            return held or self._field(file, receiver.path, files)
        if receiver.kind == "result" and (helper := self.names.helper(file, body.scope, receiver.path)):
            returned = helper[1].returns[receiver.part] if receiver.part < len(helper[1].returns) else None
            return self.names.subject(helper[0], helper[1].scope, returned) if returned else None
        name = receiver.type_name
        return self.names.subject(file, body.scope, name) if name.endswith("Client") else None

    def _field(self, file: str, name: str, files: frozenset[str]) -> Item | None:
        """A client field of an unknown fixture, among the files that the test runs; its own crate's come first."""
        if (file, name, files) not in self._fields:
            holders = sorted(path for path in files if name in self._summaries[path].fields)
            own = [path for path in holders if crate_of(path, self._crates) is crate_of(file, self._crates)]
            types = [(path, each) for path in own or holders for each in sorted(self._summaries[path].fields[name])]
            items = {self.names.subject(path, *each) for path, each in types}
            self._fields[file, name, files] = items.pop() if len(items) == 1 else None
        return self._fields[file, name, files]


def _is_fixture(receiver: Receiver) -> bool:
    return receiver.type_name != "" and not receiver.type_name.endswith("Client")


def _is_unchanged(tree: SourceTree, path: str, stamp: str, digest: str | None) -> bool:
    return tree.stamps[path] == stamp or (bool(digest) and _digest(summarise(path, read_source(tree, path))) == digest)


def _digest(value: object) -> str:
    return hashlib.sha256(repr(value).encode()).hexdigest()


def _suite(path: str, runs: list[tuple[Body, _TestEffects]], command: str | None) -> Suite:
    uses: dict[Target, Use] = {}
    for test, run in runs:
        auth = "checked" if run.checks_auth else "mocked" if run.mocks_all else "untouched"
        for (item, method), place in run.called.items():
            target = Target(item, method, frozenset(run.registered if item.kind == "trait" else ()))
            use = uses.setdefault(target, Use(test.line, place, set(), []))
            use.auth.add(auth)
            use.cases.extend(filter(None, [run.cases.get((item, method))]))
        for item, place in run.registered.items():
            uses.setdefault(Target(item), Use(test.line, place, set(), []))
    mocks_all = any(run.mocks_all for _, run in runs) and not any(r.checks_auth or r.expects_denial for _, r in runs)
    return Suite(path, runs[0][0].line, len(runs), mocks_all, uses, command)
