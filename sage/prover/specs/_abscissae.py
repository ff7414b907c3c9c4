"""What the SPECs on Montgomery curves share."""

import re
from typing import Any

from isoproof.prover.spec import Result, Values
from isoproof.support.errors import InputError


def point_result(label: str, number: int, **options: Any) -> Result:
    """Return the result (Xn : Zn)."""
    return Result(label, (f"X{number}", f"Z{number}"), (1, 1), **options)


def abscissa(v: Values, number: int) -> Any:
    """Return Xn / Zn, or None for O."""
    return v[f"X{number}"] / v[f"Z{number}"] if v[f"Z{number}"] else None


def projective(x: Any) -> tuple[Any, Any]:
    """Return an abscissa as (X : Z)."""
    return (1, 0) if x is None else (x, 1)


def point_landmarks(subject: str, v: Values, number: int) -> dict[str, Any]:
    """Return words for the points of order 1, 2 and 4 that formulas tend to fail on."""
    x, z = v[f"X{number}"], v[f"Z{number}"]
    return {
        f"{subject} is O": z,
        f"{subject} is (0, 0)": x,
        f"{subject} is another point of order 2": x**2 + v["a"] * x * z + z**2,
        f"{subject} is at x = 1": x - z,
        f"{subject} is at x = −1": x + z,
    }


def whole_number(text: str, usage: str) -> int:
    """Return the argument of a SPEC's name."""
    if not re.fullmatch(r"0*[1-9][0-9]{0,17}", text):
        raise InputError(f"in {usage}, {text!r} is not a positive integer below 10^18")
    return int(text)
