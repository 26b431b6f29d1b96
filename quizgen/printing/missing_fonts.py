"""Finds the characters that no font on this machine can print, and names a font that can."""

import logging
import re
from html import escape

from quizgen.printing.pdf import to_pdf

_STYLE = 'body { font-family: "Source Sans Pro", "DejaVu Sans", sans-serif }'
# Our own fonts print Latin, Greek, Cyrillic and the usual signs, so most quizzes need no look-up.
_UNUSUAL = re.compile("[^\0-\u052f\u1e00-\u22ff]")
_FONTS = {"Han": "Noto Sans CJK", "Hiragana": "Noto Sans CJK", "Katakana": "Noto Sans CJK", "Hangul": "Noto Sans CJK"}
_FONTS |= {"Common": "Noto Sans Symbols or Noto Emoji", "Unknown": "that they were typed in"}


class _Missing(logging.Handler):
    def __init__(self) -> None:
        super().__init__()
        self.characters: set[str] = set()

    def emit(self, record: logging.LogRecord) -> None:
        if ".notdef" in str(record.msg) and isinstance(record.args, tuple):
            self.characters.add(str(record.args[0]))


def missing_fonts(text: str) -> list[str]:
    """A notice for each font that `text` needs and this machine lacks."""
    unusual = sorted(set(_UNUSUAL.findall(text)))
    if not unusual:
        return []
    from fontTools.unicodedata import script, script_name

    logger, missing = logging.getLogger("weasyprint"), _Missing()
    logger.addHandler(missing)
    try:
        to_pdf(f'<html lang="en"><title>Fonts</title><p>{escape(" ".join(unusual))}', _STYLE)
    finally:
        logger.removeHandler(missing)
    by_font: dict[str, str] = {}
    for character in sorted(missing.characters):
        name = script_name(script(character), "Unknown")
        font = _FONTS.get(name, f"Noto Sans {name}")
        by_font[font] = by_font.get(font, "") + character
    return [
        f"No font here has {' '.join(characters[:5])}, so they print as boxes. Install the font {font} and build again."
        for font, characters in by_font.items()
    ]
