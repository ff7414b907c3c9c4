"""Python and Sage files: right ones as people write them, and wrong ones that look right."""

import textwrap
from collections import Counter

import pytest
from readers import python_programs
from readers.verdicts import assert_outcome, outcome

from isoproof.prover.formulas import judge
from isoproof.readers.python import expressions, loading, objects, state, statements, values

BODY = """\
u, v = (X1 + Z1)**2, (X1 - Z1)**2
X3 = u * v
Z3 = (u - v) * (v + a24 * (u - v))
"""
PRIME = "p = 2**127 - 1\n"


def dbl(more="", result="X3, Z3", head="X1, Z1, a24"):
    """Return a doubling, with more statements before its `return`."""
    lines = f"{BODY}{more}\nreturn {result}".splitlines()
    return f"def dbl({head}):\n" + "".join(f"    {line}\n" for line in lines)


def factory(*definitions):
    return "def curve(a24):\n" + textwrap.indent("\n".join(definitions), "    ")


SCALED = dbl("X3 *= K")  # right if K is 1
FIRST = dbl("X3 *= T[0]")  # right if T starts with 1
REDUCED = "X3 % p, Z3 % p"
POINT = """\
class Point:
    def __init__(self, X, Z):
        self._X, self._Z = X, Z
    def XZ(self):
        return self._X, self._Z
    @staticmethod
    def xDBL(X, Z, a24):
        u, v = (X + Z)**2, (X - Z)**2
        return u * v, (u - v) * (v + a24 * (u - v))
    def dbl(self, a24):
        if not self._Z:
            return self
        return Point(*self.xDBL(*self.XZ(), a24))
"""
MEMBERS = "self._X=X1, self._Z=Z1, return._X=X3, return._Z=Z3"

