"""Marks the answers to one question: the key, named mistakes and carried credit."""
