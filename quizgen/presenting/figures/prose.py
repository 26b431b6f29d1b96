"""Lets a template print an author's Markdown."""

from collections.abc import Iterable

from markupsafe import Markup

from quizgen.core.authoring.prose import Filling
from quizgen.presenting.markdown import markdown, markdown_inline

__all__ = ["markdown", "markdown_inline", "markdown_options"]


def markdown_options(texts: Iterable[str], filling: Filling | None = None) -> list[Markup]:
    """A choice's options as HTML, or none if their plain text says it all."""
    options = [markdown_inline(text, filling) for text in texts]
    return options if any("<" in option for option in options) else []
