"""Turns response files into submissions."""
