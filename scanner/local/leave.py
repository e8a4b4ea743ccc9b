from enum import IntEnum


class Leave(IntEnum):
    """How much of the project's code a person has allowed to run."""

    NONE = 0
    RUN = 1  # macros that are built already
    BUILD = 2
