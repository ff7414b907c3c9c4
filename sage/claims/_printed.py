"""See `checks`."""

from isoproof.claims.checks import Case, agree

__all__ = ["Case", "agree"]
