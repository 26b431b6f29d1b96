"""Finds whose a submission is."""
