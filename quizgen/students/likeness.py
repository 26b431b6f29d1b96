"""Compares two descriptions of a person, and says how sure it is that they are one. docs/students.md has examples."""

import re
from collections.abc import Collection, Iterable
from enum import IntEnum
from itertools import groupby
from typing import NamedTuple, Self

from rapidfuzz.distance import OSA

from quizgen.files.people import Words, emails_in, folded, name_key, name_words
from quizgen.record import Student

_LOGINS = ("canvas id", "sis user id", "sis login id", "id number", "username", "login")
_HOUSEHOLD = re.compile("famil|parent|home|house|mum|mom|dad|mama|papa")
# Often written first, where they would pass for a given name that siblings share.
_FAMILY_FIRST = re.compile("wang|li|zhang|liu|chen|yang|huang|zhao|wu|zhou|lin|tan|kim|lee|park|choi|nguyen|tran|le")


class Likeness(IntEnum):
    DIFFERENT = 0
    DOUBTFUL = 1  # worth a question, and never acted on
    LIKELY = 2  # enough to keep a version or to count a response, but not to move a score
    CERTAIN = 3


class Agreement(IntEnum):
    """How two names, addresses or IDs compare."""

    OTHER = 0
    UNKNOWN = 1  # one side has none
    SIMILAR = 2  # as another person's often is: Maria and Mario Lopez; ana@ and anna@
    RENAMED = 3  # Ada Abara and Ada King
    RESPELT = 4  # Jon and John Smith, Sam and Samuel Lee
    VARIANT = 5  # Ada Lovelace and Ada L., Ada Byron Lovelace or Ada Lovelase; mlopez@ and mlopes@
    MISTYPED = 6  # as no other person's is: Ada Abraa and Ada Abara; @gmial.com and @gmail.com
    SAME = 7


class Signs(NamedTuple):
    """All that someone is or was called, spelt for looking up."""

    name: str  # the present one, as written
    names: frozenset[str]
    emails: frozenset[str]
    ids: frozenset[str]

    @classmethod
    def of(cls, name: str, emails: Iterable[str] = (), ids: Iterable[str] = ()) -> Self:
        names = [name_key(name)] if name else []
        return cls(name, frozenset(names), frozenset(emails), frozenset(id_key(id_) for id_ in ids if id_))

    @classmethod
    def of_student(cls, student: Student) -> "Signs":
        ids = [student.id, *(student.details[login] for login in _LOGINS if login in student.details)]
        signs = cls.of(student.name, (*student.emails, *emails_in(" ".join(ids))), ids)
        for text in student.former:  # the record does not say which kind of sign each was
            if "@" in text:
                signs = signs.plus(cls.of("", emails=[text]))
            else:
                signs = signs.plus(cls.of("", ids=[text]) if _digits(text) else cls.of(text))
        return signs

    def plus(self, earlier: "Signs") -> "Signs":
        names, emails, ids = self.names | earlier.names, self.emails | earlier.emails, self.ids | earlier.ids
        return Signs(self.name or earlier.name, names, emails, ids)

    @property
    def all(self) -> frozenset[str]:
        return self.names | self.emails | self.ids


class Comparison(NamedTuple):
    """Of two comparisons, the greater is the better fit."""

    likeness: Likeness
    proofs: int  # how many of the name, an address and a lasting ID are the same
    name: Agreement
    email: Agreement
    id: Agreement


def compare(old: Signs, new: Signs, shared: Collection[str] = ()) -> Comparison:
    """`shared` has the names and addresses that several students have, as namesakes and siblings do."""
    name = Agreement.SAME if old.names & new.names else _compare_names(name_words(old.name), name_words(new.name))
    email = max((compare_emails(one, other) for one in new.emails for other in old.emails), default=Agreement.UNKNOWN)
    id_ = Agreement.UNKNOWN
    if old.ids and new.ids:
        id_ = Agreement.SAME if old.ids & new.ids else Agreement.OTHER
    has_lasting_id = not all(map(is_row_number, old.ids & new.ids))
    if email == Agreement.SAME:
        likeness = _by_address(old, new, name, id_, (old.emails & new.emails).difference(shared), has_lasting_id)
    elif id_ == Agreement.SAME:
        likeness = _by_id(name, email, has_lasting_id)
        # A school tells namesakes apart by a number, as in pupil12@ and pupil13@, and one may take the other's row.
        if not has_lasting_id and _unnumbered(old.emails) & _unnumbered(new.emails):
            likeness = min(likeness, Likeness.LIKELY)
    else:
        likeness = _by_name(name, email)
        if id_ == Agreement.OTHER or any(key in shared for key in old.names | new.names):
            likeness = min(likeness, Likeness.DOUBTFUL)
    return Comparison(
        likeness, sum((name == Agreement.SAME, email == Agreement.SAME, has_lasting_id)), name, email, id_
    )


