"""The cost of each stage of SIDH, from a counted exchange on a parameter set."""

import functools
from typing import Any, NamedTuple

from isoproof.algebra.counting import Cost, Tally
from isoproof.curves import xonly
from isoproof.curves.chain import isogeny_chain
from isoproof.curves.ladders import three_point_ladder
from isoproof.curves.xonly import XZ, CurveAC
from isoproof.params.files import load
from isoproof.params.parameter_set import Basis
from isoproof.protocols.sidh import Sidh, j_invariant
from isoproof.support.errors import InternalError
from isoproof.support.seeded import Stream


class Stage(NamedTuple):
    """A stage whose mean cost is cost / runs."""

    name: str
    cost: Cost
    runs: int = 1


@functools.lru_cache(maxsize=8)
def exchange_stages(prime: str) -> tuple[Stage, ...]:
    """Return the stages in the order of Nanjo et al.'s rows (a) to (f).

    The ladder takes one step for each bit of the key, so its mean over all keys is exact.
    """
    params = load(prime)
    sidh, tally = Sidh(params), Tally()
    field, stream = params.field.counting(tally), Stream("exchange", params.p)
    stages: dict[tuple[int, str], Stage] = {}

    def isogeny(
        own: Basis, key: int, a: Any, triple: Any, others: Any = ()
    ) -> tuple[Any, list[Any]]:
        p, q, diff = (xonly.point(field(x)) for x in triple)
        a24, start = field((a + 2) / 4), tally.cost
        generator = three_point_ladder(key, p, q, diff, a24)
        step = Cost({k: n // key.bit_length() for k, n in (tally.cost - start).items()})
        who, start = own.name.title(), tally.cost
        stages[2, who] = Stage(f"{who}'s kernel_gen", _bits_below(own.order) * step, own.order)
        points = [xonly.point(field(x)) for x in others]
        e, images = isogeny_chain(xonly.curve(field(a)), generator, own.prime, own.exponent, points)
        name = "keygen_iso" if others else "keyshare_iso"
        stages[not others, who] = Stage(f"{who}'s {name}", tally.cost - start)
        return _affine(params.field, e), [_affine(params.field, image) for image in images]

    sides = [(party, 1 + stream.below(party.basis.order - 1)) for party in (sidh.alice, sidh.bob)]
    public = [isogeny(s.basis, key, params.A, s.basis.triple, s.other.triple) for s, key in sides]
    shared = [isogeny(s.basis, key, *public[1 - i])[0] for i, (s, key) in enumerate(sides)]
    if len({j_invariant(xonly.curve(a)) for a in shared}) != 1:
        raise InternalError("internal error: the counted exchange does not agree")
    return tuple(stages[key] for key in sorted(stages))


def _affine(field: Any, ratio: XZ[Any] | CurveAC[Any]) -> Any:
    return field(ratio[0]) / field(ratio[1])


def _bits_below(bound: int) -> int:
    """Return the sum of the bit lengths of 0, 1, …, bound − 1."""
    return sum(bound - (1 << i) for i in range((bound - 1).bit_length()))
