"""Textbook answers, which share no code with the formulas."""