def is_look_alike(listed: Signs, said: Signs, has_code: bool) -> bool:
    """Whether a response differs from the student whom it fits best just as another person's often would."""
    fit = compare(listed, said)
    if fit.likeness == Likeness.CERTAIN or (has_code and fit.email == Agreement.UNKNOWN):
        return False
    if fit.name == Agreement.SIMILAR:  # Mario for Maria, unless it is a slip at maria@
        return not any(_spells(email, name_words(listed.name)[0]) for email in listed.emails & said.emails)
    is_numbered_twin = fit.email != Agreement.SAME and _unnumbered(listed.emails) & _unnumbered(said.emails)
    return bool(is_numbered_twin) and not has_code


def _unnumbered(emails: Iterable[str]) -> set[str]:
    return {re.sub(r"\d", "", email) for email in emails}


def _by_address(
    old: Signs, new: Signs, name: Agreement, id_: Agreement, unshared: frozenset[str], has_lasting_id: bool
) -> Likeness:
    """The address is the same, but a brother or sister may have taken it over."""
    if name >= Agreement.MISTYPED:
        return Likeness.CERTAIN
    if id_ == Agreement.OTHER:
        return Likeness.LIKELY if name in (Agreement.VARIANT, Agreement.UNKNOWN) else Likeness.DOUBTFUL
    if name == Agreement.UNKNOWN:
        return Likeness.CERTAIN if unshared or id_ == Agreement.SAME else Likeness.DOUBTFUL
    users = [user for email in unshared if not _HOUSEHOLD.search(user := email.partition("@")[0])]
    if name == Agreement.VARIANT or (users and has_lasting_id):
        return Likeness.CERTAIN
    was, now = name_words(old.name), name_words(new.name)
    spells_old, spells_new = (any(_spells(user, words[0]) for user in users) for words in (was, now))
    if id_ == Agreement.SAME and (spells_old or spells_new):
        return Likeness.CERTAIN
    if name == Agreement.OTHER:  # Bob is now Robert, or has left his address to a brother
        return Likeness.LIKELY if spells_old or spells_new else Likeness.DOUBTFUL
    if name == Agreement.SIMILAR:  # Katherine, at katharine@, is now Katharine
        return Likeness.CERTAIN if spells_new and not spells_old else Likeness.DOUBTFUL
    # Ada King's own address is like ada@, aking@ or s2041@, and not like kings@.
    is_own = any(re.match(rf"{now[0][0]}|[a-z]{{0,3}}\d{{3}}", user) and not user.startswith(now[-1]) for user in users)
    return Likeness.CERTAIN if spells_old or spells_new or is_own else Likeness.LIKELY


def _spells(user: str, given_name: str) -> bool:
    return len(given_name) > 2 and given_name in user and not _FAMILY_FIRST.fullmatch(given_name)


def _by_id(name: Agreement, email: Agreement, is_lasting: bool) -> Likeness:
    """The ID is the same and no address is. IDs get used again, so something else must agree."""
    if name >= Agreement.MISTYPED:
        return Likeness.CERTAIN
    if name in (Agreement.OTHER, Agreement.SIMILAR):
        return Likeness.DOUBTFUL
    if email == Agreement.OTHER:
        return Likeness.LIKELY if is_lasting or name == Agreement.VARIANT else Likeness.DOUBTFUL
    if is_lasting or name == Agreement.UNKNOWN:
        return Likeness.CERTAIN
    # Ana Cheng may have been given the row of Ana Chen.
    is_mistyped = email in (Agreement.SIMILAR, Agreement.MISTYPED)
    return Likeness.CERTAIN if name == Agreement.VARIANT and is_mistyped else Likeness.LIKELY


def _by_name(name: Agreement, email: Agreement) -> Likeness:
    """Neither an address nor an ID is the same."""
    if name >= Agreement.MISTYPED:  # with another address, it may be a namesake
        return Likeness.CERTAIN if email in (Agreement.UNKNOWN, Agreement.MISTYPED) else Likeness.LIKELY
    if name >= Agreement.RESPELT:
        return Likeness.DOUBTFUL if email == Agreement.OTHER else Likeness.LIKELY
    if name == Agreement.UNKNOWN and email >= Agreement.VARIANT:
        return Likeness.LIKELY
    return Likeness.DOUBTFUL if name == Agreement.SIMILAR or email >= Agreement.SIMILAR else Likeness.DIFFERENT


