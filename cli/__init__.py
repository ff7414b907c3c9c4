"""Commands, progress and error messages; no mathematics."""
