"""The half of a Miller step that depends on the first argument alone: the new point, and lines.

The curve is y² = x³ + ax + b, and (X : Y : Z) is the point (X/Z², Y/Z³). A step that meets an
exception of the group law gives Z = 0, and every later step keeps it.
"""

from typing import Generic, NamedTuple

from isoproof.algebra.formula import formula
from isoproof.algebra.ring import R, half
from isoproof.curves.affine import Affine
from isoproof.support.sources import CAI


class Jacobian(NamedTuple, Generic[R]):
    """A point with Z², which every step needs and the one before has computed."""

    x: R
    y: R
    z: R
    zz: R


class Modified(NamedTuple, Generic[R]):
    """A point in modified Jacobian coordinates: t = aZ⁴."""

    x: R
    y: R
    z: R
    t: R


class Tangent(NamedTuple, Generic[R]):
    """The tangent at R, of slope `slope` / z, and the double (x : y : z) with z² and z³."""

    slope: R
    x: R
    y: R
    z: R
    zz: R
    zzz: R


class TwoTangents(NamedTuple, Generic[R]):
    """The tangent at R, and the slope `second` / 2yz of the tangent at [2]R = (x : y : z)."""

    first: Tangent[R]
    second: R


class TangentChord(NamedTuple, Generic[R]):
    """The tangent at R, and the slope rise / (run·z) from [2]R = (x : y : z) to the addend."""

    first: Tangent[R]
    rise: R
    run: R


class Chord(NamedTuple, Generic[R]):
    """The line of slope `slope` / z through `addend`, and the sum's x-coordinate x / zz."""

    slope: R
    addend: Affine[R]
    x: R
    z: R
    zz: R


class Tripling(NamedTuple, Generic[R]):
    """Of R = (X : Y : Z): X, Z², Y², YZ³, and the slopes m / 2YZ at R and −u / 2eYZ to [2]R."""

    x: R
    zz: R
    yy: R
    yzzz: R
    m: R
    e: R
    u: R


class Doubled(NamedTuple, Generic[R]):
    """X and Y of a double, the numerator of the tangent's slope, and Y² and 8Y⁴ of the operand."""

    x: R
    y: R
    slope: R
    yy: R
    two_yy: R
    eight_yyyy: R


@formula(f"{CAI}, Section 2")
def jacobian_scale(p: Affine[R], z: R) -> Affine[R]:
    """Return the X and Y that P has with the given Z."""
    zz = z**2
    return Affine(p.x * zz, p.y * (zz * z))


def double_xy(x: R, y: R, t: R) -> Doubled[R]:
    """Return what all doublings share, from X, Y and t = aZ⁴. The new Z is 2YZ."""
    xx, yy = x**2, y**2
    w = 2 * yy
    ww = w**2
    slope = 3 * xx + t
    s = (x + w) ** 2 - xx - ww
    new_x, eight_yyyy = slope**2 - 2 * s, 2 * ww
    return Doubled(new_x, slope * (s - new_x) - eight_yyyy, slope, yy, w, eight_yyyy)


def double_jacobian(r: Jacobian[R], a: R) -> tuple[Jacobian[R], R]:
    """Return [2]R, and the tangent's slope times the new Z."""
    d = double_xy(r.x, r.y, a * r.zz**2)
    z = (r.y + r.z) ** 2 - d.yy - r.zz
    return Jacobian(d.x, d.y, z, z**2), d.slope


def double_modified(r: Modified[R]) -> tuple[Modified[R], R]:
    """Return [2]R, and the tangent's slope times the new Z."""
    d = double_xy(r.x, r.y, r.t)
    return Modified(d.x, d.y, 2 * (r.y * r.z), 2 * (d.eight_yyyy * r.t)), d.slope


def _add(r: Jacobian[R], zzz: R, p: Affine[R]) -> tuple[Jacobian[R], R, R]:
    """Return R + P, with Z³(y_P − y_R) and Z²(x_P − x_R)."""
    rise, run = zzz * p.y - r.y, r.zz * p.x - r.x
    square = run**2
    four_squares, slope = 4 * square, 2 * rise
    cubes, v = run * four_squares, r.x * four_squares
    x = slope**2 - cubes - 2 * v
    z = (r.z + run) ** 2 - r.zz - square
    return Jacobian(x, slope * (v - x) - 2 * (r.y * cubes), z, z**2), rise, run


def _with_zz(r: Modified[R]) -> Jacobian[R]:
    return Jacobian(r.x, r.y, r.z, r.z**2)


def _with_t(r: Jacobian[R], a: R) -> Modified[R]:
    return Modified(r.x, r.y, r.z, a * r.zz**2)