FUNCTIONS = {
    "plain": (dbl(), "proved"),
    "among other code": (
        f"import os\nfrom x import *\n{dbl()}\nif __name__ == '__main__':\n"
        "    X1, a24 = os.urandom(2)\n    print(dbl(X1, 1, a24))",
        "proved",
    ),
    "inside a factory": (factory("def g(x): return x", dbl("X3 = g(X3)", head="X1, Z1")), "proved"),
    "a factory's variable": (factory("a24 += 1", dbl(head="X1, Z1")), "which is not run"),
    "a factory's second thought": (factory(dbl(), "dbl = other"), "which is not run"),
    "a factory's parameter beside its own": (
        factory("def g(x): return a24 * x", dbl().replace("a24 * ", "g")),
        "two inputs",
    ),
    "return of other names": (dbl("x, z = X3, Z3", "[x, z]"), "proved"),
    "return of a quotient": (dbl(result="X3 / Z3"), "proved"),
    "return of a dictionary": (dbl(result="{'Z3': Z3, 'X3': X3}"), "proved"),
    "a dictionary the wrong way": (dbl(result="{'Z3': X3, 'X3': Z3}"), "refuted"),
    "return in the wrong order": (dbl(result="Z3, X3"), "refuted"),
    "return of something else": (dbl(result="X3, Z3 + 1"), "refuted"),
    "an early return": (dbl("return X1, Z1"), "refuted"),
    "xor": (dbl().replace("**", "^"), "XOR"),
    "floor division": (dbl("X3 = 2 * X3 // 2"), "division of integers"),
    "a float": (dbl("X3 = 2 * X3 * (1 / 2)"), "float"),
    "a float's literal": (dbl("X3 *= 1.0"), "not exact"),
    "xor of integers": (dbl("X3 *= 2^2; Z3 *= 4"), "refuted"),
    "a negative floor": (dbl("X3 *= -(-3 // 2)"), "refuted"),
    "a constant": ("K = 1\n" + SCALED, "proved"),
    "a constant changed later": (f"K = 1\n{SCALED}K = 2", "refuted"),
    "a24 of the file": ("a24 = (a - 2) / 4\n" + dbl(head="X1, Z1"), "refuted"),
    "an unread a24": ("a24 = compute()\n" + dbl(head="X1, Z1"), "comes from line 1"),
    "an a24 under another name": ("from c import a as a24\n" + dbl(head="X1, Z1"), "refuted"),
    "a default a24": (dbl(head="X1, Z1, a24=3"), "refuted"),
    "a global beside a parameter": (
        "a24 = 5\ndef scale(t): return a24 * t\n" + dbl().replace("a24 * ", "scale"),
        "refuted",
    ),
    "an undefined one beside it": (
        "def scale(t): return a24 * t\n" + dbl().replace("a24 * ", "scale"),
        "two inputs",
    ),
    "a helper with a false name": (
        "def fp2_sqr(x): return x + x\n" + dbl("X3 = fp2_sqr(X3); Z3 *= Z3"),
        "refuted",
    ),
    "a built-in redefined": (
        "def pow(x, n): return x * n\n" + dbl("X3 = pow(X3, 1) * pow(1, 2)"),
        "refuted",
    ),
    "math's pow": ("from math import pow\n" + dbl("X3 = pow(X3, 1)"), "not known"),
    "math's pow, unnamed": ("from math import *\n" + dbl("X3 = pow(X3, 1)"), "not known"),
    "a redefinition": (dbl() + dbl("X3 *= 2"), "refuted"),
    "a conditional redefinition": (f"{dbl()}if debug:\n    dbl = None", "comes from line"),
    "a redefinition by import": (dbl() + "from fast import *", "may define dbl again"),
    "a deletion": (dbl() + "del dbl", "comes from line"),
    "a decorator of the file": (
        "def flip(f): return lambda X1, Z1, a24: f(X1, Z1, a24)[::-1]\n@flip\n" + dbl(),
        "refuted",
    ),
    "an unknown decorator": ("@jit\n" + dbl(), "comes from line"),
    "a late closure": (dbl("k = 1\ng = lambda: k\nk = 2\nX3 *= g()"), "refuted"),
    "an early default": (dbl("k = 2\ng = lambda k=k: k\nk = 1\nX3 *= g()"), "refuted"),
    "nonlocal": (dbl("def g():\n    nonlocal X3\n    X3 *= 2\ng()"), "refuted"),
    "a local of a helper": (dbl("def g():\n    X3 = 2\ng()"), "proved"),
    "an undefined name that is not used": (dbl("t = P.x"), "P is not defined"),
    "a local read too early": ("K = 1\n" + dbl("X3 *= K\nK = 1"), "before it has a value"),
    "a loop's variable": (dbl("for X3 in [X3, u]: pass"), "refuted"),
    "a comprehension's variable": (dbl("[X3 for X3 in [u, v]]"), "proved"),
    "what versions disagree on": (
        dbl("def g():\n    [lambda: X3 for X3 in [u]]\n    return X3\nX3 = g()"),
        "versions of Python disagree",
    ),
    "the same, with the closure outside": (
        dbl("def g():\n    k = lambda: X3\n    [0 for X3 in [u]]\n    return k()\nX3 = g()"),
        "versions of Python disagree",
    ),
    "an alias": (dbl("R = S = [X3, Z3]\nS[0] *= 2", "R"), "refuted"),
    "a copy": (dbl("R = [X3, Z3]\nS = R[:]\nS[0] *= 2", "R"), "proved"),
    "repeated rows": (dbl("M = [[X3, Z3]] * 2\nM[1][0] = u", "M[0]"), "refuted"),
    "+= on a list": (dbl("R = S = [X3]\nS += [u]\nR += [Z3]", "R[:2]"), "refuted"),
    "an iterator used up": (dbl("g = (1 for _ in [0])\nX3 *= sum(g) * sum(g)"), "refuted"),
    "a generator": (dbl("yield"), "generator"),
    "try": (dbl("try: pass\nfinally: X3 = u"), "`try` is not read"),
    "a global counter": ("K = 0\n" + dbl("global K\nK += 1\nX3 *= K"), "depend on the one before"),
    "a global scratch value": (dbl("global t\nt = X3\nX3 = t"), "proved"),
    "a global set elsewhere": (f"K = 1\ndef g():\n    global K\n    K = 2\n{SCALED}", "depend on"),
    "a default that is state": (
        dbl("X3 *= T[0]\nT[0] = 2", head="X1, Z1, a24, T=[1]"),
        "depend on",
    ),
    "a cache": ("D = {}\n" + dbl("D['X'] = X3"), "depend on the one before"),
    "a table": (f"T = [1]\nprint('loaded')\nimport_more()\n{FIRST}", "proved"),
    "a table given away": (f"T = [1]\n{FIRST}shuffle(T)", "may have been changed"),
    "a table changed in a test": (f"T = [1]\nU = T\n{FIRST}if debug: U[0] = 2", "may have been"),
    "a table changed by a callback": (
        f"g = wrap(lambda: T.clear())\nT = [1]\n{FIRST}g()",
        "may have",
    ),
    "exec": (f"K = 1\n{SCALED}exec('K = 2')", "could change anything"),
    "globals": (f"K = 1\n{SCALED}def g(): globals()['K'] = 2\ng()", "could change anything"),
    "its own module": (f"import sys\nK = 1\n{SCALED}sys.modules[__name__].K = 2", "anything"),
    "its code replaced": (f"{dbl()}dbl.__code__ = other", "could change anything"),
    "a method in place": (dbl("X3.square()"), "may work in place"),
    "a class that may be the field": (
        "class Fp2:\n    def __mul__(self, other): return self\n" + dbl(),
        "--op Fp2=constant",
    ),
    "a right edge": (dbl("if Z1 == 0: return 1, 0"), "proved"),
    "fewer values on an edge": (dbl("if Z1 == 0: return (1,)"), "and not on others"),
    "a wrong edge": (dbl("if Z1.is_zero(): return 0, 1"), "refuted"),
    "a wrong rare path": (dbl("if X1 == 5 * Z1 and a24 == 7: X3 += Z3"), "refuted"),
    "an assertion that mostly fails": (dbl("assert Z1 == 1"), "refuted"),
    "always an error": (dbl("raise NotImplementedError"), "on every input"),
    "an order": (dbl("if X1 < 0: X3 = u"), "a known integer"),
    "a loop of unknown length": (dbl("for _ in range(n): X3 = u"), "--assume n="),
    "a loop with no end": (dbl("while True: " + "k = [0] * 9999"), "steps"),
    "recursion with no end": (dbl("dbl(X1, Z1, a24)"), "nested more than"),
    "a huge constant": (dbl("k = 9**9**9"), "bits"),
    "modulo a prime": (PRIME + dbl("X3 *= pow(4, -1, p) * 4 + p", REDUCED), "proved"),
    "modulo an input": (dbl(result="X3 * pow(Z3, p - 2, p) % p", head="X1, Z1, a24, p"), "proved"),
    "modulo an item": (dbl("N, _ = E", "X3 % N, Z3 % N", "X1, Z1, a24, E"), "proved"),
    "modulo a composite": ("p = 2**127\n" + dbl(result=REDUCED), "only by a prime"),
    "modulo an element": (dbl(result="X3 % Z1, Z3 % Z1"), "only by a prime"),
    "two moduli": (PRIME + dbl("X3 %= 101", REDUCED), "not that of line"),
    "a result not reduced": (dbl("X3 %= 101"), "a result is not reduced"),
    "a test not reduced": (
        PRIME + dbl("if u - v == 0: Z3 = 0", REDUCED),
        "compared is not reduced",
    ),
    "a test of −1": (PRIME + dbl("if X1 == -1: X3 += 0", REDUCED), "may not be reduced"),
    "a test of p": (dbl("if Z1 == p: Z3 = 0", REDUCED, "X1, Z1, a24, p"), "p may not be reduced"),
    "a quotient of integers": (PRIME + dbl("X3 = X3 * 2 / 2", REDUCED), "`/` needs"),
    "a syntax error": (dbl("print X3"), "this is not Python"),
}
SAGE = {
    "powers and fractions": (dbl("X3 *= 2^-1 * (2^^1) * 2/3").replace("**", "^"), "proved"),
    "a field": (
        "p = 2^127 - 1\nF.<i> = GF(p^2, modulus=[1,0,1])\nR.<x> = F[]\n"
        + dbl("X3 *= F(4) * ~X1.parent()(2) / prod([1..2])  # a ^ b"),
        "proved",
    ),
    "an inclusive range": (dbl("for _ in [1..1]: X3 *= 2"), "refuted"),
    "the generator a": (
        "F.<a> = GF(431^2)\n" + dbl("", head="X1, Z1").replace("a24", "(a+2)/4"),
        "--bind",
    ),
    "load": (f"K = 1\n{SCALED}load('more.sage')", "may define dbl again"),
    "var": (f"K = 1\n{SCALED}var('J, K')", "may have been changed"),
}
SCRIPTS = {
    "statements": (BODY, "proved"),
    "indented, with return": (
        "".join(f"\t{s}\n" for s in (BODY + "return X3, Z3").split("\n")),
        "proved",
    ),
    "with a helper": (
        "def sq(x): return x * x\n" + BODY.replace("(X1 + Z1)**2", "sq(X1 + Z1)"),
        "proved",
    ),
    "with subscripts": (BODY.replace("X1", "X_1").replace("Z3", "Z_3"), "proved"),
    "with a text's lines": ("assume k = a24\n" + BODY.replace("a24", "k"), "proved"),
    "xor": (BODY.replace("**", "^"), "XOR"),
    "a comparison": (BODY + "X3 *= 2\nX3 == u * v", "refuted"),
    "a line that starts with a sign": (BODY.replace("u * v", "u * v + u\n- u"), "refuted"),
    "no number on one path": (BODY + "if Z1 == 0: X3 = None", "and not on others"),
    "a counter and an alias": (
        "x = X1\nfor i in range(2): pass\n" + BODY.replace("X1", "x"),
        "proved",
    ),
    "an unknown call": (BODY + "normalise()", "not known"),
}


