"""Reads the times in a response file, and compares them with deadlines."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import datetime, timedelta, timezone, tzinfo
from functools import cache
from typing import NamedTuple
from zoneinfo import ZoneInfo

from quizgen.core.errors import QuizgenError
from quizgen.files.people import folded
from quizgen.record import Settings
from quizgen.responses.received import DateOrder

_STAMP = re.compile(
    r"(?P<a>\d{1,4})(?P<mark>[-/.年년]) ?(?P<b>\d{1,2})[-/.月월] ?(?P<c>\d{1,4})[.日일]?"
    r"(?:(?:t|,? (?:at |- )?|(?<=\D))(?P<before>[上下]午|午[前後]|오[전후])? ?"
    r"(?P<hour>\d{1,2})[:.h](?P<minute>\d\d)(?:[:.](?P<second>\d\d)(?:[.,]\d+)?)?"
    r" ?(?:(?P<half>[ap])\.? ?m\b\.?|(?P<after>[上下]午|午[前後]|오[전후])|uhr)?"
    r" ?(?P<zone>[a-z]{0,5}) ?(?:(?P<sign>[-+−])(?P<h>\d\d?):?(?P<m>\d\d)?)?)?"
)
_WORDED = re.compile(
    r"(?:[^\W\d]+\.?,? )??(?:(?P<d>\d\d?)(?:st|nd|rd|th|\.)?[ -](?:de |of )?(?P<m>[^\W\d]+)\.?"
    r"|(?P<m2>[^\W\d]+)\.? (?P<d2>\d\d?)(?:st|nd|rd|th)?),?[ -](?:de )?(?P<y>\d{4}|\d\d)\b(?P<rest>.*)"
)
# The starts of their names in English, French, Spanish, Portuguese, Italian, German and Dutch.
_MONTHS = (
    "jan|ene|gen fe mar|maa apr|avr|abr may|mai|mag|mei jun|juin|giu jul|juil|lug aug|aou|ago se o[ckut] nov d[eié]"
)
_HOURS = {
    "z": 0, "utc": 0, "gmt": 0, "wet": 0, "west": 1, "bst": 1, "cet": 1, "cest": 2, "eet": 2, "eest": 3, "msk": 3,
    "adt": -3, "ast": -4, "edt": -4, "est": -5, "cdt": -5, "cst": -6, "mdt": -6, "mst": -7, "pdt": -7, "pst": -8,
    "akdt": -8, "akst": -9, "hst": -10, "jst": 9, "kst": 9, "aest": 10, "aedt": 11, "nzst": 12, "nzdt": 13,
}  # fmt: skip
_SPREADSHEET_EPOCH = datetime(1899, 12, 30)


class Stamp(NamedTuple):
    """A time under each reading of 3/4/2027. The two are equal where there is no doubt."""

    month_first: datetime | None
    day_first: datetime | None


NO_STAMP = Stamp(None, None)


def read_stamp(text: str) -> Stamp:
    text = " ".join(text[:100].lower().split()).lstrip("'")
    if re.fullmatch(r"[4-6]\d{4}(?:[.,]\d+)?", text):  # days, where a spreadsheet lost the cell's format
        moment = _SPREADSHEET_EPOCH + timedelta(seconds=round(float(text.replace(",", ".")) * 86400))
        return Stamp(moment, moment)
    match = _STAMP.fullmatch(text) or _STAMP.fullmatch(_in_digits(text))
    if not match:
        return NO_STAMP
    a, b, c = int(match["a"]), int(match["b"]), int(match["c"])
    year = c + 2000 * (c < 100)
    if len(match["a"]) == 4 or match["mark"] == ".":
        only = _moment(match, a, b, c) if len(match["a"]) == 4 else _moment(match, year, b, a)
        return Stamp(only, only)
    return Stamp(_moment(match, year, a, b), _moment(match, year, b, a))


def read_stamps(texts: Iterable[str], order: DateOrder) -> list[Stamp]:
    """One file's times. A single 25/3/2027 or 3/25/2027 settles the order for all, and so does `order`."""
    stamps = [read_stamp(text) for text in texts]
    shown = {bool(stamp.day_first) for stamp in stamps if bool(stamp.day_first) != bool(stamp.month_first)}
    sides = [shown.pop()] * 2 if len(shown) == 1 else [order == "day-first"] * 2 if order else [False, True]
    return [Stamp(*(stamp[side] or stamp[not side] for side in sides)) for stamp in stamps]


def _in_digits(text: str) -> str:
    """`1 november 2017 1:39 pm` as `2017-11-1 1:39 pm`."""
    if match := _WORDED.fullmatch(text):
        name, year = folded(match["m"] or match["m2"]), int(match["y"])
        for month, starts in enumerate(_MONTHS.split(), 1):
            if re.match(starts, name):
                return f"{year + 2000 * (year < 100)}-{month}-{match['d'] or match['d2']}{match['rest']}"
    return ""


def _moment(match: re.Match[str], year: int, month: int, day: int) -> datetime | None:
    hour = int(match["hour"] or 0)
    if half := match["half"] or match["before"] or match["after"]:
        hour = hour % 12 + 12 * (half in ("p", "下午", "午後", "오후") or hour > 12)
    with suppress(ValueError):
        zone = _zone(*match.group("zone", "sign", "h", "m"))
        moment = datetime(year, month, day, hour, int(match["minute"] or 0), int(match["second"] or 0), tzinfo=zone)
        return moment if 1990 < year < 2200 else None
    return None


@cache
def _zone(name: str | None, sign: str | None, hours: str | None, minutes: str | None) -> tzinfo | None:
    if sign:
        offset = timedelta(hours=int(hours or 0), minutes=int(minutes or 0))
        return timezone(offset if sign == "+" else -offset, "")
    return timezone(timedelta(hours=_HOURS[name]), name.upper()) if name in _HOURS else None


class Clock:
    """Puts times on the quiz's own clock. Where the quiz names no zone, times are taken as they read."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._zone = ZoneInfo(settings.timezone) if settings.timezone else settings.due and settings.due.tzinfo

    def local(self, moment: datetime) -> datetime:
        if not self._zone:
            return moment.replace(tzinfo=None)
        here = moment.replace(tzinfo=self._zone)
        # An abbreviation such as CST means several zones; if it is the quiz's own, it means that one.
        is_own = moment.tzname() == here.tzname() and bool(moment.tzname())
        return here if moment.tzinfo is None or is_own else moment.astimezone(self._zone)

    def instants(self, moments: list[datetime]) -> list[float]:
        """Numbers that put these times in order, also across a change to summer time."""
        if self._zone:
            return [self.local(moment).timestamp() for moment in moments]
        if all(moment.tzinfo for moment in moments):
            return [moment.timestamp() for moment in moments]
        return [(self.local(moment) - _SPREADSHEET_EPOCH).total_seconds() for moment in moments]

    def is_late(self, moment: datetime | None, extension: datetime | None) -> bool:
        due = extension or self._settings.due
        if not moment or not due:
            return False
        if (due.minute, due.second) == (59, 0):  # "due 23:59" includes that whole minute
            due = due.replace(second=59)
        over = self.local(moment) - self.local(due)
        is_unplaced = not self._zone and moment.tzname() in ("UTC", "Z") and abs(over) < timedelta(hours=14)
        if is_unplaced and self._settings.scoring.late_penalty:
            raise QuizgenError(
                "its time is in UTC, so whether it is late depends on where you are. "
                'Add a line such as timezone = "America/Chicago" to the quiz file, and build again.'
            )
        return over > timedelta()
