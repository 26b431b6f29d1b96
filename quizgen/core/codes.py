"""Version codes, such as K7M4XP.

Letter, digit, letter is never a number or a date to a spreadsheet, and without vowels it spells nothing. The last
character is a weighted sum modulo a prime, so one wrong character, or two neighbours swapped, is never a valid code.
"""

import unicodedata

_LETTERS, _DIGITS = "CDFHJKMNPRTVWXY", "23456789"
ALPHABET = _DIGITS + _LETTERS
_PLACES = (_LETTERS, _DIGITS, _LETTERS, ALPHABET, ALPHABET)
_LOOK_ALIKES = str.maketrans("ZSGBUOQ0АСНКМРТХУ", "2568VDDDACHKMPTXY")


def make_code(number: int) -> str:
    body = ""
    for characters in _PLACES:
        number, index = divmod(number, len(characters))
        body += characters[index]
    return body + _check_character(body)


def tidy_code(typed: str) -> str:
    """Without case, spaces, punctuation or look-alike characters."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", typed).upper())).translate(_LOOK_ALIKES)


def _check_character(body: str) -> str:
    return ALPHABET[sum(weight * ALPHABET.index(c) for weight, c in enumerate(body, 2)) % len(ALPHABET)]
