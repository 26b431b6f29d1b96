"""A score lands on the student who earned it, with everything that they sent."""

import pytest

import quizgen
from quizgen import QuizgenError
from tests.support.classroom import DRAWN, FIXED, ROSTER, Classroom, read_csv, write_csv

FORM = "Timestamp,email,name,code,Q1,Q2\n"
NAMES = "name\nAda Lovelace\nBen Okafor\nCleo Okafor\nDev Patel\nEli Stone\n"
LATE = "due = 2027-03-05T18:00:00\n[scoring]\nlate_penalty = 0.5\n"
RIGHT = "16,0.5 2.5"


def rows(room, *sent):
    """Each is a day in March, an address, a given name and the answers."""
    students = {student.name.split()[0]: student for student in room.record.students}
    return FORM + "".join(
        f"2027-03-0{day} 10:00,{email},{students[name].name},{students[name].code},{answers}\n"
        for day, email, name, answers in sent
    )


@pytest.mark.parametrize("address", ["prank@example.com", "ada@exmaple.edu", ""])
@pytest.mark.parametrize("days", [(1, 2), (2, 1)])
def test_a_row_from_another_address_never_displaces_the_students_own(tmp_path, address, days):
    room = Classroom(tmp_path)
    room.grade(rows(room, (days[0], "ada@example.edu", "Ada", RIGHT), (days[1], address, "Ada", "1,7 7")))
    assert (room.scores(), room.outcomes()) == ({"Ada": "4 review"}, ["counted", "review"])
    room.review("ignore")
    room.grade()
    assert room.scores() == {"Ada": "4 graded"}


def test_a_row_from_another_address_fills_none_of_the_students_blanks(tmp_path):
    room = Classroom(tmp_path)
    room.grade(rows(room, (1, "aunt@example.com", "Ada", RIGHT), (2, "ada@example.edu", "Ada", "16,")))
    assert room.scores() == {"Ada": "2 review"}


@pytest.mark.parametrize("days", [(1, 2), (2, 1)])
def test_with_only_names_on_the_roster_one_address_cannot_replace_a_classmates_work(tmp_path, days):
    room = Classroom(tmp_path, roster=NAMES)
    sent = (1, "a@x.org", "Ada", RIGHT), (days[0], "d@x.org", "Dev", RIGHT), (days[1], "a@x.org", "Dev", "1,7 7")
    room.grade(rows(room, *sent))
    assert (room.scores(), room.outcomes()) == ({"Ada": "4 graded", "Dev": "4 review"}, ["counted"] * 2 + ["review"])


@pytest.mark.parametrize(
    ("names", "statuses"),
    [("Ada Dev", ["review"] * 2), ("Ben Cleo", ["graded"] * 2), ("Ada Ben Dev Eli", ["graded"] * 4)],
)
def test_one_address_under_two_names_is_queried_unless_it_is_a_familys_or_a_clerks(tmp_path, names, statuses):
    room = Classroom(tmp_path, roster=NAMES)
    room.grade(rows(room, *((1, "one@x.org", name, RIGHT) for name in names.split())))
    assert list(room.scores().values()) == [f"4 {status}" for status in statuses]


def test_a_graded_row_stays_with_its_student_when_two_addresses_are_swapped(tmp_path):
    room = Classroom(tmp_path, roster="name,email,id\nAda Lovelace,a@x.org,10\nDev Patel,d@x.org,20\n")
    room.grade(f"email,Q1,Q2\na@x.org,{RIGHT}\n")
    room.build(roster="name,email,id\nAda Lovelace,d@x.org,10\nDev Patel,a@x.org,20\n")
    room.grade()
    assert room.scores() == {"Ada": "4 review"}
    assert "fits Dev Patel" in room.table("review")[0]["why"]
    room.review("Dev Patel")
    room.grade()
    assert room.scores() == {"Dev": "4 graded"}
    room.correct(undo=1)
    assert room.scores() == {"Ada": "4 review"}


def test_a_graded_row_stays_with_its_student_when_a_namesake_joins(tmp_path):
    room = Classroom(tmp_path)
    room.grade(f"name,Q1,Q2\nAda,{RIGHT}\n")
    room.build(roster=ROSTER + "Ada Yonath,yonath@example.edu,0099\n")
    room.grade()
    assert [(row["name"], row["score"]) for row in room.table("scores") if row["score"]] == [("Ada Lovelace", "4")]


def test_a_forgotten_box_adds_to_the_answers_sent_before(tmp_path):
    room = Classroom(tmp_path)
    room.grade(rows(room, (1, "ada@example.edu", "Ada", "16,"), (2, "ada@example.edu", "Ada", ",0.5 2.5")))
    assert (room.scores(), room.outcomes()) == ({"Ada": "4 graded"}, ["merged", "counted"])


def test_a_later_answer_still_replaces_an_earlier_one(tmp_path):
    room = Classroom(tmp_path)
    room.grade(rows(room, (1, "ada@example.edu", "Ada", RIGHT), (2, "ada@example.edu", "Ada", "17,")))
    assert [row["answer"] for row in room.table("answers")] == ["17", "0.5 2.5"]


