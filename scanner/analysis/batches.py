"""Pickles the effects of entry points. Those in one batch share their terms, and items stand there by number."""

import copyreg
import io
import os
import pickle
from functools import partial
from typing import Any, NamedTuple

from ..flow.effects import Effects
from ..rust.items import Item, Variant

Name = tuple[str, str]  # of a contract and its function


class Piece(NamedTuple):
    """A batch is its pieces in a row. Each may refer to those before it."""

    batch: bytes  # tells the pieces of one batch from those of another
    pickled: bytes


class Packer:
    def __init__(self, numbers: dict[Item, int]) -> None:
        self._reducers = dict.fromkeys(Item.__subclasses__(), partial(_by_number, numbers))
        self._start()

    def _start(self) -> None:
        self._pid, self._batch, self._output = os.getpid(), os.urandom(8), io.BytesIO()
        self._pickler = pickle.Pickler(self._output, pickle.HIGHEST_PROTOCOL)
        self._pickler.dispatch_table = copyreg.dispatch_table | self._reducers

    def pack(self, name: Name, effects: Effects) -> Piece | None:
        """None if they hold an item with no number, or nest too deeply."""
        if self._pid != os.getpid():  # each worker makes a batch of its own
            self._start()
        start = self._output.tell()
        try:
            self._pickler.dump((name, effects))
        except (KeyError, RecursionError):
            self._start()
            return None
        self._output.seek(start)
        return Piece(self._batch, self._output.read())


def _by_number(numbers: dict[Item, int], item: Item) -> tuple[Any, ...]:
    if isinstance(item, Variant) and item not in numbers:
        return getattr, (next(each for each in item.enum.variants if each.name == item.name), "cast")
    return _item, (numbers[item],)


def unpack(batch: bytes, items: list[Item]) -> dict[Name, Effects]:
    pieces, found = io.BytesIO(batch), dict[Name, Effects]()
    loader = _Loader(pieces, items)
    while pieces.tell() < len(batch):
        name, effects = loader.load()
        found[name] = effects
    return found


def _item(number: int) -> Item:
    """Stands in a pickle for an item of the crate, which `_Loader` looks up."""
    raise pickle.UnpicklingError(f"Item {number} belongs to a crate.")


class _Loader(pickle.Unpickler):
    def __init__(self, pieces: io.BytesIO, items: list[Item]) -> None:
        super().__init__(pieces)
        self._items = items

    def find_class(self, module_name: str, global_name: str, /) -> Any:
        is_an_item = (module_name, global_name) == (__name__, _item.__name__)
        return self._items.__getitem__ if is_an_item else super().find_class(module_name, global_name)
