"""Exact numbers, random draws, errors and the worker pool: what every other layer stands on."""
