from datetime import date, datetime, timedelta
from itertools import product
from random import Random
from zoneinfo import ZoneInfo

import pytest
from babel.dates import format_datetime

from quizgen import QuizgenError
from quizgen.record import Settings
from quizgen.responses.timestamps import NO_STAMP, read_stamp, read_times
from tests.support.classroom import Classroom


def read_stamps(texts, order="", **settings):
    return [time.stamp for time in read_times(texts, order, Settings(title="Quiz", **settings), date(2027, 3, 8))]


@pytest.mark.parametrize(
    ("text", "hours"),
    [
        ("2023/04/30 3:31:44 pm GMT+3", 3),
        ("2023/04/30 3:31:44 p.m. GMT-5", -5),
        ("2023/04/30 3:31:44 p. m. GMT+5:30", 5.5),
        ("2023/04/30 3:31:44\u202fPM PST", -8),
        ("2023/04/30 下午3:31:44 GMT+8", 8),
        ("2023/04/30 3:31:44 午後 GMT+9", 9),
        ("2023-04-30 15:31:44 UTC", 0),
        ("2023-04-30T15:31:44.000+01:00", 1),
        ("4/30/2023 15:31:44", None),
        ("30/04/2023 15:31:44", None),
        ("4/30/23 3:31:44 PM", None),
        ("30.04.2023 15:31:44", None),
        ("Sunday, 30 April 2023,  3:31:44 PM", None),
        ("Apr 30, 2023 at 3:31:44 pm", None),
        ("30 avril 2023 15:31:44", None),
        ("30-Apr-23 15:31:44", None),
        ("45046.647037", None),
    ],
)
def test_every_spelling_gives_the_same_time(text, hours):
    ((moment, other),) = read_stamps([text], "")
    assert moment == other
    assert moment.replace(tzinfo=None) == datetime(2023, 4, 30, 15, 31, 44)
    assert moment.utcoffset() == (None if hours is None else timedelta(hours=hours))


def test_twelve_am_is_midnight_and_twelve_pm_is_noon():
    assert [read_stamp(f"2023/04/30 12:05 {half}").day_first.hour for half in ("AM", "PM")] == [0, 12]


def test_one_plain_date_settles_the_order_for_its_file():
    assert [moment.month for moment in read_stamps(["3/4/2027"], "")[0]] == [3, 4]
    assert [moment.month for moment in read_stamps(["3/4/2027", "25/3/2027"], "")[0]] == [4, 4]
    assert [moment.month for moment in read_stamps(["3/4/2027"], "month-first")[0]] == [3, 3]


@pytest.mark.parametrize("text", ["", "-", "yesterday", "31/31/2027", "2027-01-01 25:00", "2027-01-01 10:00 +99", "16"])
def test_what_is_not_a_time_is_not_read_as_one(text):
    assert read_stamp(text) == NO_STAMP


LOCALES = "ar bg bn cs de el es fa fi fr he hi hu ja ko lt ms my nl pt ru sv ta th tr uk vi zh zh_Hant"
PATTERNS = ["y/MM/dd h:mm:ss a z", "d MMMM y  h:mm a", "EEEE, d MMMM y, HH:mm", "short", "medium"]


@pytest.mark.parametrize("locale", LOCALES.split())
def test_a_time_in_any_language_is_never_misread_and_forms_and_moodles_are_read(locale):
    random = Random(locale)
    for month, pattern in product(range(1, 13), PATTERNS):
        moment = datetime(
            2027, month, random.randint(1, 28), random.randrange(24), 15, tzinfo=ZoneInfo("Europe/Berlin")
        )
        text = format_datetime(moment, pattern, locale=locale)
        (time,) = read_times([text], "", Settings(title="Quiz", timezone="America/New_York"), moment.date())
        if time.stamp == NO_STAMP:
            assert pattern in ("short", "medium") or "listopad" in text, text
        else:
            assert (moment if "z" in pattern else moment.replace(tzinfo=None)) in time.stamp, text


def test_a_word_with_two_meanings_is_read_only_where_the_quiz_says_which():
    text = ["13 listopada 2027 10:00"]
    assert read_stamps(text) == [NO_STAMP]
    assert read_stamps(text, language="pl")[0].day_first.month == 11
    assert read_stamps(text, timezone="Europe/Zagreb")[0].day_first.month == 10


@pytest.mark.parametrize("text", ["27/03/05 20:15", "5/3/70 20:15", "5/3/2570 20:15", "۱۴۰۵/۱۲/۱۴ ۲۰:۱۵"])
def test_a_year_that_is_not_where_or_what_it_seems_is_not_misread(text):
    assert read_stamps([text]) == [NO_STAMP]


def due_at_six(home, zone):
    zone = f'timezone = "{zone}"' if zone else ""
    return Classroom(home, settings=f"due = 2027-03-05 18:00:00\n{zone}\n[scoring]\nlate_penalty = 0.5", versions=1)


def handed_in(time, title="Timestamp", email="ada@example.edu"):
    return f'{title},Email,Q1,Q2\n{time},{email},16,"0.5, 2.5"\n'