@pytest.mark.parametrize("kind", FUNCTIONS)
def test_functions(tmp_path, kind):
    text, expected = FUNCTIONS[kind]
    assert_outcome(outcome(tmp_path, "f.py", text, functions="dbl"), expected)


@pytest.mark.parametrize("kind", SAGE)
def test_sage(tmp_path, kind):
    text, expected = SAGE[kind]
    assert_outcome(outcome(tmp_path, "f.sage", text), expected)


@pytest.mark.parametrize("kind", SCRIPTS)
def test_statements(tmp_path, kind):
    text, expected = SCRIPTS[kind]
    assert_outcome(outcome(tmp_path, "f.py", text), expected)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (POINT, "proved"),
        (POINT.replace("= X, Z", "= Z, X"), "refuted"),
        (POINT.replace("return self\n", "return Point(0, 1)\n"), "refuted"),
        (POINT + "    def XZ(self): return self._X, -self._Z", "refuted"),
        (POINT + "    _X = property(lambda self: 1)", "is also assigned"),
        (POINT + "Point.XZ = lambda self: (1, 1)", "is also assigned"),
        (POINT + "Point.__getattribute__ = other", "may have been changed"),
        (POINT + "patch_all(Point)", "may have been changed"),
        (POINT + "    def __getattribute__(self, name): pass", "__getattribute__"),
    ],
    ids=lambda value: value[-40:],
)
def test_methods(tmp_path, text, expected):
    assert_outcome(outcome(tmp_path, "f.py", text, functions="dbl", bind=MEMBERS), expected)


