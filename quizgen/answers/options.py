"""Reads which options were chosen: by letter, by text or both, alone or in a sentence."""

import re
from functools import cached_property
from itertools import pairwise

from quizgen.answers.base import Reading, Readings, Wording
from quizgen.answers.choice import LETTERS, ChoiceField
from quizgen.answers.notation import NUMBERS, in_digits, without_markup
from quizgen.answers.phrases import (
    CONCLUSION,
    MAX_PROSE,
    REASON,
    Question,
    Tokens,
    cuts,
    has_second_thoughts,
    is_another_term,
    is_slip,
    spelling,
    stem,
    tokens,
    without_chat,
    without_opening,
)
from quizgen.answers.quantities import bare_number
from quizgen.answers.text import Unreadable, refuse_spreadsheet_error, tidy
from quizgen.answers.vocabulary import (
    ALIKE,
    DENIALS,
    FILLERS,
    MEASURES,
    ORDINALS,
    SMALL_WORDS,
    SORTS,
    SYNONYMS,
    is_changing,
)
from quizgen.core.exact import DecimalMark

Way = tuple[int, ...]  # the indices of the options that a text may name

MAX_PIECES = 60

_NAMED = r"(?:(?:option|choice|letter|answer|ans)\b[ :=]*)?"
_LETTER = re.compile(rf"{_NAMED}[(\[\"']?([a-z])[)\]\"'.:!]*", re.IGNORECASE)
_LETTER_AND_TEXT = re.compile(rf"{_NAMED}[(\[]?([a-z])(?:[)\].:]+| [-=] | )\s*(\S.*)", re.IGNORECASE | re.DOTALL)
_SEPARATOR = re.compile(r"\s*(?:(?:[;,&+/\n]|\band\b)\s*)+|(?<=\b[a-z][ ).]) *(?=\(?[a-z]\b)", re.IGNORECASE)
_LOOK_ALIKES = str.maketrans("АВСЕасеΑΒΕ", "ABCEaceABE")
_ORDINAL = "|".join(ORDINALS)
_PLACE = re.compile(
    rf"(?:(?:option|choice|answer|number|no\.|#) ?)?(\d\d?)\.?|({_ORDINAL}|last)(?: one| option| choice)?"
)
_CONCLUDED = re.compile(
    rf"(?is)(?:.*\S\s*(?:{CONCLUSION}|[-=]>|→|⇒)[ ,]*"  # it is a number, so regression
    rf"|(?:{REASON}|as\b).*, "  # since it is a number, regression
    r"|.+ is .+?(?:[,;]|,? and) (?=.+ is ))(.+)"  # B is the discriminator and A is the generator
)
_DESCRIBED = re.compile(r"([^,(]+)(?:, | \()([^,()]{2,})\)?")  # "The S-shaped one, tanh", "survives (positive)"
_COMPARISONS = {"<": r"(?:less|fewer|smaller|lower) than|under|below", ">": r"(?:more|greater|higher) than|over|above"}
_HIGH, _LOW = "high|bigg|larg|great|most|more|furth", "low|small|few|least|less"
_RANKING = re.compile(f"{_HIGH}|{_LOW}|wors|bad|oppos|both")
_HAS = "(?:(?:has|gets|got|is) )?(?:the |a )?"
# What a remark may claim of an option, and the words of a question that asks for the opposite.
_CONTRARIES = [(f"{_HAS}(?:{_LOW})", _HIGH), (f"{_HAS}(?:{_HIGH})", _LOW), ("wins|won|beat|is better", "loss|wors")]
# An option may be shortened, but not by leaving out one of these: "is fooled by" is not "fools".
_SIGNS = frozenset(["<", ">", "≤", "≥", "!=", "+", "*", "/", "^", "by", "from"])
_OFFERS = frozenset(["or", "maybe", "perhaps", "possibly", "could", "might", "also", "but", "both", "either", "unless"])


def read_options(text: str, field: ChoiceField, decimal: DecimalMark, wording: Wording) -> Readings:
    if not field.select_all and (index := _plainly_named(text, field.options)) is not None:
        return Readings((Reading((index,)),))
    text = re.sub(r"\s+", lambda gap: "\n" if "\n" in gap[0] else " ", text)
    options = _Options(field, decimal, Question(field.ask, wording))
    ways = options.chosen(text) or options.chosen_in_sentence(text)
    if not ways:
        refuse_spreadsheet_error(text)
        raise Unreadable("not one of the options")
    first, *others = [Reading(tuple(sorted(set(way)))) for way in ways]
    is_hedged = len(first.values) > 1 and not field.select_all and not set(first.values).isdisjoint(field.right)
    return Readings((first,), tuple(others), "several options, where one was asked for" if is_hedged else "")


