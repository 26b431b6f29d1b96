"""Draws questions many times, to find the broken, the degenerate and the guessable."""
