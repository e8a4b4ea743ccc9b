"""The tables, in the order that they are shown."""

from . import errors, events, lifetimes, roles, trust

OVERVIEW = trust.TABLE  # one row for each contract; the others have several
TABLES = {each.id: each for each in (OVERVIEW, roles.TABLE, events.TABLE, errors.TABLE, lifetimes.TABLE)}
