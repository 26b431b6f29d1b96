"""Says whether two spellings of a name, an address or an ID may be one person's."""

import re
from collections.abc import Iterator
from string import ascii_lowercase

from rapidfuzz.distance import OSA

from quizgen.files.people import Words, folded


def id_key(id_: str) -> str:
    """A spreadsheet drops leading zeros, and may add `.0`. Only a gap between digits stays: 1-11 is not 11-1."""
    return re.sub(r"(?<!\d) | (?!\d)", "", folded(id_.removesuffix(".0"))).lstrip("0") or id_


def slips(word: str) -> Iterator[str]:
    """Every word one keystroke away. Looking these up takes the same time in a class of any size."""
    letters = set(ascii_lowercase + word)
    for cut in range(min(len(word), 40) + 1):
        head, tail = word[:cut], word[cut:]
        yield head + tail[1:]
        yield head + tail[1:2] + tail[:1] + tail[2:]
        for letter in letters:
            yield head + letter + tail
            yield head + letter + tail[1:]


def distance(one: str, other: str) -> int:
    """Keystrokes apart, counted up to 3."""
    return OSA.distance(one, other, score_cutoff=2)


def is_slip(typed: str, real: str) -> bool:
    """One keystroke out, in a way that seldom makes someone else: not jsmith for ksmith, nor pupil12 for pupil13."""
    if distance(typed, real) != 1 or max(len(typed), len(real)) < 5 or typed[:1] != real[:1]:
        return False
    return list(filter(str.isdigit, typed)) == list(filter(str.isdigit, real))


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
        # The end of a given name is what tells Maria from Mario, and Daniel from Daniela.
        alike = [other for other in spare if _is_variant(word, other, is_given=real[0] in (word, other))]
        if not alike:
            return False
        spare.remove(alike[0])
    return len(short) > len(inexact) and (len(short) > 1 or len(typed) == 1 < len(typed[0]))


def is_either_name(one: Words, other: Words) -> bool:
    """Where neither is known to be the real one."""
    return is_same_name(one, other) or is_same_name(other, one)


def _is_variant(one: str, other: str, *, is_given: bool) -> bool:
    short, long = sorted((one, other), key=len)
    if len(short) == 1:
        return short.isalpha() and long.startswith(short)
    return is_slip(one, other) and not (is_given and long[:-1] in (short, short[:-1]))


def nearness(typed: Words, real: Words) -> int:
    """How many words are roughly shared. It only chooses among students whom the rest of a row points to."""
    return sum(any(word == other or _is_rough(*sorted((word, other), key=len)) for other in real) for word in typed)


def _is_rough(short: str, long: str) -> bool:
    return (
        len(short) > 2 and long.isalpha() and (long.startswith(short) or distance(short, long) <= 1 + (len(long) > 6))
    )


def is_same_email(typed: str, real: str) -> bool:
    """A slip before the @, or up to two after it."""
    (user, _, host), (real_user, _, real_host) = typed.partition("@"), real.partition("@")
    if user == real_user:
        return distance(host, real_host) <= 2 or real_host.startswith(f"{host}.")
    return host == real_host and is_slip(user, real_user)
