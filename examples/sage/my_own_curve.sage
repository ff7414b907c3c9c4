# Take a curve of your own, over a field of your own, to a checked Montgomery model and back.
from isoproof.api import parameters

p = 2^13*3^7 - 1
F.<z> = GF((p, 2), modulus=[1, 1, 1])
E = EllipticCurve(F, [0, 1])

params = parameters(E)
print(params, "with A =", params.A)

P, Q = E.gens()
n = p + 1
assert params.point(P + Q) == params.point(P) + params.point(Q)
assert params.weil(P, Q, n) == params.element(P.weil_pairing(Q, n))
print("the Weil pairing has the coordinates", params.coordinates(params.weil(P, Q, n)))
