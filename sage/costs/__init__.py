"""Operation counts of formulas and whole algorithms, as tables."""
