"""The exact proof that a formula meets a SPEC on one component of its inputs."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from isoproof.algebra.factored import Factored, Products
from isoproof.algebra.symbolic import Polynomial, prime_factors
from isoproof.algebra.variety import FunctionField, Variety
from isoproof.prover.cases import Runner, compared, residuals
from isoproof.prover.domain import Domain
from isoproof.prover.spec import Result, Spec
from isoproof.support.errors import InputError


@dataclass(frozen=True)
class Proof:
    """The formula is right at the generic point; these say where it has no value."""

    component: Variety
    outputs: Sequence[tuple[Result, Sequence[Factored]]]
    divisors: Sequence[Polynomial]
    primes: set[int]  # those that it divides by
    constant: Any = None  # by which a result is off, if it may be


def prove(domain: Domain, component: Variety, spec: Spec, run: Runner) -> Proof | None:
    """Return a proof, or None if the formula is wrong, all zero or undefined on the component."""
    field, products = FunctionField(component), Products(component)
    values = {
        name: field(value.numerator) / field.product(value.denominator)
        for name, value in domain.values.items()
    }
    apart = Products(component)  # what the oracle divides by is no exception of the formula's
    for_oracle = {name: apart(v) for name, v in values.items()} if spec.straight_line else values
    try:
        right = [[apart(value) for value in group] for group in spec.expected(for_oracle)]
    except ZeroDivisionError:
        right = []
    if not right or any(r.weights and not any(e) for r, e in zip(spec.results, right, strict=True)):
        raise InputError(f"{spec.name} has no value on these inputs; assume less")
    try:
        outputs = run({name: products(value) for name, value in domain.inputs(values).items()})
    except ZeroDivisionError:
        return None
    found, constant = [], None
    for result, got, expected in compared(spec, outputs, right):
        if result.weights and not any(got):
            return None
        if result.up_to_constant:
            constant = _ratio(got[0] * expected[1], got[1] * expected[0])
            if constant is None:
                return None
            products.primes |= prime_factors(constant.numerator() * constant.denominator())
        elif any(residuals(result, got, expected)):
            return None
        found.append((result, got))
    return Proof(component, found, list(products.divisors), products.primes, constant)


def _ratio(left: Factored, right: Factored) -> Any:
    """Return the quotient of two functions, if it is a non-zero rational number."""
    if not left or not right:
        return None
    above, below = map(left.field.variety.normal_form, left.beside(right)[1:])
    constant = above.lc() / below.lc()
    return constant if above == constant * below else None
