"""Takes labels and work off a numeric answer: `x1 = 2, x2 = 1 + 2 = 3` leaves `2; 3`."""

import re
from itertools import accumulate
from string import ascii_lowercase
from typing import NamedTuple

from quizgen.answers.grammar import HOLE
from quizgen.answers.phrases import CONCLUSION, Question, Tokens, has_second_thoughts, stem, tokens
from quizgen.answers.text import Unreadable
from quizgen.answers.vocabulary import (
    DENIALS,
    FILLERS,
    MEASURES,
    NUMBERED,
    ORDINALS,
    SMALL_WORDS,
    has_hedge,
    is_changing,
)

_RELATION = re.compile(
    r"[-=]+>|[=≈≃≅→←⇒]+|:-(?= )|[:~]|^(?:it'?s|(?:i|we) g[eo]t)\b"
    r"|\b(?:is|are|equals|gives|giving|makes|becomes|round(?:s|ed) to|to get|adds? up to)\b(?!\D*$)"
    r"|^\(?(?!x)[a-z]\)(?=\s)|^q\d+[a-z]?[).]?(?= [^=:])"  # the part's own letter or number
)
_BREAK = re.compile(
    r";| \| |\n(?!\s*[=≈])|(?<!\d),|,(?![-+]?[\d.])|\b(?:and|then)\b"
    r"|(?<=[\d%)])\. (?=[a-z])|(?<=\d) / (?=[a-z]{2,}\W+\d)"
)
# Where a step of the work may end.
STEP = re.compile(rf"(?:{_BREAK.pattern}|{CONCLUSION}|(?<=[a-z]{{3}})[.!] | -+ (?=[a-z]{{2}}))[ ,]*")
# After a value, a name and a relation start the next entry: `h1=2 h2=3`, `row 1: 4 5 row 2: 6 7`.
_NEXT_LABEL = re.compile(
    r"(?<=[\d%)\]]) +(?=(?!x |times )(?:\d(?=st|nd|rd|th))?[^\W\d]\w*+(?: [^\W\d]+)?(?: \d+)? ?[=:])"
)
# A number that is not part of a name, as those in w1 and layer_2 are.
_VALUE = rf"(?<![\w.])(?:[-+]?[$€£]?\.?\d|{HOLE})"
_STARTS_WITH_VALUE = re.compile(rf"[(\[ ]*(?:minus |negative )?{_VALUE}")
_BARE_LABEL = re.compile(rf"((?:[^\W\d][\w']*+(?:\([^()\d]*\))?\.? +)+?)(- )?(?=[(\[ ]*(?:minus |negative )?{_VALUE})")
_BEFORE_LABEL = re.compile(rf"({_VALUE}[\d.]*[%)\]]*) +(?=(?!x |and )[^\W\d](?:(?!and )[\w ])* {_VALUE})")  # a 2 b 3
_AFTER_LABEL = re.compile(r"(?<=[^\W\d]{3})(?<!minus)(?<!tive)(?<!times)(?<!about) +(?=-?\d)")  # 2 cats 3 dogs
_NAME = re.compile(r"\W*(?:[^\W\d]|\d+(?:st|nd|rd|th))")
_NUMBER_SAID = re.compile(r"\D*[\d.,]+\W*")  # "I got 17"
_SUM = re.compile(r"\(?\d[\d. ()]*+(?:[-+*×x/][\d. ()]++)+")
_REFERENCE = re.compile(rf"\b({NUMBERED}) (\d\d?)(?![\d%/]|[.,]\d)")
_COMPARISON = re.compile(r"[<>≤≥]|[-+±!/]$|\bat (?:least|most)\b")
_ONLY_NUMBERS = re.compile(r"[-+]?[\d.,\s%]+")
_ARITHMETIC = re.compile(r"[\d)] *[-+*×x÷/^·] *[-(.\d]|\([^()]*\d|√")
# After one of these, a number is an operand or a place on the sheet.
_NO_LABEL = r"relu|sigmoid|tanh|softmax|sin|cos|tan|abs|times|by|add|subtract|multiply|question|part|page|slide"
_PLACES = ORDINALS | {"top": 1, "left": 1, "middle": 2, "bottom": 3, "right": 3, "last": 99}
_SORTED = re.compile(r"\b(?:sort|rank|alphabetical|(?:in|de)creasing|(?:a|de)scending|reverse|\w+est (?:to|first))")
SEVERAL = "several numbers in one box"


class Bare(NamedTuple):
    text: str  # the values alone, in the order that the question asks for
    has_names: bool = False  # the entries were labelled, and the question does not show the labels' order
    as_listed: str = ""  # the values in the order typed, where that may yet be the order meant


class _Clause(NamedTuple):
    label: str  # before the value
    value: str
    steps: int

    @property
    def names(self) -> list[str]:
        return [word for word in tokens(self.label) if word.isalpha() and word not in FILLERS]


