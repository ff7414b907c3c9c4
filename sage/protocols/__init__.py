"""SIDH, SIKE and CSIDH."""
