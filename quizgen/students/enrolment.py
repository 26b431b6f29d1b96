"""Follows students from one roster to the next: in a folder that is built again, and through a term's folders."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import count, product

from msgspec.structs import replace

from quizgen.core.codes import tidy_code
from quizgen.core.errors import QuizgenError
from quizgen.core.rng import digest
from quizgen.files.people import name_key, tidy
from quizgen.record import Student
from quizgen.students.directory import Directory, pairs_between
from quizgen.students.likeness import Likeness
from quizgen.students.matcher import GUEST

# What spreadsheets save in, around the world. These are never used to read a file, only to recognize a misread name.
_ENCODINGS = [*(f"cp{page}" for page in (*range(1250, 1259), 850, 874, 932, 936, 949, 950)), "mac-roman", "utf-8"]


def enrol(
    known: Sequence[Student],
    roster: Sequence[Student] | None,
    same: Sequence[tuple[str, str]] = (),
    with_work: Collection[str] = (),
    encodings: Sequence[str] = (),
) -> tuple[list[Student], list[str]]:
    """Everyone, in the roster's order and then the withdrawn, and notices of changes. Newcomers have no code yet.

    `same` has the instructor's word on who is who, and `encodings` are those that she has named for this folder.
    """
    before = {student.key: student for student in known}
    enrolled = {_reading(student) for student in known if not student.withdrawn}
    # A row marked as staff adds nobody, but "Designer" may be a student's role in a project.
    staff = [s for s in roster or () if s.withdrawn and not enrolled.isdisjoint(map(_reading, (s, *s.unconfirmed)))]
    rows = [replace(s, withdrawn=False) for s in roster or () if not s.withdrawn or s in staff]
    students, suspects = _updated(before, rows, with_work, encodings) if rows else (dict(before), {})
    for old, new in same:
        students = _confirmed(students, old, new, with_work)
    notices = [f"{s.description} stays, as a student here already. Delete the row to withdraw them." for s in staff]
    return list(students.values()), [*notices, *_notices(before, students, suspects)]


def _reading(student: Student) -> tuple[str, ...]:
    return (student.name, *student.emails, student.id)


def _reread(known: Collection[Student], roster: Sequence[Student]) -> dict[str, int]:
    """The row of each student whom this very roster gave in a folder of format 1, which read other columns of it."""
    stored = [_reading(row.unconfirmed[0] if row.unconfirmed else row) for row in roster]
    keys = {_reading(student): student.key for student in known if not student.withdrawn}
    # One "Abara" may be anyone's brother, so half a name counts only where half the class is there in that way.
    counts = Counter(stored)
    rows = [row for row, was in enumerate(stored) if was in keys and counts[was] == 1]
    if 2 * len(rows) < len(keys):
        return {}
    return {keys[stored[row]]: row for row in rows if roster[row].unconfirmed}


def _updated(
    known: dict[str, Student], roster: Sequence[Student], with_work: Collection[str], encodings: Sequence[str]
) -> tuple[dict[str, Student], dict[str, str]]:
    """Everyone by key; and for a newcomer's key, the key of a leaver who may be the same person."""
    rows = [replace(listed, key=str(row), unconfirmed=()) for row, listed in enumerate(roster)]
    reread = _reread(known.values(), roster)
    earlier = [replace(rows[reread[key]], key=key) if key in reread else s for key, s in known.items()]
    pairs = pairs_between(_as_meant(earlier, rows, encodings), rows) if known else []
    # A likely match may hand on a version. It never hands on a score, nor brings back someone who left.
    kept = {
        pair.new: pair
        for pair in pairs
        if pair.likeness == Likeness.CERTAIN
        or (pair.likeness == Likeness.LIKELY and pair.old not in with_work and not known[pair.old].withdrawn)
    }
    taken = {key for student in known.values() for key in (student.key, *student.merged)}
    students, newcomers = {}, {}
    for listed in rows:
        if pair := kept.get(listed.key):
            students[pair.old] = _corrected(known[pair.old], listed, is_certain=pair.likeness == Likeness.CERTAIN)
        else:
            key = newcomers[listed.key] = next(key for key in _keys_for(listed) if key not in taken)
            taken.add(key)
            students[key] = replace(listed, key=key)
    gone = {key: replace(student, withdrawn=True) for key, student in known.items() if key not in students}
    suspects = {newcomers[p.new]: p.old for p in reversed(pairs) if p.new in newcomers and p.old in gone}
    return students | gone, suspects