def with_references(text: str) -> str:
    """`layer 2` as `layer_2`, so that its number is not taken for a value."""
    return _REFERENCE.sub(r"\1_\2", text)


def without_work(text: str, count: int, question: Question) -> Bare:
    """`count` numbers were asked for."""
    if not re.search(r"[^\W\d]|[=>≈≃≅→←⇒:~∴]", text):
        return Bare(text)
    clauses = [_clause(part, count, question) for part in _parts(text, count)]
    has_work = any(clause.steps for clause in clauses)
    # Work after a bare value, as in `-2, 3 = 2, 3`, is work on the whole list.
    if has_work and not clauses[0].steps and len(clauses) != count:
        raise Unreadable(SEVERAL)
    groups = _groups(clauses, count)
    labels = [label for label, _ in groups]
    values = [re.sub(rf"\b({NUMBERED})_\d+|(?<= for )\w+\d\b", r"\1", value) for _, value in groups]
    # Joining the clauses would hide from the grammar what stood between them.
    listed = "; ".join(values) if has_work or re.search(r"_|\bthen\b", text) else text
    if count == 1 or len(set(labels)) < 2:
        return Bare(listed)
    if len(groups) < count and any(re.search(r"\bcol(?:umn)?(?![a-z])", label) for label in labels):
        raise Unreadable("given by columns, where rows were asked for")
    order, is_certain = _order(labels, question)
    if not order or order == sorted(order):
        return Bare(listed, has_names=not order)
    return Bare("; ".join(values[index] for index in order), as_listed="" if is_certain else listed)


def is_result(statement: str, work: str, question: Question) -> bool:
    """Whether a statement is the answer that the work before it leads to: `y = 4, loss = 16`."""
    is_concluded = bool(re.search(rf"(?:{CONCLUSION}|(?:[a-z=] .*|\.) then)\W*$", work))
    if has_second_thoughts(work) or (has_hedge(work) and not is_concluded):
        return False
    if not re.search(_VALUE, work):  # "it lands in leaf 1, 160"
        return is_concluded or (" " in work.strip() and not any(map(is_changing, re.findall(r"\w\w+", work))))
    earlier = {part: _clause(part, 1, question).names for part in _parts(work, 1)}
    last = _clause(statement, 1, question)
    # Of two named numbers, the answer is the one that was asked for.
    asked_before = [names for names in earlier.values() if is_asked(names, question)]
    if is_concluded:
        return not last.names or all(names == last.names for names in asked_before)
    if asked_before or is_asked(last.names, question):
        return not asked_before
    is_worked = all(names or not _NUMBER_SAID.fullmatch(part) for part, names in earlier.items())
    return last.steps > 0 and is_worked and not (last.names and any(earlier.values()))


def is_asked(words: list[str], question: Question) -> bool:
    return any(_positions((word,), question.asked) for word in words if word not in FILLERS)


def _parts(text: str, count: int) -> list[str]:
    """Split at the separators that are outside all brackets."""
    if first := _RELATION.search(_unwrapped(text)):
        text = _unwrapped(text)
        text = text[: first.end()] + _NEXT_LABEL.sub(";", text[first.end() :])
    elif count > 1 and not _STARTS_WITH_VALUE.match(text):
        text = _BEFORE_LABEL.sub(r"\1;", _unwrapped(text))
    elif count > 1 and not re.search(r"[,;\n]|\band\b", text):
        text = _AFTER_LABEL.sub(";", text)
    for gap in reversed(outside_brackets(_BREAK, text)):
        text = text[: gap.start()] + "\t" + text[gap.end() :]  # tidy text holds no tab
    return [part.strip() for part in text.split("\t") if part.strip()]


def _clause(text: str, count: int, question: Question) -> _Clause:
    *work, value = [step.strip() for step in _RELATION.split(text)]
    for step, relation in zip(work, _RELATION.findall(text), strict=True):
        if has_hedge(step) or _COMPARISON.search(re.sub(r"\(.*\)", "()", step)):
            raise Unreadable("words or signs that may change the meaning")
        is_pair = count > 1 and f"{step}: " in text  # each input with its result: "70: 0, 95: 1"
        if relation[0] in ":~" and _ONLY_NUMBERS.fullmatch(step) and not is_pair:
            raise Unreadable("a range, a ratio or a time")
    if work and _ONLY_NUMBERS.fullmatch(work[-1]):  # the answer came first: "16 is the loss after 2 steps"
        if count == 1 and _SUM.fullmatch(value):  # 16 = 15 + 1
            value = work[-1]
    elif (bare := _BARE_LABEL.match(value)) and _is_label(bare[0], count, question):
        work, value = [*work, bare[1].strip()], value[bare.end() :]
    names = [step for step in work if _NAME.match(step) and not _ARITHMETIC.search(step)]
    label = " ".join(names) if count == 1 else "".join(names[-1:])  # "scores: cat = 2" labels a cat
    return _Clause(label, value, len(work))


