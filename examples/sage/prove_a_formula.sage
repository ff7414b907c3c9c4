# Prove a doubling formula written as a function, and refute the usual slip in it.
from isoproof.api import prove


def doubling(a, X1, Z1):
    return (X1^2 - Z1^2)^2, 4*X1*Z1*(X1^2 + a*X1*Z1 + Z1^2)


def slip(a, X1, Z1):
    s, t = (X1 + Z1)^2, (X1 - Z1)^2
    return s*t, (s - t)*(t + (a - 2)/4*(s - t))


print(prove(doubling, "xdbl"))
print(prove(slip, "xdbl"))
assert prove(doubling, "xdbl") and prove(slip, "xdbl").verdict == "refuted"
