"""Turns a record into pages."""