def _is_label(text: str, count: int, question: Question) -> bool:
    """Whether the words before a number only name it, as "total loss" does, and "half of" and "x -" do not."""
    words = [word for word in tokens(text) if word.isalpha()]
    last = next((word for word in reversed(words) if word not in SMALL_WORDS), "")
    odd = {word for word in words if word[1:] and (is_changing(word) or word in DENIALS) and word not in _PLACES}
    if re.fullmatch(_NO_LABEL, last) or last in odd or has_hedge(text) or not odd <= set(question.asked):
        return False
    is_known = any(word in FILLERS | MEASURES or word in question.words for word in words) or is_asked(words, question)
    return count > 1 or (is_known and not re.fullmatch(r"\w +- ", text))


def _groups(clauses: list[_Clause], count: int) -> list[tuple[str, str]]:
    """Each label with its values. Where every entry has a clause, the words after a number may be its label."""
    groups: list[tuple[str, str]] = []
    for clause in clauses:
        after = re.sub(rf"{_VALUE}[\d.,/]*", " ", clause.value) if len(clauses) == count else ""
        label = clause.label or " ".join(tokens(after) if re.search(r"[^\W\d]", after) else ())
        if groups and not label and not clause.steps and groups[-1][0]:
            groups[-1] = groups[-1][0], f"{groups[-1][1]}; {clause.value}"
        elif clause.value:
            groups.append((label, clause.value))
    return groups


def _order(labels: list[str], question: Question) -> tuple[list[int], bool]:
    """The labels' indices in the order that the question wants, if it shows one, and whether that is certain."""
    full = [tuple(word for word in tokens(label) if word.isalnum()) for label in labels]
    full = [tuple(word for word in name if word not in SMALL_WORDS) or name[-1:] for name in full]
    if len(set(full)) < len(full) or not all(full):
        return [], False
    names = [tuple(word for word in name if not all(word in other for other in full)) for name in full]
    is_lettered = "".join(sorted(map("".join, names))) in ascii_lowercase  # A, B, C or x, y
    ranks = [tuple(map(ord, "".join(name))) if is_lettered else _rank(name) for name in names]
    is_ranked = all(ranks) and len(set(ranks)) == len(ranks)
    # A question that wants the values sorted may name the labels in any order.
    is_plain = not _SORTED.search(question.text)
    is_stated = is_plain and bool(re.search(r"\bin (?:the|this|that) order", question.text))
    if order := _order_in(question.asked, full if is_ranked else names, by_initial=not is_lettered):
        return order, is_stated or (is_plain and bool(question.ask))
    if is_ranked:
        return sorted(range(len(labels)), key=ranks.__getitem__), False
    return _order_in(question.words, names, by_initial=False), is_stated


def _rank(name: Tokens) -> tuple[int, ...]:
    return tuple(_PLACES.get(word) or int(word) for word in name if word in _PLACES or word.isdecimal())


def _order_in(words: Tokens, names: list[Tokens], by_initial: bool) -> list[int]:
    """The order in which a text lists all the names: that of their first mentions, or of their last."""
    places = {index: found for index, name in enumerate(names) if (found := _positions(name, words, by_initial))}
    first = sorted((found[0], index) for index, found in places.items())
    last = sorted((found[-1], index) for index, found in places.items())
    # A name may also be mentioned alone. The list is where they all stand much closer together.
    spans = [mentions[-1][0] - mentions[0][0] if mentions else 0 for mentions in (first, last)]
    orders = [[i for _, i in each] for each, span in zip((first, last), spans, strict=True) if span <= 2 * min(spans)]
    if len(places) < len(names) and list(places) in orders:
        return []
    if len(places) < len(names) or orders[0] != orders[-1]:
        raise Unreadable("the labels may give another order")
    return orders[0]


def _positions(name: Tokens, words: Tokens, by_initial: bool = False) -> list[int]:
    """Where a text has the name, or else the words that it is short for: TP, or `by_initial` h for height."""
    stems, wanted = tuple(map(stem, words)), tuple(map(stem, name))
    found = [at for at in range(len(words)) if name and stems[at : at + len(name)] == wanted]
    if found or len(name) != 1 or not (1 if by_initial else 2) <= len(name[0]) <= 4:
        return found
    initials = "".join("-" if word in SMALL_WORDS or not word.isalpha() else word[0] for word in words)
    return [match.start() for match in re.finditer(re.escape(name[0]), initials)][-1:]


def outside_brackets(pattern: re.Pattern[str], text: str) -> list[re.Match[str]]:
    depths = list(accumulate(((character in "([{") - (character in ")]}") for character in text), initial=0))
    return [match for match in pattern.finditer(text) if depths[match.start()] <= 0]


def _unwrapped(text: str) -> str:
    """Without one pair of brackets around it all."""
    bare = text.rstrip(". ")
    is_wrapped = bare.startswith(("(", "[", "{")) and len(outside_brackets(re.compile("."), bare)) == 1
    return bare[1:].removesuffix({"(": ")", "[": "]", "{": "}"}[bare[0]]) if is_wrapped else text
