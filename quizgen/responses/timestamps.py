"""Reads the times in a response file, and compares them with deadlines. A time is read whole or not at all."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from datetime import date, datetime, timedelta, timezone, tzinfo
from typing import NamedTuple
from zoneinfo import ZoneInfo, available_timezones

from quizgen.core.errors import QuizgenError
from quizgen.files.people import folded
from quizgen.record import Settings
from quizgen.responses.locales import Home, Meaning, meanings, zones_named
from quizgen.responses.received import DateOrder

_IN_DIGITS = r"(?P<lead>\D*)(?P<a>\d{1,4})(?P<mark>[^\d:]+)(?P<b>\d\d?)(?P<gap>[^\d:]+)(?P<c>\d{1,4})"
_WITH_MONTH = r"(?P<lead>\D*)(?P<a>\d{1,4})(?P<mark>[^\d:]+)(?P<b>)(?P<gap>)(?P<c>\d{1,4})"
_CLOCK = (
    r"(?P<hour>\d\d?)(?:[:.]| ?h ?)(?P<minute>\d\d)(?:[:.](?P<second>\d\d)(?:[.,]\d+)?)?(?!\d)"
    r"(?P<after>\D*?)(?:(?P<sign>[-+−–])(?P<h>\d\d?)(?:[:.]?(?P<m>\d\d))?(?P<end>\D*))?"
)
_SHAPES = [
    re.compile(shape)
    for day in (_IN_DIGITS, _WITH_MONTH)
    for shape in (rf"{day}(?!:)(?P<between>\D*)(?:(?<=\D){_CLOCK})?", rf"(?P<between>\D*)(?=\d+:){_CLOCK} {day}\D?")
]
_SERIAL = re.compile(r"[4-6]\d{4}([.,]\d+)?")  # days, where a spreadsheet lost the cell's format
_ZONE_IN_TITLE = re.compile(
    r"""(?<![A-Za-z])(?:
        (?i:utc|gmt)(?:\ ?[-+−–]\ ?\d\d?(?:[:.]?\d\d)?)?
        | (?:Africa|America|Asia|Atlantic|Australia|Etc|Europe|Indian|Pacific|US)(?:/[\w+-]+)+
        | (?:[A-Z][a-z]+\ )+(?:Standard|Daylight|Summer)\ Time | (?:Eastern|Central|Mountain|Pacific)(?:\ [Tt]ime)?
        | (?<=[(\[]) (?!ISO|[DMYHS]+\b) (?:[A-Z]{2,5} | Z | (?i:[a-z]e?[sde]t) | [-+−–]\d\d?(?::?\d\d)?) (?=[)\]])
        | (?:[A-Z]{1,2}[SDEA][TZ] | [ECMP]T) (?<!LAST) (?=[)\]]|$)
    )(?![A-Za-z])""",
    re.VERBOSE,
)
_SPREADSHEET_EPOCH = datetime(1899, 12, 30)
_WIDEST_OFFSET = timedelta(hours=14)


class Stamp(NamedTuple):
    """A time under each reading of 3/4/2027. The two are equal where there is no doubt."""

    month_first: datetime | None
    day_first: datetime | None


NO_STAMP = Stamp(None, None)


class Time(NamedTuple):
    stamp: Stamp
    shown: datetime | None  # what its numbers say, even where its zone or its year is too doubtful for a stamp
    has_clock: bool = True


_NO_TIME = Time(NO_STAMP, None)


def read_stamp(text: str) -> Stamp:
    return _Reader(Settings(title="-"), None).read(text).stamp


def zone_in(title: str) -> str:
    """What looks like a zone in a column's title, known or not: in `Sent (XYZ)`, but not in `Sent (DD/MM/YYYY)`."""
    match = _ZONE_IN_TITLE.search(title[:200].strip())
    return match[0] if match else ""


def read_times(texts: Iterable[str], order: DateOrder, settings: Settings, added: date, zone: str = "") -> list[Time]:
    """One file's times. A single 25/3/2027 or 3/25/2027 settles the order for all, and so does `order`.

    `zone` is for those that name none.
    """
    reader = _Reader(settings, settings.due.date() if settings.due else added)
    times = list(map(reader.read, texts))
    settled = {bool(day) for (month, day), _, _ in times if bool(day) != bool(month)}
    side = settled.pop() if len(settled) == 1 else {"month-first": False, "day-first": True}.get(order)

    def ordered(time: Time) -> Time:
        month, day = time.stamp
        if month is day or (month and day and side is None):
            return time
        moment = (day or month) if side else (month or day)
        return Time(Stamp(moment, moment), time.shown, time.has_clock)

    times = list(map(ordered, times))
    return reader.in_zone(times, zone) if zone else times


def is_date(text: str) -> bool:
    """Whether it can be read, with or without a time of day."""
    return read_stamp(text) != NO_STAMP


