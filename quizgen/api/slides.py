"""`quizgen export --to slides`, as bytes."""

from pathlib import Path

from quizgen.folder import QuizFolder
from quizgen.publishing.exports import FORMATS, Options


def slides(folder: str | Path, *, html: bool = False) -> bytes:
    return FORMATS["slides"].make(QuizFolder(folder), Options(), ".html" if html else ".pdf").parts[0]
