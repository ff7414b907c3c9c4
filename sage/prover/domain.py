"""The inputs on which a formula is judged: those of its SPEC, less what it assumes and requires."""

from collections.abc import Iterable, Mapping
from typing import Any

from isoproof.algebra import cas
from isoproof.algebra.factored import Products
from isoproof.algebra.program import Program
from isoproof.algebra.ring import Op
from isoproof.algebra.symbolic import Polynomial, Symbolic, Symbols, content, factors
from isoproof.algebra.variety import Variety, components, sample, value_at
from isoproof.prover.spec import Spec, conjugate_name
from isoproof.prover.subject import SCALE, Subject
from isoproof.support.errors import InputError
from isoproof.support.seeded import Stream

_MAX_DEGREE = 64  # of an assumption, which is multiplied out


class NoInputsError(InputError):
    """No valid input is left, so that anything could be proved."""


class Domain:
    """Irreducible `components` in the SPEC's variables and the formula's parameters.

    An assumption is solved for one of the variables, which `values` then gives in the others.
    """

    def __init__(self, spec: Spec, subject: Subject) -> None:
        self.spec, self.subject = spec, subject
        self.parameters = {
            name: name if name == SCALE else f"parameter{i}"
            for i, name in enumerate(subject.parameters)
        }
        self.symbols = Symbols([*spec.variables, *self.parameters.values()])
        self.values = {name: self.symbols[name] for name in self.symbols.names}
        self._relations = [self._closure(value) for value in spec.relations(self.values)]
        self.nonzero = [self._numerators(values) for values in spec.nonzero(self.values)]
        self._solved: list[tuple[Polynomial, Symbolic]] = []
        self._free = [self.values[name].numerator for name in self.parameters.values()]
        self.symbols.primes = set(spec.characteristics)
        for text, program in subject.assumptions.items():
            self._assume(text, program)
        self.nonzero += [(parameter,) for parameter in self._free]
        self._eliminate()
        self.components = self._components()
        for text, program in subject.requirements.items():
            self._require(text, program)
        self.primes = set(self.symbols.primes)

    def inputs(self, values: Mapping[str, Any]) -> dict[str, Any]:
        """Return what a subject's programs take, from values of the variables in any field."""
        return {**self.spec.given(values), **{n: values[v] for n, v in self.parameters.items()}}

    def free_parameters(self) -> list[str]:
        """Return the parameters that no assumption has fixed."""
        return [self.words(parameter) for parameter in self._free]

    def admits(self, variety: Variety) -> bool:
        """Return whether a variety holds valid inputs."""
        return not any(all(map(variety.vanishes, group)) for group in self.nonzero)

    def units(self) -> set[Polynomial]:
        """Return the irreducible polynomials that are known to vanish on no valid input."""
        alone = (group[0] for group in self.nonzero if len(group) == 1)
        return {factor for polynomial in alone for factor, _ in factors(polynomial)}

    def landmarks(self) -> dict[str, tuple[Polynomial, ...]]:
        """Return the SPEC's words for exceptional inputs, each with its equations."""
        generic = Symbols(self.symbols.names)
        marks = self.spec.landmarks({name: generic[name] for name in generic.names})
        found = {words: self._numerators(values) for words, values in marks.items()}
        for variable, value in self._solved:
            found = {w: self._moved(group, variable, value) for w, group in found.items()}
        return found

    def words(self, polynomial: Any) -> str:
        """Return polynomials as text, with the parameters under their own names."""
        text = str(polynomial)
        for name, variable in reversed(self.parameters.items()):
            text = text.replace(variable, name)
        return text

    def sample(self, component: Variety, p: int, stream: Stream) -> dict[str, Any] | None:
        """Return the variables at a seeded valid point modulo p, or None on a miss."""
        point = sample(self.symbols.names, component.equations, cas.GF(p), stream)
        if point is None:
            return None
        if self.spec.conjugates:
            point = _in_extension(point, p)
        at = list(point.values())
        if any(value_at(polynomial, at) for polynomial in component.basis):
            return None
        if not all(any(value_at(polynomial, at) for polynomial in group) for group in self.nonzero):
            return None
        for variable, _ in self._solved:
            value = self.values[str(variable)]
            point[str(variable)] = value_at(value.numerator, at)
            for divisor, exponent in value.denominator.items():
                point[str(variable)] /= value_at(divisor, at) ** exponent
        return point

    def _closure(self, value: Symbolic) -> Polynomial:
        """Return the equation of a relation, without the factors that were divided by."""
        kept = (f for f, _ in factors(value.numerator) if f not in self.symbols.divisors)
        return cas.prod(kept, self.symbols.ring.one())

    def _numerators(self, values: Any) -> tuple[Polynomial, ...]:
        group = values if isinstance(values, tuple) else (values,)
        return tuple(self.symbols(value).numerator for value in group)

    def _assume(self, text: str, program: Program) -> None:
        if _degree_bound(program) > _MAX_DEGREE:
            raise InputError(f"the assumption {text} may have a degree above {_MAX_DEGREE}")
        contradiction = NoInputsError(f"no valid input of {self.spec.name} has {text}")
        try:
            self.symbols.divisors.clear()
            (value,) = program.run(self.inputs(self.values)).values()
            self.nonzero += [(divisor,) for divisor in self.symbols.divisors]
            if not value:
                return
            self.symbols.exclude(content(value.numerator).numerator())
            units = self.units() | set(self._free)
            found = [factor for factor, _ in factors(value.numerator)]
            self.nonzero += [(factor,) for factor in found if factor in units]
            left = [factor for factor in found if factor not in units]
            if not left:
                raise contradiction
            solution = self._solution(left[0], units) if len(left) == 1 else None
            if solution is None:
                raise InputError(f"cannot solve {text} for one input; write it as NAME = VALUE")
            self._substitute(*solution)
        except ZeroDivisionError:
            raise contradiction from None
        if not all(self.nonzero):
            raise contradiction

    def _eliminate(self) -> None:
        """Solve those relations that are linear, which leaves fewer to compute with."""
        while self._relations and all(self.nonzero):
            units = self.units()
            left = ([f for f, _ in factors(r) if f not in units] for r in self._relations)
            solutions = (self._solution(found[0], units) for found in left if len(found) == 1)
            if (solution := next(filter(None, solutions), None)) is None:
                return
            self._exclude_contents()
            try:
                self._substitute(*solution)
            except ZeroDivisionError:
                self.nonzero.append(())

    def _exclude_contents(self) -> None:
        for group in filter(None, (*self.nonzero, *((relation,) for relation in self._relations))):
            self.symbols.exclude(content(*group).numerator())

    def _solution(
        self, equation: Polynomial, units: set[Polynomial]
    ) -> tuple[Polynomial, Symbolic] | None:
        """Solve for a variable in which an equation is linear, with a slope that cannot vanish."""
        bound = {v for relation in self._relations for v in relation.variables()}
        slopes = {v: equation.coefficient({v: 1}) for v in equation.variables()}
        linear = [v for v in slopes if equation.degree(v) == 1]
        usable = [v for v in linear if all(factor in units for factor, _ in factors(slopes[v]))]
        if not usable:
            return None
        variable = min(
            reversed(usable),
            key=lambda v: (v not in self._free, not slopes[v].is_constant(), v in bound),
        )
        slope = slopes[variable]
        self.nonzero.append((slope,))
        return variable, self.symbols(slope * variable - equation) / slope

    def _substitute(self, variable: Polynomial, value: Symbolic) -> None:
        if variable in self._free:
            self._free.remove(variable)
            self.nonzero += [(variable,)] if str(variable) == SCALE else []
        self._solved.append((variable, value))
        self._relations = list(self._moved(self._relations, variable, value))
        self.nonzero = [self._moved(group, variable, value) for group in self.nonzero]
        for name, old in self.values.items():
            above, below = old.numerator, self.symbols.product(old.denominator)
            self.values[name] = _horner(above, variable, value) / _horner(below, variable, value)

    @staticmethod
    def _moved(
        polynomials: Iterable[Polynomial], variable: Polynomial, value: Symbolic
    ) -> tuple[Polynomial, ...]:
        """Return the numerators that some polynomials have at a value, but for those that are 0."""
        return tuple(filter(None, (_horner(f, variable, value).numerator for f in polynomials)))

    def _components(self) -> list[Variety]:
        self._exclude_contents()
        found = list(filter(self.admits, components(self.symbols.ring, self._relations)))
        assumed = " and ".join(self.subject.assumptions)
        if not found:
            raise NoInputsError(f"no valid input of {self.spec.name} has {assumed}")
        if not all(component.equations or not component.basis for component in found):
            raise InputError(f"{assumed} fixes what the curve's equation determines; assume less")
        return found

    def _require(self, text: str, program: Program) -> None:
        kept = []
        for component in self.components:
            field = Products(component)
            try:
                inputs = {name: field(value) for name, value in self.inputs(self.values).items()}
                (value,) = program.run(inputs).values()
            except ZeroDivisionError:
                continue
            if value:
                kept.append(component)
                self.nonzero += [(factor,) for factor in (*value.above, *field.divisors)]
                self.symbols.exclude(value.unit.numerator())
                self.symbols.primes |= field.primes
        self.components = list(filter(self.admits, kept))
        if not self.components:
            raise NoInputsError(f"`require {text}` leaves no valid input of {self.spec.name}")