@pytest.mark.parametrize(
    ("zone", "time", "score"),
    [
        ("Europe/Istanbul", "2027/03/05 8:15:02 ÖS GMT+3", "2 late"),
        ("", "2027/03/05 8:15:02 ÖS GMT+3", "2 late"),
        ("", "2027/03/05 8:15:02 ÖÖ GMT+3", "4 graded"),
        ("Asia/Riyadh", "٢٠٢٧/٠٣/٠٥ ٨:١٥:٠٢ م غرينتش+٣", "2 late"),
        ("America/New_York", "2027/03/05 8:15:02 PM MEZ", "4 graded"),
        ("Europe/Berlin", "2027/03/05 8:15:02 nachm. MEZ", "2 late"),
        ("America/New_York", "2027/03/05 5:15:02 PM CST", "2 late"),
        ("Asia/Riyadh", "2027/03/05 5:15:02 PM AST", "4 graded"),
        ("Asia/Jerusalem", "2027-03-05 18:15:02 IST", "2 late"),
        ("Europe/London", "2027-03-05 20:15:02 IST", "4 review"),  # late from Dublin, on time from Delhi
        ("Europe/London", "2027-03-07 20:15:02 IST", "2 late"),
        ("Europe/London", "2027/03/05 8:15:02 PM XYZ", "4 review"),
        ("Asia/Bangkok", "5/3/2570 20:15:02", "4 review"),
        ("Europe/Istanbul", "05.03.2027", "4 graded"),
        ("Europe/Istanbul", "06.03.2027", "2 late"),
    ],
)
def test_lateness_under_a_title_in_another_language(tmp_path, zone, time, score):
    room = due_at_six(tmp_path, zone)
    room.grade(handed_in(time, "Zaman damgası"))
    assert room.scores() == {"Ada": score}


@pytest.mark.parametrize(
    "text",
    [
        "Email,Q1,Q2,Gönderildi\nada@example.edu,16,0.5 2.5,5 Mart 2027 20:15\n",
        "Email,Tarih,Saat,Q1,Q2\nada@example.edu,05.03.2027,20:15,16,0.5 2.5\n",
        "Alku,Loppu,Email,Q1,Q2\n5.3.2027 klo 17.15.02,5.3.2027 klo 20.15.02,ada@example.edu,16,0.5 2.5\n",
        "Zaman,Email,Q1,Q2\n46451.84375,ada@example.edu,16,0.5 2.5\n",
    ],
)
def test_the_time_is_found_wherever_it_stands(tmp_path, text):
    room = due_at_six(tmp_path, "Europe/Helsinki")
    room.grade(text)
    assert room.scores() == {"Ada": "2 late"}


def test_rows_from_two_zones_need_the_quizs_own_but_summer_time_does_not(tmp_path):
    room = due_at_six(tmp_path, "")
    room.grade(handed_in("2027/03/05 5:30:00 PM EST"), handed_in("2027/03/15 9:00:00 AM EDT", email="jose@example.edu"))
    assert room.scores() == {"Ada": "4 graded", "José": "2 late"}
    with pytest.raises(QuizgenError, match=r"different zones.*timezone"):
        room.grade(handed_in("2027/03/05 8:15:00 PM GMT+3", email="Ben Okafor").replace("Email", "Name"))


@pytest.mark.parametrize(
    ("title", "on_time", "late"),
    [
        ("Submit Date (UTC)", "22:59", "23:01"),
        ("submitted_at_utc", "22:59", "23:01"),
        ("Timestamp [GMT+05:30]", "2027-03-06 04:29", "2027-03-06 04:31"),
        ("Sent (DD/MM/YYYY, UTC - 8)", "14:59", "15:01"),
        ("Timestamp PST", "14:59", "15:01"),
        ("Zeit (MEZ)", "23:59", "2027-03-06 00:01"),
        ("Time (America/Chicago)", "16:59", "17:01"),
        ("Submit Date (UTC)", "17:59 EST", "18:01 EST"),
        ("Submit Date (UTC)", "46451.95", "46451.96"),
        ("Sent (local)", "17:59", "18:01"),
        ("Sent (ISO)", "17:59", "18:01"),
        ("SUBMITTED AT", "17:59", "18:01"),
        ("LAST EDIT", "17:59", "18:01"),
    ],
)
def test_a_zone_in_the_heading_is_that_of_times_without_one(tmp_path, title, on_time, late):
    room = due_at_six(tmp_path, "America/New_York")
    ada, jose = (f"2027-03-05 {time}" if time[2] == ":" else time for time in (on_time, late))
    room.grade(f'Email,Q1,Q2,"{title}"\nada@example.edu,16,0.5 2.5,{ada}\njose@example.edu,16,0.5 2.5,{jose}\n')
    assert room.scores() == {"Ada": "4 graded", "José": "2 late"}


@pytest.mark.parametrize("zone", ["XYZ", "Europe/Nowhere", "Eastern Time"])
def test_an_unknown_zone_in_the_heading_waits_for_review_and_no_zone_changes_a_rows_id(tmp_path, zone):
    ids = set()
    for number, title in enumerate(["Sent", "Sent (UTC)", f"Sent ({zone})"]):
        (home := tmp_path / str(number)).mkdir()
        room = due_at_six(home, "America/New_York")
        room.grade(f"Email,Q1,Q2,{title}\nada@example.edu,16,0.5 2.5,2027-03-05 20:15\n")
        ids.add(room.table("rows")[0]["id"])
    (asked,) = room.table("review")
    assert len(ids) == 1 and room.table("scores")[0]["score"] == "4" and zone in str(asked)
