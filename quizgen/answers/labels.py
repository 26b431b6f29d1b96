"""Takes labels and work off a numeric answer: `x1 = 2, x2 = 1 + 2 = 3` leaves `2; 3`."""

import re
from itertools import pairwise
from typing import NamedTuple

from quizgen.answers.grammar import HOLE
from quizgen.answers.phrases import CONCLUSION, Question, Tokens, stem, tokens
from quizgen.answers.text import Unreadable
from quizgen.answers.vocabulary import FILLERS, MEASURES, NUMBERED, ORDINALS, SMALL_WORDS, has_hedge, is_changing

_RELATION = re.compile(
    r"[-=]+>|[=≈≃≅→←⇒]+|:-(?= )|[:~]|^(?:it'?s|(?:i|we) g[eo]t)\b"
    r"|\b(?:is|are|equals|gives|giving|makes|becomes|round(?:s|ed) to|to get|adds? up to)\b(?!\D*$)"
    r"|^\(?(?!x)[a-z]\)(?=\s)|^q\d+[a-z]?[).]?(?= [^=:])"  # the part's own letter or number
)
_BREAK = re.compile(
    r"[(\[{]|[)\]}]|;| \| |\n(?!\s*[=≈])|(?<!\d),|,(?![-+]?[\d.])|(?<=[\d%)])\. (?=[a-z])"
    rf"|\b(?:and|then)\b|(?P<so>{CONCLUSION})"
)
# After a value, a name and a relation start the next entry: `h1=2 h2=3`, `row 1: 4 5 row 2: 6 7`.
_NEXT_LABEL = re.compile(
    r"(?<=[\d%)\]]) +(?=(?!x |times )(?:\d(?=st|nd|rd|th))?[^\W\d]\w*+(?: [^\W\d]+)?(?: \d+)? ?[=:])"
)
# A number that is not part of a name, as those in w1 and layer_2 are.
_VALUE = rf"(?<![\w.])(?:[-+]?[$€£]?\.?\d|{HOLE})"
_STARTS_WITH_VALUE = re.compile(rf"[(\[ ]*(?:minus |negative )?{_VALUE}")
_BARE_LABEL = re.compile(rf"((?:[^\W\d][\w']*+(?:\([^()\d]*\))?\.? +)+?)(- )?(?=[(\[ ]*(?:minus |negative )?{_VALUE})")
_REFERENCE = re.compile(rf"\b({NUMBERED}) (\d\d?)(?![\d%/]|[.,]\d)")
_COMPARISON = re.compile(r"[<>≤≥]|[-+±!/]$|\bat (?:least|most)\b")
_ONLY_NUMBERS = re.compile(r"[-+]?[\d.,\s%]+")
_ARITHMETIC = re.compile(r"[\d)] *[-+*×x÷/^·] *[-(.\d]|\([^()]*\d|√")
# After one of these, a number is an operand or a place on the sheet.
_NO_LABEL = r"relu|sigmoid|tanh|softmax|sin|cos|tan|abs|times|by|add|subtract|multiply|question|part|page|slide"
_PLACES = ORDINALS | {"top": 1, "left": 1, "middle": 2, "bottom": 3, "right": 3, "last": 99}
_SORTED = re.compile(r"\b(?:sort|rank|alphabetical|(?:in|de)creasing|(?:a|de)scending|reverse|\w+est (?:to|first))")
_SEVERAL = "several numbers in one box"


class Bare(NamedTuple):
    text: str  # the values alone, in the order that the question asks for
    steps: int = 0  # labels and steps of work that were taken off
    has_names: bool = False  # the entries were labelled, and the question does not show the labels' order
    as_listed: str = ""  # the values in the order typed, where that may yet be the order meant


class _Clause(NamedTuple):
    label: str  # before the value
    value: str
    steps: int
    is_conclusion: bool  # it comes after "so"


