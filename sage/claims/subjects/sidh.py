"""SIDH against Sage's own isogenies."""

from collections.abc import Iterator
from functools import partial

from isoproof.claims.checks import Case, agree
from isoproof.claims.claim import Claim, Topic
from isoproof.oracles.group_law import Montgomery
from isoproof.oracles.sage_isogeny import Quotient
from isoproof.params.generate import make_parameters
from isoproof.params.parameter_set import ParameterSet
from isoproof.protocols.sidh import Party, Sidh, coefficient
from isoproof.prover.finding import Finding, Verdict
from isoproof.support.seeded import Stream
from isoproof.support.sources import COSTELLO_HISIL, NANJO, SIKE

# The sets by the last part of their claims' names: prime, source, and whether only on request.
_SETS = {
    "p434": ("p434", SIKE, False),
    "p441+": ("p441+", NANJO, False),
    "p503": ("p503", SIKE, True),
    "p610": ("p610", SIKE, True),
    "p751": ("p751", SIKE, True),
    "p758-": ("2^378*3^237*17-1", NANJO, False),
    "p759+": ("2^378*3^236*89+1", NANJO, False),
    "degrees-3-and-5": ("4*3^137*5^94-1", f"{COSTELLO_HISIL}, Section 6", False),
    "degrees-2-and-19": ("2^391*19^88-1", f"{COSTELLO_HISIL}, Section 6", False),
}
_METHOD = 'one seeded exchange, against isogeny(algorithm="factored")'


def claims() -> list[Claim]:
    """Return one claim for each set, and a control."""
    statement = (
        "At {}, each public key is the image of the other basis under Sage's isogeny with the same "
        "kernel, and both shared secrets are the j-invariant of Sage's quotient by both kernels."
    )
    exchanges = [
        Topic("sidh", source).sampled(
            f"exchange/{name}",
            statement.format(prime),
            partial(_check, prime),
            on_request=on_request,
        )
        for name, (prime, source, on_request) in _SETS.items()
    ]
    control = Topic("sidh", SIKE).control(
        "exchange/control",
        "at 2^4*3^3-1, the public key of the secret k + 1 is Sage's for k.",
        partial(_check, "2^4*3^3-1", slip=1),
    )
    return [*exchanges, control]


def _check(prime: str, slip: int = 0) -> Finding:
    return agree(Verdict.SAMPLED, _METHOD, _exchange(prime, slip))


def _exchange(prime: str, slip: int) -> Iterator[Case]:
    params = make_parameters(prime)
    sidh = Sidh(params)
    alice, bob = sidh.alice, sidh.bob
    stream = Stream("sidh", params.p)
    secrets = {party: stream.below(party.basis.order) for party in (alice, bob)}
    keys = {party: party.public_key(k + slip) for party, k in secrets.items()}
    inputs = {"p": params.p, "Alice's secret": secrets[alice], "Bob's secret": secrets[bob]}
    for party, k in secrets.items():
        expected = sage_public_key(params, party, k)
        yield inputs, expected.has_model(coefficient(keys[party]), keys[party]), True
    p, q, _ = expected.points  # Alice's basis on Bob's curve
    both = Quotient(expected.curve, []).modulo(p, q, secrets[alice], alice.basis.order)
    yield inputs, alice.shared(secrets[alice], keys[bob]), both.curve.j_invariant()
    yield inputs, bob.shared(secrets[bob], keys[alice]), both.curve.j_invariant()


def sage_public_key(params: ParameterSet, party: Party, secret: int) -> Quotient:
    """Return a party's codomain and the images of the other's triple, as Sage computes them."""
    curve, own, other = Montgomery(params.A, params.B), party.basis, party.other
    start = Quotient.trivial(curve, [other.P, other.Q, other.difference])
    return start.modulo(curve.to_sage(own.P), curve.to_sage(own.Q), secret, own.order)
