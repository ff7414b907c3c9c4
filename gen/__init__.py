"""Prime search, and all that is written out."""