def with_references(text: str) -> str:
    """`layer 2` as `layer_2`, so that its number is not taken for a value."""
    return _REFERENCE.sub(r"\1_\2", text)


def without_work(text: str, count: int, question: Question, loosely: bool) -> Bare:
    """`count` numbers were asked for. `loosely`, a label needs no sign after it: `boot 0.064`."""
    if not re.search(r"[^\W\d]|[=>≈≃≅→←⇒:~∴]", text):
        return Bare(text)
    clauses = [_clause(part, so, count, question, loosely) for part, so in _parts(text, count, loosely)]
    while len(clauses) > 1 and _is_preamble(clauses[0]):
        clauses, text = clauses[1:], ""
    if count == 1 and len(clauses) > 1 and _is_result(clauses, question):
        clauses = clauses[-1:]
    if any(clause.is_conclusion for clause in clauses[1:]) or (
        any(c.steps for c in clauses) and _is_late(clauses, count)
    ):
        raise Unreadable(_SEVERAL)
    steps = sum(clause.steps for clause in clauses)
    groups = _groups(clauses, count)
    values = [re.sub(rf"\b({NUMBERED})_\d+", r"\1", value) for _, value in groups]
    # Joining the clauses would hide from the grammar what stood between them.
    is_as_typed = bool(text) and not steps and not re.search(rf"_|{CONCLUSION}|\bthen\b", text)
    listed = text if is_as_typed else "; ".join(values)
    if count == 1 or len(groups) < 2:
        return Bare(listed, steps)
    if len(groups) < count and any(re.search(r"\bcol(?:umn)?(?![a-z])", label) for label, _ in groups):
        raise Unreadable("given by columns, where rows were asked for")
    order, is_certain = _order([label for label, _ in groups], question)
    if order in (None, list(range(len(groups)))):
        return Bare(listed, steps, has_names=order is None and len({label for label, _ in groups}) > 1)
    return Bare("; ".join(values[index] for index in order or ()), steps, as_listed="" if is_certain else listed)


def _parts(text: str, count: int, loosely: bool) -> list[tuple[str, bool]]:
    """Split at the separators that are outside all brackets, each with whether it follows "so"."""
    if first := _RELATION.search(_unwrapped(text)):
        text = _unwrapped(text)
        text = text[: first.end()] + _NEXT_LABEL.sub(";", text[first.end() :])
    elif count > 1 and _STARTS_WITH_VALUE.match(text):  # 2 cats 3 dogs
        if not re.search(r"[,;\n]|\band\b", text):
            text = re.sub(r"(?<=[^\W\d]{3})(?<!minus)(?<!tive)(?<!times)(?<!about) +(?=-?\d)", ";", text)
    elif count > 1 and loosely:  # cats 2 dogs 3
        text = re.sub(
            rf"({_VALUE}[\d.]*[%)\]]*) +(?=(?!x |and )[^\W\d](?:(?!and )[\w ])* {_VALUE})", r"\1;", _unwrapped(text)
        )
    parts, start, depth, so = [], 0, 0, False
    for match in _BREAK.finditer(text):
        if match[0] in "([{":
            depth += 1
        elif match[0] in ")]}":
            depth = max(depth - 1, 0)
        elif not depth:
            if part := text[start : match.start()].strip():
                parts.append((part, so))
            is_so = bool(match["so"]) or (match[0] == "then" and count == 1)  # a list goes on with "then"
            start, so = match.end(), is_so or (so and not part)
    return [*parts, (text[start:].strip(), so)] if text[start:].strip() else parts


