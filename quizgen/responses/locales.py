"""What the words in a time mean: months, day periods and zones, in every language of Unicode's CLDR."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from datetime import datetime, timedelta, timezone, tzinfo
from functools import cache
from typing import Any, NamedTuple, TypeAlias
from zoneinfo import ZoneInfo, available_timezones

from babel import Locale, localedata
from babel.core import get_global

from quizgen.files.people import folded

Words: TypeAlias = tuple[str, ...]
Period: TypeAlias = tuple[int, ...]  # the hour of the day that each of 12, 1, 2 … 11 o'clock is
Vocabulary: TypeAlias = dict[str, set[int | Period | None]]  # a month, a period, or a word that adds nothing

_AM, _PM = tuple(range(12)), tuple(range(12, 24))
_ABBREVIATION = re.compile("[a-z]{3,4}")
_UNIVERSAL = ("", "z", "utc", "gmt")
# What programs write whatever their language, and a few words that people type but CLDR's patterns lack.
_AFTER_CLOCK: Vocabulary = {"am": {_AM}, "a m": {_AM}, "pm": {_PM}, "p m": {_PM}, "h": {None}, "uhr": {None}}
_JOINERS: Vocabulary = {word: {None} for word in ("t", "at", "of", "st", "nd", "rd", "th", "er", "tues", "thurs")}
_folded = cache(folded)


class Home(NamedTuple):
    """The quiz's language and time zone. A word that has a meaning there is taken to have that one."""

    language: str = "en"
    zone: str = ""


class Meaning(NamedTuple):
    month: int  # 0 where no word names one
    period: Period
    zone: str


@cache
def meanings(date: Words, clock: Words, has_month: bool, home: Home) -> set[Meaning]:
    """Every way in which one language explains all the words: those around the date, and those after the clock."""
    for locales in _circles(home):
        found = set()
        for cut in range(len(clock) + 1):
            zone = " ".join(clock[cut:])
            speakers = set(locales).intersection(*(_speakers(locales).get(word, ()) for word in date + clock[:cut]))
            ways = [way for locale in speakers for way in _ways(date, clock[:cut], has_month, locale)]
            if ways and _is_zone(zone, locales):
                found |= {Meaning(month, period, zone) for month, period in ways}
        if found:  # a.m. in one language outranks "at night" in another, as ÖÖ in Turkish and öö in Estonian
            return {meaning for meaning in found if meaning.period in ((), _AM, _PM)} or found
    return set()


@cache
def zones_named(name: str, year: int, home: Home) -> list[tzinfo]:
    """What `name` may stand for: CST is one zone in Chicago, another in Havana and a third in Shanghai."""
    if name in _UNIVERSAL:
        return [timezone(timedelta(), name.upper())]
    locales = next(locales for locales in _circles(home) if _is_zone(name, locales))
    named = [pair for source in _zone_names(locales).get(name, ()) for pair in _zones_of(*source, year)]
    if not home.zone and named:
        return list(dict.fromkeys(zone for _, zone in named))
    country = _country(home.zone)
    if not any(_country(place) == country for place, _ in named):
        named += _abbreviations(year).get(name, [])
    if near := [zone for place, zone in named if country and _country(place) == country]:
        return list(dict.fromkeys(near))
    if name == _initials(home.zone):
        return [ZoneInfo(home.zone)]
    # Only the Philippines themselves say PST for their time.
    return list(dict.fromkeys(zone for place, zone in named if place != "Asia/Manila"))


def _circles(home: Home) -> Iterator[Words]:
    """Ever wider sets of locales, since loading them all takes a second or two.

    The order also keeps a rare language's abbreviation from making a common one's word doubtful.
    """
    yield ("",)
    country = _country(home.zone)
    spoken = get_global("territory_languages")
    languages = ["en", home.language.split("-")[0].lower(), *_national(spoken.get(country, {}))]
    names = [home.language.replace("-", "_"), *languages, *(f"{language}_{country}" for language in languages)]
    every = localedata.locale_identifiers()
    yield (near := tuple(name for name in dict.fromkeys(names) if name in every))
    yield (near := (*near, *(name for name in every if name.startswith("en_"))))
    national = {language for languages in spoken.values() for language in _national(languages)}
    yield (*near, *(name for name in every if name in national))
    yield tuple(every)


def _national(languages: Mapping[str, Any]) -> list[str]:
    return [name for name, use in languages.items() if use["official_status"] in ("official", "de_facto_official")]


@cache
def _speakers(locales: Words) -> dict[str, list[str]]:
    """The locales that use each word."""
    speakers: dict[str, list[str]] = {}
    for locale in locales:
        for word in set(" ".join(_vocabularies(locale)[0]).split()):
            speakers.setdefault(word, []).append(locale)
    return speakers


def _ways(date: Words, clock: Words, has_month: bool, locale: str) -> Iterator[tuple[int, Period]]:
    around_date, after_clock = _vocabularies(locale)
    for first in _senses(date, around_date):
        for second in _senses(clock, after_clock):
            months = [sense for sense in first if isinstance(sense, int)]
            periods = [sense for sense in first + second if isinstance(sense, tuple)]
            if len(months) == has_month and len(periods) <= 1:
                yield months[0] if months else 0, periods[0] if periods else ()


def _senses(words: Words, vocabulary: Vocabulary) -> set[tuple[int | Period, ...]]:
    """Each way of cutting the words into known phrases. Spanish `mar` is both Tuesday and March."""
    if not words:
        return {()}
    for length in range(len(words), 0, -1):
        senses = vocabulary.get(" ".join(words[:length]), ())
        if senses and (rests := _senses(words[length:], vocabulary)):
            return {(sense, *rest) if sense else rest for sense in senses for rest in rests}
    return set()


