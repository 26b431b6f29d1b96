"""Merges a roster into the students already issued to, so that each keeps their version through corrections."""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from itertools import count

from msgspec.structs import replace
from rapidfuzz.distance import OSA

from quizgen.core.rng import digest
from quizgen.files.people import name_key
from quizgen.record import Student

Signs = Callable[[Student], Iterable[Hashable]]
_MOST_TYPOS = 200  # with more students unmatched than this, it is another class, not a list of corrections


def enrol(known: Sequence[Student], roster: Sequence[Student]) -> tuple[list[Student], list[str]]:
    """Everyone, in the roster's order and then the withdrawn, and notices of changes. Newcomers have no code yet."""
    matches = _match(known, roster)
    keys = {student.key for student in known}
    students, notices = [], []
    for row, listed in enumerate(roster):
        if row in matches:
            before = known[matches[row]]
            lost = [text for text in before.known_as if text not in listed.known_as]
            if lost:
                notices.append(f"{_described(before)} is now {_described(listed)}, and keeps code {before.code}.")
            former = tuple(dict.fromkeys(text for text in (*before.former, *lost) if text not in listed.known_as))
            students.append(replace(listed, key=before.key, code=before.code, former=former))
        else:
            key = next(key for key in _keys_for(listed) if key not in keys)
            keys.add(key)
            students.append(replace(listed, key=key))
    matched = set(matches.values())
    gone = [student for index, student in enumerate(known) if index not in matched]
    notices += [f"{_described(s)} is no longer on the roster: marked withdrawn." for s in gone if not s.withdrawn]
    return [*students, *(replace(student, withdrawn=True) for student in gone)], notices


def _keys_for(student: Student) -> Iterator[str]:
    identity = (student.id,) if student.id else (name_key(student.name), *sorted(student.emails))
    return (f"{digest(*identity, attempt) % 16**12:012x}" for attempt in count())


def _described(student: Student) -> str:
    first, *rest = student.known_as
    return f"{first} ({', '.join(rest)})" if rest else first


def _match(known: Sequence[Student], roster: Sequence[Student]) -> dict[int, int]:
    """Roster row to known student, by the strongest evidence first, and only where it points to one of each."""
    matches: dict[int, int] = {}
    old, new = dict(enumerate(known)), dict(enumerate(roster))

    def accept(pairs: set[tuple[int, int]]) -> None:
        rows, indexes = defaultdict[int, int](int), defaultdict[int, int](int)
        for row, index in pairs:
            rows[row] += 1
            indexes[index] += 1
        for row, index in pairs:
            if rows[row] == indexes[index] == 1:
                matches[row] = index
                del new[row], old[index]

    def sharing(signs: Signs) -> set[tuple[int, int]]:
        holders: defaultdict[Hashable, list[int]] = defaultdict(list)
        for index, student in old.items():
            for sign in filter(None, signs(student)):
                holders[sign].append(index)
        return {(row, index) for row, s in new.items() for sign in signs(s) for index in holders.get(sign, ())[:2]}

    accept(sharing(lambda s: [(s.name, s.emails, s.id)]))
    accept(sharing(lambda s: [(name_key(s.name), email) for email in s.emails]))
    accept(sharing(lambda s: [s.id and (name_key(s.name), s.id)]))
    # An ID that is only a row number passes to someone else when a row is deleted, so a name or email outranks it.
    accept({pair for pair in sharing(lambda s: [name_key(s.name)]) if not _are_two(new[pair[0]], old[pair[1]])})
    accept({pair for pair in sharing(lambda s: s.emails) if not _are_two(new[pair[0]], old[pair[1]])})
    accept(sharing(lambda s: [s.id]))
    if max(len(old), len(new)) <= _MOST_TYPOS:
        accept({(row, index) for row in new for index in old if _is_typo_mended(old[index], new[row])})
    return matches


def _are_two(one: Student, other: Student) -> bool:
    """Namesakes and siblings: the IDs differ, and so does something else."""
    differ = name_key(one.name) != name_key(other.name) or not set(one.emails) & set(other.emails)
    return bool(one.id and other.id and one.id != other.id and differ)


def _is_typo_mended(before: Student, after: Student) -> bool:
    pairs = [(a, b) for a, b in ((before.name, after.name), (before.email, after.email)) if a and b]
    return not before.withdrawn and not (before.id and after.id) and bool(pairs) and all(_is_near(*p) for p in pairs)


def _is_near(one: str, other: str) -> bool:
    """One slip, or two in a long text. A different number (student2, student3) is someone else."""
    slips = OSA.distance(one.casefold(), other.casefold())
    return slips <= 1 + (len(one.partition("@")[0]) >= 12) and re.findall(r"\d", one) == re.findall(r"\d", other)
