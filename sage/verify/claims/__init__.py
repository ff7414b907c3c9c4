"""The claims, by subject; each module defines ``claims()``."""
