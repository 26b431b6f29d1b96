"""Figures and tables. What a module here lists in `__all__`, every template can call."""
