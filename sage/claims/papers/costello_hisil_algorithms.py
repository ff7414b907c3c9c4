"""Costello and Hisil's Algorithms 1 to 5 and their variants: results and costs."""

import functools
import itertools
import math
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from isoproof.algebra import cas
from isoproof.algebra.formula import flatten, formula_of
from isoproof.algebra.record import Recorder
from isoproof.claims.checks import Case, agree, counts_agree
from isoproof.claims.claim import Claim, Topic
from isoproof.costs import odd_isogenies as odd
from isoproof.costs.tables.costello_hisil import USUAL_WEIGHTS
from isoproof.costs.units import parse_counts, weigh
from isoproof.curves import isogenies, odd_forms, velu, xonly
from isoproof.curves.xonly import XZ, CurveA24, CurveAC
from isoproof.oracles.group_law import Montgomery
from isoproof.oracles.x_line import cubic
from isoproof.params.primality import is_probable_prime
from isoproof.prover.finding import Finding, Verdict
from isoproof.prover.identities import all_of, identity
from isoproof.support.seeded import Stream
from isoproof.support.sources import COSTELLO_HISIL

_PAPER = Topic("costello-hisil", COSTELLO_HISIL)

_SOME_DEGREES = (*range(3, 32, 2), 45, 101, 243, 373, 585, 587)
_SIZES, _POINTS = range(1, 13), (1, 2, 5, 8)
_SAMPLED = (
    "Both maps and the codomain of Theorem 1, Equation 8, Algorithm 4, and the low-storage, "
    "kernel-polynomial, 2-torsion and three-point forms agree with Sage's isogeny"
)


def claims() -> list[Claim]:
    """Return the claims of Sections 4 and 5."""
    at = _PAPER.at
    return [
        at("Theorem 1 and Algorithm 4").sampled(
            "theorem-1/sampled",
            f"{_SAMPLED}, for the odd degrees up to 31 and for 45, 101, 243, 373, 585 and 587.",
            lambda: _against_sage(_SOME_DEGREES),
        ),
        at("Theorem 1 and Algorithm 4").sampled(
            "theorem-1/sampled-all",
            f"{_SAMPLED}, for every odd degree up to 587.",
            lambda: _against_sage(range(3, 588, 2)),
            on_request=True,
        ),
        at("Section 3").proved(
            "velu/formula",
            "velu_term and velu_point, whose cost stands beside Theorem 1's, compute Vélu's "
            "x + Σ 2f′(xᵢ) / (x − xᵢ) + 4f(xᵢ) / (x − xᵢ)², for d ≤ 3.",
            lambda: all_of(map(_velu, (1, 2, 3))),
        ),
        at("Algorithm 1").proved(
            "algorithm-1/cost",
            "CrissCross takes 2M + 2a.",
            lambda: counts_agree([({}, "2M + 2a", formula_of(isogenies.criss_cross).program.cost)]),
        ),
        at("Algorithm 2").proved(
            "algorithm-2/cost",
            "KernelPoints takes 4(d − 1)M + 2(d − 1)S + 2(3d − 4)a, for 2 ≤ d ≤ 12.",
            lambda: counts_agree(
                ({"d": d}, odd.stated_kernel_cost(d), odd.kernel_cost(d)) for d in _SIZES[1:]
            ),
        ),
        at("Algorithm 3").proved(
            "algorithm-3/cost",
            "OddIsogeny takes 4dM + 2S + 2(d + 1)a, for d ≤ 12.",
            lambda: counts_agree(
                ({"d": d}, odd.stated_image_cost(d), odd.image_cost(d)) for d in _SIZES
            ),
        ),
        at("Algorithm 4").proved(
            "algorithm-4/cost",
            "SimultaneousOddIsogeny takes 4(d(n + 1) − 1)M + 2(n + d − 1)S + 2((d + 1)n + 4d − "
            "4)a, for 2 ≤ d ≤ 12 and n = 1, 2, 5, 8.",
            lambda: _algorithm_4_cost(line_2=True),
        ),
        at("Algorithm 4").fails(
            "algorithm-4/cost",
            "it takes 2((d + 1)n + 3d − 4)a, without the additions of its line 2.",
            lambda: _algorithm_4_cost(line_2=False),
        ),
        at("Algorithm 5 and Equation 13").sampled(
            "algorithm-5",
            "chain_by_two_torsion, with the ladder, gives the images under Sage's isogenies of "
            "degrees 3^5, 5^3, 7, 15^2 and 19^2, among them a point of order 2 of φ(E).",
            lambda: agree(Verdict.SAMPLED, "seeded kernels over a prime of 512 bits", _chains()),
        ),
        at("Section 4 and Remark 5").proved(
            "remark-5",
            "With M = 1, S = 0.8 and a = h = 0.05, and for d ≤ 12: three points give the codomain "
            "more cheaply than the 2-torsion just when d ≥ 2 by curve_from_points, and d ≥ 3 by "
            "the published 8M + 5S + 11a. Equation 5 is dearer than the 2-torsion for d > 3.",
            lambda: agree(Verdict.PROVED, "exact count of operations", _crossovers()),
        ),
        at("Remark 6").proved(
            "remark-6",
            "low_storage_images returns the very expressions that Algorithm 4 does, at the same "
            "cost, for d ≤ 12 and two points.",
            lambda: agree(Verdict.PROVED, "comparison of recorded programs", _low_storage()),
        ),
    ]


