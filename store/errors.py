"""The kinds of `Failure` that have an exit code of their own."""

from ..base.errors import Failure


class Misuse(Failure):
    exit_code = 2
    error = "misuse"


class NotFound(Failure):
    exit_code = 3
    error = "not_found"


class Refused(Failure):
    exit_code = 5
    error = "refused"
