"""Moodle and Canvas."""
