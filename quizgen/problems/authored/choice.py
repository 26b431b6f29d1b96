import re
from collections.abc import Iterator
from functools import partial
from typing import Annotated, Any

from msgspec import Meta
from msgspec.structs import replace

from quizgen.answers import LETTERS
from quizgen.core.authoring.expressions import Scope
from quizgen.core.authoring.prose import Filling, plain_text
from quizgen.core.errors import QuizgenError
from quizgen.core.rng import Rng
from quizgen.problems.authored._base import Authored, Given, blaming
from quizgen.problems.authored._options import TextAnswer, listed, require_distinct, written
from quizgen.solver.work import Work


class Options(TextAnswer, frozen=True, kw_only=True):
    options: Annotated[tuple[Any, ...], Meta(min_length=2, max_length=len(LETTERS))]
    select_all: bool = False  # say "choose all that apply" even though only one is right
    shuffle: bool = False  # another order in each version

    @property
    def texts(self) -> list[str]:
        with blaming("options"):
            return [written(option, self.decimal) for option in self.options]

    def in_order(self, g: Given) -> list[str]:
        texts = self.texts
        return [texts[index] for index in g.order] or texts

    def shown(self) -> Iterator[tuple[str, str]]:
        yield from super().shown()
        yield from (("options", text) for text in self.texts)


class Choice(Authored[Options]):
    """Your own multiple-choice question. One option may be right, or several."""

    name = "choice"
    title = "Multiple choice"
    example = {
        "text": "A model scores {{ a }}% on its training set and {{ b }}% on its test set. What best describes it?",
        "draw": {"a": {"from": 95, "to": 99}, "gap": [1, 2, 3, 30, 35, 40], "b": "a - gap"},
        "options": ["It overfits", "It generalizes well"],
        "answer": "{{ 'It overfits' if gap > 10 else 'It generalizes well' }}",
        "shuffle": True,
        "solution": "It loses {{ gap }} points on new data. A wide gap is the sign of overfitting.",
    }

    def is_random(self, o: Options) -> bool:
        return o.shuffle or super().is_random(o)

    def draw(self, rng: Rng, o: Options) -> Given:
        given = super().draw(rng, o)
        return replace(given, order=rng.shuffled(range(len(o.options)))) if o.shuffle else given

    def ask(self, g: Given, o: Options, work: Work, scope: Scope, filling: Filling) -> None:
        texts = [plain_text(text, filling) for text in o.texts]
        order = g.order or tuple(range(len(texts)))
        if sorted(order) != list(range(len(texts))):
            raise ValueError("'order' must hold each option's place once, counted from 0")
        work.prefer(not o.draw or len(set(texts)) == len(texts), "two options read the same")
        chosen: dict[str, set[int]] = {}
        try:
            with blaming("options"):
                require_distinct(texts)
            for key, answer in o.answers():
                with blaming(key):
                    chosen.setdefault(key, set()).add(order.index(_option_named(plain_text(answer, filling), texts)))
        except ValueError as error:
            raise QuizgenError(f"{error}.") from None
        right = sorted(chosen.pop("answer"))
        if not o.draw and len({tuple(sorted(each)) for each in (right, *chosen.values())}) <= len(chosen):
            raise QuizgenError("'mistakes': one names the right option, or the same as another. Give each its own.")
        mistakes = {name: partial(sorted, chosen[f"mistakes.{name}.answer"]) for name in o.mistakes}
        select_all = o.select_all or len(listed(o.answer)) > 1
        work.choose("answer", [texts[index] for index in order], right, mistakes=mistakes, select_all=select_all)


def _option_named(answer: str, options: list[str]) -> int:
    def loose(text: str) -> str:
        return text.casefold().replace("−", "-")

    by_text = [index for index, text in enumerate(options) if text == answer]
    by_text = by_text or [index for index, text in enumerate(options) if loose(text) == loose(answer)]
    letter = re.fullmatch(r"\(?([A-Za-z])[.)]?", answer)
    by_letter = [index for index in range(len(options)) if letter and LETTERS[index] == letter[1].upper()]
    found = sorted({*by_text, *by_letter})
    if len(found) > 1:
        letters = " or ".join(f'"({LETTERS[index]})"' for index in found)
        raise ValueError(f"{answer!r} could mean more than one option. Give its place as {letters}")
    if not found:
        last = LETTERS[len(options) - 1]
        raise ValueError(f"{answer[:60]!r} is not one of the options. Copy its text, or give its letter, A to {last}")
    return found[0]