def _tangent(double: Jacobian[R], slope: R) -> Tangent[R]:
    return Tangent(slope, *double, double.z * double.zz)


def _then_add(tangent: Tangent[R], p: Affine[R]) -> tuple[Jacobian[R], TangentChord[R]]:
    total, rise, run = _add(Jacobian(*tangent[1:5]), tangent.zzz, p)
    return total, TangentChord(tangent, rise, run)


@formula(f"{CAI}, Table 1")
def jacobian_dbl(r: Jacobian[R], a: R) -> tuple[Jacobian[R], Tangent[R]]:
    """Return [2]R and its line."""
    double, slope = double_jacobian(r, a)
    return double, _tangent(double, slope)


@formula(f"{CAI}, Algorithm 6")
def modified_dbl(r: Modified[R]) -> tuple[Modified[R], Tangent[R]]:
    """Return [2]R and its line."""
    double, slope = double_modified(r)
    return double, _tangent(_with_zz(double), slope)


@formula(f"{CAI}, Table 1")
def jacobian_qdl(r: Jacobian[R], a: R) -> tuple[Jacobian[R], TwoTangents[R]]:
    """Return [4]R and its lines."""
    double, first = jacobian_dbl(r, a)
    quadruple, second = double_jacobian(double, a)
    return quadruple, TwoTangents(first, second)


@formula(f"{CAI}, Algorithm 3")
def modified_qdl(r: Modified[R]) -> tuple[Modified[R], TwoTangents[R]]:
    """Return [4]R and its lines."""
    double, first = modified_dbl(r)
    quadruple, second = double_modified(double)
    return quadruple, TwoTangents(first, second)


@formula(f"{CAI}, Table 1")
def jacobian_dbladd(r: Jacobian[R], p: Affine[R], a: R) -> tuple[Jacobian[R], TangentChord[R]]:
    """Return [2]R + P and its lines. A subtraction passes −P."""
    return _then_add(jacobian_dbl(r, a)[1], p)


@formula(f"{CAI}, Algorithms 7 and 8")
def modified_dbladd(r: Modified[R], p: Affine[R], a: R) -> tuple[Modified[R], TangentChord[R]]:
    """Return [2]R + P and its lines. A subtraction passes −P."""
    total, lines = _then_add(modified_dbl(r)[1], p)
    return _with_t(total, a), lines


@formula(f"{CAI}, Table 2")
def jacobian_add(r: Jacobian[R], p: Affine[R]) -> tuple[Jacobian[R], Chord[R]]:
    """Return R + P and its line."""
    total, rise, _ = _add(r, r.z * r.zz, p)
    return total, Chord(2 * rise, p, total.x, total.z, total.zz)


@formula(f"{CAI}, Table 2")
def modified_add(r: Modified[R], p: Affine[R], a: R) -> tuple[Modified[R], Chord[R]]:
    """Return R + P and its line."""
    total, chord = jacobian_add(_with_zz(r), p)
    return _with_t(total, a), chord


def _triple(r: Jacobian[R], t: R) -> tuple[R, R, R, R, Tripling[R]]:
    """Return X, Y and Z of [3]R, then e² and the lines, from t = aZ⁴. The new Z is 2eZ."""
    xx, yy = r.x**2, r.y**2
    yyyy = yy**2
    m = t + 3 * xx
    mm = m**2
    e = 6 * ((r.x + yy) ** 2 - xx - yyyy) - mm
    ee, sixteen_yyyy = e**2, 16 * yyyy
    two_me = (m + e) ** 2 - ee - mm
    u = two_me - sixteen_yyyy
    x = 4 * (r.x * ee - 4 * (yy * u))
    y = 8 * (r.y * (u * (sixteen_yyyy - u) - e * ee))
    z = (r.z + e) ** 2 - r.zz - ee
    return x, y, z, ee, Tripling(r.x, r.zz, yy, r.y * r.zz * r.z, m, e, u - half(two_me))


@formula(f"{CAI}, Algorithm 2")
def jacobian_tpl(r: Jacobian[R], a: R) -> tuple[Jacobian[R], Tripling[R]]:
    """Return [3]R and its lines."""
    x, y, z, _, lines = _triple(r, a * r.zz**2)
    return Jacobian(x, y, z, z**2), lines


@formula(f"{CAI}, Algorithm 2")
def modified_tpl(r: Modified[R]) -> tuple[Modified[R], Tripling[R]]:
    """Return [3]R and its lines."""
    x, y, z, ee, lines = _triple(_with_zz(r), r.t)
    return Modified(x, y, z, 16 * (ee**2 * r.t)), lines
