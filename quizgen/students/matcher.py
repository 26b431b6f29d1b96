"""Finds the student whom a name, an address, an ID or a code means, or says what is in doubt."""

import re
from collections import defaultdict
from functools import cached_property
from typing import NamedTuple

from msgspec import Struct

from quizgen.core.codes import ALPHABET, tidy_code
from quizgen.core.errors import QuizgenError
from quizgen.files.people import Words, emails_in, name_key, name_words, tidy
from quizgen.record import Record, Student
from quizgen.students.directory import MOST_COMPARED, Directory
from quizgen.students.likeness import (
    Agreement,
    Signs,
    compare,
    compare_emails,
    distance,
    id_key,
    is_look_alike,
    is_same_name,
)

GUEST = "guest:"
CODE_SHAPE = re.compile(r"[A-Z]\d[A-Z]\w{3}")


class Claim(Struct, frozen=True, gc=False):
    """Who a submission says it is from."""

    name: str = ""
    emails: tuple[str, ...] = ()
    ids: tuple[str, ...] = ()
    code: str = ""

    def __str__(self) -> str:
        return ", ".join(filter(None, (self.name, *self.emails, *self.ids, self.code)))


class Match(NamedTuple):
    student: Student | None = None  # with a doubt, the likeliest one
    code: str = ""
    doubt: str = ""  # why the row cannot count yet
    suspects: tuple[str, ...] = ()  # students whose score waits on it
    guess: str = ""  # what did not match exactly
    is_weak: bool = False  # good enough alone, but not against a row that is surely the student's


