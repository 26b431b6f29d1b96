"""Tells a numeric answer from the work before it and the remarks after it.

A remark counts for nothing, unless it takes the answer back, changes it, or offers a rival.
"""

import re
from collections.abc import Container, Iterator

from quizgen.answers.labels import STEP, is_asked, outside_brackets
from quizgen.answers.phrases import CONCLUSION, REASON, Question, has_second_thoughts, without_chat
from quizgen.answers.text import Unreadable
from quizgen.answers.vocabulary import FILLERS, SMALL_WORDS, WORD, changing_word, factor_in, is_changing

MAX_CUTS = 6  # places at which a remark may start, and at which the work may end

_NUMBER = re.compile(r"(?<![\w.])\.?\d")  # the start of one that is not part of a name
_ASIDE = re.compile(r"(?<=[\w%)\]$€£.]) +\(((?:[^()]|\([^()]*\))*)\)(?=\s*(?:$|[,;.\n]|and\b))")
_REMARK = re.compile(
    rf"[,;.!?]+ |\n| -+ (?=[a-z])|(?<=[\d%]) ?~|(?<= )(?:{CONCLUSION}|over \d+ [a-z])"
    r"|(?<= )(?:as|after|when|with|using|from|for|at|where|by|is|are|but|or|aka|not|which|it'?s?)\b"
)
# A number that is no operand, and no step on the way to another.
_FREE_NUMBER = re.compile(
    r"(?<![\w.,/^*×+√])(?<![-+*×x/÷] )(?<!minus )(?<!negative )-?\.?\d++(?:[.,/]\d++)*+%?+(?! ?[-+*×x/÷^=≈→])"
)
_UNFINISHED = re.compile(
    r"[\s,;(]*(?:[-+*×x/^] ?\d+(?![\d.]| ?[-+*×x/])|(?:then )?(?:plus|minus|times|add|subtract|divide|multiply)\b)"
)
_GIVEN = r"(?:using|with|where|when|as|for) [a-z]\w? ?="  # using y = -2
_OFFER = r"\b(?:or|but|maybe|perhaps|possibly|could|might|should|unless|otherwise|then)\b"
# The words around a number that is compared with something, or went into the answer.
_USED_BEFORE = re.compile(
    r"(?:[<>≤≥]=?|\b(?:than|above|below|over|under|of|not|from|by|vs|nearly|almost|used|using|all|the|after|at|with|for"
    r"|between|\d and|(?:close|adds?|sums?|up|next|compared) to)) ?[$€£]?$"
)
_NO_NOUN = re.compile(r"\w+(?:ing|ed|ly)|without|after|before|if|when|once|now|instead|becomes|makes|about")
_USED_AFTER = re.compile(r" ?[<>≤≥]| (?:of|out of|vs|right|correct|(?:and|in) \d)")


def statements(text: str, count: int) -> Iterator[tuple[str, str, list[str]]]:
    """The ways to part a text into work, an answer and remarks, the likeliest first."""
    remarks: list[str] = []
    for aside in reversed(list(_ASIDE.finditer(text))):
        # In a list, brackets may also hold a row or an entry's label.
        is_remark = count == 1 or re.search(r"[^\W\d] |\d [^\W\d]|[\d ][-+*×] |\d[-+*×]\d|=", aside[1])
        if is_remark and _NUMBER.search(text[: aside.start()]):
            text, remarks = text[: aside.start()] + text[aside.end() :], [aside[0].strip(), *remarks]
    reason = re.search(rf"{REASON}|(?<=[\d%] ){_GIVEN}", text)
    if reason and _NUMBER.search(text[: reason.start()]):
        text, remarks = text[: reason.start()].rstrip(" ,;.(-"), [text[reason.start() :], *remarks]
    cuts = [cut.start() for cut in _REMARK.finditer(text) if re.search(r"\d", text[: cut.start()])]
    for end in [len(text), *reversed(cuts[-MAX_CUTS:])]:
        said, rest = (without_chat(text[:end].rstrip(" ,")), [text[end:]]) if text[end:] else (text, [])
        steps = [step.end() for step in outside_brackets(STEP, said)]
        # Commas part a list's entries too, so there only a word can end the work.
        starts = [start for start in steps if count == 1 or re.search(r"[a-z∴]{2}\W*$", said[:start])]
        for start in [0, *starts[-MAX_CUTS:]]:
            yield said[:start], said[start:], [*rest, *remarks]


def free_numbers(text: str) -> list[str]:
    return _FREE_NUMBER.findall(re.sub(r"\w\([^()]*\)", "", text))


def refuse_change(remark: str, unit: Container[str]) -> None:
    """A remark may be part of the number ("16, squared", "16 (in thousands)") or deny it ("16 is too big")."""
    if has_second_thoughts(remark) or _UNFINISHED.match(remark):
        raise Unreadable("more than a number")
    if _NUMBER.search(remark) or re.match(f"{REASON}|{CONCLUSION}", remark):
        return
    words = re.findall(WORD, remark)
    content = [word for word in words if word not in SMALL_WORDS and word not in ("sign", "but", "front", "which")]
    is_close = all(map(is_changing, content)) or words[0] == "is" or factor_in(remark.replace("%", ""))
    if is_close and (word := changing_word(remark, unit)):
        raise Unreadable(f"'{word}' may change the meaning")


def rivals(remark: str, count: int, question: Question) -> Iterator[str]:
    """The numbers in a remark that may be meant as the answer: all but those that it shows to be something else."""
    is_aside = remark.startswith("(")
    if is_aside and count > 1 and not re.search(rf"{_OFFER}|^\(+[-\d.]+,? -?\d", remark):  # it is no other list
        return
    remark = re.sub(r"(?<=\w)\([^()]*\)", "", remark)
    for number in _FREE_NUMBER.finditer(remark):
        before, after = remark[: number.start()], remark[number.end() :]
        clause = re.split(r"[,;\n(]|[.!?] ", before)[-1].lstrip()
        is_offered = re.search(_OFFER + r"[^\d,;(]{0,30}$", before)
        is_used = re.search(REASON, before) or _USED_BEFORE.search(clause) or _USED_AFTER.match(after)
        names = _names(clause, after, is_aside, is_given=number[0].lstrip("-") in question.words)
        is_another = any(not (_NO_NOUN.fullmatch(n) or n in FILLERS or is_asked([n], question)) for n in names)
        if is_offered or not (is_used or is_another):
            yield number[0]


def _names(before: str, after: str, is_aside: bool, is_given: bool) -> Iterator[str]:
    """The words that say what a number is. Outside brackets they must be clear, for it may be the final answer."""
    if (before or is_aside) and (noun := re.match(" ([a-z]{2,})", after)):  # "it got 1 wrong"
        yield noun[1]
    if name := re.search(r"([a-z]\w*)( is| was| ?[=:])? ?$", before):
        is_input = is_given or re.match(_GIVEN, before) or " was " in before
        if is_aside or (name[2] and is_input and "after" not in before):
            yield name[1]