@cache
def _vocabularies(name: str) -> tuple[Vocabulary, Vocabulary]:
    """The phrases that may stand around a date, and the fewer that may follow a clock, where a zone would."""
    if not name:
        return _JOINERS | _AFTER_CLOCK, _AFTER_CLOCK
    locale = Locale.parse(name)
    clock = _literals(*locale.time_formats.values(), locale.zone_formats.get("gmt", "").replace("%s", " "))
    date = (
        _literals(
            *locale.date_formats.values(), *locale.datetime_formats.values(), *locale.datetime_formats_relative.values()
        )
        | clock
        | _JOINERS
    )
    date |= {word: {None} for _, word in _names(locale.days)}
    for month, phrase in _names(locale.months):
        if any(map(str.isdigit, phrase)):  # 3月 is read as a number and a word
            date |= {word: {None} for word in re.findall(r"[^\d ]+", phrase)}
        else:
            date[phrase] = {month, *date.get(phrase, ())}
    periods: Vocabulary = {}
    for key, phrase in _names(locale.day_periods):
        if period := _period(key, locale.day_period_rules.get(None, {})):
            periods.setdefault(phrase, set()).add(period)
    return date | _AFTER_CLOCK | periods, clock | _AFTER_CLOCK | periods


def _names(contexts: Mapping[str, Any]) -> Iterator[tuple[Any, str]]:
    for widths in contexts.values():
        for width in ("wide", "abbreviated"):  # the narrow ones are single letters
            yield from ((key, _folded(name)) for key, name in widths[width].items())


def _literals(*patterns: object) -> Vocabulary:
    """The words of patterns such as `d 'de' MMMM y г.`: all but the Latin letters outside quotes."""
    texts = (re.sub(r"'([^']*)'|[A-Za-z]+|\{\d\}", r" \1 ", str(pattern)) for pattern in patterns)
    return {word: {None} for text in texts for word in _folded(text).split()}


def _period(key: str, rules: Mapping[str, Any]) -> Period:
    if key in ("am", "pm"):
        return _AM if key == "am" else _PM
    if not (spans := [rule for rule in rules.get(key, ()) if "from" in rule]):
        return ()
    start, end = spans[0]["from"] // 3600, spans[0]["before"] // 3600 or 24
    if start < end and (end <= 12 or start >= 12):  # "nachm." is the afternoon, and also stands for any p.m.
        return _AM if end <= 12 else _PM
    first = (start - (12 - (end - start) % 24) // 2) % 24  # of the twelve hours around, say, "at night"
    return tuple((first + (hour - first) % 12) % 24 for hour in range(12))


def _is_zone(name: str, locales: Words) -> bool:
    if name in _UNIVERSAL or locales == ("",):
        return name in _UNIVERSAL
    # Canvas writes the tz database's abbreviations, a few of which CLDR lacks.
    return name in _zone_names(locales) or bool(
        _ABBREVIATION.fullmatch(name) and name in _abbreviations(datetime.now().year)
    )


@cache
def _zone_names(locales: Words) -> dict[str, set[tuple[str, str]]]:
    """For each short name, its zone or group of zones, and whether it is their standard, daylight or generic time."""
    names: dict[str, set[tuple[str, str]]] = {}
    for locale in map(Locale.parse, filter(None, locales)):
        for zones in (locale.meta_zones, locale.time_zones):
            for zone in zones:
                for kind, name in zones[zone].get("short", {}).items():
                    names.setdefault(_folded(name), set()).add((str(zone), kind))
    return names


def _zones_of(group: str, kind: str, year: int) -> list[tuple[str, tzinfo]]:
    """A place and what the name means there. Places that have left their group since are outvoted."""
    places = [group] if "/" in group else [place for place, own in get_global("meta_zones").items() if own == group]
    offsets = {place: [*map(_offset, _seasons(place, year))] for place in places}
    if not offsets:
        return []
    ((usual, _),) = Counter(winter for winter, _ in offsets.values()).most_common(1)
    places = [place for place, (winter, _) in offsets.items() if winter == usual]
    # Not all of them have summer time, but those that do agree on it.
    summer = max(places, key=lambda place: offsets[place][1])
    if kind == "generic":
        return [(place, ZoneInfo(summer)) for place in places]
    daylight = offsets[summer][1] if offsets[summer][1] > usual else usual + timedelta(hours=1)
    return [(place, timezone(usual if kind == "standard" else daylight)) for place in places]


@cache
def _abbreviations(year: int) -> dict[str, list[tuple[str, tzinfo]]]:
    names: dict[str, list[tuple[str, tzinfo]]] = {}
    for place in available_timezones():
        for moment in _seasons(place, year):
            names.setdefault(str(moment.tzname()).lower(), []).append((place, timezone(_offset(moment))))
    return names


def _seasons(place: str, year: int) -> list[datetime]:
    """A day in winter and one in summer, in that order."""
    return sorted((datetime(year, month, 15, tzinfo=ZoneInfo(place)) for month in (1, 7)), key=_offset)


def _offset(moment: datetime) -> timedelta:
    return moment.utcoffset() or timedelta()


def _initials(zone: str) -> str:
    """Of the zone's English name. No table has AST for Arabian Standard Time, but people in Riyadh do."""
    names = Locale("en").meta_zones.get(get_global("meta_zones").get(_canonical(zone)), {})
    return "".join(word[0] for word in names.get("long", {}).get("standard", "").lower().split())


def _country(zone: str) -> str:
    return str(get_global("zone_territories").get(_canonical(zone), ""))


def _canonical(zone: str) -> str:
    return str(get_global("zone_aliases").get(zone, zone))
