"""The parts of the C library; each module defines one ``COMPONENT``."""
