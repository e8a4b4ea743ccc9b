"""Failures that are the user's to act on. Each message names the cause and the way out."""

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