def _compare_names(one: Words, other: Words) -> Agreement:
    if not (one and other):
        return Agreement.UNKNOWN
    numbers = [re.findall(r"\d+", " ".join(words)) for words in (one, other)]
    if all(numbers) and numbers[0] != numbers[1]:  # Student 2 and Student 3
        return Agreement.OTHER
    fits = is_same_name(one, other) or is_same_name(other, one)
    if "".join(one) == "".join(other):
        return Agreement.MISTYPED
    if one[0] != other[0]:
        return _compare_given_names(one, other, fits)
    if _FAMILY_FIRST.fullmatch(one[0]):
        return Agreement.RESPELT if fits else Agreement.OTHER
    if len(one) == len(other) and all(map(_is_typo, one, other)):
        return Agreement.MISTYPED
    if fits:
        return Agreement.VARIANT
    # Maria Clara Silva and Maria Eduarda Silva are sisters.
    return Agreement.SIMILAR if set(one[1:]) & set(other[1:]) else Agreement.RENAMED


def _compare_given_names(one: Words, other: Words, fits: bool) -> Agreement:
    short, long = sorted((one[0], other[0]), key=len)
    if len(one) > 1 and len(other) > 1 and not fits and not is_same_name(("a", *one[1:]), ("a", *other[1:])):
        return Agreement.OTHER
    is_near = distance(short, long) == 1
    # Another letter or another ending makes a twin's name: Ana and Ava, Daniel and Daniela.
    is_twin = is_near and not _is_typo(short, long) and (len(short) == len(long) or short[-1] != long[-1])
    is_shortened = len(short) > 2 and long.startswith(short)
    if is_twin:
        return Agreement.SIMILAR
    return Agreement.RESPELT if fits or is_near or is_shortened else Agreement.OTHER


def is_same_name(typed: Words, real: Words) -> bool:
    """Whether every word of the shorter name is in the longer: as it is, as an initial, or with a slip."""
    if "".join(typed) == "".join(real):
        return bool(typed)
    short, long = sorted((typed, real), key=len)
    spare, inexact = list(long), []
    for word in short:
        if word in spare:
            spare.remove(word)
        else:
            inexact.append(word)
    for word in inexact:
        alike = [other for other in spare if _is_variant(word, other, is_given=real[0] in (word, other))]
        if not alike:
            return False
        spare.remove(alike[0])
    return len(short) > len(inexact) and (len(short) > 1 or len(typed) == 1 < len(typed[0]))


def _is_variant(one: str, other: str, *, is_given: bool) -> bool:
    short, long = sorted((one, other), key=len)
    if len(short) == 1:
        return short.isalpha() and long.startswith(short)
    # The end of a given name is what tells Maria from Mario, and Daniel from Daniela.
    return _is_slip(one, other) and not (is_given and long[:-1] in (short, short[:-1]))


def compare_emails(typed: str, real: str) -> Agreement:
    (user, _, host), (real_user, _, real_host) = typed.partition("@"), real.partition("@")
    if typed == real:
        return Agreement.SAME
    if user == real_user and (distance(host, real_host) <= 2 or real_host.startswith(f"{host}.")):
        return Agreement.MISTYPED
    if host != real_host or distance(user, real_user) > 1:
        return Agreement.OTHER
    if _is_slip(user, real_user):  # a school may give namesakes jsmith and jasmith, but hardly jsmith and jsmtih
        return Agreement.MISTYPED if _is_typo(user, real_user) else Agreement.VARIANT
    return Agreement.SIMILAR if _is_typo(user, real_user) else Agreement.OTHER


def _is_slip(typed: str, real: str) -> bool:
    """One keystroke out, in a way that seldom makes someone else: not jsmith for ksmith, nor pupil12 for pupil13."""
    is_close = distance(typed, real) == 1 and max(len(typed), len(real)) >= 5 and typed[:1] == real[:1]
    return is_close and _digits(typed) == _digits(real)


def _is_typo(one: str, other: str) -> bool:
    """No more than two letters swapped, or one doubled."""
    undoubled = [[letter for letter, _ in groupby(word)] for word in (one, other)]
    is_alike = sorted(one) == sorted(other) or undoubled[0] == undoubled[1]
    return is_alike and distance(one, other) <= 1 and _digits(one) == _digits(other)


def _digits(text: str) -> list[str]:
    return re.findall(r"\d", text)


def distance(one: str, other: str) -> int:
    """Keystrokes apart, counted up to 3."""
    return OSA.distance(one, other, score_cutoff=2)


def id_key(id_: str) -> str:
    """A spreadsheet drops leading zeros, and may add `.0`. Only a gap between digits stays: 1-11 is not 11-1."""
    return re.sub(r"(?<!\d) | (?!\d)", "", folded(id_.removesuffix(".0"))).lstrip("0") or id_


def is_row_number(key: str) -> bool:
    """So short an ID may be a place in the list, which passes to someone else when a row is deleted."""
    return len(key) < 5
