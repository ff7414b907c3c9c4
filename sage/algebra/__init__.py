"""Rings, straight-line programs, operation counts and proof methods."""
