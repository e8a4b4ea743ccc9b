"""Everyday English words that say the same, so that a question need not use the code's own. No project's terms."""

SYNONYMS = [
    group.split()
    for group in (
        "halt stop pause freeze suspend disable deactivate",
        "resume restart unpause unfreeze enable activate",
        "max maximum largest biggest highest cap ceiling limit",
        "min minimum smallest lowest least floor",
        "exceed more above greater",
        "insufficient enough less below",
        "create make new open",
        "remove delete drop",
        "cancel abort revoke undo",
        "begin start",
        "end finish close complete",
        "order sort rank",
        "stale old outdated recent fresh age",
        "late deadline expired",
        "repeat replay duplicate twice already",
        "owe debt",
        "pay repay",
        "send transfer",
        "buy purchase",
        "price rate",
        "fee charge cost",
        "compute calculate calc",
        "choose select pick",
    )
]
