import zipfile
from datetime import date

import pytest
import xlsxwriter

from quizgen import QuizgenError
from quizgen.core import workers
from quizgen.publishing.results import current_results
from quizgen.responses.received import Received
from quizgen.responses.submissions import read_submissions
from tests.support.classroom import DRAWN, Classroom

PLAIN = 'email,Q1,Q2\nada@example.edu,16,"0.5, 2.5"\n'
DOWNLOAD = (
    '"Horodateur","Nom d\'utilisateur","Score total","Q1. Carré ","Q1. Carré  [Score]","Q1. Carré  [Commentaires]",'
    '"Q2","Q2 [Score]","Q2 [Commentaires]"\n'
    '"2027/01/22 3:51:20 PM UTC+1","ada@example.edu","0.00 / 4","16","0.00 / 2","","0.5, 2.5","-- / 2",""'
)
SHEET = (
    'Timestamp,Score,Q1. Carré,Q2,Email Address\r\n,,,,\r\n1/22/2027 15:51:20,0 / 4,16,"0.5, 2.5",ada@example.edu\r\n'
)


@pytest.fixture
def room(tmp_path):
    return Classroom(tmp_path, versions=1)


@pytest.mark.parametrize(
    "text",
    [
        PLAIN,
        DOWNLOAD,
        SHEET,
        "Homework 4;;\n\nq2;Comments; Question 1 ;What is your name?\n0.5 2.5;none;16;Ada Lovelace\n;;;\n",
        "ID,Start time,Completion time,Email,Name,Total points,Name2,Q1,Points - Q1,Feedback - Q1,Q2,Points - Q2\n"
        "34,7/27/26 19:06:23,7/27/26 19:17:10,anonymous,,4,Ada Lovelace,16,0,,0.5 2.5,0\n",
        "Student ID,Q1,Q1 score,Q2,Q3. How hard was it?\n12,16,0,0.5 2.5,easy\n",
        "First name,Last name,Q1,Q2,Q1,Q2\nAda,Lovelace,,,16,0.5 2.5\n",
    ],
)
def test_every_kind_of_download_gives_the_same_score(room, text):
    room.grade(text)
    assert room.scores() == {"Ada": "4 graded"}


def test_the_result_files_have_the_promised_columns_and_everyone_has_a_row(room):
    result = room.grade('name,Q1,Q2\nAda Lovelace, =1+1,"0.5, 9"\n')
    scores, code = room.table("scores"), room.codes["Ada"]
    assert list(scores[0]) == [
        "student",
        "name",
        "email",
        "code",
        "score",
        "max_score",
        "percent",
        "status",
        "Q1",
        "Q2",
    ]
    assert list(scores[0].values())[3:] == [code, "1", "4", "25", "review", "0", "1"]
    assert [(row["score"], row["status"]) for row in scores[1:]] == [("", "missing")] * 3
    assert [list(row.values()) for row in room.table("answers")] == [
        ["ada@example.edu", code, "Q1", "' =1+1", "16", "review", "", "0", "2"],
        ["ada@example.edu", code, "Q2", "0.5, 9", "0.5, 2.5", "partial", "", "1", "2"],
    ]
    assert "Missing: Ben Okafor; Cleo Okafor; José Núñez." in result.lines


def test_a_row_counts_once_in_the_zip_the_sheet_and_a_workbook_that_damaged_it(room):
    with zipfile.ZipFile(room.home / "Homework.csv.zip", "w") as archive:
        archive.writestr("Homework.csv", DOWNLOAD)
    with xlsxwriter.Workbook(room.home / "sheet.xlsx") as book:
        book.add_worksheet("Notes").write(0, 0, "Remember Q1")
        sheet = book.add_worksheet("Form Responses 1")
        sheet.write_row(0, 0, ["Timestamp", "Email", "Q1", "Q2"])
        sheet.write_row(1, 0, ["1/22/2027 15:51:20", "ada@example.edu", 16, "#ERROR!"])
    for file in (room.home / "Homework.csv.zip", SHEET, room.home / "sheet.xlsx"):
        room.grade(file)
    assert room.outcomes() == ["counted", "duplicate", "duplicate"]
    assert room.scores() == {"Ada": "4 graded"}


