"""Writes into a quiz's folder what the stages make from its record and its results."""