class Matcher:
    def __init__(self, record: Record) -> None:
        issues = record.issues
        self.directory = Directory(record.students)
        self.guests = Guests()
        self.issue_of = {version.code: number for number, issue in enumerate(issues) for version in issue.versions}
        self.sole = [issue.versions[0].code if len(issue.versions) == 1 else "" for issue in issues]
        # Two students who were confirmed to be one have one key, also in the issues from before that.
        self._merged = {
            key: student.key
            for student in record.students
            for key in student.merged
            if key not in self.directory.students
        }
        self._own: list[dict[str, str]] = []
        self.holders: dict[str, set[str]] = {}
        self._personal: dict[str, set[str]] = {}  # codes that were made for one student
        for issue in issues:
            own = {student.key: student.code for student in issue.students}
            self._own.append({self._merged[key]: own[key] for key in self._merged if key in own} | own)
            for code, students in issue.holders().items():
                if students:
                    self.holders[code] = {self._merged.get(student.key, student.key) for student in students}
                    if not issue.dealt:
                        self._personal[code] = self.holders[code]

    def student(self, key: str) -> Student | None:
        """Whom a stored key means now: it follows a merged student, and a guest onto a roster that came later."""
        found = self.directory.students.get(self._merged.get(key, key)) or self.guests.students.get(key)
        if found or not key.startswith(GUEST) or not self.directory.students:
            return found
        anchor, _, name = key.removeprefix(GUEST).partition("|")
        emails = tuple(emails_in(anchor))
        match = self.person(Claim(name, emails, () if emails or anchor.startswith("#") else (anchor,)), "")
        return None if match.doubt or match.guess else match.student

    def named(self, text: str) -> Student:
        """The one student whom the instructor means by an email, an ID, a name or a code."""
        text, code = tidy(text), tidy_code(text)
        everyone = self._everyone
        keys = everyone.by_any(text)
        # She reads from today's scores.csv, so whoever has this ID or address now comes before one who had it.
        keys = {key for key in keys if text in everyone.students[key].known_as} or keys
        keys = keys or self.holders.get(code) or {s.key for s in self.guests.students.values() if s.code == code}
        near = keys or (everyone.near_email(text.lower()) if "@" in text else everyone.near_name(text))
        keys = keys or {key for key in near if set(name_words(text)) <= set(everyone.words(key))}  # part of a name
        if len(keys) == 1:
            return everyone.students[min(keys)]
        listed = "; ".join(f"{s.name} ({s.label}, {s.code})" for k in sorted(near)[:4] for s in [everyone.students[k]])
        if keys:
            raise QuizgenError(f"{text!r} could be {listed}. Give a name, email, ID or code that only one of them has.")
        remedy = f"Did you mean {listed}?" if near else "Give an email, ID, name or code as in results/scores.csv."
        raise QuizgenError(f"there is no student {text!r}. {remedy}")

    @cached_property
    def _everyone(self) -> Directory:
        """For use once all the rows are matched."""
        guests = self.guests.students.values()
        return Directory([*self.directory.students.values(), *guests]) if guests else self.directory

    def known_code(self, typed: str) -> str:
        """The code in a cell, also among other words."""
        tried = (tidy_code(text) for text in (typed, *re.split(r"[\s:,;]+", typed)))
        return next((code for code in tried if code in self.issue_of), "")

    def is_foreign(self, typed: str) -> bool:
        """Whether it looks like a code, but like none of this quiz's."""
        return bool(CODE_SHAPE.fullmatch(tidy_code(typed))) and not (self.known_code(typed) or self.near_codes(typed))

    def own_code(self, student: Student, issue: int) -> str:
        return self._own[issue].get(student.key, "") or self.sole[issue]

    def person(self, claim: Claim, code: str) -> Match:
        """Whose a row is. Every exact sign must point to the same student; slips count only where none is exact."""
        book = self.directory
        said = [(email, book.by_email(email)) for email in claim.emails] + [(i, book.by_id(i)) for i in claim.ids]
        said += [(claim.name, book.by_name(claim.name))] if claim.name else []
        exact = sorted((keys for _, keys in said if keys), key=len)
        unknown = [text for text, keys in said if not keys]
        holder = self._personal.get(code, set())
        if exact:
            keys = exact[0].intersection(*exact[1:])
            if not keys:
                return self._doubt("Its name, email and ID belong to different students", set().union(*exact), holder)
            keys = self._narrowed(keys, claim, code)
            if claim.name in unknown and (other := self._other_named(claim.name, keys)):
                return self._doubt("Its name and its email or ID point to different students", keys | other, holder)
        else:
            keys = self._nearly(claim, holder, code)
        if len(keys) != 1:
            cause = "It could be from several students" if keys else "No such student is on the roster"
            return self._doubt(cause, keys)
        student = book.students[min(keys)]
        if is_look_alike(Signs.of_student(student), Signs.of(claim.name, claim.emails, claim.ids), holder == keys):
            return self._doubt("It may be from someone who is not on the roster, though it is like", keys, keys)
        if before := _predecessor(claim, student):
            cause = f"It may be from {before.description}, whom the roster had in the place of this student"
            return self._doubt(cause, keys, keys)
        if not claim.code and not code and self._personal.keys() & student.merged.values():
            return self._doubt("It has no code, and this student was issued two versions", keys, keys)
        return _matched(student, claim, unknown, len(exact) + 1 if holder == keys else len(exact))

    def _narrowed(self, keys: set[str], claim: Claim, code: str) -> set[str]:
        """Among siblings or namesakes, those whom the name and the code fit best."""
        if 1 < len(keys) <= MOST_COMPARED and claim.name:
            fits = {key: _fit(claim.name, self.directory.students[key].name) for key in keys}
            keys = {key for key, fit in fits.items() if fit == max(fits.values())}
        if len(keys) > 1 and claim.code:
            # A shared version may have been handed to anyone, so only a personal code tells them apart.
            holders = [self._personal.get(near, set()) for near in ([code] if code else self.near_codes(claim.code))]
            keys = set().union(*(keys & held for held in holders)) or keys
        return keys

    def _other_named(self, name: str, keys: set[str]) -> set[str]:
        """Those whom an inexact name fits, where it does not fit the owner of the address."""
        if len(keys) != 1 or is_same_name(name_words(name), self.directory.words(min(keys))):
            return set()
        return self.directory.near_name(name)

    def _nearly(self, claim: Claim, holder: set[str], code: str) -> set[str]:
        """Nothing but perhaps the code matched exactly."""
        book, words = self.directory, name_words(claim.name)
        if holder and words and is_same_name(words, book.words(min(holder))):
            return holder
        near = [keys for keys in (book.near_name(claim.name), *map(book.near_email, claim.emails)) if keys]
        if near:
            agreed = near[0].intersection(*near[1:])
            return self._narrowed(agreed, claim, code) if agreed else set().union(*near)
        if not holder and (words or claim.emails):  # a mistyped code counts only with a name that is close too
            holder = set().union(*(self._personal.get(other, ()) for other in self.near_codes(claim.code)))
            return {key for key in holder if _rough_words(words, book.words(key)) > 1}
        if holder and words and (real := book.words(min(holder))):
            # A shared family name is not enough: it may be a sibling with a borrowed worksheet.
            is_nickname = words[0][0] == real[0][0] and real[-1] in words[1:]
            return holder if is_nickname or _rough_words(words, real[:1]) else set()
        return holder

    def _doubt(self, cause: str, keys: set[str], holder: set[str] | None = None) -> Match:
        students = [self.directory.students[key] for key in sorted(keys)[:5]]
        listed = ": " + " or ".join(student.name or student.label for student in students) if students else ""
        likeliest = next((student for student in students if {student.key} == holder), None)
        return Match(likeliest, doubt=f"{cause}{listed}.", suspects=tuple(student.key for student in students))

    def near_codes(self, typed: str) -> list[str]:
        """The codes that are one keystroke away."""
        code = tidy_code(typed)
        cuts = [(code[:cut], code[cut:]) for cut in range(len(code) + 1)] if 5 <= len(code) <= 7 else []
        tried = {head + c + tail[skip:] for head, tail in cuts for c in ("", *ALPHABET) for skip in (0, 1)}
        tried.update(head + tail[1:2] + tail[:1] + tail[2:] for head, tail in cuts)
        return sorted(self.issue_of.keys() & tried)


