"""Runs a problem type's one written solution for its keys, allowances, mistakes and carried credit."""
