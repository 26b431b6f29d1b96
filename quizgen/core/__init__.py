"""Exact numbers, answer fields and the solver: what every other layer stands on."""
