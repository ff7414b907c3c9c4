"""The claims on isoproof's own formulas, by subject; each module defines ``claims()``."""
