"""Torsion bases, logarithms, dual isogenies and key compression."""