def _degree_bound(program: Program) -> int:
    """Return a bound on the degree of the numerators and denominators that a program meets."""
    degrees = [(1, 0)] * len(program.inputs)
    for op, args, _, _ in program.steps:
        above, below = ([degrees[arg][side] for arg in args] for side in (0, 1))
        if op in (Op.ADD, Op.SUB):
            degrees.append((max(above[0] + below[1], above[1] + below[0]), sum(below)))
        else:  # a constant counts as of degree 1, since its powers grow too
            times = 2 if op is Op.SQR else 1
            pair = times * sum(above) or 1, times * sum(below)
            degrees.append(pair[::-1] if op is Op.INV else pair)
    return max(map(max, degrees))


def _horner(polynomial: Polynomial, variable: Polynomial, value: Symbolic) -> Symbolic:
    result = value.symbols(0)
    for degree in range(polynomial.degree(variable), -1, -1):
        result = result * value + polynomial.coefficient({variable: degree})
    return result


def _in_extension(point: Mapping[str, Any], p: int) -> dict[str, Any]:
    """Return a point of F_p(i) in which each x and its partner are conjugates."""
    field = cas.pari_field(p, cas.GF(p)["x"]([1, 0, 1]))
    moved = {name: field(value) for name, value in point.items()}
    for name in point:
        if (partner := conjugate_name(name)) in point:
            moved[name] += moved[partner] * field.gen()
            moved[partner] = moved[name] ** p
    return moved
