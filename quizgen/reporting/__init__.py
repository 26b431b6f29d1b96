"""Turns marks into scores, reports and feedback."""
