"""What all readers share: one spelling of each character, and the shape of their results."""

import re
import unicodedata
from functools import lru_cache
from typing import Any

from msgspec import Struct

from quizgen.core.exact import Fraction

MAX_LENGTH = 5000


class Unreadable(Exception):
    """The answer is in doubt. The message tells the instructor why."""


class Reading(Struct, frozen=True, gc=False):
    """One way to take an answer."""

    values: tuple[Any, ...]  # numbers in the key's scale, the indices of options, or one word
    # How far each number could be from one that it is short for: 0.1 for 16.9, but 0.01 for 16.90, and 0 for a
    # fraction or a single significant digit.
    reach: tuple[Fraction, ...] = ()


class Readings(Struct, frozen=True, gc=False):
    meant: tuple[Reading, ...]  # all the same answer (82 and 0.82, for a percentage); the likeliest first
    possible: tuple[Reading, ...] = ()  # for the instructor to decide, if one of them would earn more
    doubt: str = ""  # for the instructor to decide, unless the answer is right


_SAME_AS = {
    **dict.fromkeys("−˗⁒➖ーｰ", "-"),
    **dict.fromkeys("⁄∕", "/"),
    **dict.fromkeys("‘’´`′ʼ٬", "'"),
    **dict.fromkeys("“”„«»", '"'),
    **dict.fromkeys("。٫", "."),
    **dict.fromkeys("、،", ","),
    **dict.fromkeys("\r\v\f\x85\u2028\u2029", "\n"),
    **dict.fromkeys("⟨〈【⌈⌊", "["),
    **dict.fromkeys("⟩〉】⌉⌋", "]"),
    "\t": "  ",  # two, so that it never groups digits
    "٪": "%",
    "؛": ";",
}
# Plain NFKC would turn 10² into 102, and 4½ into 41/2.
_SET_APART = {"<super>": "^{}", "<sub>": "_{}", "<fraction>": " {} ", "<circle>": "({})"}
_SPREADSHEET_ERROR = re.compile(r"#{3,}|#[^\W\d][\w/ ]*[!?]|#[¡¿]\w.*|#N/[AD]|#N[VB]|Err:\d+", re.IGNORECASE)


def tidy(typed: str) -> str:
    """Without invisible characters or a leading apostrophe, and with one spelling of each sign, digit and space."""
    if len(typed) > MAX_LENGTH:
        raise Unreadable(f"longer than {MAX_LENGTH} characters")
    if not (typed.isascii() and typed.isprintable()):
        typed = unicodedata.normalize("NFC", "".join(map(_plain, typed)))
    return typed.strip().lstrip("'").lstrip()


def refuse_spreadsheet_error(text: str) -> None:
    if _SPREADSHEET_ERROR.fullmatch(text):
        raise Unreadable("a spreadsheet replaced the answer with an error")


def folded(text: str) -> str:
    """Without case or accents. The marks of other scripts spell different words, so they stay."""
    if text.isascii():
        return text.lower()
    bare = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", text.casefold().replace("≠", "!=")))
    return unicodedata.normalize("NFC", bare)


@lru_cache(maxsize=4096)
def _plain(character: str) -> str:
    if character in _SAME_AS:
        return _SAME_AS[character]
    category = unicodedata.category(character)
    if character == "\n":
        return character
    if category in ("Cf", "Cc") or "\ufe00" <= character <= "\ufe0f" or character in "\u034f\u2800\u3164":
        return ""
    if category == "Nd":
        return str(unicodedata.decimal(character))
    if category == "Pd":
        return "-"
    plain = unicodedata.normalize("NFKC", character)
    if plain == character:
        return plain
    form = _SET_APART.get(unicodedata.decomposition(character).partition(" ")[0], "{}")
    return form.format("".join(map(_plain, plain)))
