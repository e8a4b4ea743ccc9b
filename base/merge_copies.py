"""The copies that `git mergetool` and similar tools leave beside a file in conflict."""

import re

_ENDING = re.compile(r"(?:[._](?:BACKUP|BASE|LOCAL|REMOTE)[._]\d+|\.orig)(?:\.\w+)?$")


def is_merge_copy(name: str) -> bool:
    return _ENDING.search(name) is not None
