"""Finishes the work of a grading that was killed after it had stored its rulings."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from quizgen.core.errors import QuizgenError
from quizgen.folder import QuizFolder, paths


def finish_killed_run(root: str | Path, plugins: Iterable[str | Path]) -> None:
    """For the commands that do not grade. In a folder that is whole, it changes nothing."""
    folder = QuizFolder(root, plugins)
    if not (folder.root / paths.LEDGER).is_file() or not folder.is_issued:
        return
    if not (folder.files.is_unfinished(paths.LEDGER) or folder.has_outdated_keys):
        return
    from quizgen.grading.session import Session  # slow to import
    from quizgen.publishing.documents import publish_keys
    from quizgen.publishing.results import publish_results

    with QuizFolder.editing(root, plugins) as folder:
        publish_keys(folder)
    # Grading may need a file or a plugin that only `grade` can be given, and that command will then say so.
    with suppress(QuizgenError), QuizFolder.editing(root, plugins) as folder:
        types = {source.type for issue in folder.record.issues for q in issue.questions for source in q.sources}
        if folder.files.is_unfinished(paths.LEDGER) and all(name in folder.registry for name in types):
            session = Session(folder)
            session.read_review()
            publish_results(session, (folder.root / paths.FEEDBACK).is_dir(), None)
