from quizgen.core.authoring.expressions import Scope
from quizgen.core.authoring.prose import Filling, filled
from quizgen.core.errors import QuizgenError
from quizgen.problems.authored._base import Authored, Given
from quizgen.problems.authored._options import TextAnswer
from quizgen.solver.work import Work


class WordOptions(TextAnswer, frozen=True, kw_only=True):
    exact: bool = False  # case, spacing and spelling must be the key's


class Word(Authored[WordOptions]):
    """Your own question, answered with a word or a short phrase. `answer` lists the accepted spellings."""

    name = "word"
    title = "Short answer"
    example = {
        "text": "What is one full pass through the training set called?",
        "answer": ["epoch", "training epoch"],
        "mistakes": {"batch": {"answer": "batch", "feedback": "A batch is the part of the set used for one update."}},
    }

    def ask(self, g: Given, o: WordOptions, work: Work, scope: Scope, filling: Filling) -> None:
        words: dict[str, list[str]] = {}
        for key, answer in o.answers():
            words.setdefault(key, []).append(" ".join(filled(answer, filling).split()))
        accepted = words["answer"]
        if not all(accepted):
            raise QuizgenError("'answer' comes out empty. Give each drawn word some letters.")
        compared = str if o.exact else str.casefold
        right = set(map(compared, accepted))
        mistakes = {
            name: wrong
            for name in o.mistakes
            if (wrong := [word for word in words[f"mistakes.{name}.answer"] if compared(word) not in right])
        }
        if not o.draw and len(mistakes) < len(o.mistakes):
            raise QuizgenError("'mistakes': one names an accepted answer. Take it out of one list or the other.")
        work.word("answer", accepted, mistakes=mistakes, exact=o.exact)
