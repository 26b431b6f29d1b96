"""Where exports go, the form as a table, and the JSON bank."""

import json
from fractions import Fraction

import pytest
from click.testing import CliRunner
from python_calamine import CalamineWorkbook

import quizgen
from quizgen import QuizgenError
from quizgen.cli import main
from tests.support.classroom import DRAWN, FIXED, Classroom, read_csv, write_csv
from tests.support.google import Google
from tests.support.lms import groups

COURSE_EXAMPLES = """
[[question]]
type = "hinge-loss"
given = { weights = [3, 1], bias = 0, input = [2, -2], target = -3 }

[[question]]
type = "number"
text = "What is 1 ÷ 3?"
answer = "1 / 3"
places = 2
mistakes = { upside-down = { answer = "3", feedback = "Divide 1 by 3." } }

[[question]]
type = "choice"
text = "=1+1"
options = ["1/2", "=A1", "3"]
answer = "1/2"
"""


@pytest.fixture
def shared(tmp_path):
    return Classroom(tmp_path, COURSE_EXAMPLES, roster=None)


def test_the_command_writes_among_the_instructors_files_and_says_what_next(shared):
    result = CliRunner().invoke(main, ["export", str(shared.out), "--to", "forms-script"])
    assert result.exit_code == 0 and str(shared.out / "instructor" / "google-form.gs") in result.output
    assert "'quizgen grade' marks those" in result.output and 'answer_as = "choice"' in result.output


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--to moodel", "Did you mean 'moodle'"),
        ("--to json --answers-only", "--answers-only is for moodle and canvas"),
        ("--to moodle --max-mb 0", "not a size"),
        ("--to handout --send keys", "cannot be sent"),
        ("--to json -o {out}/instructor/record.json", "keeps that place"),
        ("--to json -o {out}/instructor/../Students/bank.json", "keeps that place"),
        ("--to json -o {out}/students", "keeps that place"),
        ("--to forms-csv -o {out}/instructor/key.csv", "keeps that place"),
        ("--to json -o {out}/results/feedback/bank.json", "keeps that place"),
    ],
)
def test_bad_input_gets_one_line_and_changes_nothing(shared, arguments, cause):
    before = shared.snapshot()
    result = CliRunner().invoke(
        main, ["export", str(shared.out), *(a.format(out=shared.out) for a in arguments.split())]
    )
    assert result.exit_code == 2 and cause in result.output and result.output.count("\n") == 1
    assert shared.snapshot() == before


def test_a_folder_without_a_quiz_is_refused_and_not_made(tmp_path):
    with pytest.raises(QuizgenError, match="no quiz was issued here"):
        quizgen.export(tmp_path / "out", "json")
    assert list(tmp_path.iterdir()) == []


def test_a_large_bank_is_numbered_after_the_name_given_and_old_parts_do_not_linger(tmp_path):
    room = Classroom(tmp_path, DRAWN, roster=None, versions=30)
    files = quizgen.export(room.out, "moodle", tmp_path / "week 1.xml", max_mb=0.008).files
    assert len(files) > 1 and [file.name for file in files] == [f"week 1-{n + 1}.xml" for n in range(len(files))]
    assert all(file.stat().st_size <= 8000 for file in files)
    assert "not part of this export" in quizgen.export(room.out, "moodle", tmp_path / "week 1.xml").notices[-1]
    quizgen.export(room.out, "moodle", max_mb=0.008)
    quizgen.export(room.out, "moodle")
    assert [file.name for file in room.out.glob("instructor/moodle*")] == ["moodle.xml"]


def test_an_export_that_she_edited_is_kept(shared):
    (file,) = quizgen.export(shared.out, "json").files
    file.write_text("mine", encoding="utf-8")
    assert "had your edits" in quizgen.export(shared.out, "json").notices[-1]
    assert file.with_name("bank.edited-1.json").read_text(encoding="utf-8") == "mine"


def test_with_one_version_the_table_holds_the_questions_their_answers_and_points(shared):
    rows = read_csv(shared.out / "instructor/google-form.csv")
    assert [(row["Question"][:4], row["Type"], row["Correct Answer"], row["Points"]) for row in rows] == [
        ("Name", "Short answer", "", "0"),
        ("Q1a.", "Short answer", "4", "1"),
        ("Q1b.", "Short answer", "13", "1"),
        ("Q2. ", "Short answer", "0.33", "1"),
        ("Q3. ", "Multiple choice", "1/2", "1"),
    ]
    assert "inputs 2, −2; their weights 3, 1; and bias 0" in rows[1]["Description"]
    assert rows[4]["Description"].startswith("'=1+1")
    assert {rows[4][title] for title in ("Option Start", "Option 2", "Option End")} == {"1/2", "'=A1", "3"}
    answers = [[row["Question"] for row in rows], [row["Correct Answer"] or "Ada" for row in rows]]
    shared.grade(write_csv(shared.home / "responses.csv", answers))
    assert shared.scores() == {"Ada": "4 graded"}


