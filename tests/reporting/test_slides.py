import pypdfium2

import quizgen
from tests.support.classroom import DRAWN, Classroom
from tests.support.commands import pages_of, run
from tests.support.reports import WITH_MISTAKES, handed_in, page, text_of


def texts(room):
    (path,) = quizgen.export(room.out, "slides", room.home / "slides.html").files
    return [text_of(slide) for slide in page(path).select("section")]


def test_each_question_and_then_its_solution_fills_one_landscape_page(tmp_path):
    room = Classroom(tmp_path, WITH_MISTAKES + '[[question]]\ntype = "sd-split"')
    run("export", room.out, "--to", "slides", "-o", tmp_path / "slides.pdf")
    pages = pages_of(tmp_path / "slides.pdf")
    assert [(text[:2], "solution" in text) for text in pages] == [(f"{n}.", s) for n in "123" for s in (False, True)]
    assert "Answer: 25" in pages[3].replace("\xa0", " ")
    assert "25" not in pages[2]
    assert {sheet.get_size() for sheet in pypdfium2.PdfDocument(tmp_path / "slides.pdf")} == {(960, 540)}


def test_the_most_missed_comes_first_with_its_commonest_mistake(tmp_path):
    room = Classroom(tmp_path, WITH_MISTAKES)
    room.grade(handed_in(room, Ada={"Q2": "10"}, Ben={"Q1": "1", "Q2": "3"}, Cleo={}))
    question, solution, following, _ = texts(room)
    assert question.startswith("2. Area missed by 2 of 3 · from the worksheet")
    assert solution.endswith("The commonest mistake: “Multiply the sides.”")
    assert following.startswith("1. Updates missed by 1 of 3 There are")


def test_the_numbers_are_ones_that_nobody_had(tmp_path):
    room = Classroom(tmp_path, DRAWN.replace("to = 99999", "to = 104"))
    assert texts(room)[1].split("Answer: ")[1] not in [keys[0] for keys in room.keys.values()]


def test_her_own_numbers_are_not_the_ones_shown(tmp_path):
    room = Classroom(tmp_path, '[[question]]\ntype = "hinge-loss"\ngiven = { prediction = 41, target = -1 }')
    assert "41" not in " ".join(texts(room))


def test_a_replaced_key_is_the_one_shown_and_a_dropped_question_is_left_out(tmp_path):
    room = Classroom(tmp_path, WITH_MISTAKES)
    room.grade(handed_in(room, Ada={}))
    room.correct(key={"Q2": "75"}, drop="Q1")
    _, solution = texts(room)
    assert solution.endswith("Answer: 75")
    assert "twenty-five" not in solution
