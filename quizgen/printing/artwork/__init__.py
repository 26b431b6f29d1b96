"""Paints quizgen's own figures, tables and questions straight into the PDF.

WeasyPrint takes most of a millisecond for each label, cell or line. What quizgen's templates write is simple enough to
need no general layout, so WeasyPrint only places an empty image of the right size, and its `finisher` hook fills the
place. Whatever is not that simple stays in the HTML for WeasyPrint, and looks the same.
"""
