"""Time the Sage model's SIDH key generation beside Sage's own isogenies."""

import time
from itertools import count

from isoproof.claims.subjects.sidh import sage_public_key
from isoproof.gen.bench.measure import Subject, Timings
from isoproof.gen.bench.peers import Peer
from isoproof.params.parameter_set import ParameterSet
from isoproof.protocols.sidh import Sidh, coefficient
from isoproof.support.errors import IsoproofError
from isoproof.support.seeded import Stream

_LEAST_ROUNDS = 3


def time_model(params: ParameterSet, seconds: float) -> Timings:
    """Return the CPU time of each party's public key, with a new secret in every round."""
    sidh, stream = Sidh(params), Stream("bench", params.p)
    peer = Peer('isogeny(algorithm="factored")', params.name)
    timings = Timings(Subject(params, peer), "Sage model", "microseconds")
    for party in (sidh.alice, sidh.bob):
        ours, theirs = timings.samples[f"sidh/{party.basis.name}/public_key"] = [], []
        for done in count():
            if done >= _LEAST_ROUNDS and sum(ours + theirs) >= 1e6 * seconds:
                break
            secret, start = stream.below(party.basis.order), time.process_time()
            key, middle = party.public_key(secret), time.process_time()
            expected, end = sage_public_key(params, party, secret), time.process_time()
            if not expected.has_model(coefficient(key), key):
                raise IsoproofError(f"the model and Sage disagree on the secret {secret}")
            ours.append(1e6 * (middle - start))
            theirs.append(1e6 * (end - middle))
    return timings