@pytest.mark.parametrize(
    ("first", "second", "score"),
    [
        ("16,", ",0.5 2.5", "3 late"),
        ("16,", "16.0,0.5 2.5", "3 late"),
        ("17,0.5 2.5", "16,", "3 late"),
        (RIGHT, "16,", "4 graded"),
        (",", RIGHT, "2 late"),
    ],
)
def test_only_the_late_boxes_are_penalized(tmp_path, first, second, score):
    room = Classroom(tmp_path, settings=LATE)
    room.grade(rows(room, (1, "ada@example.edu", "Ada", first), (6, "ada@example.edu", "Ada", second)))
    assert room.scores() == {"Ada": score}


def test_a_forgotten_box_that_comes_after_grading_waits_and_then_adds_to_the_rest(tmp_path):
    room = Classroom(tmp_path)
    room.grade(rows(room, (1, "ada@example.edu", "Ada", "16,")))
    room.grade(rows(room, (2, "ada@example.edu", "Ada", ",0.5 2.5")))
    assert (room.scores(), "It scores 4;" in room.table("review")[0]["why"]) == ({"Ada": "2 review"}, True)
    room.review("count")
    room.grade()
    assert room.scores() == {"Ada": "4 graded"}


@pytest.mark.parametrize("runs", [1, 2])
def test_two_markers_each_type_half_of_a_paper(tmp_path, runs):
    room = Classroom(tmp_path)
    halves = [f"Name,Email,Code,Q1,Q2\nAda Lovelace,,{room.codes['Ada']},{half}\n" for half in ("16,", ",0.5 2.5")]
    for files in [halves] if runs == 1 else [halves[:1], halves[1:]]:
        room.grade(*files)
    room.grade()
    assert room.scores() == {"Ada": "4 graded"}


def test_nothing_is_merged_across_versions_or_where_the_first_attempt_counts(tmp_path):
    room = Classroom(tmp_path)
    before = rows(room, (1, "ada@example.edu", "Ada", "16,"))
    room.build(reissue=True)
    room.grade(before, rows(room, (2, "ada@example.edu", "Ada", ",0.5 2.5")))
    assert room.scores() == {"Ada": "2 graded"}
    room.build(settings='[scoring]\nattempt = "first"')
    room.grade(rows(room, (1, "jose@example.edu", "José", "16,"), (2, "jose@example.edu", "José", ",0.5 2.5")))
    assert room.scores()["José"] == "2 graded"


def test_unnamed_copies_are_graded_by_the_code_of_the_paper_that_was_sat(tmp_path):
    room = Classroom(tmp_path, DRAWN, versions=4)
    template = read_csv(room.out / "instructor/responses-template.csv")
    assert [row["Code"] for row in template] == [""] * 4
    sat = [room.codes[name] for name in ("Ben", "Cleo", "José", "Ada")]
    typed = [(row["Name"], row["Email"], code, *room.keys[code]) for row, code in zip(template, sat, strict=True)]
    room.grade(write_csv(tmp_path / "typed.csv", [template[0].keys(), *typed]))
    assert list(room.scores().values()) == ["2 graded"] * 4


def test_an_unnamed_copy_with_no_code_waits_if_it_fits_another_version_better(tmp_path):
    room = Classroom(tmp_path, DRAWN, versions=4)
    room.grade(f"name,Q1\nAda Lovelace,{room.key('Ben')}\nBen Okafor,{room.key('Ben')}\nCleo Okafor,5\n")
    assert room.scores() == {"Ada": "review", "Ben": "2 graded", "Cleo": "0 graded"}
    room.review(room.codes["Ben"])
    room.grade()
    assert room.scores()["Ada"] == "2 graded"


def download_of(room):
    """What the form that was made for a quiz gives back."""
    titles = [next(iter(row.values())) for row in read_csv(room.out / "instructor/google-form.csv")]
    fields = [title for title in titles if title.startswith("Q")]
    return write_csv(room.home / "download.csv", [["Name", *fields], ["Ada Lovelace", "16", "0.5 2.5"]])


def test_last_weeks_download_is_refused_though_the_quiz_has_one_version(tmp_path):
    (tmp_path / "1").mkdir(), (tmp_path / "2").mkdir()
    last, this = (Classroom(tmp_path / week, FIXED, roster=None, seed=None) for week in "12")
    with pytest.raises(QuizgenError, match="another quiz's form"):
        this.grade(download_of(last))
    this.grade(download_of(this))
    assert this.scores() == {"Ada": "4 graded"}


def test_the_form_of_a_one_version_quiz_says_which_issue_it_asked(tmp_path):
    room = Classroom(tmp_path, roster=None)
    download = download_of(room)
    room.build(FIXED.replace("16", "17"), roster=None, reissue=True)
    room.grade(download)
    assert room.scores() == {"Ada": "4 graded"}


def test_with_a_deadline_a_file_with_no_times_says_so(tmp_path):
    room = Classroom(tmp_path, settings=LATE)
    assert room.grade(f"name,Q1,Q2\nAda Lovelace,{RIGHT}\n").lines[0].startswith("No times could be read in")


