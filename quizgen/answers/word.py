"""An answer that is a word or a short phrase."""

from typing import Self

from msgspec.structs import replace

from quizgen.answers.base import BaseField, Reading, Readings, Values, Wording
from quizgen.answers.phrases import is_another_term, is_slip, overlaps, spelling, tokens, without_opening
from quizgen.answers.text import folded, refuse_spreadsheet_error, tidy
from quizgen.core.exact import DecimalMark


class WordField(BaseField, kw_only=True, frozen=True, tag="word"):
    accepted: tuple[str, ...]
    mistakes: dict[str, tuple[str, ...]] = {}
    exact: bool = False  # no leniency

    def key_text(self, decimal: DecimalMark = "point") -> str:
        return self.accepted[0]

    def text(self, values: Values, decimal: DecimalMark = "point") -> str:
        return str(values[0])

    def accepts(self, values: Values) -> bool:
        return values[0] in self.accepted

    def _keyed(self, text: str, decimal: DecimalMark) -> Self:
        self.read(text, decimal)
        return replace(self, accepted=(text,), mistakes={})

    def _is_mistaken(self, values: Values) -> bool:
        return not any(map(self.is_right, values))

    def read(self, text: str, decimal: DecimalMark, wording: Wording = str) -> Readings:
        """The one value is the field's own spelling that was meant, or else the text as typed, in lower case."""
        known = [*self.accepted, *(word for words in self.mistakes.values() for word in words)]
        if as_written := [word for word in known if tidy(word) == text]:
            return Readings((Reading((as_written[0],)),))
        refuse_spreadsheet_error(text)
        targets = {word: tokens(tidy(word)) for word in known}
        forms = [form for form in (tokens(text), tokens(without_opening(text))) if form]
        for form in forms:
            if same := [word for word, target in targets.items() if spelling(form) == spelling(target)]:
                return Readings((Reading((same[0],)),))
        unknown = (Reading((" ".join(folded(text).split()),)),)
        for form in forms:
            near = [word for word, target in targets.items() if is_slip(form, target)]
            if len({word in self.accepted for word in near}) > 1:
                return Readings(unknown, doubt="as near to a wrong word as to the right one")
            if near and near[0] in self.accepted and is_another_term(form, targets[near[0]], wording):
                return Readings(unknown, doubt="one slip from the key, but a word in its own right")
            if near:
                return Readings((Reading((near[0],)),))
        is_related = any(overlaps(form, targets[word]) for form in forms for word in self.accepted)
        return Readings(unknown, doubt="the key with more or less to it" if is_related else "")