def test_a_loop_takes_its_bound_from_an_assumption(tmp_path):
    text = dbl() + "def many(P, a24, n):\n    for _ in range(n - 1): P = dbl(P[0], P[1], a24)\n"
    text += "    return P"

    options = {"functions": "many", "bind": "P[0]=X1, P[1]=Z1", "spec": "xmul:4"}
    assert outcome(tmp_path, "f.py", text, assume="n=3", **options) == "proved"
    assert outcome(tmp_path, "f.py", text, assume="n=2", **options) == "refuted"


def test_an_output_may_be_an_input(tmp_path):
    text = (
        "def dbl(Q, P, a24):\n    Q.x = (P.x**2 - P.z**2)**2\n"
        "    Q.z = 4*P.x*P.z*((P.x - P.z)**2 + 4*a24*P.x*P.z)"
    )
    bind = "P.x=X1, P.z=Z1, Q.x=X3, Q.z=Z3"
    assert outcome(tmp_path, "f.py", text, bind=bind) == "proved"
    assert outcome(tmp_path, "f.py", text, bind=bind, alias="Q=P") == "refuted"


def test_a_members_default_is_not_its_value(tmp_path):
    text = (
        "from dataclasses import dataclass\n@dataclass\nclass Point:\n    x: int\n    z: int = 1\n"
    ) + dbl("X3 *= P.z", head="P: Point, a24").replace("X1", "P.x").replace("Z1", "P.z")
    assert outcome(tmp_path, "f.py", text, bind="P.x=X1, P.z=Z1") == "refuted"
    assert (
        outcome(tmp_path, "f.py", text.replace("*= P.z", "*= 1"), bind="P.x=X1, P.z=Z1") == "proved"
    )


