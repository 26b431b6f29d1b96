"""What the instructor should know about a Moodle or Canvas export before her students see it."""

from collections.abc import Iterable, Iterator

from quizgen.core.exact import short_text
from quizgen.exporting.lms.bank import variants
from quizgen.exporting.lms.restating import Target, needs_blanks
from quizgen.record import Record
from quizgen.record.boxes import box_count

_REPORTS = {"moodle": "Responses report, with 'question text' ticked,", "canvas": "Student Analysis"}
_SAMPLE = 50  # versions that are enough to meet every form that a question takes


def notices(record: Record, target: Target, *, answers_only: bool, files: int) -> list[str]:
    name, report = target.capitalize(), _REPORTS[target]
    if answers_only:
        return [f"{name} only collects these answers. Give its {report} to 'quizgen grade' to mark them."]
    return [
        *_restated(record, target),
        *_steps(record, target, files),
        f"{name} gives no carried credit and reads fewer ways of typing. For the full marks, give its {report} to "
        "'quizgen grade'.",
    ]


def _restated(record: Record, target: Target) -> Iterator[str]:
    sample = record.versions[:_SAMPLE]
    bank = variants(record, sample, lambda _, variant: variant)
    items = [variant.item for _, found in bank for variant in found]
    if lists := _named(item.number for item in items if max(map(box_count, item.fields)) > 1):
        yield f"{lists}: a list or grid is asked with a box for each number."
    if target == "canvas" and (blanks := _named(i.number for i in items if needs_blanks(i, record.settings))):
        yield f"{blanks}: Canvas compares these blanks as text, against a list of right spellings. All count equally."
    if thinned := _named(question.number for question, found in bank if len(found) < len(sample)):
        yield f"{thinned}: versions are left out where a student could otherwise draw the same question twice."
    if target == "moodle" and record.settings.decimal == "comma":
        yield "Students are asked to type a decimal point: Moodle reads a comma only in some languages."


def _steps(record: Record, target: Target, files: int) -> Iterator[str]:
    if target == "moodle":
        marks = ", ".join(f"Q{question.number} {short_text(question.points, 4)}" for question in record.questions)
        which = f"all {files} files" if files > 1 else "the file"
        yield f"Import {which}, add one random question from each category, and set their marks: {marks}."
        yield "Moodle shows keys and solutions right after an attempt unless you untick them under Review options."
    elif files > 1:
        yield f"Each of the {files} files is the whole quiz with other numbers. Give each student only one."


def _named(numbers: Iterable[int]) -> str:
    return ", ".join(f"Q{number}" for number in sorted(set(numbers)))