def _clause(text: str, is_conclusion: bool, count: int, question: Question, loosely: bool) -> _Clause:
    *work, value = [step.strip() for step in _RELATION.split(text)]
    for step, relation in zip(work, _RELATION.findall(text), strict=True):
        if has_hedge(step) or _COMPARISON.search(re.sub(r"\(.*\)", "()", step)):
            raise Unreadable("words or signs that may change the meaning")
        is_pair = count > 1 and f"{step}: " in text  # each input with its result: "70: 0, 95: 1"
        if relation[0] in ":~" and _ONLY_NUMBERS.fullmatch(step) and not is_pair:
            raise Unreadable("a range, a ratio or a time")
    if (
        count == 1
        and work
        and _ONLY_NUMBERS.fullmatch(work[-1])
        and re.fullmatch(r"\(?\d[\d. ()]*(?:[-+*×x][\d. ()]+)+", value)
    ):
        work[-1], value = value, work[-1]  # 16 = 15 + 1
    # In "16 is the loss after 2 steps" the answer came first.
    is_predicate = bool(work) and bool(_ONLY_NUMBERS.fullmatch(work[-1]))
    if loosely and not is_predicate and (bare := _BARE_LABEL.match(value)) and _is_label(bare, count, question):
        work, value = [*work, bare[1].strip()], value[bare.end() :]
    names = [
        step for step in work if re.match(r"\W*(?:[^\W\d]|\d+(?:st|nd|rd|th))", step) and not _ARITHMETIC.search(step)
    ]
    label = " ".join(names) if count == 1 else "".join(names[-1:])  # "scores: cat = 2" labels a cat
    return _Clause(label, value, len(work), is_conclusion)


def _is_label(bare: re.Match[str], count: int, question: Question) -> bool:
    """Whether the words before a number only name it, as "total loss" does and "half of" does not."""
    words = [word for word in tokens(bare[1]) if word.isalpha()]
    last = next((word for word in reversed(words) if word not in SMALL_WORDS), "")
    if re.fullmatch(_NO_LABEL, last) or (len(last) > 1 and is_changing(last) and last not in _PLACES):
        return False
    if bare[2] and len(bare[1].strip()) == 1 and count == 1:  # x - 3
        return False
    odd = [word for word in words if len(word) > 1 and is_changing(word) and word not in _PLACES]
    if has_hedge(bare[1]) or not set(odd) <= set(question.asked):
        return False
    return (
        count > 1
        or any(word in FILLERS | MEASURES or word in question.words for word in words)
        or _is_asked(words, question)
    )


def _is_asked(words: list[str], question: Question) -> bool:
    return any(_positions((word,), question.asked) for word in words if word not in FILLERS)


def _is_result(clauses: list[_Clause], question: Question) -> bool:
    """Whether the last of several clauses is the answer, and the others are work: `y = 4, loss = 16`."""
    *earlier, last = clauses
    if not re.search(_VALUE, last.value) or any(has_hedge(c.value) and not last.is_conclusion for c in earlier):
        return False
    names = [[word for word in tokens(c.label) if word.isalpha() and word not in FILLERS] for c in clauses]
    if not names[-1]:
        return last.is_conclusion or (last.steps > 0 and not any(_is_bare(clause) for clause in earlier))
    asked_before = [name for name in names[:-1] if _is_asked(name, question)]
    if last.is_conclusion:
        return all(name == names[-1] for name in asked_before)
    return _is_asked(names[-1], question) and not asked_before


def _is_preamble(clause: _Clause) -> bool:
    """Whether a clause has only words, which cannot bear on a number after them: "it lands in leaf 1, 160"."""
    words = tokens(clause.value)
    is_harmless = all(word.isalnum() and not (word[1:] and is_changing(word)) for word in words)
    return " " in clause.value and is_harmless and not clause.steps and not re.search(_VALUE, clause.value)


def _is_bare(clause: _Clause) -> bool:
    return not clause.steps and bool(_ONLY_NUMBERS.fullmatch(clause.value))


def _is_late(clauses: list[_Clause], count: int) -> bool:
    """Whether work follows a bare value, as in `-2, 3 = 2, 3`. Of `32 high, width 36` each part is an entry."""
    return not clauses[0].steps and (len(clauses) != count or not re.search(r"[^\W\d]", clauses[0].value))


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


