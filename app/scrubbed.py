"""What scrubbing found, in words."""

from collections.abc import Mapping


def listed(counts: Mapping[str, int]) -> str:
    return ", ".join(f"{kind} ({number})" for kind, number in sorted(counts.items()))