def _as_meant(known: list[Student], roster: Sequence[Student], encodings: Sequence[str]) -> list[Student]:
    """With each name that was read in the wrong encoding, such as Àííà for Анна, as this roster has it."""

    def words(name: str) -> frozenset[str]:
        return frozenset(tidy(name).replace(",", " ").split())

    old, new = ({s.name for s in students if not s.name.isascii()} for students in (known, roster))
    named = [encoding for encoding in encodings if encoding]
    meant = {}
    for name, right, wrong in product(new - old if old - new else (), (*named, *_ENCODINGS), (*named, "cp1252")):
        with suppress(UnicodeError):
            meant[words(name.encode(right).decode(wrong))] = name
    return [
        replace(s, name=meant.get(words(s.name), s.name)) if s.name in old and s.name not in new else s for s in known
    ]


def _keys_for(student: Student) -> Iterator[str]:
    """A key names the student's random numbers, so it must not depend on the roster's order."""
    identity = (student.id,) if student.id else (name_key(student.name), *sorted(student.emails))
    return (f"{digest(*identity, attempt) % 16**12:012x}" for attempt in count())


def _corrected(before: Student, listed: Student, *, is_certain: bool = True) -> Student:
    """The student `before`, as now `listed`."""
    unconfirmed = [*before.unconfirmed, *listed.unconfirmed]
    if not is_certain:
        unconfirmed.append(Student(before.name, before.emails, before.id, former=before.former))
    return replace(
        listed,
        key=before.key,
        code=before.code,
        former=_formers(listed, (*before.former, *before.known_as)) if is_certain else (),
        unconfirmed=tuple(earlier for earlier in unconfirmed if earlier.known_as != listed.known_as),
        merged=before.merged | listed.merged,
    )


def _formers(student: Student, more: Sequence[str]) -> tuple[str, ...]:
    present = student.known_as
    return tuple(dict.fromkeys(text for text in (*more, *student.former) if text not in present))


def _confirmed(students: dict[str, Student], old: str, new: str, with_work: Collection[str]) -> dict[str, Student]:
    """With one student made of `old`, who left the roster, and `new`, who is on it."""
    option = f'--same "{old}={new}"'
    listed = _only(new, [student for student in students.values() if not student.withdrawn], option)
    if not listed:
        raise QuizgenError(f"{option}: {new!r} is not on the roster. After the =, put a name, email or ID that is.")
    left = _only(old, [student for student in students.values() if student.withdrawn], option)
    if left:
        one = _merged(left, listed, with_work)
    elif _only(old, [listed], option):  # it was taken for a correction, or is confirmed already
        former = [text for earlier in listed.unconfirmed for text in (*earlier.known_as, *earlier.former)]
        one = replace(listed, former=_formers(listed, former), unconfirmed=())
    else:
        raise QuizgenError(
            f"{option}: no {old!r} has left the roster. Before the =, put the earlier name, email or ID."
        )
    in_order = [one if student is listed else student for student in students.values() if student is not left]
    return {student.key: student for student in in_order}


def _merged(left: Student, listed: Student, with_work: Collection[str]) -> Student:
    # A response without a code is marked against its student's own, so that must stay the one that was answered.
    kept, other = (listed, left) if listed.key in with_work and left.key not in with_work else (left, listed)
    one = replace(_corrected(left, listed), key=kept.key, code=kept.code)
    if kept.code and not other.code:  # the other joined in this very build, and has been issued nothing
        return one
    return replace(one, merged=one.merged | {other.key: other.code})