def test_with_many_versions_the_table_is_an_answer_form_without_keys(tmp_path):
    rows = read_csv(Classroom(tmp_path, COURSE_EXAMPLES).out / "instructor/google-form.csv")
    assert [row["Question"].split(".")[0] for row in rows] == ["Name", "Code", "Q1a", "Q1b", "Q2", "Q3"]
    assert [row["Required"] for row in rows] == ["TRUE"] * 2 + ["FALSE"] * 4
    assert not any(row["Correct Answer"] for row in rows) and rows[4]["Description"] == "Round to 2 decimal places."


def test_the_workbook_keeps_text_as_text(shared):
    (file,) = quizgen.export(shared.out, "forms-csv", shared.home / "form.XLSX").files
    with file.open("rb") as opened:
        *_, last = CalamineWorkbook.from_filelike(opened).get_sheet_by_index(0).to_python()
    assert last[2].startswith("=1+1") and set(last[4:7]) == {"1/2", "=A1", "3"} and last[7:] == ["1/2", 1]


def bank_of(room):
    return json.loads(quizgen.export(room.out, "json").files[0].read_bytes())


def test_the_bank_has_exact_keys_intervals_and_mistakes(shared):
    _, third, choice = (question["versions"][0]["fields"][0] for question in bank_of(shared)["questions"])
    assert (third["answer"], third["key"], third["places"]) == ("0.33", ["1/3"], 2)
    assert Fraction(third["low"][0]) < Fraction("0.33") < Fraction(third["high"][0]) < Fraction("0.34")
    assert third["mistakes"] == [{"name": "upside-down", "gives": ["3"], "feedback": "Divide 1 by 3."}]
    assert [choice["options"][index] for index in choice["key"]] == ["1/2"]


def test_the_bank_has_every_version_and_nothing_of_the_students_or_the_seed(tmp_path):
    room = Classroom(tmp_path, DRAWN, seed="a-secret-seed")
    bank = bank_of(room)
    versions = bank["questions"][0]["versions"]
    assert {version["code"]: [version["fields"][0]["answer"]] for version in versions} == room.keys
    assert not any(word in json.dumps(bank) for word in ("a-secret-seed", "Lovelace", "example.edu"))


def test_a_key_that_she_corrected_is_exported_as_corrected(tmp_path):
    room = Classroom(tmp_path, FIXED, roster=None)
    room.correct(key={"Q1": "17"})
    room.correct(drop=["Q2"])
    exported = quizgen.export(room.out, "forms-csv")
    assert read_csv(exported.files[0])[1]["Correct Answer"] == "17"
    assert "keys of Q1 are as you corrected" in exported.notices[-2] and "Q2" in exported.notices[-1]


@pytest.mark.parametrize("versions", [1, 3])
def test_every_form_says_which_quiz_it_is_at_the_end_of_its_first_answer_box(tmp_path, versions):
    room = Classroom(tmp_path, DRAWN + f'title = "{"Long " * 30}"\n' + FIXED, roster=None, versions=versions)
    tag = f"(quiz {room.record.quiz_codes[-1]})"
    google = Google().paste(quizgen.export(room.out, "forms-script").files[0])
    google.run("makeForm")
    tables = room.out / "instructor/google-form.csv", quizgen.export(room.out, "forms-csv", tmp_path / "f.csv").files[0]
    forms = [[row["Question"] for row in read_csv(table)] for table in tables]
    for titles in (*forms, [box["title"] for box in google.boxes.values()]):
        (tagged,) = [title for title in titles if "(quiz" in title]
        assert tagged.startswith("Q1. ") and tagged.endswith(f" {tag}")
    for target in ("moodle", "canvas"):
        asked = [each for group in groups(room.record, target, answers_only=True).values() for each in group]
        assert [tag in each.text for each in asked[:3]] == [False, True, False]
        assert f"<p>Q1 (from your worksheet) {tag}</p>" in asked[1].text
