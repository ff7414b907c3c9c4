"""The generator of known-answer vectors."""
