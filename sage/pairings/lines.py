"""The half of a Miller step that depends on the second argument Q.

Embedding degree 1. With monic lines ℓ = y − λx − ν and v = x − x₀, each `_value` takes f_{m,P}(Q)
to the next value of the Miller function exactly, as a numerator and a denominator. The loop divides
by the denominator, or multiplies by its conjugate where the final exponentiation allows it.

Embedding degree 2. P lies over F_p, and Q = (x, y·i) with x and y in F_p. Each `_lines` gives lines
in the basis (1, i), up to factors in F_p. Verticals are such factors, and are left out.
"""

from isoproof.algebra.formula import formula
from isoproof.algebra.ring import Kind, Pair, R
from isoproof.curves.affine import Affine
from isoproof.curves.xonly import Ratio
from isoproof.pairings.jacobian import Chord, Tangent, TangentChord, Tripling, TwoTangents
from isoproof.support.sources import CAI


def _offsets(line: Tangent[R], q: Affine[R]) -> tuple[R, R, R]:
    """Return z²(x − x₂), z³(y + y₂) and z³·ℓ_{R,R}, where [2]R = (x₂, y₂)."""
    across, up = line.zz * q.x - line.x, line.zzz * q.y + line.y
    return across, up, up - line.slope * across


@formula(f"{CAI}, Algorithm 6")
def dbl_value(f: R, line: Tangent[R], q: Affine[R]) -> Ratio[R]:
    """Return f²·ℓ_{R,R} / v_{2R}."""
    across, _, tangent = _offsets(line, q)
    return Ratio(f**2 * tangent, line.z * across)


@formula(f"{CAI}, Equation 4 and Algorithm 3")
def qdl_value(f: R, lines: TwoTangents[R], q: Affine[R]) -> Ratio[R]:
    """Return (f²·ℓ_{R,R})² / ℓ_{−2R,−2R}."""
    across, up, tangent = _offsets(lines.first, q)
    two_y = 2 * lines.first.y
    return Ratio(
        (f**2 * tangent) ** 2 * two_y, (two_y * up + lines.second * across) * lines.first.zzz
    )


@formula(f"{CAI}, Equation 6 and Algorithm 8")
def dblsub_value(f: R, lines: TangentChord[R], q: Affine[R]) -> Ratio[R]:
    """Return f²·ℓ_{R,R} / ℓ_{−2R,P}, from the lines of [2]R − P."""
    across, up, tangent = _offsets(lines.first, q)
    return Ratio(f**2 * (tangent * lines.run), lines.run * up + lines.rise * across)


@formula(f"{CAI}, Equation 5 and Algorithm 7")
def dbladd_value(f: R, lines: TangentChord[R], q: Affine[R], x_p: R) -> Ratio[R]:
    """Return f²·ℓ_{R,R}·v_P / ℓ_{−2R,−P}."""
    value = dblsub_value(f, lines, q)
    return Ratio(value.num * (q.x - x_p), value.den)


@formula(f"{CAI}, Algorithm 1")
def add_value(f: R, line: Chord[R], q: Affine[R]) -> Ratio[R]:
    """Return f·ℓ_{R,P} / v_{R+P}."""
    chord = line.z * (q.y - line.addend.y) - line.slope * (q.x - line.addend.x)
    return Ratio(f * (chord * line.z), line.zz * q.x - line.x)


def _tripling_offsets(lines: Tripling[R], q: Affine[R]) -> tuple[R, R, R]:
    """Return Z²·v_R, YZ³·y and 2YZ³·ℓ_{R,R}."""
    across, up = lines.zz * q.x - lines.x, lines.yzzz * q.y
    return across, up, 2 * (up - lines.yy) - lines.m * across


@formula(f"{CAI}, Equation 3 and Algorithm 2")
def tpl_value(f: R, lines: Tripling[R], q: Affine[R]) -> Ratio[R]:
    """Return f³·ℓ_{R,R}·v_R / ℓ_{−R,−2R}."""
    across, up, tangent = _tripling_offsets(lines, q)
    chord = 2 * (lines.e * (up + lines.yy)) - lines.u * across
    return Ratio(f**3 * (lines.e * across * tangent), lines.zz * chord)


@formula(f"{CAI}, Section 3.1")
def last_tpl_value(f: R, lines: Tripling[R], q: Affine[R]) -> Ratio[R]:
    """Return f³·ℓ_{R,R}: the last step, where R has order 3."""
    return Ratio(f**3 * _tripling_offsets(lines, q)[2], 2 * lines.yzzz)


@formula(f"{CAI}, Algorithm 4, line 20")
def last_dbl_value(f: R, x: R, z: R, q: Affine[R]) -> Ratio[R]:
    """Return f²·v_R: the last step, where R = (x : 0 : z) has order 2."""
    zz = z**2
    return Ratio(f**2 * (zz * q.x - x), zz)


def _twisted_offsets(line: Tangent[R], q: Affine[R]) -> tuple[R, Pair[R]]:
    """Return z²(x − x₂) and z³·ℓ_{R,R}, at (x, y·i)."""
    across = line.zz * q.x - line.x
    return across, Pair(line.y - line.slope * across, line.zzz * q.y)


@formula(f"{CAI}, Table 3", Kind.FP)
def dbl_lines(line: Tangent[R], q: Affine[R]) -> Pair[R]:
    """Return ℓ_{R,R}."""
    return _twisted_offsets(line, q)[1]


@formula(f"{CAI}, Table 3", Kind.FP)
def qdl_lines(lines: TwoTangents[R], q: Affine[R]) -> tuple[Pair[R], Pair[R]]:
    """Return ℓ_{R,R} and ℓ_{−2R,−2R}."""
    across, tangent = _twisted_offsets(lines.first, q)
    two_y = 2 * lines.first.y
    return tangent, Pair(two_y * lines.first.y + lines.second * across, two_y * tangent.c1)


@formula(f"{CAI}, Remark 2 and Table 3", Kind.FP)
def dbladd_lines(lines: TangentChord[R], q: Affine[R]) -> tuple[Pair[R], Pair[R]]:
    """Return ℓ_{R,R} and ℓ_{−2R,∓P}, for an addition and a subtraction alike."""
    across, tangent = _twisted_offsets(lines.first, q)
    return tangent, Pair(lines.run * lines.first.y + lines.rise * across, lines.run * tangent.c1)


@formula(f"{CAI}, Table 2", Kind.FP)
def add_lines(line: Chord[R], q: Affine[R]) -> Pair[R]:
    """Return ℓ_{R,P}."""
    return Pair(line.slope * (line.addend.x - q.x) - line.z * line.addend.y, line.z * q.y)


@formula(f"{CAI}, Equation 3", Kind.FP)
def tpl_lines(lines: Tripling[R], q: Affine[R]) -> tuple[Pair[R], Pair[R]]:
    """Return ℓ_{R,R} and ℓ_{−R,−2R}."""
    across, up, two_yy = lines.zz * q.x - lines.x, 2 * (lines.yzzz * q.y), 2 * lines.yy
    tangent = Pair(-(two_yy + lines.m * across), up)
    return tangent, Pair(lines.e * two_yy - lines.u * across, lines.e * up)