def test_a_second_file_adds_to_the_first_even_after_both_are_deleted_and_can_be_forgotten(room):
    first, second = room.file(PLAIN), room.file("name,Q1,Q2\nBen Okafor,16,\n")
    for path in (first, second):
        room.grade(path)
        path.unlink()
    room.grade()
    assert room.scores() == {"Ada": "4 graded", "Ben": "2 graded"}
    room.grade(forget=first)
    assert room.scores() == {"Ben": "2 graded"}
    assert len(list((room.out / "instructor/received").iterdir())) == 1


def test_a_mended_file_replaces_its_earlier_self(room):
    room.grade(room.file("name,Q1,Q2\nAda Lovelace,61,\n", "paper.csv"))
    mended = room.file("name,Q1,Q2\nAda Lovelace,16,\n", "paper.csv")
    room.grade(mended, forget=mended)
    assert room.scores() == {"Ada": "2 graded"}


def test_a_hand_made_form_is_mapped_once_and_the_map_is_remembered(room):
    header = "Who are you?,What is four squared?,What is four squared? [Score],Halves\n"
    room.grade(header + "Ada Lovelace,16,0,\n", columns={"name": "Who are you?", "q1": "what is four", "Q2": "Halves"})
    room.grade(header + "Ben Okafor,16,0,0.5 2.5\n")
    room.grade("name,Q1,Other\nCleo Okafor,16,0.5 2.5\n", columns={"Q2": "#3"})
    assert room.scores() == {"Ada": "2 graded", "Ben": "4 graded", "Cleo": "4 graded"}


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("name,Q1\nAda,16\n", {}, r"responses2\.csv: no column for Q2.*--map"),
        ("a,b\n1,2\n", {}, "no column title starts with a field"),
        ("", {}, "no column title starts with a field"),
        ("Q1,Q2\n1,2\n", {}, "no column says who answered"),
        ("name,Q1,Q1,Q2\nAda,1,2,3\n", {}, "columns 2 and 3 both answer Q1"),
        ("name,code,Q1,Q2\nAda Lovelace,K7M4XP,16,1\n", {}, "belong to another quiz"),
        ("name,Q1,Q2,Q3\nAda Lovelace,3,7 8,1\nBen Okafor,3,7 8,1\n", {}, "another quiz's file"),
        ("name,Q1,Q2,Q3\nAda Lovelace,3,7 8,1\n", {}, "another quiz's file"),
        ("name,Q1,Q2,Q3\nAda Lovelace,16,7 8,1\nBen Okafor,3,7 8,1\n", {}, "another quiz's file"),
        ("name,Q1. Hinge loss,Q2. Pooling\nAda Lovelace,3,7 8\nBen Okafor,3,7 8\n", {}, "another quiz's file"),
        ("name,Q1 [Score],Q1 [Feedback],Q2\nAda,2,,1\n", {}, "no column for Q1"),
        ("name,score,max_score,status,Q1,Q2\nAda,4,4,graded,2,2\n", {}, "scores, not responses"),
        (PLAIN, {"columns": {"Q9": "x"}}, "no field 'Q9'"),
        (PLAIN, {"columns": {"Q1": "nowhere"}}, "no one column is titled 'nowhere'"),
        (PLAIN, {"forget": "other.csv"}, "no such file was given"),
    ],
)
def test_bad_input_is_refused_and_changes_nothing(room, text, options, message):
    room.grade(PLAIN)
    before = room.snapshot()
    with pytest.raises(QuizgenError, match=message):
        room.grade(text, **options)
    assert room.snapshot() == before


def test_a_class_that_did_badly_on_a_form_titled_with_the_questions_is_graded(room):
    room.grade("name,Q1. What is 4 × 4?,Q2. Halve 1 and 5.\nAda Lovelace,3,7 8\nBen Okafor,3,7 8\n")
    assert room.scores() == {"Ada": "0 graded", "Ben": "0 graded"}


