"""Building again mends the author's text where the release that issued it had rendered it wrongly."""

import pytest
from msgspec.structs import replace

import quizgen
from quizgen.issuing.edits import questions_to_reword
from quizgen.presenting import environment, markdown, wording
from quizgen.registry import Registry
from tests.support.commands import write_quiz

TEXT = "text = '''|what|value|\n|-|-|\n|$P(free|spam)$|0.6|'''"


@pytest.fixture
def issue_wrongly(tmp_path, monkeypatch):
    def forget_templates():
        environment._environment.cache_clear()
        wording._module.cache_clear()

    def issue(quiz):
        with monkeypatch.context() as patch:
            patch.setattr(markdown, "markdown", lambda text, filling=None: "lost" if "|" in text else text)
            forget_templates()
            record = quizgen.build(quiz, tmp_path / "out", versions=3, seed=1, pdf=False).record
        forget_templates()
        return record

    return issue


def items(record):
    return [item for version in record.versions for item in version.items()]


@pytest.mark.parametrize(
    "question",
    [
        f"type = 'number'\n{TEXT}\ndraw.n = {{ from = 1, to = 99 }}\nanswer = 'n / 7'",
        f"type = 'choice'\n{TEXT}\noptions = ['$x^2$', 'b', 'c']\nanswer = 'A'\nshuffle = true",
        "type = 'concept'\nbank = 'bank.toml'",
    ],
)
def test_only_the_text_changes_and_only_once(tmp_path, issue_wrongly, question):
    (tmp_path / "bank.toml").write_text(f"[[question]]\n{TEXT}\nanswer = 'a'\nwrong = ['b', 'c', 'd']")
    quiz = write_quiz(tmp_path, question, "type = 'accuracy'")
    before = issue_wrongly(quiz)
    after = quizgen.build(quiz, tmp_path / "out", pdf=False).record
    assert [item.prompt for item in items(before)[::2]] == ["lost"] * 3
    assert all(">0.6<" in item.prompt and ">0.6<" in item.solution for item in items(after)[::2])
    for old, new in zip(items(before), items(after), strict=True):
        assert replace(new, prompt=old.prompt, solution=old.solution) == old
    assert not questions_to_reword(after, after, Registry(()))


def test_issued_text_that_cannot_be_rendered_today_stays_and_stops_nothing(tmp_path, issue_wrongly):
    bank = tmp_path / "bank.toml"
    bank.write_text("[[question]]\ntext = 'So $$ x = 1'\nanswer = 'a'\nwrong = ['b', 'c', 'd']")
    quiz = write_quiz(tmp_path, "type = 'concept'\nbank = 'bank.toml'", f"type = 'open'\n{TEXT}")
    before = issue_wrongly(quiz)
    bank.write_text(bank.read_text().replace("So $$ x = 1", "Another"))
    after = quizgen.build(quiz, tmp_path / "out", pdf=False).record
    assert items(after)[::2] == items(before)[::2]
    assert all(">0.6<" in item.prompt for item in items(after)[1::2])
