"""Errors, files, child processes and seeded bytes; no mathematics and no Sage."""
