"""Turns a record into files for other systems."""
