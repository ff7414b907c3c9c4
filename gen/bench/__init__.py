"""Timings of the C library: alone, beside a peer, and in the papers' experiments."""