def _only(text: str, students: Sequence[Student], option: str) -> Student | None:
    """The one of these whom an exact name, email, ID or code means."""
    keys, code = Directory(students).by_any(text), tidy_code(text)
    found = [s for s in students if s.key in keys] or [
        s for s in students if code and code in (s.code, *s.merged.values())
    ]
    if len(found) > 1:
        listed = "; ".join(f"{student.description} {student.code}".strip() for student in found[:4])
        raise QuizgenError(f"{option}: {text!r} could be {listed}. Give something that only one of them has.")
    return found[0] if found else None


def _notices(before: dict[str, Student], after: dict[str, Student], suspects: dict[str, str]) -> Iterator[str]:
    present = Directory(student for student in after.values() if not student.withdrawn)
    gone = Directory(student for student in after.values() if student.withdrawn)
    for key, student in after.items():
        was = before.get(key)
        if was and (change := _change(was, student)):
            yield change
            if not student.withdrawn and any(earlier.known_as == was.known_as for earlier in student.unconfirmed):
                yield "  A response that could be from either will wait for review."
                yield _how_to_confirm(_handle(was, present), _handle(student, present))
    for new, old in suspects.items():
        if new in present.students and old in gone.students:
            yield f"{after[new].description} is taken for a new student, not for {after[old].description}."
            yield _how_to_confirm(_handle(after[old], gone), _handle(after[new], present))


def _change(was: Student, now: Student) -> str:
    if now.withdrawn:
        return "" if was.withdrawn else f"{now.description} is no longer on the roster: marked withdrawn."
    if set(was.known_as) - set(now.known_as):
        keeps = f", and keeps code {now.code}" if now.code else ""  # after a reissue there is none yet
        return f"{was.description} is now {now.description}{keeps}."
    if was.withdrawn:
        return f"{now.description} is back on the roster."
    if len(now.merged) > len(was.merged) or len(now.unconfirmed) < len(was.unconfirmed):
        return f"{now.description} is confirmed to be the student who was listed before."
    return ""


def _how_to_confirm(old: str, new: str) -> str:
    return f'  If they are one person, build again with --same "{old}={new}"'


def _handle(student: Student, among: Directory) -> str:
    """What means only this student, and is safe to paste into a shell between double quotes."""
    plain = [text for text in (*student.emails, student.name, student.id) if re.fullmatch(r'[^"$`\\!%=]+', text)]
    return next((text for text in plain if among.by_any(text) == {student.key}), student.code or student.label)


@dataclass
class Person:
    """Someone in the term's folders."""

    student: Student  # as the last roster has them, or else as they last typed
    seats: dict[int, Student] = field(default_factory=dict)  # by the folder's index
    suspect: Student | None = None  # someone of an earlier folder who may be the same, but was kept apart


def people_in(classes: Sequence[Sequence[Student]]) -> list[Person]:
    """Only a certain match joins two folders' students, and nobody has two seats in one folder."""
    people: dict[str, Person] = {}
    known: dict[str, Student] = {}  # each with all that they have been called
    for index, students in enumerate(classes):
        pairs = pairs_between(_as_meant(list(known.values()), students, ()), students) if known else []
        certain = {pair.new: pair.old for pair in pairs if pair.likeness == Likeness.CERTAIN}
        seated = set(certain.values())
        suspects = {pair.new: people[pair.old].student for pair in reversed(pairs) if pair.old not in seated}
        for student in students:
            key = certain.get(student.key, f"{index} {student.key}")
            person = people.setdefault(key, Person(student, suspect=suspects.get(student.key)))
            person.seats[index] = student
            person.student = max(student, person.student, key=lambda s: (not s.key.startswith(GUEST), bool(s.name)))
            was = known.get(key, Student())
            # A folder that lists no address or ID takes nothing away from what is known.
            now = replace(
                student, name=student.name or was.name, emails=student.emails or was.emails, id=student.id or was.id
            )
            known[key] = _corrected(replace(was, key=key), replace(now, details=was.details | student.details))
    return list(people.values())
