"""Paints quizgen's own figures and tables straight into the PDF.

WeasyPrint spends as long on one table cell or one label as on a line of prose, which made these two thirds of a page's
cost. Their layout is fixed in advance, so WeasyPrint only places an empty image of the right size, and its `finisher`
hook fills the place. Whatever cannot be painted this way stays in the HTML for WeasyPrint.
"""
