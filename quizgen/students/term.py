"""Recognizes the same student in several folders, through corrected names and addresses, and keeps siblings apart."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, field

from quizgen.files.people import name_key, name_words
from quizgen.record import Student
from quizgen.students.directory import GUEST
from quizgen.students.spelling import distance, id_key, is_either_name, is_same_email

_MOST_COMPARED = 50  # more who share an address or a name than this are told apart by exact spelling only


@dataclass(eq=False)
class Person:
    """All that someone has been called."""

    seats: dict[int, Student] = field(default_factory=dict)  # by the folder's index
    names: set[str] = field(default_factory=set)
    emails: set[str] = field(default_factory=set)
    ids: set[str] = field(default_factory=set)

    @classmethod
    def of(cls, folder: int, student: Student) -> "Person":
        former = [text for text in student.former if "@" not in text]  # names and IDs, which may look alike
        return cls(
            {folder: student},
            {name_key(text) for text in (student.name, *former) if text},
            {*student.emails, *(text for text in student.former if "@" in text)},
            {id_key(text) for text in (student.id, *(former if student.id else ())) if text},
        )

    @property
    def student(self) -> Student:
        """As the last roster has them, or else as they last typed."""
        return max(reversed(self.seats.values()), key=lambda student: (_is_listed(student), bool(student.name)))


def people_in(classes: Sequence[Sequence[Student]]) -> list[Person]:
    """Nobody has two seats in one folder. Where the evidence fits several, the student is kept separate."""
    seated = [[Person.of(index, student) for student in students] for index, students in enumerate(classes)]
    shared: set[str] = set()
    for students in classes:
        counts = Counter(sign for student in students for sign in (name_key(student.name), *student.emails))
        shared.update(sign for sign, count in counts.items() if count > 1)
    people: list[Person] = []
    for newcomers in seated:
        people += _Merge(people, newcomers, shared).run()
    return people


class _Merge:
    """Seats one folder's students among those known, by the strongest evidence first."""

    def __init__(self, known: Iterable[Person], newcomers: Iterable[Person], shared: set[str]) -> None:
        self._known, self._new, self._shared = dict.fromkeys(known), dict.fromkeys(newcomers), shared
        self._is_same_class = False
        self._old_ids, self._new_ids = ({id_ for p in side for id_ in p.ids} for side in (self._known, self._new))

    def run(self) -> list[Person]:
        """Returns those who are new."""
        self._pair(lambda p: [(name, email, id_) for name in p.names for email in p.emails for id_ in p.ids])
        self._pair(lambda p: [(name, id_) for name in p.names for id_ in p.ids])
        self._pair(lambda p: [(name, email) for name in p.names for email in p.emails])
        self._pair(lambda p: p.ids, _is_not_a_row_number)
        self._pair(lambda p: p.emails, self._is_not_a_sibling)
        self._pair(lambda p: p.names - self._shared, self._is_not_a_namesake)
        return list(self._new)

    def _pair(
        self, signs: Callable[[Person], Iterable[Hashable]], fits: Callable[[Person, Person], bool] | None = None
    ) -> None:
        holders = defaultdict(list)
        for person in self._known:
            for sign in signs(person):
                holders[sign].append(person)
        pairs = {
            (old, new)
            for new in self._new
            for sign in signs(new)
            for old in holders.get(sign, [])[:_MOST_COMPARED]
            if fits is None or fits(old, new)
        }
        claims = Counter(person for pair in pairs for person in pair)
        for old, new in pairs:
            if claims[old] == claims[new] == 1:
                old.seats |= new.seats
                old.names |= new.names
                old.emails |= new.emails
                old.ids |= new.ids
                del self._known[old], self._new[new]
                self._is_same_class = True

    def _is_not_a_sibling(self, old: Person, new: Person) -> bool:
        is_shared = bool(old.emails & new.emails & self._shared)
        if _differ(old.ids, new.ids):
            return False
        if not (old.names and new.names):
            return not is_shared
        return _is_same_name(old, new) or (not is_shared and _is_respelt(old.student, new.student))

    def _is_not_a_namesake(self, old: Person, new: Person) -> bool:
        """Another address may be a correction, but not in what looks like another class."""
        is_near = any(is_same_email(one, other) for one in new.emails for other in old.emails)
        is_renumbered = bool(new.ids & self._old_ids or old.ids & self._new_ids)
        if _differ(old.ids, new.ids):
            return is_renumbered and not _differ(old.emails, new.emails)
        return self._is_same_class or is_near or not _differ(old.emails, new.emails)


def _differ(one: set[str], other: set[str]) -> bool:
    return bool(one and other) and one.isdisjoint(other)


def _is_listed(student: Student) -> bool:
    return not student.key.startswith(GUEST)


def _is_not_a_row_number(old: Person, new: Person) -> bool:
    """Such an ID passes to someone else when a row is deleted."""
    if old.emails & new.emails:
        return True
    if old.names and new.names:
        return _is_same_name(old, new) or _is_respelt(old.student, new.student)
    return not _differ(old.emails, new.emails)


def _is_same_name(old: Person, new: Person) -> bool:
    return is_either_name(name_words(old.student.name), name_words(new.student.name))


def _is_respelt(old: Student, new: Student) -> bool:
    """The given name is the same or, on rosters, mended or shortened. Its ending tells Maria from Mario."""
    short, long = sorted(("".join(name_words(student.name)[:1]) for student in (old, new)), key=len)
    is_mended = distance(short, long) == 1 and short[-1:] == long[-1:]
    is_shortened = len(long) - 1 > len(short) > 2 and long.startswith(short)
    return short == long or (_is_listed(old) and _is_listed(new) and (is_mended or is_shortened))
