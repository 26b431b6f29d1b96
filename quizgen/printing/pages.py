"""A page is a template filled from the record. It becomes a PDF, or HTML that a browser prints alike."""

from dataclasses import dataclass, field
from typing import Any

from markupsafe import Markup

from quizgen.presenting.environment import render
from quizgen.printing.pdf import Painted, to_pdf
from quizgen.record import Record


@dataclass(frozen=True)
class Page:
    template: str  # extends documents/base.html
    context: dict[str, Any] = field(default_factory=dict)
    style: str = "styles/print.css"
    layout: str = ""  # in place of the quiz's

    def css(self, record: Record, *, in_browser: bool = False) -> str:
        return (
            render(record, self.style, layout=self.layout or record.settings.layout, in_browser=in_browser) + record.css
        )

    def html(self, record: Record) -> bytes:
        css = Markup(self.css(record, in_browser=True).replace("<", r"\3c "))  # her CSS cannot end the style element
        return render(record, self.template, css=css, **self.context).encode()

    def pdf(self, record: Record) -> bytes:
        is_large = (self.layout or record.settings.layout) == "large"
        html = render(record, self.template, css="", **self.context)
        paint, widest = _painted(record, html), 25 if is_large else 44
        return to_pdf(html, self.css(record), paint=paint, widest=widest, language=record.settings.language)


def _painted(record: Record, html: str) -> Painted:
    """What the instructor may have restyled is left to WeasyPrint, which knows all of CSS."""
    if record.css or "<style" in html or any(name.endswith(".css") for name in record.templates):
        return "nothing"
    return "figures" if any(name.startswith("documents/") for name in record.templates) else "sections"
