"""Random Python programs, and the comparison of their reading with the interpreter's run.

Each name has one type wherever it is used, and there are few names. So helpers, closures and
comprehensions shadow one another all the time, and most programs still run.

`python tests/readers/python_programs.py 10000` prints the counts for that many seeds.
"""

import random
import signal
import sys
from collections import Counter
from contextlib import contextmanager
from fractions import Fraction

from isoproof.readers.options import Options
from isoproof.readers.python import read_python, state
from isoproof.support.errors import InputError

P = 31
MAX_STEPS = 20_000  # for the reader; some of the programs never end
INPUTS = ["a", "b", "P[0]", "P[1]"]
ELEMENTS, LISTS, INTEGERS, OBJECTS = ["a", "b", "t", "u"], ["L", "M"], ["i", "n"], ["R", "S"]
FUNCTIONS = ["g", "h", "w"]  # each takes an element and a list, and may call the earlier ones
CLASS = """\
class Pair:
    scale = 2
    def __init__(self, x, z=1):
        self.x, self.z = x, z
    def __add__(self, other):
        return Pair(self.x + other.z, self.z * other.x)
    @property
    def both(self):
        return self.x - self.scale * self.z
    def swap(self):
        self.x, self.z = self.z, self.x
        return self
"""
IN_PLACE = """\
    def __iadd__(self, other):
        self.x += other.x
        return self
"""
DECORATOR = """\
def shifted(inner):
    return lambda a, L=[1, 2]: inner(a + 1, L) * 2
"""


class Fp:
    """The field that the interpreter runs the programs over."""

    def __init__(self, value):
        self.value = getattr(value, "value", value) % P

    def __add__(self, other):
        return Fp(self.value + Fp(other).value)

    def __mul__(self, other):
        return Fp(self.value * Fp(other).value)

    def __neg__(self):
        return self * -1

    def __sub__(self, other):
        return self + -other

    def __rsub__(self, other):
        return -self + other

    def __pow__(self, exponent):
        if exponent < 0 and not self:
            raise ZeroDivisionError
        return Fp(pow(self.value, exponent, P))

    def __truediv__(self, other):
        return self * Fp(other) ** -1

    def __eq__(self, other):
        return self.value == Fp(other).value

    def __bool__(self):
        return bool(self.value)

    __radd__, __rmul__ = __add__, __mul__


