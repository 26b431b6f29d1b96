from datetime import datetime, timedelta

import pytest

from quizgen.responses.timestamps import NO_STAMP, read_stamp, read_stamps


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