def is_moment(text: str) -> bool:
    """Whether it looks like a date with a time of day, in whatever language or calendar, readable or not."""
    text = _plain(text)
    if serial := _SERIAL.fullmatch(text):
        return bool(serial[1])
    numbers = re.findall(r"\d+", text)
    if len(numbers) >= 4 and re.search(r"\d:\d\d", text):
        return True
    if len(numbers) >= 5 and any(len(number) == 4 and number.startswith("20") for number in numbers):
        return True
    return any((match := shape.fullmatch(text)) and match["hour"] for shape in _SHAPES)


def _plain(text: str) -> str:
    text = text[:100].lower()
    if not text.isascii():
        letters = (c for c in unicodedata.normalize("NFKC", text) if unicodedata.category(c) != "Cf")
        text = "".join(str(unicodedata.decimal(c, c)) for c in letters)
    return " ".join(text.split()).lstrip("'")


class _Sense(NamedTuple):
    """All that a time says besides its digits. The rows of a file share a few of these."""

    meanings: list[Meaning]
    is_sure: bool
    zones: Sequence[tzinfo | None]
    is_day_first: bool


class _Reader:
    def __init__(self, settings: Settings, near: date | None) -> None:
        self._home, self._clock = Home(settings.language, settings.timezone), Clock(settings)
        self._near = near  # when the times should be, roughly
        self._senses: dict[tuple[str, ...], _Sense] = {}

    def read(self, text: str) -> Time:
        text = _plain(text)
        for shape in _SHAPES:
            if (match := shape.fullmatch(text)) and (time := self._time(match)).shown:
                return time
        if serial := _SERIAL.fullmatch(text):
            moment = _SPREADSHEET_EPOCH + timedelta(seconds=round(float(text.replace(",", ".")) * 86400))
            return Time(Stamp(moment, moment), moment, bool(serial[1]))
        return _NO_TIME

    def in_zone(self, times: list[Time], name: str) -> list[Time]:
        """`shown` stays as it is, and with it the row's ID."""
        zones: Sequence[tzinfo | None] = []
        if "/" in name and name in available_timezones():
            zones = [ZoneInfo(name)]
        elif match := _SHAPES[0].fullmatch(_plain("2000-01-01 12:00 " + re.sub(r" ?([-+−–]) ?", r"\1", name))):
            sense = self._sense(match)
            zones = sense.zones if sense.is_sure else []

        def placed(time: Time) -> Time:
            if not time.shown or time.shown.tzinfo or not time.has_clock:
                return time
            stamp = self._placed(time.stamp, zones)
            if "/" in name:  # or Shanghai's CST would pass for Chicago's
                stamp = Stamp(*(t and t.astimezone(timezone(t.utcoffset() or timedelta(), "")) for t in stamp))
            return time._replace(stamp=stamp)

        return list(map(placed, times))

    def _time(self, match: re.Match[str]) -> Time:
        words = match.group("lead", "mark", "gap", "between", "after", "sign", "h", "m", "end")
        sense = self._senses.get(words) or self._senses.setdefault(words, self._sense(match))
        if not sense.meanings:
            return _NO_TIME
        stamp = _stamp(match, sense, sense.meanings[0])
        shown = stamp.month_first or stamp.day_first
        is_sure = sense.is_sure and all(_stamp(match, sense, other) == stamp for other in sense.meanings[1:])
        if not shown or not is_sure or (len(match["a"]) <= 2 and self._may_start_with_year(match, stamp)):
            return Time(NO_STAMP, shown)
        if len(sense.zones) > 1:
            stamp = self._placed(stamp, sense.zones)
        return Time(stamp, shown, bool(match["hour"]))

    def _sense(self, match: re.Match[str]) -> _Sense:
        around, after = _words(*match.group("lead", "mark", "gap", "between")), _words(*match.group("after", "end"))
        has_month, home = not match["b"], self._home
        found = meanings(around, after, has_month, home)
        names = {meaning.zone for meaning in found}
        zones: Sequence[tzinfo | None] = []
        if match["sign"]:
            zones = _fixed(match["sign"], match["h"], match["m"], has_name=bool(after))
        elif len(names) == 1:
            zones = zones_named(name, (self._near or date.today()).year, home) if (name := names.pop()) else [None]
        # A last or first word that no language knows may be a zone, so it leaves the numbers but no stamp.
        ways = found or meanings(around, after[:-1], has_month, home) or meanings(around[1:], after, has_month, home)
        return _Sense(sorted(ways), bool(found and zones), zones or [None], has_month or match["mark"].strip() == ".")

    def _placed(self, stamp: Stamp, zones: Sequence[tzinfo | None]) -> Stamp:
        """Of the zones that a name may mean, the one that makes it earliest, unless the choice decides who is late."""
        readings = [[moment.replace(tzinfo=zone) for zone in zones] if moment else [] for moment in stamp]
        if any(len(set(map(self._clock.is_past_due, moments))) > 1 for moments in readings):
            return NO_STAMP
        return Stamp(*(min(moments, default=None) for moments in readings))

    def _may_start_with_year(self, match: re.Match[str], stamp: Stamp) -> bool:
        """27/03/05 is 5 March 2027 in some countries, and 70 is a year of Thailand's calendar."""
        if not self._near or len(match["c"]) > 2:
            return False
        near = self._near.toordinal()
        distance = min(abs(moment.toordinal() - near) for moment in stamp if moment)
        other = match["b"] and _moment(int(match["a"]) + 2000, int(match["b"]), int(match["c"]), (0, 0, 0), None)
        return distance > 3650 or bool(other and abs(other.toordinal() - near) < min(distance, 183))


