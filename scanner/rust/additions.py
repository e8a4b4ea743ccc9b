"""What a scan may be given beside the project's own files. `scanner.local` finds it."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ..workspace.cargo import Crate
    from ..workspace.tree import SourceTree
    from .procedural import MacroCrate


@dataclass(frozen=True)
class Additions:
    """Results that rest on them need a cache of their own, for each set of additions."""

    macro_crates: Mapping[str, MacroCrate] = field(default_factory=dict[str, "MacroCrate"])  # by folder
    libraries: Mapping[str, SourceTree] = field(default_factory=dict[str, "SourceTree"])  # by folder
    crates: Mapping[str, Crate] = field(default_factory=dict[str, "Crate"])  # the libraries, and their users as linked
    stamp: str = ""  # a digest of all these; empty if there are none


NO_ADDITIONS = Additions()
