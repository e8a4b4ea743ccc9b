"""stellar-sdk's XDR classes without the rest of stellar-sdk.

Importing the package, or even `stellar_sdk.xdr`, loads pydantic, requests and 500 generated modules, in 450 ms of CPU.
The few that a contract's spec needs import only each other, and load in 16 ms. Decoded specs are cached, but a first
scan (so every CI run) and the rescan after each build would pay the difference.
"""

import importlib
import importlib.util
import os
import sys
from importlib.machinery import ModuleSpec
from typing import Any

_PACKAGE = "_stellar_sdk_xdr"


def decode_stream(module: str, name: str, raw: bytes) -> list[Any]:
    """Values of the class `stellar_sdk.xdr.<module>.<name>`, laid end to end in `raw`."""
    from xdrlib3 import Unpacker  # pyright: ignore[reportMissingTypeStubs]

    kind = getattr(_load(module), name)
    stream = Unpacker(raw)
    values: list[Any] = []
    while stream.get_position() < len(raw):
        values.append(kind.unpack(stream))
    return values


def _load(module: str) -> Any:
    if _PACKAGE not in sys.modules:
        sdk = importlib.util.find_spec("stellar_sdk")
        if sdk is None or sdk.origin is None:
            raise ModuleNotFoundError("stellar-sdk is not installed")
        bare = ModuleSpec(_PACKAGE, None, is_package=True)
        bare.submodule_search_locations = [os.path.join(os.path.dirname(sdk.origin), "xdr")]
        sys.modules.setdefault(_PACKAGE, importlib.util.module_from_spec(bare))
    return importlib.import_module(f"{_PACKAGE}.{module}")
