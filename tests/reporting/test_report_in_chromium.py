import pytest

import quizgen
from tests.support.classroom import Classroom
from tests.support.commands import pages_of
from tests.support.reports import HOSTILE, WITH_MISTAKES, responses, right_but


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    room = Classroom(tmp_path_factory.mktemp("class"), WITH_MISTAKES, roster=None, settings="competition = true")
    code = room.record.versions[0].code
    rows = [(f"Pupil {n}", code, right_but(room.record, code, Q2="10" if n % 2 else "25")) for n in range(1, 206)]
    rows += [(text, code, {"Q1": text, "Q2": "x" * 400}) for text in HOSTILE] + [("Zoë Low", code, {"Q1": "5"})]
    quizgen.grade(room.out, responses(room.home / "r.csv", room.record, rows))
    quizgen.term(room.out, room.out / "results")
    return room.out / "results"


@pytest.fixture
def tab(browser, results):
    """Fails a test in which a page has an error, fetches anything or runs what a student typed."""
    tab, faults = browser.new_page(viewport={"width": 360, "height": 700}), []
    tab.on("pageerror", lambda error: faults.append(error))
    tab.on("console", lambda message: faults.append(message.text))
    tab.on("request", lambda request: request.is_navigation_request() or faults.append(request.url))
    tab.goto((results / "report.html").as_uri())
    yield tab
    assert tab.evaluate("window.hacked") is None
    assert faults == []
    tab.close()


def names(tab):
    return tab.locator("#rows bdi").all_text_contents()


def fits_the_screen(tab):
    return tab.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_the_table_sorts_both_ways_and_opens_by_keyboard_alone(tab):
    tab.focus("[data-sort=percent]")
    tab.keyboard.press("Enter")
    assert set(names(tab)[:6]) == {*HOSTILE, "Zoë Low"}
    tab.keyboard.press("Space")
    assert tab.get_attribute("th:has([data-sort=percent])", "aria-sort") == "descending"
    assert names(tab)[:3] == ["Pupil 2", "Pupil 4", "Pupil 6"]
    tab.keyboard.press("Tab")
    tab.keyboard.press("Enter")
    assert tab.locator(".paper .tag").all_text_contents() == ["correct", "correct"]
    tab.keyboard.press("Enter")
    assert tab.locator(".paper").count() == 0


def test_a_long_table_grows_on_request_and_can_be_searched(tab):
    assert len(names(tab)) == 200
    tab.click("#more")
    assert len(names(tab)) == 211
    assert not tab.is_visible("#more")
    tab.fill("#find", "low ZOE")
    assert names(tab) == ["Zoë Low"]


def test_a_long_table_is_printed_whole(tab):
    assert "Zoë Low" not in names(tab)
    assert "ZoëLow" in "".join(pages_of(tab.pdf())).replace(" ", "")


def test_what_students_typed_stays_text_and_fits_a_phone(tab):
    for text in HOSTILE:
        tab.fill("#find", text)
        tab.locator("#rows tr", has_text=text).first.click()
        assert tab.locator(".paper .typed").all_text_contents() == [text, "x" * 400]
        assert fits_the_screen(tab)


def test_a_student_links_to_their_own_feedback(tab):
    tab.fill("#find", "Zoë")
    tab.click("#rows button")
    tab.click(".paper a")
    assert "Feedback for Zoë Low" in tab.inner_text("body")


def test_the_other_pages_keep_names_as_text_and_fit_a_phone(tab, results):
    for path in (results / "leaderboard.html", results / "term.html", next(results.glob("feedback/script*"))):
        tab.goto(path.as_uri())
        assert HOSTILE[1] in tab.inner_text("body")
        assert tab.evaluate("window.hacked") is None
        assert fits_the_screen(tab), path