def test_without_a_roster_several_versions_need_a_column_of_codes(tmp_path):
    room = Classroom(tmp_path, DRAWN, roster=None, versions=2)
    code, (key,) = next(iter(room.keys.items()))
    responses = f"name,Which one?,Q1\nAda,{code},{key}\n"
    with pytest.raises(QuizgenError, match=r"which version.*--map"):
        room.grade(responses)
    room.grade(responses, columns={"code": "Which one?"})
    assert room.scores() == {"Ada": "2 graded"}


def test_force_takes_a_file_that_only_looks_like_another_quizs(room):
    room.grade("name,Q1,Q2,Q3\nAda Lovelace,3,7 8,1\nBen Okafor,3,7 8,1\n", force=True)
    assert room.scores() == {"Ada": "0 graded", "Ben": "0 graded"}


def test_a_huge_cell_or_shifted_cells_go_to_review_and_spoil_nothing_else(room):
    room.grade(f"name,Q1,Q2\nAda Lovelace,16{' ' * 10**6}7,0.5 2.5\nBen Okafor,16,0.5, 2.5\nCleo Okafor,16\n")
    assert room.scores() == {"Ada": "2 review", "Ben": "review", "Cleo": "2 graded"}


def test_untouched_rows_of_the_template_are_missing_students_who_can_still_hand_in(tmp_path):
    room = Classroom(tmp_path, DRAWN)
    room.grade(room.out / "instructor/responses-template.csv")
    assert (room.scores(), room.outcomes()) == ({}, ["empty"] * 4)
    room.grade(f"name,Q1\nAda Lovelace,{room.key('Ada')}\n")
    assert room.scores() == {"Ada": "2 graded"}


def test_a_large_class_is_marked_by_spawned_workers_under_the_same_rulings(tmp_path, monkeypatch):
    monkeypatch.setattr(workers, "start_method", lambda: "spawn")
    room = Classroom(tmp_path, roster=None)
    room.correct(key={"Q1": "17"})
    result = room.grade("id,Q1,Q2\n" + "".join(f"{n + 1},{16 + n % 2},0.5 2.5\n" for n in range(5000)))
    assert [paper.score for paper in result.results.papers] == [2, 4] * 2500


def test_current_results_writes_nothing(room):
    room.grade(PLAIN)
    before = room.snapshot()
    assert [paper.score for paper in current_results(room.out)[1].papers] == [4, None, None, None]
    assert room.snapshot() == before


def read(room, data):
    file = Received("file", "file", "", 1, 0, date(2027, 3, 8))
    return read_submissions(file, data.encode() if isinstance(data, str) else data, room.record, set())


def test_sheets_and_rows_that_are_not_read_are_named(room):
    sheets = {
        "Monday": [["Ben Okafor", 16, 1], ["name", "Q1", "Q2"], ["Ada Lovelace", 16, 1]],
        "Tuesday": [["name", "Q1"], ["Cleo Okafor", 16]],
        "Friday": [["name", "first", "second"], ["Cleo Okafor", 16, 1]],
        "Old": [["name", "Q1", "Q2"], ["José Núñez", 16, 1]],
        "Empty": [["name", "Q1"]],
    }
    with xlsxwriter.Workbook(room.home / "book.xlsx") as book:
        for title, rows in sheets.items():
            sheet = book.add_worksheet(title)
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
        book.get_worksheet_by_name("Old").hide()
    ((origin, (row,)),) = read(room, (room.home / "book.xlsx").read_bytes())
    assert row.claim.name == "Ada Lovelace"
    causes = ["'Old' is hidden", "(Monday), row 1, above", "(Tuesday): no column for Q2", "(Friday), where no column"]
    assert [cause in notice for cause, notice in zip(causes, origin.notices, strict=True)] == [True] * 4


