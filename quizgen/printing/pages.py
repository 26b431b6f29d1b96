"""A page is a template filled from the record. It becomes a PDF, or HTML that a browser prints alike."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from markupsafe import Markup

from quizgen.core.errors import QuizgenError
from quizgen.files.transaction import write_file
from quizgen.presenting.environment import render, render_without_images
from quizgen.printing.pdf import to_pdf
from quizgen.record import Record


@dataclass(frozen=True)
class Page:
    template: str  # extends documents/base.html
    context: dict[str, Any] = field(default_factory=dict)
    style: str = "styles/print.css"
    layout: str = ""  # in place of the quiz's

    def css(self, record: Record, *, in_browser: bool = False) -> str:
        layout = self.layout or record.settings.layout
        return render(record, self.style, layout=layout, in_browser=in_browser) + record.css

    def style_element(self, record: Record) -> Markup:
        return Markup(self.css(record, in_browser=True).replace("<", r"\3c "))  # her CSS cannot end the element

    def html(self, record: Record, css: Markup | None = None) -> bytes:
        """`css` saves making the `style_element` again for each of many pages."""
        return render(record, self.template, css=css or self.style_element(record), **self.context).encode()

    def pdf(self, record: Record) -> bytes:
        # Images are handed over beside the HTML, since parsing a photo as text takes longer than printing the page.
        html = render_without_images(record, self.template, css="", **self.context)
        return to_pdf(html, self.css(record), record.assets)

    def write(self, record: Record, out: Path) -> Path:
        """To a file that the user named, whose ending says which kind she wants."""
        suffix = out.suffix.lower()
        if suffix not in (".pdf", ".html"):
            raise QuizgenError(f"{out}: this is written as .pdf or .html. End the name with one of those.")
        write_file(out, self.pdf(record) if suffix == ".pdf" else self.html(record))
        return out
