"""The HTML catalogue."""