def test_rows_dated_the_day_of_a_deadline_with_no_time_are_counted_aloud(tmp_path):
    room = Classroom(tmp_path, settings="due = 2027-03-05 18:00:00", versions=1)
    ((origin, _),) = read(room, "date,name,Q1,Q2\n2027-03-05,Ada,1,1\n2027-03-04,Ben,1,1\n2027-03-05 9:00,Cleo,1,1\n")
    assert origin.notices == ("file: rows dated 2027-03-05 with no time of day count as on time (1 of them).",)


def test_the_quizs_code_in_a_title_is_taken_and_disturbs_nothing(room):
    ((origin, (row,)),) = read(room, "Email (quiz k7m4xp),Q1. Square (quiz K7M4XP),Q2\nada@example.edu,16,1\n")
    assert (origin.quiz_code, origin.layout.titles["Q1"], row.typed) == ("K7M4XP", ". Square", ("16", "1"))


def test_rows_keep_the_ids_that_stored_rulings_know_them_by(room):
    times = ["2027/03/05 8:15:02 PM MEZ", "5 mars 2027 20:15", "3/5/2027 8:15 PM XYZ"]
    ((_, rows),) = read(room, "Timestamp,name,Q1,Q2\n" + "".join(f'{time},Ada,16,"1, 2"\n' for time in times))
    assert [row.id for row in rows] == ["row-84f248085d8e", "row-8e0d00fb6ae5", "row-7980e282354b"]
    times = ["2027/03/05 8:15:02 ÖS GMT+3", "2027/03/05 9:15:02 ÖS GMT+3"]
    ((_, rows),) = read(room, "Zaman damgası,name,Q1,Q2\n" + "".join(f'{time},Ada,16,"1, 2"\n' for time in times))
    assert [row.untimed_id for row in rows] == ["row-c60e089a5630", "row-21fa5b8dd150"]


@pytest.mark.parametrize(
    "pasted",
    [
        "Email,Q2,Q1\njose@example.edu,0.5 2.5,16\n",
        "\nQ2. Halves,Timestamp,Name,Q1. Square\n0.5 2.5,2027-03-05 10:00,José Núñez,16\n",
        "Sähköposti,Q2,Q1\njose@example.edu,0.5 2.5,16\n",
        "email,q1,q2\njose@example.edu,16,0.5 2.5\n",
        "Email,Q2,Q1\nEmail,Q1,Q2\njose@example.edu,16,0.5 2.5\n",
    ],
)
def test_a_download_pasted_below_another_is_read_by_its_own_header(room, pasted):
    text = "Email,Q1,Q2\nada@example.edu,16,0.5 2.5\n" + pasted
    room.grade(text)
    assert room.scores() == {"Ada": "4 graded", "José": "4 graded"}
    assert [row["row"] for row in room.table("rows")] == ["2", str(text.count("\n"))]


def test_a_mapped_column_is_followed_into_a_second_header(room):
    text = "Email,Square,Halves\nada@example.edu,16,0.5 2.5\nEmail,Halves,Square\njose@example.edu,0.5 2.5,16\n"
    room.grade(text, columns={"Q1": "#2", "Q2": "Halves"})
    assert room.scores() == {"Ada": "4 graded", "José": "4 graded"}


def test_answers_that_look_like_titles_are_no_header(room):
    room.grade("Email,Q1,Q2\njose@example.edu,Q2,name\nada@example.edu,16,0.5 2.5\n")
    assert (room.outcomes(), room.scores()["Ada"]) == (["counted", "counted"], "4 graded")


def test_a_second_header_without_a_field_is_refused_but_opens_once_stored(room):
    text = "Email,Q1,Q2\nada@example.edu,16,0.5 2.5\nEmail,Q1,Age\njose@example.edu,16,13\n"
    with pytest.raises(QuizgenError, match="row 3 is another header: no column for Q2"):
        room.grade(text)
    room.grade(text, force=True)
    room.grade()
    assert [(row["score"], row["Q1"]) for row in room.table("scores") if row["score"]] == [("4", "2"), ("2", "2")]
    assert ["row 3 is another header" in str(row) for row in room.table("review")] == [True]