def _words(*gaps: str | None) -> tuple[str, ...]:
    return tuple(folded(" ".join(filter(None, gaps))).split())


def _stamp(match: re.Match[str], sense: _Sense, meaning: Meaning) -> Stamp:
    a, b, c, hours, minutes, seconds = match.group("a", "b", "c", "hour", "minute", "second")
    first, middle, last, hour, zone = int(a), meaning.month or int(b), int(c), int(hours or 0), sense.zones[0]
    if meaning.period and hour <= 12:
        hour = meaning.period[hour % 12]
    clock = (hour, int(minutes or 0), int(seconds or 0))
    if len(a) == 4:
        only = _moment(first, middle, last, clock, zone)
        return Stamp(only, only)
    year = last + 2000 if last < 100 else last
    day_first = _moment(year, middle, first, clock, zone)
    return Stamp(day_first if sense.is_day_first else _moment(year, first, middle, clock, zone), day_first)


def _moment(year: int, month: int, day: int, clock: tuple[int, int, int], zone: tzinfo | None) -> datetime | None:
    try:
        return datetime(year, month, day, *clock, 0, zone) if 1990 < year < 2200 else None
    except ValueError:
        return None


def _fixed(sign: str, hours: str, minutes: str | None, *, has_name: bool) -> list[tzinfo]:
    offset = timedelta(hours=int(hours), minutes=int(minutes or 0))
    if offset > _WIDEST_OFFSET:
        return []
    return [timezone(offset if sign == "+" else -offset, "" if offset or has_name else "UTC")]


class Clock:
    """Puts times on the quiz's own clock. Where the quiz names no zone, times are taken as they read."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._zone = ZoneInfo(settings.timezone) if settings.timezone else settings.due and settings.due.tzinfo
        self._seen: dict[tuple[timedelta | None, date], datetime] = {}  # a time for each offset and day
        self._closest = timedelta.max  # to its deadline, of those times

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

    def is_past_due(self, moment: datetime) -> bool:
        return bool(self._settings.due and self._over(moment, self._settings.due) > timedelta())

    def is_late(self, moment: datetime | None, extension: datetime | None) -> bool:
        """Raises where a penalty would hang on a time zone that the quiz does not name."""
        due = extension or self._settings.due
        if not moment or not due:
            return False
        over = self._over(moment, due)
        if moment.tzinfo and not self._zone and self._settings.scoring.late_penalty:
            if moment.tzname() in ("UTC", "Z") and abs(over) < _WIDEST_OFFSET:
                raise _needs_zone("its time is in UTC")
            if self._is_among_other_zones(moment, abs(over)):
                raise _needs_zone("the responses' times are in different zones")
        return over > timedelta()

    def _over(self, moment: datetime, due: datetime) -> timedelta:
        if (due.minute, due.second) == (59, 0):  # "due 23:59" includes that whole minute
            due = due.replace(second=59)
        return self.local(moment) - self.local(due)

    def _is_among_other_zones(self, moment: datetime, margin: timedelta) -> bool:
        """Whether the times so far come from clocks further apart than one of them is from its deadline."""
        key = (moment.utcoffset(), moment.date())
        if key in self._seen and margin >= self._closest:
            return False
        self._seen.setdefault(key, moment)
        self._closest = min(self._closest, margin)
        offsets = [offset or timedelta() for offset, _ in self._seen]
        if max(offsets) - min(offsets) <= self._closest:
            return False
        # EST and then EDT are one clock.
        places = map(ZoneInfo, available_timezones())
        return not any(all(t.astimezone(z).utcoffset() == t.utcoffset() for t in self._seen.values()) for z in places)


def _needs_zone(cause: str) -> QuizgenError:
    return QuizgenError(
        f"{cause}, so whether it is late depends on where you are. "
        'Add a line such as timezone = "America/Chicago" to the quiz file, and build again.'
    )
