"""Feedback gives no key away to a classmate who could still use it."""

from datetime import datetime, timedelta

import pytest

import quizgen
from tests.support.classroom import DRAWN, Classroom
from tests.support.commands import run
from tests.support.reports import WITH_MISTAKES, page, text_of

TWO = "name,email\nAda Lovelace,ada@example.edu\nBen Okafor,ben@example.edu\n"
SHARED = ("The answer is 25 How", "twenty-five")


def days(number):
    return f"{datetime.now() + timedelta(days=number):%Y-%m-%d %H:%M:%S}"


def send(room, name, when, q1="1", q2="1", **options):
    row = f"{days(when)},{name},{room.codes.get(name) or next(iter(room.keys))},{q1},{q2}"
    return quizgen.grade(room.out, room.file(f"Timestamp,name,code,Q1,Q2\n{row}\n"), **options)


def shown(room, name="Ada"):
    """Whether the feedback has the student's own key, and the one that is the same for all."""
    (path,) = room.out.glob(f"results/feedback/{name}-*.html")
    text = text_of(page(path).body)
    assert len({part in text for part in SHARED}) == 1
    return "Each of the 3 epochs" in text, SHARED[0] in text


@pytest.mark.parametrize("settings", ["", f"due = {days(3)}"])
def test_a_shared_key_is_held_back_until_all_have_handed_in(tmp_path, settings):
    room = Classroom(tmp_path, WITH_MISTAKES, roster=TWO, settings=settings)
    said = " ".join(send(room, "Ada", -1).lines)
    assert (shown(room), "leaves out the keys and solutions of Q2" in said, "--release" in said) == (
        (True, False),
        True,
        True,
    )
    said = " ".join(send(room, "Ben", 1).lines)
    assert (shown(room), shown(room, "Ben"), "leaves out" in said) == ((True, True), (True, True), False)
    assert room.scores() == {"Ada": "0 graded", "Ben": "0 graded"}


def test_it_is_shown_once_the_last_student_is_excused(tmp_path):
    room = Classroom(tmp_path, WITH_MISTAKES, roster=TWO)
    send(room, "Ada", -2)
    quizgen.correct(room.out, student="Ben", excuse=True)
    assert shown(room) == (True, True)


def test_an_extension_holds_it_back_and_its_student_is_not_suspected(tmp_path):
    room = Classroom(tmp_path, WITH_MISTAKES, roster=TWO, settings=f"due = {days(-1)}")
    room.correct(student="Ben", extend=days(3))
    send(room, "Ada", -2)
    assert shown(room) == (True, False)
    send(room, "Ben", 1, q2="25")
    quizgen.grade(room.out)
    assert (shown(room), room.scores()["Ben"]) == ((True, True), "1 graded")


@pytest.mark.parametrize("build", [{"roster": None}, {"roster": None, "versions": 3}, {"roster": TWO, "versions": 2}])
def test_where_anyone_may_get_any_version_every_key_is_held_back_until_she_releases_them(tmp_path, build):
    room = Classroom(tmp_path, WITH_MISTAKES, **build)
    send(room, "Ada", -1)
    assert shown(room) == (False, False)
    assert run("grade", room.out, "--release").exit_code == 0
    quizgen.grade(room.out)
    assert shown(room) == (True, True)


@pytest.mark.parametrize(("settings", "options"), [(f"due = {days(-1)}", {}), ("", {"release": True})])
@pytest.mark.parametrize(("when", "is_held"), [(1, True), (-2, False)])
def test_a_first_submission_sent_after_the_keys_were_out_waits(tmp_path, settings, options, when, is_held):
    room = Classroom(tmp_path, WITH_MISTAKES, roster=TWO, settings=settings)
    send(room, "Ada", -3, **options)
    assert shown(room) == (True, True)
    send(room, "Ben", when, q2="25")
    quizgen.grade(room.out)
    assert room.scores()["Ben"] == ("review" if is_held else "1 graded")
    if is_held:
        assert "had shown the key of Q2." in room.table("review")[0]["why"]
        room.review("count")
        room.grade()
        assert room.scores()["Ben"].startswith("1 ")


def test_a_late_student_who_shares_no_key_is_not_held(tmp_path):
    room = Classroom(tmp_path, DRAWN + "count = 2", roster=TWO, settings=f"due = {days(-1)}")
    send(room, "Ada", -3)
    send(room, "Ben", 1)
    assert room.scores()["Ben"] == "0 late"


def test_without_feedback_no_key_went_out(tmp_path):
    room = Classroom(tmp_path, WITH_MISTAKES, roster=TWO, settings=f"due = {days(-1)}")
    send(room, "Ada", -3, feedback=False)
    send(room, "Ben", 1, q2="25")
    assert room.scores()["Ben"] == "1 late"


@pytest.mark.parametrize(
    "question",
    [
        'type = "choice"\ntext = "Which?"\noptions = ["red", "green", "blue", "pink"]\nanswer = "red"\nshuffle = true',
        'type = "number"\ntext = "{{ n }} ask: what is 2 + 2?"\ndraw = { n = { from = 2, to = 999 } }\nanswer = 4',
    ],
)
def test_shuffled_options_or_a_drawn_story_do_not_make_a_key_ones_own(tmp_path, question):
    room = Classroom(tmp_path, f"[[question]]\n{question}\n")
    paper = quizgen.grade(room.out, room.file("name,Q1\nAda Lovelace,7\n")).results.papers[0]
    (path,) = room.out.glob("results/feedback/*")
    assert (paper.withheld, "The answer is" in path.read_text("utf-8")) == ((1,), False)


def test_a_reissues_new_keys_are_held_back_though_the_old_ones_were_out(tmp_path):
    room = Classroom(tmp_path, WITH_MISTAKES.replace("answer = 25", "answer = 52"))
    send(room, "Ada", -3, release=True)
    room.build(WITH_MISTAKES, reissue=True)
    send(room, "José", 1)
    assert shown(room, "José") == (True, False)


def test_keys_that_a_late_student_was_shown_count_as_out_too(tmp_path):
    room = Classroom(tmp_path, DRAWN + "count = 2", versions=2, settings=f"due = {days(-1)}")
    other = next(name for name, code in room.codes.items() if code != room.codes["Ada"])
    send(room, "Ada", -3)
    send(room, other, 1)
    third = next(name for name in room.codes if name not in ("Ada", other))
    room.codes[third] = room.codes[other]
    send(room, third, 2)
    assert (room.scores()[other], room.scores()[third]) == ("0 late", "review")


def test_a_newer_download_given_as_a_mended_one_still_came_after_the_feedback(tmp_path):
    room = Classroom(tmp_path, WITH_MISTAKES, roster=TWO)
    first = f"Timestamp,name,Q1,Q2\n{days(-1)},Ada Lovelace,1,1\n"
    quizgen.grade(room.out, path := room.file(first, "responses.csv"), release=True)
    room.grade(room.file(f"{first}{days(1)},Ada Lovelace,1,25\n{days(1)},Ben Okafor,1,25\n", path.name), forget=path)
    room.grade()
    assert room.scores() == {"Ada": "0 review", "Ben": "review"}
