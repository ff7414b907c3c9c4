# Walk an isogeny of degree 3^137 on p441+, and compare its codomain with Sage's own.
from isoproof.api import parameters

params = parameters("p441+")
P, Q = params.bases["bob"]
K = P + 2026*Q

A, images = params.isogeny(K, params.bases["alice"])

K.set_order(3^137)
codomain = params.curve.isogeny(K, algorithm="factored").codomain()
assert 256*(A^2 - 3)^3/(A^2 - 4) == codomain.j_invariant()
print("both reach j =", codomain.j_invariant())
