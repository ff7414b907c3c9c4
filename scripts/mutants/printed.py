"""Decide by algebra whether two bodies of a printed formula compute the same outputs.

Each body is run on polynomials over Q. Its inputs and constants are indeterminates, and so is the
result of a call with no meaning here, such as an inversion. So bodies that are found to agree do
agree as ring operations. The bounds of unreduced values are not examined.
"""

import re
from itertools import count

from isoproof.algebra import cas

# Structs that stand for the same thing when every member changes sign.
_PROJECTIVE = re.compile(r"iso_(xz|xyz|ratio|curve_(ac|a24|pm))(_fp)?")
_FIELD_CALLS = {
    "add": lambda a, b: a + b,
    "sub": lambda a, b: a - b,
    "neg": lambda a: -a,
    "half": lambda a: a / 2,
    "mul": lambda a, b: a * b,
    "mul_fp": lambda a, b: a * b,
    "mul_sum": lambda a, b, c, d: a * b + c * d,
    "sqr": lambda a: a * a,
    "from_fp": lambda a: a,
}


def linear_kernels(source):
    """Return the coefficients of each kernel that a file declares under "/* r = a - 2 b */"."""
    return {
        name: [int(sign + (size or "1")) for sign, size in re.findall(r"(-?) ?(\d*) ?[a-d]", text)]
        for text, name in re.findall(r"/\* r = ([-+ \da-d]+) \*/\nvoid (\w+)", source)
    }


def _run(body, kernels, unknown):
    """Return the polynomial in each place that the body writes."""
    places = {}

    def read(place):
        return places[place] if place in places else unknown(place)

    for statement in body.strip("{} \n").split(";"):
        statement = re.sub(r"[&*\s]", "", statement)
        if call := re.fullmatch(r"(iso_\w+)\((.*)\)", statement):
            target, *sources = call[2].split(",")
            values = tuple(map(read, sources))
            if call[1] in kernels:
                places[target] = sum(c * v for c, v in zip(kernels[call[1]], values, strict=True))
            elif meaning := _FIELD_CALLS.get(re.sub("^iso_fp2?_", "", call[1])):
                places[target] = meaning(*values)
            else:
                places[target] = unknown((call[1], values))
        elif "=" in statement and not statement.startswith("static"):
            target, source = statement.split("=")
            places[target] = read(source)
    return places


def agree(head, body, other_body, kernels):
    """Return whether each output is the same, or is projective and only changes its sign."""
    ring, numbers, known = cas.PolynomialRing(cas.QQ, "x", 40), count(), {}

    def unknown(key):
        if key not in known:
            known[key] = ring.gen(next(numbers))
        return known[key]

    first, second = _run(body, kernels, unknown), _run(other_body, kernels, unknown)
    outputs = re.findall(r"(\w+) \*(out\d*)\b", head)
    for kind, name in outputs:
        members = [place for place in first if place.partition("->")[0] == name]
        signs = (1, -1) if _PROJECTIVE.fullmatch(kind) else (1,)
        if not members or not any(all(first[m] == s * second[m] for m in members) for s in signs):
            return False
    return bool(outputs)
