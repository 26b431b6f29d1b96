"""Turns solved problems into HTML, through the templates."""
