"""An author's Markdown as HTML."""

from collections.abc import Iterable
from pathlib import Path

from markupsafe import Markup, escape


def markdown(text: str) -> Markup:
    return Markup("<p>{}</p>").format(text) if text else Markup()


def markdown_inline(text: str) -> Markup:
    return escape(text)


def collect_images(texts: Iterable[str], folder: Path) -> dict[str, str]:
    """The images that the texts refer to, as data URIs, by the name that follows `asset:` in their HTML."""
    return {}


def image_asset(path: str, folder: Path) -> tuple[str, str]:
    """The asset name and data URI of one image inside `folder`."""
    raise NotImplementedError
