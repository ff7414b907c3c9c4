"""See `pari_curve`."""

from isoproof.oracles.pari_curve import PariCurve

PariPairings = PariCurve
