"""Quadratic extensions of a prime field."""
