"""Finds the columns that say who a row is about, and tidies what is in them. For rosters and responses alike."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from functools import lru_cache

from quizgen.files.tables import Cells

Words = tuple[str, ...]

_EMAIL = re.compile(r"(?<![\w.%+'-])[\w.%+'-]+@[\w-]+(?:\.[\w-]+)*")
_ASCII_WORD = re.compile("[a-z0-9]+")
_UNACCENTED = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe", "'": None, "’": None})
_ASKING = r"(?:please )?(?:what is |whats |enter |type |write |select |choose )?(?:your |the )?"
_WHOSE = r"(?:(?:student|pupil|learner|child|participant)s? ?)?"
# A stored response's ID depends on which columns are read, so titles that only rosters have go in students/roster.py.
_TITLES = {
    "first name": r"(?:first|given|fore) ?(?:names?)?|prenom|vorname|voornaam|primeiro nome|nombres|имя",
    "last name": r"(?:last|family|sur) ?(?:names?)?|nom de famille|nachname|familienname|achternaam|apellidos?(?: s)?"
    r"|sobrenome|cognome|фамилия",
    "name": r"(?:(?:full|complete|display|first (?:and )?last) ?)?names?(?: ?\d| (?:and )?surname| of student)?"
    r"|last name first name|nom(?: complet| (?:et )?prenom)?|nombre(?: completo| y apellidos?)?|nome(?: completo)?"
    r"|naam|vor und nachname|фио|姓名|名字|氏名|名前|이름",
    "id": r"(?:(?:school|user|sis user|sis) ?)?id(?: ?(?:number|no))?|(?:roll|registration|admission) (?:number|no)"
    r"|roll|matricula|matricule|matrikelnummer|identifiant|学号",
    "code": r"(?:(?:worksheet|version|quiz|sheet|homework) )?code(?: (?:on|from|printed|at) .*)?|version|codigo",
    "email": r"(?:school |primary )?(?:e ?)?mails?(?: ?address(?:es)?)?(?: ?\d)?|e mail adresse|adresse e mail|courriel"
    r"|(?:direccion de )?correo(?: electronico)?|endereco de e ?mail",
    "username": r"user ?name|(?:sis )?login(?: id)?|nombre de usuario|nom dutilisateur|nome de usuario|nutzername",
}
_ROLES = {role: re.compile(f"{_ASKING}{_WHOSE}(?:{titles})") for role, titles in _TITLES.items()} | {
    "student": re.compile(r"(?:student|pupil|learner|child|participant|eleve|alumno|estudiante|aluno|schuler)s?"),
    "student number": re.compile(f"{_ASKING}(?:student|pupil) ?(?:number|no)"),
}
_NOT_THE_FAMILY = re.compile(r"\b(?:teacher|tutor|instructor|advis[eo]r|mentor|coach|partner)")


def folded(text: str) -> str:
    """Words without case, accents or punctuation, for comparing."""
    text = text.casefold()
    if text.isascii():  # the same, several times as fast
        return " ".join(_ASCII_WORD.findall(text.replace("'", "")))
    # Only the accents of European alphabets go: in other scripts, marks are vowels.
    text = re.sub("[\u0300-\u036f\u200b-\u200f\u2060\ufeff\xad]", "", unicodedata.normalize("NFKD", text))
    kept = (c if c.isalnum() or unicodedata.category(c)[0] == "M" else " " for c in text.translate(_UNACCENTED))
    return " ".join("".join(kept).split())


def name_words(name: str) -> Words:
    return tuple(folded(name).split()[:12])


def name_key(name: str) -> str:
    """The same in any order, case or accents. One with digits is a label such as 1-11, whose order and signs matter."""
    words = () if any(map(str.isdigit, name)) else name_words(name)
    return " ".join(sorted(words)) or name.casefold()


def tidy(text: str) -> str:
    """On one line, without invisible characters or spare spaces."""
    if not (text.isascii() and text.isprintable()):
        text = unicodedata.normalize("NFC", re.sub("[\0-\x08\u200b\u200e\u200f\u2060\ufeff]", "", text))
    return " ".join(text.split())


def emails_in(text: str) -> list[str]:
    if "@" not in text:
        return []
    text = re.sub(" ?@ ?", "@", tidy(text).lower())
    return [email.lstrip("'.") for email in _EMAIL.findall(text)]


@lru_cache(maxsize=4096)
def role_of(title: str) -> str:
    """What a column holds, by its title: a key of `_ROLES`, or nothing."""
    words = folded(re.split(r"(?<=\w)\s*[(?:\n]", title.strip()[:200])[0])
    role = "" if "@" in title else next((role for role, titles in _ROLES.items() if titles.fullmatch(words)), "")
    return "id" if role == "student number" or (not role and re.fullmatch(r"(?i)student ?#", title.strip())) else role


def person_columns(header: Cells, rows: Sequence[Cells], among: Iterable[int]) -> dict[str, list[int]]:
    """The columns of each role. One that is mostly addresses is an email column, whatever its language."""
    columns: dict[str, list[int]] = {}
    for index in among:
        role = role_of(header[index])
        if role in ("", "username") and not _NOT_THE_FAMILY.search(folded(header[index])):
            cells = [row[index] for row in rows[:200] if index < len(row) and row[index].strip()]
            if 2 * sum(bool(emails_in(cell)) for cell in cells) > len(cells):
                role = "email" if role else "other email"
        if role:
            columns.setdefault(role, []).append(index)
    # Beside one half of a name, "Nom" or "Name" is the other half.
    for half, other in (("first name", "last name"), ("last name", "first name")):
        if half in columns and other not in columns and "name" in columns:
            columns[other] = columns.pop("name")
    if "other email" in columns:
        columns.setdefault("email", []).extend(columns.pop("other email"))
    return columns


def full_name(first: str, last: str) -> str:
    """Joins two name columns, of which one may already hold the whole name."""
    if first.endswith(f" {last}") or last.startswith(f"{first} "):
        return max(first, last, key=len)
    return f"{first} {last}".strip()