class Writer:
    """Writes one program."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.tests = 3  # of elements, each of which may double the paths

    def pick(self, *choices):
        choice = self.random.choice(choices)
        return choice() if callable(choice) else choice

    def chance(self, probability):
        return self.random.random() < probability

    def name(self, pool):
        return self.random.choice([name for name in pool if name in self.readable] or [None])

    def integer(self):
        n = self.name(INTEGERS) or "1"
        return self.pick(n, n, "2", f"({n} + 1)", f"({n} ^ 1)", f"(-{n} // 2)", f"({n} - 3) % 4")

    def index(self):
        return self.pick("0", "1", "-1", lambda: f"({self.integer()}) % 2")

    def element(self, depth=2):
        simple = self.name(ELEMENTS) or "3"
        if not depth or self.chance(0.15):
            return simple

        def inner():
            return self.element(depth - 1)

        def call():
            function = self.name(FUNCTIONS)
            given = self.pick(", ", ", L=") + self.list(depth - 1)
            given = "" if self.chance(0.03) else given  # a default list that is changed is state
            return f"{function}({inner()}{given})" if function else simple

        return self.pick(
            *[lambda: f"({inner()} {self.pick('+', '-', '*')} {inner()})"] * 5,
            lambda: f"-{inner()} ** {self.pick(2, 3)}" if self.chance(0.3) else simple,
            lambda: f"{self.list(depth - 1)}[{self.index()}]",
            lambda: f"{self.object(depth - 1)}.{self.pick('x', 'z', 'both')}",
            lambda: f"({self.integer()}) * {inner()}",
            call,
            call,
            lambda: f"sum({self.comprehension(depth - 1)})",
            lambda: f"({inner()} if {self.test()} else {inner()})",
            lambda: f"(lambda {self.pick(*ELEMENTS)}, n=n0: {inner()})({inner()})",
        )

    def comprehension(self, depth):
        name, over = self.pick(
            (self.pick(*ELEMENTS), self.list(depth)),
            ("i, t", f"enumerate({self.list(depth)})"),
            ("u, a", f"zip({self.list(depth)}, reversed({self.list(depth)}))"),
            ("n", "range(1, 3)"),
        )
        outer, self.readable = self.readable, self.readable | set(name.split(", "))
        text = f"{self.element(depth)} for {name} in {over}"
        self.readable = outer
        return text

    def list(self, depth=1):
        simple = self.name(LISTS) or "[2, 5]"
        if not depth or self.chance(0.5):
            return simple
        return self.pick(
            lambda: f"[{self.element(depth - 1)}, {self.element(depth - 1)}]",
            lambda: f"[{self.comprehension(depth - 1)}]",
            f"{simple}[:]",
            f"{simple}[::-1]",
            f"list({simple})",
            f"({simple} + [1])",
            f"([{simple}] * 2)[1]",
            lambda: f"[*{simple}, {self.element(0)}]",
        )

    def object(self, depth=1):
        simple = self.name(OBJECTS) or "Pair(4)"
        if not depth or self.chance(0.5):
            return simple
        return self.pick(
            lambda: f"Pair({self.element(depth - 1)}, z={self.element(depth - 1)})",
            lambda: f"({simple} + {self.object(0)})",
            f"{simple}.swap()",
        )

    def test(self):
        if self.tests and self.chance(0.3):
            self.tests -= 1
            a, b = self.element(0), self.element(0)
            return self.pick(f"{a} == 0", f"{a} != {b}", f"not {a}", f"({a} and {b} == 1)")
        return self.pick(
            f"{self.integer()} < 2",
            f"{self.list(0)} is {self.list(0)}",
            f"0 < {self.integer()} <= 2",
        )

    def value(self, name):
        if name in ELEMENTS:
            return self.element()
        if name in INTEGERS:
            return self.integer()
        return self.list() if name in LISTS else self.object()

    def target(self):
        names = [name for name in ELEMENTS if name in self.writable]
        return self.pick(
            *names,
            *names,
            lambda: f"{self.list(0)}[{self.index()}]",
            lambda: f"{self.object(0)}.{self.pick('x', 'z')}",
        )

    def captured(self):
        """Return a name for a closure to keep; rarely one on which versions of Python disagree."""
        return self.pick(*ELEMENTS) if self.chance(0.1) else "a"

    def block(self, depth, count, in_loop=False):
        return [line for _ in range(count) for line in self.statement(depth, in_loop)]

    def statement(self, depth, in_loop):
        name = self.pick(*sorted(self.writable - {*FUNCTIONS, "P"}))

        def nested(head, loop=in_loop):
            return [head, *indented(self.block(depth - 1, self.pick(1, 2), loop))]

        def loop():
            own = [each for each in ELEMENTS if each in self.writable]
            head = f"for {self.pick(*own, '_')} in {self.list()}[:3]:"
            if "i" in self.writable and self.chance(0.5):
                head = f"for i in range({self.pick('2', '0', '3, 0, -2')}):"
            return nested(head, True) + (nested("else:") if self.chance(0.2) else [])

        def update():
            added = self.value(name) if name not in LISTS else f"[{self.element(1)}]"
            return [f"{name} += {added}"]

        simple = [
            lambda: [f"{name} = {self.value(name)}"],
            lambda: [f"{name} = {self.value(name)}"],
            update,
            lambda: [f"{self.target()} = {self.element()}"],
            lambda: [f"{self.target()} {self.pick('+=', '-=', '*=')} {self.element()}"],
            lambda: [f"{self.target()}, {self.target()} = {self.element()}, {self.element(0)}"],
            lambda: [f"{self.target()} = {self.target()} = {self.element()}"],
            lambda: [f"{self.target()}, *_ = {self.list()}"],
            lambda: [f"{self.list(0)}.{self.pick('reverse()', f'append({self.element(1)})')}"],
            lambda: [
                f"_ = [lambda: {self.element(1)} for {self.captured()} in {self.list(0)}]",
                f"{self.target()} = _[0]()",
            ],
            lambda: [
                f"_ = ({self.comprehension(1)})",
                f"{self.target()} = {self.element(1)}",
                f"{self.target()} = sum(_) - sum(_)",
            ],
        ]
        if in_loop:
            simple.append(lambda: [f"if {self.test()}: {self.pick('break', 'continue')}"])
        compound = [loop, lambda: nested(f"if {self.test()}:") + nested("else:")]
        return self.pick(*simple, *compound * 2 if depth else ())

    def function(self, name, parameters, depth, enclosing=frozenset()):
        """Return the lines of a function. `enclosing` has the locals of those around it."""
        saved, given = (self.readable, self.writable), set(parameters)
        heads = ["a", f"L={self.list(0) if depth < 2 else '[1, 4]'}"] if name != "f" else parameters
        variables = [each for each in ELEMENTS + LISTS + INTEGERS + OBJECTS if each not in given]
        own = {each for each in variables if self.chance(0.5) or (name == "f" and each in "LMRS")}
        free = [each for each in variables if each not in own]
        shared = {each for each in free if each in enclosing and self.chance(0.5)}
        outer = {each for each in free if each not in shared and self.chance(0.01)}
        inner = {each for each in FUNCTIONS if depth and self.chance(0.25)}
        body = [f"nonlocal {each}" for each in sorted(shared)]
        body += [f"global {each}" for each in sorted(outer)]
        later = set(FUNCTIONS[FUNCTIONS.index(name) :]) if name != "f" else set()
        self.readable = (self.readable - own - inner - later) | given
        if self.chance(0.01):  # so that a local is read before it has a value
            self.readable |= own
        for each in self.random.sample(sorted(own), len(own)):
            body.append(f"{each} = {self.value(each)}")
            self.readable = self.readable | {each}
        self.writable = own | given | shared | outer
        for each in sorted(inner):
            body += self.function(each, ["a", "L"], depth - 1, (enclosing | own | given) - outer)
            self.readable = self.readable | {each}
        body += self.block(self.pick(0, 1, 2), self.pick(2, 4, 6) if name == "f" else 2)
        if name == "f":
            quotient = f"(P[0] * 1) / (P[1] * 0 + a + {self.element(0)})"
            body += self.pick([], [], [], [f"t0 = {quotient}"], [f"P[1] = {quotient}"])
            body += [f"P[0] += {self.element(1)}"] * self.chance(0.3)
            body.append(f"return {self.element()}, {self.element(0)}, {self.list(0)}[:2]")
        else:
            body.append(f"return {self.element()}")
        self.readable, self.writable = saved
        decorators = ["@shifted"] if name != "f" and self.chance(0.15) else []
        return [*decorators, f"def {name}({', '.join(heads)}):", *indented(body)]

    def program(self):
        self.readable, self.writable = set(), set()
        lines = [CLASS + IN_PLACE * self.chance(0.5) + DECORATOR, "n0 = 1"]
        # A list or an object at the top is state as soon as a function changes it, so they are few.
        for name in ELEMENTS + INTEGERS + [each for each in LISTS + OBJECTS if self.chance(0.02)]:
            lines.append(f"{name} = {self.value(name)}")
            self.readable = self.writable = self.readable | {name}
        for name in FUNCTIONS + [self.pick(*FUNCTIONS)] * self.chance(0.3):
            lines += self.function(name, ["a", "L"], 1 if self.chance(0.5) else 0)
            self.readable = self.readable | {name}
        lines += self.function("f", ["a", "b", "P"], 2)
        lines += self.block(1, self.pick(0, 0, 1))
        if self.chance(0.03):  # what the reader does not follow
            lines += ["try:", *indented(self.block(0, 1)), "finally:", "    pass"]
        return "\n".join(lines) + "\n"


def indented(lines):
    return ["    " + line for line in lines]


def interpreted(function, inputs):
    """Return what a call returns and what it leaves in its list, or None if it raises an error."""
    a, b, *point = map(Fp, inputs)
    try:
        x, y, rest = function(a, b, point)
        return [Fp(value).value for value in (x, y, *rest, *point)]
    except (ZeroDivisionError, NameError, RecursionError):
        return None


def value_of(expression, values):
    stack = []
    for op, value, _ in expression:
        if op == "name":
            stack.append(values[value])
        elif op == "number":
            stack.append(value)
        elif op == "neg":
            stack.append(-stack.pop())
        else:
            right, left = stack.pop(), Fp(stack.pop())
            method = {"+": "add", "-": "sub", "*": "mul", "/": "truediv", "^": "pow"}[op]
            stack.append(getattr(left, f"__{method}__")(right))
    assert not isinstance(stack[0], Fraction)
    return Fp(stack.pop())


def along(listing, inputs):
    """Return a listing's results; None if it divides by zero; False if it is not this input's."""
    values = dict(zip(INPUTS, map(Fp, inputs), strict=True))
    for keyword, left, right, _ in listing.statements:
        try:
            results = [value_of(expression, values) for expression in right]
        except ZeroDivisionError:
            return None
        if keyword == "compute":
            values.update(zip((name[0].value for name in left), results, strict=True))
        elif keyword == "return":
            return [value.value for value in (*results, values["P[0]"], values["P[1]"])]
        elif keyword != "require" and bool(results[0]) != (keyword == "nonzero"):
            return False
    raise AssertionError("the listing returns nothing")


@contextmanager
def limited():
    """Stop a program that never ends, after half a CPU second."""

    def stop(*_):
        raise TimeoutError

    previous = signal.signal(signal.SIGVTALRM, stop)
    signal.setitimer(signal.ITIMER_VIRTUAL, 0.5)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, previous)


def compare(seed):
    """Return "agrees", "disagrees" or "refused", and whether the program is well defined."""
    text, points = Writer(seed).program(), random.Random(seed)
    samples = [[points.randrange(P) for _ in range(4)] for _ in range(4)]
    samples += [[points.randrange(2) for _ in range(4)] for _ in range(3)]
    try:
        reading = read_python(text, "program", Options(functions=["f"]), is_sage=False)
    except InputError as error:
        assert "line" in str(error) or "nested too deeply" in str(error), error
        reading = None
    if reading and any(listing.free().keys() - INPUTS for listing in reading):
        reading = None  # the prover refuses an undefined name

    def loaded():
        scope = {}
        exec(code, scope)
        return scope["f"]

    try:
        code = compile(text, "program", "exec")
        with limited():
            function = loaded()
            # One function is called again and again, so that state which it keeps would show.
            runs = [interpreted(function, inputs) for inputs in samples]
            fresh = [interpreted(loaded(), inputs) for inputs in samples if reading is None]
    except (NameError, RecursionError):
        return "does not load", False
    except TimeoutError:  # as a loop does over a list that it lengthens
        return "refused" if reading is None else "disagrees", False
    if reading is None:
        return "refused", runs == fresh and any(runs)
    for inputs, expected in zip(samples, runs, strict=True):
        found = [along(listing, inputs) for listing in reading]
        taken = [results for results in found if results is not False]
        if not taken or any(results != expected for results in taken):
            return "disagrees", True
    return "agrees", True


if __name__ == "__main__":
    state.MAX_STEPS = MAX_STEPS
    outcomes = {seed: compare(seed) for seed in range(*map(int, sys.argv[1:]))}
    print(dict(Counter(outcomes.values())))
    print("seeds that disagree:", [s for s, (kind, _) in outcomes.items() if kind == "disagrees"])