def _order(labels: list[str], question: Question) -> tuple[list[int] | None, bool]:
    """The labels' indices in the order that the question wants, if it shows one, and whether that is certain."""
    full = [tuple(word for word in tokens(label) if word.isalnum()) for label in labels]
    full = [tuple(word for word in name if word not in SMALL_WORDS) or name[-1:] for name in full]
    if len(set(full)) < len(full) or not all(full):
        return None, False
    shared = {word for word in full[0] if word.isalpha() and all(word in name for name in full)}
    names = [tuple(word for word in name if word not in shared) for name in full]
    numbers = [
        [_PLACES.get(word) or int(word) for word in name if word in _PLACES or word.isdecimal()] for name in full
    ]
    is_numbered = all(numbers) and len(set(map(tuple, numbers))) == len(numbers)
    # A question that wants the values sorted may name the labels in any order.
    is_plain = not _SORTED.search(question.text)
    is_stated = is_plain and bool(re.search(r"\bin (?:the|this|that) order", question.text))
    if order := _order_in(question.asked, full if is_numbered else names, by_initial=True):
        return order, is_stated or (is_plain and bool(question.ask))
    if is_numbered and all(one < other for one, other in pairwise(numbers)):
        return list(range(len(labels))), True
    if is_numbered and all(len(name) == len(places) for name, places in zip(names, numbers, strict=True)):
        if not any(stem(word) in map(stem, question.asked + question.words) for word in shared) and set(
            _PLACES
        ).isdisjoint(names[0]):
            raise Unreadable("the labels are not in order")
        return sorted(range(len(labels)), key=numbers.__getitem__), False
    letters = [name[0] for name in names if len(name) == 1 and len(name[0]) == 1]
    if len(letters) == len(names) and "".join(sorted(letters)) in "abcdefghijklmnopqrstuvwxyz":
        if letters != sorted(letters):
            raise Unreadable("the labels are not in order")
        return None, False
    return _order_in(question.words, names, by_initial=False), is_stated


def _order_in(words: Tokens, names: list[Tokens], by_initial: bool) -> list[int] | None:
    """The order in which a text lists all the names, if it lists them in only one."""
    places = [_positions(name, words, by_initial) for name in names]
    seen = [index for _, index in sorted((at, index) for index, found in enumerate(places) for at in found)]
    listed = [index for index, found in enumerate(places) if found]
    # A name that is also mentioned alone can pass for the start or the end of a list, so look from both ends.
    orders = {*_runs(seen, len(listed)), *(run[::-1] for run in _runs(seen[::-1], len(listed)))}
    if len(listed) == len(names) and len(orders) == 1:
        return list(orders.pop())
    if len(listed) > 1 and orders and tuple(listed) not in orders:
        raise Unreadable("the labels may give another order")
    return None


def _runs(seen: list[int], length: int) -> list[tuple[int, ...]]:
    runs, at = [], 0
    while length and at + length <= len(seen):
        if len(set(run := seen[at : at + length])) == length:
            runs.append(tuple(run))
            at += length - 1
        at += 1
    return runs


def _positions(name: Tokens, words: Tokens, by_initial: bool = False) -> list[int]:
    """Where a text has the name, or else the words that it is short for: TP, or `by_initial` h for height."""
    stems, wanted = tuple(map(stem, words)), tuple(map(stem, name))
    found = [at for at in range(len(words)) if name and stems[at : at + len(name)] == wanted]
    if found or len(name) != 1 or not (1 if by_initial else 2) <= len(name[0]) <= 4:
        return found
    initials = "".join("-" if word in SMALL_WORDS or not word.isalpha() else word[0] for word in words)
    return [match.start() for match in re.finditer(re.escape(name[0]), initials)]


def _unwrapped(text: str) -> str:
    """Without one pair of brackets around it all."""
    depth = 0
    for index, character in enumerate(text):
        depth += (character in "([{") - (character in ")]}")
        if depth <= 0:
            return text[1:index] if index and not text[index + 1 :].strip(". ") else text
    return text
