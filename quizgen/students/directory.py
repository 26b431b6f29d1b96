"""Looks students up by email, ID or name, exactly or nearly, and keeps those who answered without being on a roster."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property

from quizgen.files.people import Words, emails_in, name_key, name_words
from quizgen.record import Student
from quizgen.students.claim import Claim
from quizgen.students.spelling import id_key, is_either_name, is_same_email, is_same_name, slips

GUEST = "guest:"
_LOGINS = ("canvas id", "sis user id", "sis login id", "id number", "username")
_MOST_COMPARED = 50  # more who share an address or a name than this are told apart by exact spelling only

Index = dict[str, set[str]]


class Directory:
    """Every lookup gives a set of students' keys."""

    def __init__(self, students: Iterable[Student]) -> None:
        self.students = {student.key: student for student in students}
        self._emails: Index = defaultdict(set)
        self._ids: Index = defaultdict(set)
        self._gapless_ids: Index = defaultdict(set)
        self._names: Index = defaultdict(set)
        self._with_word: Index = {}
        for key, student in self.students.items():
            ids = [student.id, *(student.details.get(login, "") for login in _LOGINS)]
            for email in (*student.emails, *emails_in(" ".join(ids))):
                self._emails[email].add(key)
            for id_ in filter(None, ids):
                self._ids[id_key(id_)].add(key)
                self._gapless_ids[id_key(id_).replace(" ", "")].add(key)
            if student.name:
                self._names[name_key(student.name)].add(key)
        # What was corrected still finds its student, unless it is now someone else's.
        former = [(text, student.key) for student in self.students.values() for text in student.former]
        for index, spell in ((self._emails, str.lower), (self._ids, id_key), (self._names, name_key)):
            for spelling, key in [(spell(text), key) for text, key in former if spell(text) not in index]:
                index[spelling].add(key)

    def by_email(self, email: str) -> set[str]:
        return self._emails.get(email) or set()

    def by_id(self, id_: str) -> set[str]:
        key = id_key(id_)
        exact = self._ids.get(key) or self._names.get(name_key(id_))
        return exact or self._gapless_ids.get(key.replace(" ", "")) or set()

    def by_name(self, name: str) -> set[str]:
        return self._names.get(name_key(name)) or self.by_id(name)

    def near_email(self, email: str) -> set[str]:
        user = email.partition("@")[0]
        for users in ([user], slips(user)):
            known = [real for other in self._by_user.keys() & users for real in self._by_user[other]]
            if alike := [self._emails[real] for real in known[:_MOST_COMPARED] if is_same_email(email, real)]:
                return set().union(*alike)
        # A Canvas roster has logins and no addresses.
        return {key for key in self._ids.get(id_key(user), ()) if not self.students[key].emails}

    def near_name(self, name: str) -> set[str]:
        words = name_words(name)
        groups = sorted(filter(None, (self._sharing(word) for word in words if len(word) > 1)), key=len)
        # A middle name may be unknown, or someone else's, so the rarest word alone is tried too.
        for keys in (groups[0].intersection(*groups[1:]), *groups[:2]) if groups else ():
            if len(keys) <= _MOST_COMPARED and (found := {k for k in keys if is_same_name(words, self.words(k))}):
                return found
        return set()

    def words(self, key: str) -> Words:
        return name_words(self.students[key].name)

    def _sharing(self, word: str) -> set[str]:
        if word not in self._with_word:
            known = self._by_word.keys() & {word, *slips(word)}
            self._with_word[word] = set().union(*(self._by_word[other] for other in known))
        return self._with_word[word]

    @cached_property
    def _by_word(self) -> Index:
        index: Index = defaultdict(set)
        for key in self.students:
            for word in (*self.words(key), "".join(self.words(key))):
                index[word].add(key)
        return index

    @cached_property
    def _by_user(self) -> Index:
        index: Index = defaultdict(set)
        for email in self._emails:
            index[email.partition("@")[0]].add(email)
        return index


class Guests:
    """People known only by what they typed. Siblings may share an address, and namesakes a name."""

    def __init__(self) -> None:
        self.students: dict[str, Student] = {}
        self._by_anchor: dict[str, list[Student]] = defaultdict(list)
        self._by_name: dict[tuple[str, str], list[Student]] = defaultdict(list)

    def admit(self, claim: Claim, code: str) -> Student:
        anchor = claim.emails[0] if claim.emails else id_key(claim.ids[0]) if claim.ids else ""
        name = name_key(claim.name)
        key = f"{GUEST}{anchor or '#' + code}|{name}"
        if known := self.students.get(key) or self._recognize(claim, anchor, (name, code)):
            return known
        student = self.students[key] = Student(claim.name, claim.emails, "".join(claim.ids[:1]), key=key, code=code)
        self._by_anchor[anchor].append(student)
        self._by_name[name, code].append(student)
        return student

    def _recognize(self, claim: Claim, anchor: str, name_and_code: tuple[str, str]) -> Student | None:
        words = name_words(claim.name)
        alike = [
            other
            for other in (self._by_anchor[anchor][:_MOST_COMPARED] if anchor else ())
            if not words or not other.name or is_either_name(words, name_words(other.name))
        ]
        if not alike and words:
            alike = [
                other
                for other in self._by_name[name_and_code][:_MOST_COMPARED]
                if not anchor or not (other.email or other.id) or is_same_email(anchor, other.email)
            ]
        return alike[0] if len(alike) == 1 else None
