"""The statements of five papers, as they are printed; each module defines ``claims()``."""
