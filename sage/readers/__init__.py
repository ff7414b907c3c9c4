"""Read formulas as people have them: as text, LaTeX or code. Nothing here loads Sage."""
