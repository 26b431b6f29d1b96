"""Turns a record and responses into marks."""
