"""Imports Whoosh without an HTTP client and asyncio, which it loads, never uses, and spends half its import on."""

import functools
import sys
from importlib import import_module
from types import ModuleType


def import_whoosh() -> None:
    """Only for a process in which no other thread is importing, since that one could get a stand-in."""
    downloads = ModuleType("urllib.request")
    vars(downloads)["urlretrieve"] = None
    stand_ins = {"urllib.request": downloads, "cached_property": functools}
    absent = {name: module for name, module in stand_ins.items() if name not in sys.modules}
    sys.modules.update(absent)
    try:
        import_module("whoosh.reading")
    finally:
        for name in absent:
            del sys.modules[name]
