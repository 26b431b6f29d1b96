"""Looks a file over as it comes in: refuses another quiz's, and says what could not be read in it."""

from collections.abc import Iterator

from quizgen.core.errors import QuizgenError
from quizgen.files.people import folded
from quizgen.grading.papers import Grader
from quizgen.record import Record
from quizgen.record.boxes import quiz_tag
from quizgen.responses.submissions import Origin, Submission

_ROWS_SAMPLED = 40
_FORCE = "Check the file and the folder, or add --force if they do belong together."


def notices(origin: Origin, rows: list[Submission], record: Record, *, is_new: bool) -> Iterator[str]:
    yield from origin.notices if is_new else ()
    if is_new and origin.encoding and not origin.file.encoding:
        cells = (cell for row in rows for cell in (row.claim.name, *row.typed) if not cell.isascii())
        if example := next(cells, ""):
            yield (
                f"{origin.file.given} is not Unicode, so it was read as {origin.encoding}, giving {example[:40]!r}. "
                "If that is garbled, give it again with its own encoding, such as --encoding windows-1251."
            )
    if record.settings.due and rows and not any(row.stamp.month_first for row in rows):
        yield (
            f"No times could be read in {origin.file.given}, so nobody in it is late. "
            'If a column has them, name it with --map "timestamp=column title".'
        )


def require_this_quiz(rows: list[Submission], grader: Grader, record: Record) -> list[str]:
    """Refuse a new table whose codes are another quiz's, or whose titles and answers both are. Else give warnings."""
    identifier, origin = grader.identifier, rows[0].origin
    if origin.fault:
        raise QuizgenError(origin.fault.replace(origin.file.name, origin.file.given, 1))
    codes = [code for row in rows for code in (row.claim.code, *(row.versions or {}).values()) if code.strip()]
    if any(map(identifier.known_code, codes)):
        return []
    if origin.quiz_code and origin.quiz_code not in record.quiz_codes:
        raise QuizgenError(
            f"{origin.file.given}: it comes from another quiz's form, marked {quiz_tag(origin.quiz_code)}. "
            f"This one's is marked {quiz_tag(record.quiz_codes[-1])}. {_FORCE}"
        )
    foreign = [code for code in codes[:_ROWS_SAMPLED] if identifier.is_foreign(code)]
    if 2 * len(foreign) > len(codes[:_ROWS_SAMPLED]):
        raise QuizgenError(f"{origin.file.given}: its codes, such as {foreign[0]}, belong to another quiz. {_FORCE}")
    if _lacks_codes(rows, grader, record):
        raise QuizgenError(
            f"{origin.file.given}: no column says which version each row answers. Title one Code, name it with "
            '--map "code=column title", or add --force and give each row its code in review.csv.'
        )
    # A field that this quiz lacks is stronger evidence than a title, and choices are often right by luck.
    surplus, sample = origin.layout.surplus, rows[:_ROWS_SAMPLED]
    if origin.quiz_code or not _is_mostly_wrong(sample, grader, among=2 if surplus else 5):
        return []
    if title := surplus[0] if surplus else _strange_title(rows[0], record):
        raise QuizgenError(
            f"{origin.file.given}: this looks like another quiz's file, with a column {title[:60]!r} "
            f"and few right answers. {_FORCE}"
        )
    return [f"Few answers in {origin.file.given} are right. If it is another quiz's file, take it out with --forget."]


def _lacks_codes(rows: list[Submission], grader: Grader, record: Record) -> bool:
    """Without a roster only a code tells versions apart. After a reissue, a row without one goes to review."""
    layout = rows[0].origin.layout
    is_needed = len(record.versions) > 1 and not record.students and not record.earlier
    is_found = any(row.id in grader.rows.codes for row in rows)
    return is_needed and "code" not in layout.roles and not layout.versions and not is_found


def _strange_title(row: Submission, record: Record) -> str:
    """Where titles name their topics, one of the many that name the wrong topic."""
    layout = row.origin.layout
    wording = {f: label for q in record.questions for f, label in zip(q.fields, q.labels, strict=True)}
    for item in record.versions[0].items():  # a form for one version may have the whole question as its title
        wording |= {field.id: f"{wording[field.id]} {field.ask} {item.prompt[:2000]}" for field in item.fields}
    titles = {field: title for field, text in layout.titles.items() if len(title := folded(text[:300])) > 6}
    strange = [
        f for f, title in titles.items() if not set(title.split()[:3]) <= set(folded(wording.get(f, "")).split())
    ]
    is_telling = len(set(titles.values())) > 1 and 2 * len(strange) > len(titles)
    return row.origin.header[layout.fields[strange[0]][0]] if is_telling else ""


def _is_mostly_wrong(rows: list[Submission], grader: Grader, among: int) -> bool:
    """Whether fewer than one in `among` is right, of enough answers to tell."""
    scripts = (grader.rows.scripts(row, grader.rows.codes[row.id]) for row in rows if row.id in grader.rows.codes)
    verdicts = [answer.verdict for some in scripts for answer in grader.scorer.score(some).answers]
    judged = [verdict for verdict in verdicts if verdict != "blank"]
    return len(judged) >= among - 1 and among * judged.count("correct") < len(judged) and "wrong" in judged
