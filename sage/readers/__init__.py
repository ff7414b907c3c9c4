"""Read formulas as people have them: plain text, LaTeX and C. Nothing here loads Sage."""
