"""The JSON of ecgen (Jančár), which describes curves y² = x³ + ax + b over F_p."""

import json
import math
import shutil
from typing import Any, NamedTuple

from isoproof.algebra import cas
from isoproof.fields.fp2 import Fp, Fp2
from isoproof.params.documents import require_shape
from isoproof.params.expression import shorten
from isoproof.params.generate import cheapest_extension
from isoproof.params.parameter_set import ParameterSet
from isoproof.params.presets import require_prime
from isoproof.params.primality import is_probable_prime
from isoproof.params.smooth import each_cofactor, factor_smooth
from isoproof.params.supersingular import PrimeModel, model_fault
from isoproof.support.children import run_program
from isoproof.support.errors import InputError, IsoproofError
from isoproof.support.reading import parse_json
from isoproof.support.seeded import Stream


class EcgenCurve(NamedTuple):
    """A supersingular curve over F_p, with its place among those of its file."""

    p: int
    model: PrimeModel
    number: int
    total: int


def read_curve(document: Any, source: str, p: int | None = None) -> EcgenCurve:
    """Return the first supersingular curve of ecgen's output, over F_p if p is given.

    Its order and its generators are checked too.
    """
    if isinstance(document, dict) and "format" in document:
        raise InputError(f"{source} is a parameter file, not ecgen's; give it as PRIME")
    entries = [document] if isinstance(document, dict) else document
    require_shape(entries, __package__, "ecgen_schema.json", source)
    refusals = []
    for number, entry in enumerate(entries, 1):
        where = source if len(entries) == 1 else f"{source}, curve {number}"
        prime = int(entry["field"]["p"], 16)
        require_prime(prime, f"{where}: p = {shorten(hex(prime), 40)}")
        model = int(entry["a"], 16), int(entry["b"], 16)
        if max(model) >= prime:
            raise InputError(f"{where}: a and b must be below p")
        if p not in (None, prime):
            refusals.append(f"{where}: the curve is over another prime")
        elif problem := model_fault(Fp2(prime, cheapest_extension(prime)), model):
            refusals.append(f"{where}: {problem}")
        elif problem := _group_fault(entry, prime, model):
            raise InputError(f"{where}: {problem}")
        else:
            return EcgenCurve(prime, model, number, len(entries))
    raise InputError(refusals[0] + ("; no later curve will do either" if refusals[1:] else ""))


def run_ecgen(p: int) -> EcgenCurve:
    """Return the curve that the `ecgen` on PATH finds for p, after checking it."""
    program = shutil.which("ecgen")
    if program is None:
        raise InputError("--curve-from ecgen needs the program ecgen on PATH")
    command = [program, "--fp", "--supersingular", "--memory=256M", str(p.bit_length())]
    done = run_program(command, f"{hex(p)}\n")
    if done.returncode:
        cause = shorten(" ".join(done.stderr.split()), 200)
        raise IsoproofError(f"ecgen failed with status {done.returncode}: {cause}")
    try:
        return read_curve(parse_json(done.stdout, "ecgen's output"), "ecgen's output", p)
    except InputError as error:  # the user's input was sound
        raise IsoproofError(str(error)) from None


def to_ecgen(params: ParameterSet) -> str:
    """Return the set's model over F_p as ecgen would print it."""
    if params.prime_model is None:
        raise InputError("ecgen's format holds curves over F_p, and this j-invariant is not in F_p")
    p, (a, b) = params.p, params.prime_model

    def padded(value: Any) -> str:
        return f"0x{int(value):0{2 * params.field.base.byte_length}x}"

    subgroups = [
        {"x": padded(x), "y": padded(y), "order": hex(order), "cofactor": hex((p + 1) // order)}
        for x, y, order in _generators(params.field.base, a, b)
    ]
    curve = {"field": {"p": padded(p)}, "a": padded(a), "b": padded(b), "order": padded(p + 1)}
    return json.dumps([curve | {"subgroups": subgroups}], indent=4) + "\n"


def _group_fault(entry: Any, p: int, model: PrimeModel) -> str | None:
    if "order" in entry and int(entry["order"], 16) != p + 1:
        return "the order is wrong: the curve has p + 1 points"
    curve = cas.pari.ellinit(list(model), p)
    for index, subgroup in enumerate(entry.get("subgroups", ())):
        if int(subgroup["order"], 16) * int(subgroup["cofactor"], 16) != p + 1:
            return f"in subgroups[{index}], the order times the cofactor is not p + 1"
        for point in (subgroup, *subgroup.get("points", ())):
            x, y, order = (int(point[key], 16) for key in ("x", "y", "order"))
            if max(x, y) >= p or (x**3 + model[0] * x + model[1] - y * y) % p:
                return f"a point of subgroups[{index}] is not on the curve"
            if not order or (p + 1) % order or not _has_order(curve, [x, y], order):
                return f"a point of subgroups[{index}] does not have its stated order"
    return None


def _has_order(curve: Any, point: Any, order: int) -> bool:
    """Test the order, with its rough part taken as one factor."""
    factored = factor_smooth(order)
    primes = [q for q in (*factored.powers, factored.rough) if q > 1]
    start = curve.ellmul(point, order // math.prod(primes))
    below = each_cofactor(start, primes, curve.ellmul)
    return len(curve.ellmul(point, order)) == 1 and all(len(multiple) == 2 for multiple in below)


def _generators(base: Fp, a: int, b: int) -> list[tuple[Any, Any, int]]:
    """Return generators of E(F_p) with their orders, less any rough part that is composite.

    The group is cyclic, or has a second factor Z/2 if the cubic has three roots.
    """
    p = base.p
    curve = cas.pari.ellinit([a, b], p)
    roots = sorted(int(root) for root in cas.pari.Pol([1, 0, a, b]).polrootsmod(p).lift())
    rough = factor_smooth(p + 1).rough
    cofactor = 1 if is_probable_prime(rough) else rough
    order = (p + 1) // cofactor // (2 if len(roots) == 3 else 1)
    stream = Stream("isoproof generator")
    while True:
        x = stream.below(p)
        if (y := base.sqrt((x**3 + a * x + b) % p)) is not None:
            point = curve.ellmul([x, int(y)], cofactor)
            if _has_order(curve, point, order):
                break
    below = int(curve.ellmul(point, order // 2).lift()[0])
    others = [(root, 0, 2) for root in roots if root != below]
    x, y = point.lift()
    return [(x, y, order), *others[:1]]