class _Walk:
    """A supersingular curve over F_p with all its 2-torsion, which moves by Sage's isogenies."""

    def __init__(self, torsion: int) -> None:
        self.stream, step = Stream("costello-hisil", torsion), 8 * torsion
        candidates = (step * k - 1 for k in itertools.count(2**511 // step + 1))
        self.p = next(filter(is_probable_prime, candidates))
        self.field = cas.GF(self.p, proof=False)
        self.curve = Montgomery(self.field(6), self.field(1))
        self.alpha = self.field(8) ** ((self.p + 1) // 4) - 3

    def point(self, order: int | None = None) -> Any:
        """Return a seeded point, of this order if one is given."""
        while True:
            x = self.field(self.stream.below(self.p))
            point = x, self.curve.y_squared(x) ** ((self.p + 1) // 4)
            if not self.curve.contains(point):
                continue
            if order is None:
                return point
            low = self.curve.to_sage(point) * cas.ZZ((self.p + 1) // order)
            if all(low * (order // q) for q in cas.ZZ(order).prime_divisors()):
                return self.curve.from_sage(low)

    def projective(self, point: Any) -> XZ[Any]:
        scale = self.field(1 + self.stream.below(self.p - 1))
        return XZ(point[0] * scale, scale)

    def step(self, generator: Any, degree: int, points: Sequence[Any]) -> list[Any]:
        """Move along Vélu's isogeny and (X, Y) ↦ (π²(X − X(0)), π²Y); return the points' images."""
        curve, kernel = self.curve, self.curve.to_sage(generator)
        kernel.set_order(cas.ZZ(degree), check=False)  # or Sage counts the curve's points
        isogeny = curve.sage.isogeny(kernel)
        given = [(0, 0), (self.alpha, 0), *points]
        mapped: list[Any] = [curve.from_sage(isogeny(curve.to_sage(point))) for point in given]
        (origin, _), *rest = mapped
        scale = math.prod(x for x, _ in self.multiples(generator, degree - 1))
        (self.alpha, _), *images = ((scale * (x - origin), scale * y) for x, y in rest)
        self.curve = Montgomery(-self.alpha - 1 / self.alpha, curve.b * scale)
        assert all(map(self.curve.contains, images))
        return images

    def multiples(self, point: Any, count: int) -> list[Any]:
        return list(itertools.accumulate([point] * count, self.curve.add))


def _against_sage(degrees: Sequence[int]) -> Finding:
    walk = _Walk(math.lcm(*degrees))
    method = f"one seeded kernel of each degree, over a prime of {walk.p.bit_length()} bits"
    return agree(Verdict.SAMPLED, method, (case for n in degrees for case in _forms(walk, n)))


def _forms(walk: _Walk, degree: int) -> Iterator[Case]:
    curve, generator, p, q = walk.curve, walk.point(degree), walk.point(), walk.point()
    given, multiples = [p, q, curve.sub(p, q)], walk.multiples(generator, degree - 1)
    sums: list[Any] = [curve.add(p, t) for t in multiples]
    k, alpha, *points = map(walk.projective, [generator, (walk.alpha, 0), *given])
    e = CurveAC(*walk.projective((curve.a, 0)))
    e24 = xonly.a24_from_ac(e)
    images = walk.step(generator, degree, given)

    kernel = isogenies.odd_kernel(degree, k, e24)
    h = odd_forms.kernel_polynomial(kernel)
    two_torsion, *mapped = odd_forms.simultaneous_images(degree, k, e24, [alpha, *points])
    edwards = isogenies.odd_isogeny_curve(xonly.pm_from_ac(e), [*map(isogenies.sum_diff, kernel)])
    whole_points = {
        "Theorem 1": odd_forms.affine_image(p[0], p[1], [t.x / t.z for t in kernel]),
        "Equation 8": (
            p[0] * math.prod(x for x, _ in sums),
            p[1] * math.prod(t[0] * y / t[1] for t, (_, y) in zip(multiples, sums, strict=True)),
        ),
    }
    xs = {
        "Algorithm 4": mapped[0],
        "low storage": odd_forms.low_storage_images(degree, k, e24, points[:1])[0],
        "kernel polynomial": odd_forms.kohel_point(points[0], h),
    }
    codomains = {
        "Equation 5": odd_forms.curve_from_kernel(e, kernel),
        "Edwards": xonly.ac_from_pm(edwards),
        "kernel polynomial's curve": odd_forms.kohel_curve(e, h),
        "2-torsion": odd_forms.curve_from_alpha(two_torsion),
        "three points": xonly.ac_from_pm(odd_forms.curve_from_points(*mapped)),
    }
    got = whole_points | {name: x / z for name, (x, z) in (*xs.items(), *codomains.items())}
    expected = dict.fromkeys(whole_points, images[0]) | dict.fromkeys(xs, images[0][0])
    expected |= dict.fromkeys(codomains, walk.curve.a)
    for form in got:
        inputs = {"p": walk.p, "a": curve.a, "b": curve.b, "kernel": generator, "point": p}
        yield {"form": form, "ℓ": degree, **inputs}, got[form], expected[form]


def _chains() -> Iterator[Case]:
    sizes = ((3, 5), (5, 3), (7, 1), (15, 2), (19, 2))
    walk = _Walk(math.lcm(*(degree**exponent for degree, exponent in sizes)))
    for degree, exponent in sizes:
        generator, p = walk.point(degree**exponent), walk.point()
        inputs = {"p": walk.p, "a": walk.curve.a, "kernel": generator, "point": p}
        k, alpha, point = map(walk.projective, (generator, (walk.alpha, 0), p))
        alpha, (image,) = odd_forms.chain_by_two_torsion(k, degree, exponent, alpha, [point])
        for remaining in reversed(range(exponent)):
            leaf = walk.curve.mul(degree**remaining, generator)
            p, *held = walk.step(leaf, degree, [p, generator] if remaining else [p])
            generator = held and held[0]
        yield inputs, (alpha.x / alpha.z, image.x / image.z), (walk.alpha, p[0])


def _velu(d: int) -> Finding:
    def sides(*values: Any) -> tuple[Any, Any]:
        e, (p, *kernel) = CurveAC(*values[:2]), list(map(XZ, values[2::2], values[3::2]))
        image = velu.velu_point(p, [velu.velu_term(k, e) for k in kernel], e)
        a, x, xs = e.a / e.c, p.x / p.z, [k.x / k.z for k in kernel]
        terms = (2 * (3 * t**2 + 2 * a * t + 1) * (x - t) + 4 * cubic(a, t) for t in xs)
        return image.x, image.z * sum((n / (x - t) ** 2 for n, t in zip(terms, xs, strict=True)), x)

    names = [f"{coordinate}{i or ''}" for i in range(d + 1) for coordinate in "XZ"]
    return identity(sides, variables=["A", "C", *names])


def _algorithm_4_cost(line_2: bool) -> Finding:
    return counts_agree(
        ({"d": d, "n": n}, odd.stated_images_cost(d, n, 2 * d * line_2), odd.images_cost(d, n))
        for d in _SIZES[1:]
        for n in _POINTS
    )


def _crossovers() -> Iterator[Case]:
    published = weigh(parse_counts("8M + 5S + 11a"), USUAL_WEIGHTS)
    for d in _SIZES:
        costs = {form: weigh(cost, USUAL_WEIGHTS) for form, cost in odd.codomain_forms(d).items()}
        cheaper = [cost < costs["2-torsion"] for cost in (costs["three points"], published)]
        yield {"d": d}, [d >= 2, d >= 3], cheaper
        if d > 3:
            yield {"d": d}, True, costs["Equation 5"] > costs["2-torsion"]


def _low_storage() -> Iterator[Case]:
    numbers: dict[object, int] = {}  # one for each expression that either form computes

    def expressions(degree: int, form: Callable[..., Any]) -> object:
        recorder = Recorder()
        k, e, *points = (XZ(recorder.input(f"X{i}"), recorder.input(f"Z{i}")) for i in range(4))
        results = flatten(form(degree, k, CurveA24(*e), points))
        program = recorder.program({str(i): value for i, value in enumerate(results)})
        nodes = [numbers.setdefault(name, len(numbers)) for name in program.inputs]
        for step in program.steps:
            key = step.op, step.constants, tuple(nodes[i] for i in step.args)
            nodes.append(numbers.setdefault(key, len(numbers)))
        return [nodes[node] for _, node in program.outputs], program.cost

    for d in _SIZES:
        run = functools.partial(expressions, 2 * d + 1)
        yield {"d": d}, run(odd_forms.low_storage_images), run(odd_forms.simultaneous_images)