def _predecessor(claim: Claim, student: Student) -> Student | None:
    """Someone whose place the student took on a likely match, unless the row has a sign that is the student's alone."""
    for before in student.unconfirmed:
        said = Signs.of(claim.name, claim.emails, (*claim.ids, claim.name)).all
        was, now = Signs.of_student(before).all, Signs.of_student(student).all
        if said & (was - now) or not said & (now - was):
            return before
    return None


def _matched(student: Student, claim: Claim, unknown: list[str], agreeing: int) -> Match:
    """`unknown` is what the row says that is on no roster, and `agreeing` counts what it says that is the student's."""
    # What the roster does not list for this student cannot disagree with it.
    listed = (
        *(claim.emails if student.emails else ()),
        # Canvas gives its own ID beside the school's, and the roster may have only one of them.
        *(claim.ids if student.id and set(claim.ids) <= set(unknown) else ()),
        student.name and claim.name,
    )
    unknown = [text for text in unknown if text in listed]
    if not unknown:
        return Match(student)
    if claim.name in unknown and is_same_name(name_words(claim.name), name_words(student.name)):
        agreeing += 1
    return Match(student, guess=f"{', '.join(unknown)} taken as {student.name or student.label}", is_weak=agreeing < 2)


def _fit(typed: str, real: str) -> tuple[bool, int]:
    """In coarse steps, since fitting one sibling a little better than another settles nothing."""
    is_variant = compare(Signs.of(real), Signs.of(typed)).name >= Agreement.VARIANT
    return is_variant, _rough_words(name_words(typed), name_words(real))


def _rough_words(typed: Words, real: Words) -> int:
    """How many words are roughly shared. It only chooses among students whom the rest of a row points to."""

    def is_rough(one: str, other: str) -> bool:
        short, long = sorted((one, other), key=len)
        is_near = long.startswith(short) or distance(short, long) <= (2 if len(long) > 6 else 1)
        return one == other or (len(short) > 2 and long.isalpha() and is_near)

    return sum(any(is_rough(word, other) for other in real) for word in typed)


class Guests:
    """People known only by what they typed. Siblings may share an address, and namesakes a name."""

    def __init__(self) -> None:
        self.students: dict[str, Student] = {}
        self._by_anchor: dict[str, list[Student]] = defaultdict(list)
        self._by_name: dict[tuple[str, str], list[Student]] = defaultdict(list)

    def admit(self, claim: Claim, code: str) -> Student:
        anchor = next(iter((*claim.emails, *map(id_key, claim.ids))), "")
        name = name_key(claim.name)
        key = f"{GUEST}{anchor or '#' + code}|{name}"  # stored in rulings
        if known := self.students.get(key) or self._recognize(claim, anchor, (name, code)):
            return known
        student = self.students[key] = Student(claim.name, claim.emails, "".join(claim.ids[:1]), key=key, code=code)
        self._by_anchor[anchor].append(student)
        self._by_name[name, code].append(student)
        return student

    def _recognize(self, claim: Claim, anchor: str, name_and_code: tuple[str, str]) -> Student | None:
        """By the same address or ID and no other name, or else by the same name and code and no other address."""
        words = name_words(claim.name)
        alike = [
            other
            for other in (self._by_anchor[anchor][:MOST_COMPARED] if anchor else ())
            for known in [name_words(other.name)]
            if not (words and other.name) or is_same_name(words, known) or is_same_name(known, words)
        ]
        if not alike and words:
            alike = [
                other
                for other in self._by_name[name_and_code][:MOST_COMPARED]
                if not anchor
                or not (other.email or other.id)
                or compare_emails(anchor, other.email) >= Agreement.VARIANT
            ]
        return alike[0] if len(alike) == 1 else None