def test_a_file_that_is_not_unicode_is_shown_and_can_be_read_again_in_its_own_encoding(tmp_path):
    room = Classroom(tmp_path, roster="name\nАнна Иванова\nОлег Петров\n")
    anna, oleg = (
        write_csv(tmp_path / f"{name}.csv", [["name", "Q1", "Q2"], [name, "16", ""]], "cp1251")
        for name in ("Анна Иванова", "Олег Петров")
    )
    assert "1252, giving 'Àííà Èâàíîâà'" in room.grade(anna).lines[0]
    room.grade(anna, encoding="windows-1251")
    room.grade(oleg)
    assert room.scores() == {"Анна": "2 graded", "Олег": "2 graded"}


def test_one_students_answers_are_marked_with_no_file_and_nothing_stored(tmp_path):
    room = Classroom(tmp_path, DRAWN + FIXED)
    room.correct(accept={"Q2": "17"})
    before, typed = room.snapshot(), {"Q1": room.key("Ada"), "Q2": "17"}
    folder = quizgen.QuizFolder(room.out)
    for who, points in [({"student": "ada@example.edu"}, [2, 2, 0]), ({"code": room.codes["Ben"]}, [0, 2, 0])]:
        assert [answer.points for answer in quizgen.mark(folder, typed, **who)] == points
    with pytest.raises(QuizgenError, match="several versions"):
        quizgen.mark(room.out, typed)
    with pytest.raises(QuizgenError, match="no field 'Q9'"):
        quizgen.mark(room.out, {"Q9": "1"}, student="Ada")
    assert room.snapshot() == before


def test_two_students_confirmed_to_be_one_keep_the_version_that_each_row_answered(tmp_path):
    room = Classroom(tmp_path, DRAWN, roster="name,email\nMaria Lopez,maria@x.org\nDev Patel,dev@x.org\n")
    room.grade("Timestamp,email,Q1\n2027-03-01 10:00,maria@x.org,5\n")
    roster = "name,email\nMario Lopez,mario@x.org\nDev Patel,dev@x.org\n"
    room.build(DRAWN, roster=roster)
    room.grade(f"Timestamp,email,Q1\n2027-03-02 10:00,mario@x.org,{room.key('Mario')}\n")
    assert room.scores() == {"Mario": "2 graded", "Maria": "withdrawn"}
    room.build(DRAWN, roster=roster, same={"Maria Lopez": "Mario Lopez"})
    room.grade()
    room.review("count")
    room.grade()
    assert room.scores() == {"Mario": "2 graded"}


@pytest.mark.parametrize(
    ("listed", "sender"),
    [
        ("Maria Lopez,maria@example.edu", "Mario Lopez,mario@example.edu"),
        ("Sam Lee,pupil12@example.edu", "Sam Lee,pupil13@example.edu"),
        ("Ana Ruiz,family@example.org", "Ava Ruiz,family@example.org"),
    ],
)
def test_a_look_alike_who_is_not_on_the_roster_waits_and_gets_the_score_on_joining(tmp_path, listed, sender):
    room = Classroom(tmp_path, roster=f"name,email\n{listed}\n", versions=1)
    room.grade(f"name,email,Q1,Q2\n{sender},{RIGHT}\n")
    assert [row["score"] for row in room.table("scores")] == [""]
    room.build(roster=f"name,email\n{listed}\n{sender}\n")
    room.grade()
    assert [row["score"] for row in room.table("scores")] == ["", "4"]


@pytest.mark.parametrize("name", ["Ava Ruiz", "Ana Ruis"])
def test_a_score_from_before_there_was_a_roster_goes_to_no_student_on_a_guess(tmp_path, name):
    room = Classroom(tmp_path, roster=None)
    room.grade(f"name,email,Q1,Q2\nAna Ruiz,family@example.org,{RIGHT}\nDev Patel,dev@x.org,16,\n")
    room.build(roster=f"name,email\n{name},family@example.org\nDev Patel,dev@x.org\n")
    room.grade()
    assert list(room.scores().values()) == ["review", "2 graded"]


def test_one_who_was_counted_though_not_on_the_roster_keeps_the_score_when_a_look_alike_joins(tmp_path):
    room = Classroom(tmp_path, versions=1)
    room.grade(f"name,email,Q1,Q2\nMaria Lopez,maria@example.edu,{RIGHT}\n")
    room.review("count")
    room.grade()
    room.build(roster=ROSTER + "Mario Lopez,mario@example.edu,0099\n")
    room.grade()
    assert room.scores() == {"Maria": "4 graded"}


def test_a_row_that_she_counts_is_completed_by_the_box_that_was_sent_after_it(tmp_path):
    room = Classroom(tmp_path)
    room.grade(rows(room, (1, "aunt@example.com", "Ada", "16,"), (2, "ada@example.edu", "Ada", ",0.5 2.5")))
    assert "It scores 2; the one that counts, 2." in room.table("review")[0]["why"]
    room.review("count")
    room.grade()
    assert room.scores() == {"Ada": "4 graded"}
