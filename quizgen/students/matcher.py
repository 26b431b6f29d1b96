"""Finds the student whom a name, an address, an ID or a code means, or says what is in doubt."""

import re
from functools import cached_property
from typing import NamedTuple

from quizgen.core.codes import ALPHABET, tidy_code
from quizgen.core.errors import QuizgenError
from quizgen.files.people import emails_in, name_words, tidy
from quizgen.record import Record, Student
from quizgen.students.claim import Claim
from quizgen.students.directory import GUEST, Directory, Guests
from quizgen.students.spelling import is_same_name, nearness

CODE_SHAPE = re.compile(r"[A-Z]\d[A-Z]\w{3}")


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
        self._own = [{student.key: student.code for student in issue.students} for issue in issues]
        self.holders: dict[str, set[str]] = {}
        self._personal: dict[str, set[str]] = {}  # codes that were made for one student
        for issue in issues:
            for student in issue.students:
                self.holders.setdefault(student.code, set()).add(student.key)
                if not issue.dealt:
                    self._personal[student.code] = {student.key}

    def student(self, key: str) -> Student | None:
        """A ruling about a guest follows that person onto a roster that came later."""
        found = self.directory.students.get(key) or self.guests.students.get(key)
        if found or not key.startswith(GUEST) or not self.directory.students:
            return found
        anchor, _, name = key.removeprefix(GUEST).partition("|")
        emails = tuple(emails_in(anchor))
        match = self.person(Claim(name, emails, () if emails or anchor.startswith("#") else (anchor,)), "")
        return None if match.doubt else match.student

    def named(self, text: str) -> Student:
        """The one student whom the instructor means by an email, an ID, a name or a code."""
        text, code = tidy(text), tidy_code(text)
        everyone = self._everyone
        keys = everyone.by_email(text.lower()) or everyone.by_name(text) or everyone.by_id(text)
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
            return self._doubt(
                "It could be from several students" if keys else "No such student is on the roster", keys
            )
        student = book.students[min(keys)]
        # What the roster does not list for this student cannot disagree with it.
        listed = (
            *(claim.emails if student.emails else ()),
            *(claim.ids if student.id else ()),
            student.name and claim.name,
        )
        unknown = [text for text in unknown if text in listed]
        is_named = claim.name in unknown and is_same_name(name_words(claim.name), book.words(student.key))
        agreeing = len(exact) + (holder == keys) + is_named
        guess = f"{', '.join(unknown)} taken as {student.name or student.label}" if unknown else ""
        return Match(student, guess=guess, is_weak=bool(unknown) and agreeing < 2)

    def _narrowed(self, keys: set[str], claim: Claim, code: str) -> set[str]:
        """Among siblings or namesakes, those whom the name and the code fit best."""
        if len(keys) > 1 and claim.name and len(keys) <= 50:
            words = name_words(claim.name)
            fits = {
                k: (is_same_name(words, real), nearness(words, real))
                for k in keys
                for real in [self.directory.words(k)]
            }
            keys = {key for key, fit in fits.items() if fit == max(fits.values())}
        if len(keys) > 1 and claim.code:
            holders = [self.holders.get(near, set()) for near in ([code] if code else self.near_codes(claim.code))]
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
            return {key for key in holder if nearness(words, book.words(key)) > 1}
        if holder and words and (real := book.words(min(holder))):
            # A shared family name is not enough: it may be a sibling with a borrowed worksheet.
            is_nickname = words[0][0] == real[0][0] and real[-1] in words[1:]
            return holder if is_nickname or nearness(words, real[:1]) else set()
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