def test_functions_run_in_turn(tmp_path):
    text = (
        "def curve(XK, ZK):\n    K = [XK - ZK, XK + ZK]\n"
        "    A24plus, C24 = ZK**2 - XK**2, ZK**2\n    return A24plus, C24, K\n"
        "def image(X1, Z1, K):\n    s, t = K[1]*(X1 - Z1), K[0]*(X1 + Z1)\n"
        "    X3, Z3 = X1*(s + t), Z1*(s - t)\n    return X3, Z3"
    )
    options = {"spec": "isogeny:2", "functions": ["curve", "image"]}
    assert outcome(tmp_path, "f.py", text, **options).startswith("proved")
    assert outcome(tmp_path, "f.py", text.replace("ZK**2\n", "XK**2\n"), **options) == "refuted"


def test_errors_and_idle_divisions_are_in_the_verdict(tmp_path):
    raising = judge(dbl("if Z1 == 0: raise ValueError"), "xdbl")
    assert raising and "divides by zero" in raising.finding.exceptional[0]
    assert "the divisor of line 5" in judge(dbl("1 / X1"), "xdbl").finding.conditions
    assert "no valid input" in outcome(tmp_path, "f.py", dbl("1 / (X1 - X1)"))


def test_nothing_is_executed(tmp_path):
    text = f"open({str(tmp_path / 'made')!r}, 'w')\n{dbl()}"
    assert outcome(tmp_path, "f.py", text) == "proved"
    assert not (tmp_path / "made").exists()


def test_readings_equal_the_interpreters_runs(monkeypatch):
    monkeypatch.setattr(state, "MAX_STEPS", python_programs.MAX_STEPS)
    counts = Counter(map(python_programs.compare, range(200)))
    assert not counts["disagrees", True] + counts["disagrees", False]
    assert counts["agrees", True] >= 9 * counts["refused", True] > 0


def copying_store(store):
    def copied(self, name, value):
        is_list = isinstance(value, values.List)
        store(self, name, self.new_list(self.values(value)) if is_list else value)

    return copied


def early_closure(function):
    def made(self, node, name):
        found = function(self, node, name)
        if found.scope is not self.module:
            scope = found.scope
            found.scope = values.Scope(dict(scope.slots), names=scope.names, outer=scope.outer)
        return found

    return made


def unwatched_global(load):
    def loaded(self, name):
        return self.module.slots[name] if name in self.module.slots else load(self, name)

    return loaded


FAULTS = {
    "assignment copies a list": (state.State, "store", copying_store),
    "a closure copies its variables": (expressions.Expressions, "function", early_closure),
    "+= makes a new object": (objects.Objects, "operate", lambda f: lambda *given: f(*given[:4])),
    "a generator runs at once": (
        expressions.Expressions,
        "_comprehension",
        lambda f: lambda self, node: tuple(self.values(f(self, node))),
    ),
    "a loop has no else": (
        statements.Statements,
        "_loop",
        lambda f: lambda self, node: (node.orelse.clear(), f(self, node)),
    ),
    "globals keep no state": (state.State, "_global", unwatched_global),
    "unread statements do nothing": (loading.Machine, "_not_understood", lambda _: lambda *_: None),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_the_comparison_finds_a_planted_fault(monkeypatch, fault):
    owner, name, broken = FAULTS[fault]
    monkeypatch.setattr(owner, name, broken(getattr(owner, name)))
    assert any(python_programs.compare(seed)[0] == "disagrees" for seed in range(200))
