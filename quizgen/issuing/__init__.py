"""Turns a quiz file and a roster into a record."""
