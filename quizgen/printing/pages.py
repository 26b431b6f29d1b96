"""A page is a template filled from the record. It becomes a PDF, or HTML that a browser prints alike."""

from dataclasses import dataclass, field
from typing import Any

from markupsafe import Markup

from quizgen.presenting.environment import render
from quizgen.printing.pdf import to_pdf
from quizgen.record import Record


@dataclass(frozen=True)
class Page:
    template: str  # extends documents/base.html
    context: dict[str, Any] = field(default_factory=dict)
    style: str = "styles/print.css"
    layout: str = ""  # in place of the quiz's

    def css(self, record: Record) -> str:
        return render(record, self.style, layout=self.layout or record.settings.layout) + record.css

    def html(self, record: Record) -> bytes:
        css = Markup(self.css(record).replace("<", r"\3c "))  # her CSS cannot end the style element
        return render(record, self.template, css=css, **self.context).encode()

    def pdf(self, record: Record) -> bytes:
        return to_pdf(render(record, self.template, css="", **self.context), self.css(record))
