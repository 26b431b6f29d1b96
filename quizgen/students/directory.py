"""The index of who is called what, and the pairing of two lists of the same class."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import groupby, product
from string import ascii_lowercase
from typing import NamedTuple

from quizgen.files.people import Words, name_key, name_words
from quizgen.record import Student
from quizgen.students.likeness import (
    Agreement,
    Likeness,
    Signs,
    compare,
    compare_emails,
    id_key,
    is_row_number,
    is_same_name,
)

MOST_COMPARED = 50  # more who share an address or a name than this are told apart by exact spelling only
_MOST_PAIRS = 10_000  # with more left over than 100 and 100, it is another class, and no slips are looked for

Index = defaultdict[str, set[str]]


class Directory:
    """Every lookup gives a set of students' keys. What has passed from one student to another finds both."""

    def __init__(self, students: Iterable[Student]) -> None:
        self.students = {student.key: student for student in students}
        self._names, self._emails, self._ids = Index(set), Index(set), Index(set)
        self._with_word: dict[str, set[str]] = {}
        for key, student in self.students.items():
            signs = Signs.of_student(student)
            for before in student.unconfirmed:
                signs = signs.plus(Signs.of_student(before))
            for index, spellings in ((self._names, signs.names), (self._emails, signs.emails), (self._ids, signs.ids)):
                for spelling in spellings:
                    index[spelling].add(key)

    def by_email(self, email: str) -> set[str]:
        return self._emails.get(email) or set()

    def by_id(self, id_: str) -> set[str]:
        key = id_key(id_)
        exact = self._ids.get(key) or self._names.get(name_key(id_))
        return exact or self._gapless_ids.get(key.replace(" ", "")) or set()

    def by_name(self, name: str) -> set[str]:
        return self._names.get(name_key(name)) or self.by_id(name)

    def by_any(self, text: str) -> set[str]:
        return self.by_email(text.lower()) or self.by_name(text)

    def sharing(self, signs: Signs) -> set[str]:
        """Those who have one of these signs, unless a crowd has it."""
        kinds = ((self._names, signs.names), (self._emails, signs.emails), (self._ids, signs.ids))
        found = [index[spelling] for index, spellings in kinds for spelling in spellings if spelling in index]
        return set().union(*(keys for keys in found if len(keys) <= MOST_COMPARED))

    def near_email(self, email: str) -> set[str]:
        user = email.partition("@")[0]
        for users in ([user], _slips(user)):
            known = [real for other in self._by_user.keys() & users for real in self._by_user[other]]
            if alike := [real for real in known[:MOST_COMPARED] if compare_emails(email, real) >= Agreement.VARIANT]:
                return set().union(*map(self.by_email, alike))
        # A Canvas roster has logins and no addresses.
        return {key for key in self._ids.get(id_key(user), ()) if not self.students[key].emails}

    def near_name(self, name: str) -> set[str]:
        words = name_words(name)
        groups = sorted(filter(None, (self._near_word(word) for word in words if len(word) > 1)), key=len)
        # A middle name may be unknown, or someone else's, so the rarest word alone is tried too.
        for keys in (groups[0].intersection(*groups[1:]), *groups[:2]) if groups else ():
            if len(keys) <= MOST_COMPARED and (found := {k for k in keys if is_same_name(words, self.words(k))}):
                return found
        return set()

    def words(self, key: str) -> Words:
        return name_words(self.students[key].name)

    def _near_word(self, word: str) -> set[str]:
        if word not in self._with_word:
            known = self._by_word.keys() & {word, *_slips(word)}
            self._with_word[word] = set().union(*(self._by_word[other] for other in known))
        return self._with_word[word]

    @cached_property
    def _by_word(self) -> Index:
        return _index((word, key) for key in self.students for word in (*self.words(key), "".join(self.words(key))))

    @cached_property
    def _by_user(self) -> Index:
        return _index((email.partition("@")[0], email) for email in self._emails)

    @cached_property
    def _gapless_ids(self) -> Index:
        return _index((id_.replace(" ", ""), key) for id_, keys in self._ids.items() for key in keys)


def _index(entries: Iterable[tuple[str, str]]) -> Index:
    index = Index(set)
    for spelling, value in entries:
        index[spelling].add(value)
    return index


