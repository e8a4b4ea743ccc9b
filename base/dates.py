"""Dates as people write them."""

import re
from contextlib import suppress
from datetime import UTC, date, datetime, time

_MONTHS = "january february march april may june july august september october november december".split()  # noqa: SIM905
_WEEKDAY = r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? "
_CLOCK = re.compile(r"(?:,? at |,? |t)(\d\d?)(:\d\d(?::\d\d(?:\.\d+)?)?) ?([ap]m)? ?(z|utc|gmt|[+-]\d\d(?::?\d\d)?)?$")
_AS_WE_WRITE_IT = re.compile(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(?:\.\d+)?Z")
_ADVICE = "Write it as 2026-03-31 or 2026-03-31T14:00"


def parse_date(text: str) -> date | datetime:
    """A time comes back in UTC, which it is taken to be if it names no zone. Raises ValueError with the cause."""
    text = " ".join(text.split())
    with suppress(ValueError):
        return date.fromisoformat(text)
    with suppress(ValueError, OverflowError):
        return _in_utc(datetime.fromisoformat(text))
    plain = re.sub(_WEEKDAY, "", text.lower())
    clock = _CLOCK.search(plain)
    days: list[date] = []
    for year, month, day in _readings(plain[: clock.start()] if clock else plain):
        with suppress(ValueError):
            days.append(date(year, month, day))
    if len(set(days)) > 1:
        raise ValueError(f"`{text}` could be {days[0]} or {days[1]}, as day and month can swap. Write one of those")
    with suppress(IndexError, ValueError, OverflowError):
        return _in_utc(datetime.combine(days[0], _time(clock))) if clock else days[0]
    raise ValueError(f"`{text}` is not a date. {_ADVICE}")


def sortable(text: str) -> str:
    """`text` in ISO form. One that we wrote, or an empty one, stays as it is. Raises ValueError with the cause."""
    return text if not text or _AS_WE_WRITE_IT.fullmatch(text) else iso(parse_date(text))


def iso(when: date | datetime) -> str:
    """In a form that sorts by time."""
    if isinstance(when, datetime):
        return when.isoformat(timespec="microseconds").replace("+00:00", "Z")
    return when.isoformat()


def _readings(text: str) -> list[tuple[int, int, int]]:
    """Each year, month and day that it could mean."""
    if found := re.fullmatch(r"(\d{4})[-/.] ?(\d\d?)[-/.] ?(\d\d?)\.?", text):
        return [(int(found[1]), int(found[2]), int(found[3]))]
    if found := re.fullmatch(r"(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4})", text):
        first, second, year = int(found[1]), int(found[3]), int(found[4])
        day_first, month_first = (year, second, first), (year, first, second)
        return [day_first] if found[2] == "." else [day_first, month_first]
    parts = re.findall(r"[^\W\d]+|\d+", re.sub(r"(?<=\d)(?:st|nd|rd|th)\b(?: of\b)?", "", text))
    months = [at for part in parts for at, name in enumerate(_MONTHS, 1) if len(part) > 2 and name.startswith(part)]
    numbers = sorted(filter(str.isdecimal, parts), key=len)
    if len(parts) == 3 and len(months) == 1 and len(numbers) == 2 and len(numbers[1]) == 4:
        return [(int(numbers[1]), months[0], int(numbers[0]))]
    return []


def _time(clock: re.Match[str]) -> time:
    hour, rest, half, zone = clock.groups("")
    hours = int(hour) % 12 + (12 if half == "pm" else 0) if half else int(hour)
    return time.fromisoformat(f"{hours:02}{rest}{'' if zone.isalpha() else zone}")


def _in_utc(when: datetime) -> datetime:
    return when.replace(tzinfo=when.tzinfo or UTC).astimezone(UTC)


def ledgers_as_time(ledgers: int) -> str:
    """Such as "30 days", at one ledger every five seconds."""
    days = ledgers / 17_280
    amount, unit = (days, "day") if days >= 1 else (days * 24, "hour") if days * 24 >= 1 else (days * 1440, "minute")
    number = f"{amount:.1f}".removesuffix(".0")
    return f"{number} {unit}{'' if number == '1' else 's'}"
