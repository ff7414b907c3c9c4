"""Whole Miller steps, put together from their two halves, and the sequence of a loop."""

import functools
from collections.abc import Callable
from enum import Enum
from typing import Any, TypeAlias

from isoproof.algebra.ring import Pair, R
from isoproof.curves.affine import Affine
from isoproof.curves.xonly import Ratio
from isoproof.fields.integers import naf
from isoproof.pairings import jacobian, lines
from isoproof.pairings.jacobian import Jacobian, Modified

Projective: TypeAlias = Jacobian[R] | Modified[R]


class Step(Enum):
    """R becomes [power]R + [addend]P, and f is raised to that power."""

    DBL = (2, 0)
    TPL = (3, 0)
    QDL = (4, 0)
    ADD = (1, 1)
    DBLADD = (2, 1)
    DBLSUB = (2, -1)

    def __init__(self, power: int, addend: int) -> None:
        self.power, self.addend = power, addend


STEP_OF_DIGIT = {0: Step.DBL, 1: Step.DBLADD, -1: Step.DBLSUB}


class Coordinates(Enum):
    """How the running point is kept."""

    JACOBIAN = "jacobian"
    MODIFIED = "modified"

    def lift(self, p: Affine[R], z: R, a: R) -> Projective[R]:
        """Return P with the given Z."""
        x, y = jacobian.jacobian_scale(p, z)
        if self is Coordinates.JACOBIAN:
            return Jacobian(x, y, z, z**2)
        return Modified(x, y, z, a * z**4)


_JACOBIAN: dict[Step, Callable[..., Any]] = {
    Step.DBL: jacobian.jacobian_dbl,
    Step.TPL: jacobian.jacobian_tpl,
    Step.QDL: jacobian.jacobian_qdl,
    Step.ADD: jacobian.jacobian_add,
    Step.DBLADD: jacobian.jacobian_dbladd,
    Step.DBLSUB: jacobian.jacobian_dbladd,
}
_MODIFIED: dict[Step, Callable[..., Any]] = {
    Step.DBL: jacobian.modified_dbl,
    Step.TPL: jacobian.modified_tpl,
    Step.QDL: jacobian.modified_qdl,
    Step.ADD: jacobian.modified_add,
    Step.DBLADD: jacobian.modified_dbladd,
    Step.DBLSUB: jacobian.modified_dbladd,
}
ADVANCES = {Coordinates.JACOBIAN: _JACOBIAN, Coordinates.MODIFIED: _MODIFIED}

# By embedding degree.
EVALUATIONS: dict[int, dict[Step, Callable[..., Any]]] = {
    1: {
        Step.DBL: lines.dbl_value,
        Step.TPL: lines.tpl_value,
        Step.QDL: lines.qdl_value,
        Step.ADD: lines.add_value,
        Step.DBLADD: lines.dbladd_value,
        Step.DBLSUB: lines.dblsub_value,
    },
    2: {
        Step.DBL: lines.dbl_lines,
        Step.TPL: lines.tpl_lines,
        Step.QDL: lines.qdl_lines,
        Step.ADD: lines.add_lines,
        Step.DBLADD: lines.dbladd_lines,
        Step.DBLSUB: lines.dbladd_lines,
    },
}


def advance(step: Step, r: Projective[R], p: Affine[R], a: R) -> tuple[Projective[R], Any]:
    """Return the new point of a step, and the lines for `value` or `twisted_value`."""
    arguments: list[Any] = [r]
    if step.addend:
        arguments.append(p if step.addend > 0 else Affine(p.x, -p.y))
    if isinstance(r, Jacobian):
        function, needs_a = _JACOBIAN[step], step is not Step.ADD
    else:
        function, needs_a = _MODIFIED[step], bool(step.addend)
    point, found = function(*arguments, a) if needs_a else function(*arguments)
    return point, found


def value(step: Step, f: R, found: Any, p: Affine[R], q: Affine[R]) -> Ratio[R]:
    """Return the Miller function after a step, for embedding degree 1."""
    if step is Step.DBLADD:
        return lines.dbladd_value(f, found, q, p.x)
    result: Ratio[R] = EVALUATIONS[1][step](f, found, q)
    return result


def twisted_value(
    step: Step, f: R, found: Any, q: Affine[Any], embed: Callable[[Pair[Any]], R]
) -> tuple[R, R | None]:
    """Return the numerator and any denominator after a step at (q.x, q.y·i), up to F_p*."""
    evaluated = EVALUATIONS[2][step](found, q)
    if isinstance(evaluated, Pair):
        return f**step.power * embed(evaluated), None
    above, below = map(embed, evaluated)
    return (f**2 * above) ** 2 if step is Step.QDL else f**step.power * above, below


@functools.lru_cache(maxsize=256)
def schedule(n: int) -> tuple[Step, ...]:
    """Return the steps from P to [n]P, for n > 0: those of Cai, Lin and Zhao's Algorithm 4."""
    steps: list[Step] = []
    for digit in naf(n)[1:]:
        if not digit and steps and steps[-1] is Step.DBL:
            steps[-1] = Step.QDL
        else:
            steps.append(STEP_OF_DIGIT[digit])
    return tuple(steps)
