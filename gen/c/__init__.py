"""The generator of the C library."""