def _slips(word: str) -> Iterator[str]:
    """Every word one keystroke away. Looking these up takes the same time in a class of any size."""
    letters = set(ascii_lowercase + word)
    for cut in range(min(len(word), 40) + 1):
        head, tail = word[:cut], word[cut:]
        yield head + tail[1:]
        yield head + tail[1:2] + tail[:1] + tail[2:]
        for letter in letters:
            yield head + letter + tail
            yield head + letter + tail[1:]


class Pair(NamedTuple):
    old: str  # a key in each list
    new: str
    likeness: Likeness


def pairs_between(old: Sequence[Student], new: Sequence[Student]) -> list[Pair]:
    """Who in `new` is who in `old`, the best fits first. Nobody is in two pairs that are more than doubtful."""
    was, now = _lasting_signs(old, new)
    gone_before, gone_after = ({student.key for student in side if student.withdrawn} for side in (old, new))
    shared = _shared(was) | _shared(now)

    # Most are unchanged, and need no comparing.
    before, after = _by_description(old, was), _by_description(new, now)
    pairs = [
        Pair(keys[0], after[description][0], Likeness.CERTAIN)
        for description, keys in before.items()
        if len(keys) == len(after.get(description, ())) == 1
    ]
    for pair in pairs:
        del was[pair.old], now[pair.new]

    candidates: Iterable[tuple[str, str]] = product(was, now)
    if len(was) * len(now) > _MOST_PAIRS:
        rest = Directory(student for student in old if student.key in was)
        candidates = [(one, other) for other in now for one in sorted(rest.sharing(now[other]))]
    fits = [
        ((fit, one not in gone_before, other not in gone_after), one, other)
        for one, other in candidates
        if (fit := compare(was[one], now[other], shared)).likeness
    ]
    # Someone whose best fit is a tie is given no worse one instead.
    tied_old, tied_new = set[str](), set[str]()
    for (fit, _, _), equals in groupby(sorted(fits, key=lambda fit: fit[0], reverse=True), key=lambda fit: fit[0]):
        free = [(one, other) for _, one, other in equals if one in was and other in now]
        olds, news = Counter(one for one, _ in free), Counter(other for _, other in free)
        for one, other in free:
            is_sole = olds[one] == news[other] == 1 and one not in tied_old and other not in tied_new
            if is_sole and fit.likeness > Likeness.DOUBTFUL:
                pairs.append(Pair(one, other, fit.likeness))
                del was[one], now[other]
            else:
                pairs.append(Pair(one, other, Likeness.DOUBTFUL))
                tied_old.add(one)
                tied_new.add(other)
    return pairs


def _by_description(students: Sequence[Student], lasting: dict[str, Signs]) -> dict[object, list[str]]:
    keys: dict[object, list[str]] = defaultdict(list)
    for student in students:
        id_ = student.id if lasting[student.key].ids else ""
        if student.name or student.emails or id_:
            keys[student.name, student.emails, id_, student.withdrawn].append(student.key)
    return keys


def _shared(signs: dict[str, Signs]) -> set[str]:
    counts = Counter(sign for own in signs.values() for sign in own.names | own.emails)
    return {sign for sign, count in counts.items() if count > 1}


def _lasting_signs(*lists: Sequence[Student]) -> list[dict[str, Signs]]:
    """Each list's signs, less those that changed hands, as when two addresses are swapped or rows are renumbered.

    Such a sign speaks neither for nor against anyone.
    """
    present = [[Signs.of(s.name, s.emails, [s.id]) for s in listed] for listed in lists]
    on_both = frozenset.intersection(*(frozenset(sign for own in side for sign in own.all) for side in present))
    counts = [Counter(own.names for own in side) for side in present]
    was, now = ({own.names: own for own in side if own.names} for side in present)
    sole = [name for name in was if counts[0][name] == counts[1][name] == 1]
    passed = on_both.intersection(sign for name in sole for sign in was[name].all ^ now[name].all)
    is_renumbered = any(map(is_row_number, passed))

    def lasting(student: Student) -> Signs:
        signs = Signs.of_student(student)
        ids = frozenset(id_ for id_ in signs.ids - passed if not (is_renumbered and is_row_number(id_)))
        return signs._replace(emails=signs.emails - passed, ids=ids)

    return [{student.key: lasting(student) for student in listed} for listed in lists]