def _plainly_named(text: str, options: tuple[str, ...]) -> int | None:
    """As most answers are typed: an option's text, or a letter where no option could be taken for one."""
    if len(text) > 3:
        return options.index(text) if text in options else None
    if not re.fullmatch("[A-Za-z]", text) or any(re.search(r"(?i)\b[a-z]\W*$", option) for option in options):
        return None
    return index if (index := LETTERS.index(text.upper())) < len(options) else None


class _Options:
    def __init__(self, field: ChoiceField, decimal: DecimalMark, question: Question) -> None:
        self._field, self._decimal, self._question = field, decimal, question
        self._texts = [" ".join(tidy(option).split()) for option in field.options]
        self._words = list(map(tokens, self._texts))

    # An answer that is nothing but options.

    def chosen(self, text: str) -> list[Way]:
        """The sets of options that the text may name, the likeliest first."""
        if not text:
            return []
        pieces = [tidy(piece) for piece in text.split("; ")]
        if text not in self._texts and all(piece in self._texts for piece in pieces):  # as a form joins its ticks
            return [tuple(map(self._texts.index, pieces)), *self._several(text, roughly=False)]
        for roughly in (False, True):
            if named := self._named_by(text, roughly):
                return [(index,) for index in named]
            if ways := self._several(text, roughly):
                return ways
        return []

    def _named_by(self, text: str, roughly: bool) -> list[int]:
        """The one option meant, then any other that could be. An option's own text comes before a letter."""
        said = without_opening(text)
        found = self._by_text(text) or self._by_text(said)
        if letter := _LETTER.fullmatch(said.translate(_LOOK_ALIKES)):
            name = letter[1].upper()
            called = [i for i, option in enumerate(self._texts) if option == name or option.endswith(" " + name)]
            is_own = found and (len(text) == 1 or text in self._texts)
            found = found + self._by_letter(name) if is_own else self._by_letter(name) + found + called
        elif not found and (both := _LETTER_AND_TEXT.fullmatch(text)) and (lettered := self._by_letter(both[1])):
            named = self._roughly(both[2]) if roughly else self._by_text(both[2])
            if named == lettered:
                return named
            if named and not re.match("(?i)[ai] [a-z]", text):  # "a rabbit" has no letter
                return []
        return self._roughly(said) if roughly and not found else list(dict.fromkeys(found))

    def _several(self, text: str, roughly: bool) -> list[Way]:
        """The ways to cut the text into options, fewest cuts first. An option may hold separators itself."""
        text = text.strip("[]{} .;,") if text[0] in "[{" else text.rstrip(" ;,")
        if re.fullmatch("[A-Z]+|[a-z]+", text) and len(set(text)) == len(text):  # letters run together
            chosen = [index for letter in text for index in self._by_letter(letter)]
            is_word = text.islower() and chosen != sorted(chosen)
            return [tuple(chosen)] if len(chosen) == len(text) and not is_word else []
        gaps = [match.span() for match in _SEPARATOR.finditer(text)]
        if len(gaps) > MAX_PIECES + sum(len(_SEPARATOR.findall(option)) for option in self._texts):
            return []
        starts, ends = [0, *(end for _, end in gaps)], [*(start for start, _ in gaps), len(text)]
        longest = max(map(len, self._texts)) + 20
        ways: list[list[Way]] = [[()]]  # by the number of pieces used
        for last, end in enumerate(ends):
            reached = [
                (*way, index)
                for first in range(last + 1)
                if ways[first] and 0 < end - starts[first] <= longest
                for index in self._named_by(text[starts[first] : end].strip(), roughly)
                for way in ways[first]
            ]
            ways.append(sorted(dict.fromkeys(reached), key=len)[:8])
        return ways[-1]

    def _by_letter(self, letter: str) -> list[int]:
        return [index] if 0 <= (index := LETTERS.find(letter.upper())) < len(self._texts) else []

    def _by_text(self, text: str) -> list[int]:
        text = " ".join(text.split())
        if text in self._texts:
            return [self._texts.index(text)]
        typed = spelling(tokens(text))
        return _only([index for index, words in enumerate(self._words) if typed and spelling(words) == typed])

    def _roughly(self, text: str) -> list[int]:
        """As the same number written another way, by its place, or in some of its words."""
        if len(text) > MAX_PROSE + max(map(len, self._texts)):
            return []
        return (
            self._by_text(text) or self._by_value(text) or self._by_number(text.lower()) or self._by_words(text.lower())
        )

    def _by_value(self, text: str) -> list[int]:
        if (value := bare_number(text, self._decimal)) is None:
            return []
        nouns = {word for word in tokens(in_digits(text.lower())) if word.isalpha() and not self._is_padding(word)}
        values = [[bare_number(each, self._decimal) for each in (own, own.removesuffix("%"))] for own in self._texts]
        nouns -= {"minus", "negative"}
        return _only([i for i, words in enumerate(self._words) if value in values[i] and nouns <= set(words)])

    def _by_number(self, text: str) -> list[int]:
        """`3` or `the third one`: an option called "input 3", or the one in third place."""
        if not (place := _PLACE.fullmatch(text)):
            return []
        number = int(place[1]) if place[1] else ORDINALS.get(place[2], len(self._texts))
        called = [i for i, own in enumerate(self._texts) if re.fullmatch(rf"(?:[^\W\d]+ ){{1,2}}{number}", own)]
        placed = [number - 1] if 0 < number <= len(self._texts) else []
        if called and placed and called != placed:
            raise Unreadable("the number may be an option's name or its place")
        if called:
            return _only(called)
        if place[2]:
            return [] if any(place[2] in words for words in self._words) else placed
        # Options are lettered, so a bare number may well be a value, a class's label, or 1 for yes.
        is_value = any(re.search(r"\d", each) or bare_number(each, self._decimal) is not None for each in self._texts)
        is_label = text.isdecimal() and (text in self._question.words or (number == 1 and len(self._texts) == 2))
        return [] if is_value or is_label else placed

    # An option in other words.

    @cached_property
    def _names(self) -> list[list[Tokens]]:
        """For each option, its own words and then its other names."""
        own = [_content(words) for words in self._words]
        names = []
        for index, words in enumerate(own):
            taken = {word for other in own[:index] + own[index + 1 :] for word in other} - set(words)
            # "linear" is no name for identity beside an option "linear regression".
            names.append([words, *(name for name in _other_names(words) if not set(name) <= taken)])
        return names

    @cached_property
    def _vocabulary(self) -> set[str]:
        return {word for names in self._names for word in names[0]}

    @cached_property
    def _pairs(self) -> dict[str, str]:
        """Other ways to write two words of an option: "kmeans", "input three", "third input"."""
        pairs: dict[str, str] = {}
        for one, other in (pair for words in self._words for pair in pairwise(words) if "".join(pair).isalnum()):
            spellings = [f"{one} {word}" for word, number in NUMBERS.items() if str(number) == other]
            spellings += [f"{word} {one}" for word, number in ORDINALS.items() if str(number) == other]
            if one.isalpha():
                pairs |= dict.fromkeys([one + other, *spellings], f"{one} {other}")
        return pairs

    def _by_words(self, text: str) -> list[int]:
        """The one option that has the typed words in their order, but for those that any answer might have."""
        if len(tokens(text)) > 3 and " ".join(tokens(text)) in " ".join(self._question.asked):  # the question, copied
            return []
        if ("no",) in self._words and re.search(r"\bno (?!is\b|it|i\b|the|that)[a-z]", text):  # "no answer" is not No
            return []
        typed = _content(tokens(self._in_our_terms(text)))
        said = [word for word in typed if not self._is_padding(word) or (word == "a" and word not in self._vocabulary)]
        if len(said) == 1 < len(typed) and re.fullmatch("[a-z]", said[0]):  # "B is the generator"
            return self._named_by(said[0], roughly=False)
        if re.search(r"\b(?:is|was|it) (?:right|correct|out)\W*$", text):  # the option, or the network that it names?
            return []
        whole = [i for i, names in enumerate(self._names) if any(self._is_whole(typed, name) for name in names)]
        if whole:
            return _only(whole)
        partly = {index: found for index, names in enumerate(self._names) if (found := self._places(typed, names[0]))}
        return [index for index in _only(list(partly)) if self._is_enough(self._names[index][0], partly[index])]

    def _in_our_terms(self, text: str) -> str:
        """With signs, numbers and code written as the options write them."""
        text = re.sub(r"-+>|→|(?<=[a-z])\([xz]\)$", " ", text)
        text = re.sub(r"\b(do|does|did|is|are|was)n'?t\b", r"\1 not", text)
        for sign, words in _COMPARISONS.items():
            if sign in self._vocabulary:
                text = re.sub(rf"\b(?:{words})\b", sign, text)
        for said, own in self._pairs.items():
            if said in text:
                text = re.sub(rf"\b{said}\b", own, text)
        return text if "=" in self._vocabulary else re.sub("(?<![<>!])=|looks like|#", " is ", text)

    def _is_padding(self, word: str) -> bool:
        if word in DENIALS or word in self._vocabulary:
            return False
        return word in FILLERS or word in SORTS or stem(word) in map(stem, self._question.asked)

    def _is_whole(self, typed: Tokens, name: Tokens) -> bool:
        if typed[:-1] == name != () and len(name[-1]) > 2 and (sort := typed[-1]) not in self._vocabulary:
            # A noun of the story only says what sort of thing it is: "spam email".
            return self._is_padding(sort) or (sort.isalpha() and sort in self._question.words and not _is_loaded(sort))
        return len(self._places(typed, name)) == len(name) > 0

    def _places(self, typed: Tokens, name: Tokens) -> list[int]:
        """Where a name has the typed words, in their order; nowhere, if it lacks one that matters."""
        found: list[int] = []
        for word in typed:
            rest = range(found[-1] + 1 if found else 0, len(name))
            if (at := next((at for at in rest if self._is_same_word(word, name[at])), None)) is not None:
                found.append(at)
            elif not self._is_padding(word):
                return []
        return found

    def _is_enough(self, name: Tokens, found: list[int]) -> bool:
        """Whether some words of a name, given by their places in it, can stand for it all."""
        is_sentence = sum(map(str.isalpha, name)) > 3
        if found == [0] and name[0] in ("yes", "no", "true", "false"):  # "No, because it is too small"
            return is_sentence or name[0] == "yes"
        left_out = {word for at, word in enumerate(name) if at not in found}
        skipped = left_out & set(name[found[0] : found[-1]])
        # "examples" is not "too few examples", nor "mean" "mean and variance".
        nearby = left_out & set(name[max(found[0] - 1, 0) : found[-1] + 2])
        denials = left_out & DENIALS & set(name[: found[-1]])
        if denials or any(map(_is_loaded, nearby)) or left_out & {"and", "-"} or skipped & _SIGNS:
            return False
        telling = {name[at] for at in found if re.fullmatch(r"[^\W\d]{3,}", name[at])} - FILLERS
        if is_sentence and len(telling) == 1:
            return telling.isdisjoint(self._question.words) and not any(map(_is_loaded, left_out))
        if is_sentence:  # words of the question might have come from anywhere
            return not telling.issubset(self._question.asked)
        # Neither "mean error" nor "error" is mean squared error.
        return not any(word.isalpha() for word in skipped - FILLERS) and not MEASURES.issuperset(telling)

    def _is_same_word(self, typed: str, own: str) -> bool:
        if typed == own or typed in self._vocabulary or not own.isalpha():
            return typed == own
        # "reg" is regression cut short, but "tan" is not tanh.
        is_cut_short = own.startswith(typed) and 3 <= len(typed) <= len(own) - 2 and typed not in DENIALS
        is_alike = any(typed in row and own in row for row in ALIKE)
        if stem(typed) == stem(own) or is_alike or (is_cut_short and typed not in self._question.asked):
            return True
        return is_slip((typed,), (own,)) and not is_another_term((typed,), (own,), self._question)

    # An answer with more said around it.

    def chosen_in_sentence(self, text: str) -> list[Way]:
        """`B because it is lower`, `it is a number, so regression`. Any option mentioned besides is possible too."""
        if len(text) > MAX_PROSE + max(map(len, self._texts)):
            return []
        text = re.sub(r"(?i)^(neither) [\w ]+ nor [\w ]+", r"\1", without_chat(without_markup(text)))
        if ways := self.chosen(text):
            return ways
        concluded = _CONCLUDED.fullmatch(text)
        last = self.chosen(without_chat(concluded[1])) if concluded else []
        for answer, remark in cuts(text):
            if remark[0] == "," and answer.lower() in (*ORDINALS, "last"):  # "First, I found the mean"
                continue
            if ways := self.chosen(without_chat(answer)):
                if (last and last[0] != ways[0]) or self._is_at_odds(ways[0], remark):
                    raise Unreadable("it may name more than one option")
                return ways + [(index,) for index, _ in self._mentions(remark)]
        described = _DESCRIBED.fullmatch(text)
        if last or not described or self._mentions(described[1]) or has_second_thoughts(text):
            return last
        if any(_is_loaded(word) for word in tokens(described[1]) if word != "one"):
            return []
        return self.chosen(described[2])

    def _mentions(self, remark: str) -> list[tuple[int, Tokens]]:
        """The options named in a remark and not denied, each with the words before it."""
        words = _content(tokens(remark))
        mentions = []
        for index, names in enumerate(self._names):
            for name in filter(None, (*names, (LETTERS[index].lower(),))):
                for at in range(len(words)):
                    is_denied = not (DENIALS - _OFFERS).isdisjoint(words[max(at - 2, 0) : at])
                    if words[at : at + len(name)] == name and not is_denied:
                        mentions.append((index, words[:at]))
        return mentions

    def _is_at_odds(self, way: Way, remark: str) -> bool:
        """Whether a remark names, offers or completes another option than those before it."""
        opening = rf"(?i)^[\s,;:.!?()=>→-]*(?<!-(?=\d))(?:{REASON}|as\b|no\b)?"
        said = without_chat(re.sub(opening, "", remark).lstrip().rstrip(" \n)."))
        if len(said) == 1 and said.isalpha() and not self.chosen(said):  # a letter that no option has
            return True
        if any(not set(other) <= set(way) for other in self._quoted(said)) or self._is_off_topic(way, said):
            return True
        others = [before for index, before in self._mentions(remark) if index not in way]
        adds = self._field.select_all or re.search(r"(?i)\b(?:also|both|as well|too\W*$)", remark)
        if others and (adds or any(not _OFFERS.isdisjoint(before) for before in others)):
            return True
        # "Dense(1), with a sigmoid" is the longer option.
        own = {word for index in way for word in self._names[index][0]}
        longer = {word for names in self._names if own < set(names[0]) for word in names[0]} - own - FILLERS
        words = _content(tokens(remark))
        return any(word in longer and DENIALS.isdisjoint(words[:at]) for at, word in enumerate(words))

    def _is_off_topic(self, way: Way, said: str) -> bool:
        """`It has the lowest loss`, where the highest was asked for; `A (discriminator)`, where the generator was."""
        asked = " ".join(self._question.asked)
        if any(re.match(claim, said) and re.search(wanted, asked) for claim, wanted in _CONTRARIES):
            return True
        role = _content(tokens(re.split(r"[,;]", said)[0]))
        is_role = len(role) == 1 and len(role[0]) > 1 and not self._is_padding(role[0])
        return is_role and role[0] in self._question.words and bool(re.search(r" [A-Z]$", self._texts[way[0]]))

    def _quoted(self, said: str) -> list[Way]:
        """The options that a remark gives in full. A value that no option has counts as another one."""
        if re.search("[a-z] ", said) or bare_number(said, self._decimal) is None:
            return self.chosen(said)[:1]
        are_values = all(bare_number(option, self._decimal) is not None for option in self._texts)
        return [tuple(self._by_value(said)) or (-1,)] if are_values else []


def _only(indices: list[int]) -> list[int]:
    return indices if len(indices) == 1 else []


def _is_loaded(word: str) -> bool:
    """Whether a word beside an option may deny, change or rank it."""
    return len(word) > 1 and (word in DENIALS or is_changing(word) or bool(_RANKING.match(word)))


def _content(words: Tokens) -> Tokens:
    """Without the small words. An "a" that no noun follows is a letter, as in "Model A is"."""
    return tuple(
        word
        for word, following in zip(words, (*words[1:], "is"), strict=False)
        if word not in SMALL_WORDS or (word == "a" and following in ("is", "or", "and"))
    )


def _other_names(words: Tokens) -> list[Tokens]:
    names = []
    for row in SYNONYMS:
        known = [_content(tokens(name.replace("=", " "))) for name in row]
        if words in known:
            names += known
    if words and all(word.isalpha() and len(word) > 2 for word in words):
        names.append(("".join(word[0] for word in words),))  # RL, or R where no option is lettered R
    if len(words) > 2 and set(words) <= {"0", "1"}:
        names.append(("".join(words),))  # one-hot, run together
    if len(words) == 3 and words[1] in _COMPARISONS:
        names.append((*words[1:], words[0]))  # "under 3 bedrooms"
    return names
