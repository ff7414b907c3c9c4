"""A seeded search for operands that raise the rare carries of a product.

Some carries come once in 2^64 products, and only where several limbs are extreme together. The
search breeds from the operands that first raised a carry, filled a limb or gave a row its largest
sum. It chooses operands only: their results come from the oracles.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import cache, reduce
from operator import or_

from isoproof.gen.c.kernels.catalogue import field_kernels
from isoproof.gen.c.kernels.machine import ALL_ONES, LIMB_BITS
from isoproof.gen.c.kernels.routine import (
    ConditionalSub,
    Difference,
    Load,
    Modulus,
    Node,
    Sum,
    Wide,
)
from isoproof.gen.vectors.families._limbs import Form
from isoproof.gen.vectors.families._rows import Kernel, Run
from isoproof.gen.vectors.family import Context

_MOST_LIMBS = 12  # a trial's time grows with the square of the limbs
_TRIALS = 1500

Changes = list[tuple[Node, int]]  # what to add to some factors


class _Search:
    def __init__(self, context: Context, form: Form, name: str) -> None:
        modulus = Modulus(form.p, LIMB_BITS)
        self.form, self.stream = form, context.stream(f"carries of {name}")
        self.kernel = Kernel(field_kernels(modulus, context.field.extension)[name], modulus)
        self.bound, self.stored = modulus.stored_bound, cache(self._stored)
        rows = self.run([0] * len(self.kernel.loads)).rows
        self.terms = {f: self._terms(f) for row in rows for pair in row.node.pairs for f in pair}
        self.factors = list(self.terms)
        self.moves = self.patterned, self.patterned, self.landed, self.landed, self.filled

    def _stored(self, held: int) -> int:
        """Return what a conversion to Montgomery form leaves, which in lazy code may be p more."""
        form = self.form
        value = form.reduce(form.element(held) * (form.r * form.r % form.p))
        return value if value <= self.bound else held

    def _terms(self, node: Node) -> list[tuple[int, int]]:
        """Return the coefficient and the index of each input that a factor is a sum of."""
        match node:
            case Load():
                return [(1, self.kernel.loads.index(node))]
            case ConditionalSub(value=value):
                parts = [(1, value)]
            case Difference(left=left, right=right):
                parts = [(1, left), (-1, right)] if left else [(-1, right)]
            case Sum(terms=terms):
                parts = list(terms)
            case _:
                raise TypeError(node)
        return [(c * d, index) for c, part in parts for d, index in self._terms(part)]

    def run(self, held: Sequence[int]) -> Run:
        return Run(self.kernel, [self.stored(value % self.form.p) for value in held])

    def held(self, run: Run) -> list[int]:
        return [run.values[load] % self.form.p for load in self.kernel.loads]

    def limb(self) -> int:
        kind, shift = self.stream.bytes(2)
        power, ones = 1 << shift % LIMB_BITS, ALL_ONES
        choices = (0, 0, 1, 2, ones, ones, ones, ones - 1, power, power - 1, -power & ones)
        return choices[kind % 12] if kind % 12 < 11 else self.stream.below(ones)

    def changed(self, value: int, bound: int) -> int:
        """Return a new value, or this one with an extreme limb in one place or in a run of them."""
        form, stream, n = self.form, self.stream, self.form.limbs
        kind, start, length = stream.bytes(3)
        if kind % 8 == 0:
            return stream.choice((0, form.ones, form.p - 1, form.pattern(stream)))
        start = 0 if kind % 8 == 1 else start % n
        length = length % n + 1 if kind % 8 < 4 else 1
        limb = self.limb()
        for i in range(start, min(n, start + length)):
            place = LIMB_BITS * i
            if i == n - 1 and limb > (top := bound >> place):
                limb = top - limb % min(top + 1, 3)
            value += (limb - (value >> place & ALL_ONES)) << place
        return value

    def patterned(self, run: Run, row: int) -> Changes:
        """Give a few factors extreme limbs."""
        changes = []
        for node in [self.stream.choice(self.factors) for _ in range(1 + self.stream.below(3))]:
            bound = self.form.p - 1 if isinstance(node, Load) else node.bound
            changes.append((node, self.changed(run.values[node], bound) - run.values[node]))
        return changes

    def landed(self, run: Run, row: int) -> Changes:
        """Move a multiplier or a factor's top, so that a row just carries into its top limbs."""
        size, (node, shift, done, window) = self.kernel.size, run.rows[row]
        left, right = self.stream.choice(node.pairs[:done])
        kind, offset, depth = self.stream.bytes(3)
        unit = 1 << (size + LIMB_BITS if window >> (size + LIMB_BITS - 2) else size)
        # Either the total carries, or its top limb is all ones and waits for a carry.
        target = (window + unit // 2) // unit * unit - (unit >> LIMB_BITS if kind % 4 == 3 else 0)
        gap, doubled = target - window, left is right
        if kind % 3 == 0 and (x := run.values[right] << doubled):
            return [(left, (gap // x + offset % 3) << shift)]
        place = max(0, size - LIMB_BITS * (1 + depth % 3))
        slope = run.values[left] % (1 << (shift + LIMB_BITS)) << (place + doubled) >> shift
        return [(right, (gap // slope + offset % 3) << place)] if slope else []

    def filled(self, run: Run, row: int) -> Changes:
        """Solve for a factor that leaves the window's limbs all ones, or 0, between two turns."""
        stream, p = self.stream, self.form.p
        node, shift, _, window = next(end for end in run.rows[row:] if end.done is None)
        left, right = stream.choice(node.pairs)
        ones = (self.form.top - 1) >> LIMB_BITS * stream.choice((1, 1, 0))
        target = (window >> LIMB_BITS | ones) + stream.choice((0, 0, 1))
        gap = ((target << LIMB_BITS) - window) << shift
        slope = run.values[left] % (1 << (shift + LIMB_BITS))
        if slope % p == 0:
            return []
        return [(right, gap // slope if isinstance(node, Wide) else gap * pow(slope, -1, p))]

    def child(self, run: Run, row: int) -> Run:
        held = self.held(run)
        move = self.stream.choice(self.moves) if run.rows[row].node.pairs else self.patterned
        changed = list(held)
        for node, change in move(run, row):
            coefficient, index = self.stream.choice(self.terms[node])
            changed[index] = held[index] + change // coefficient
        return self.run(changed)

    def admitted(self, run: Run, known: int, admits: Callable[[int], bool]) -> Run | None:
        """Return the run, or one a bit away, that has a new carry and an admitted first operand."""
        first, *others = self.held(run)
        for _ in range(8):
            if run.carries & ~known and admits(self.form.element(self.held(run)[0])):
                return run
            run = self.run([first ^ 1 << self.stream.below(self.form.p.bit_length()), *others])
        return None

    def runs(self, trials: int, admits: Callable[[int], bool]) -> list[Run]:
        """Return the runs that first raised a carry."""
        form, stream = self.form, self.stream
        parents = [self.run([value] * len(self.kernel.loads)) for value in (form.ones, form.p - 1)]
        largest = [parents[1]] * len(parents[1].rows)  # for each row, the run with its largest sum
        carries = full = 0
        found: list[Run] = []
        for _ in range(trials):
            row = stream.below(len(largest))
            run = self.child(stream.choice((largest[row], stream.choice(parents))), row)
            if run.carries & ~carries and (chosen := self.admitted(run, carries, admits)):
                found.append(chosen)
                parents.append(chosen)
                carries |= chosen.carries
            elif run.full & ~full:
                parents.append(run)
            full |= run.full
            for i, (new, old) in enumerate(zip(run.rows, largest, strict=True)):
                if new.window > old.rows[i].window:
                    largest[i] = run
        return found


def _fewest(runs: Sequence[Run]) -> Iterator[Run]:
    left = reduce(or_, (run.carries for run in runs), 0)
    while left:
        best = max(runs, key=lambda run: (run.carries & left).bit_count())
        left &= ~best.carries
        yield best


def carrying(
    context: Context, kernel: str, admits: Callable[[int], bool] = lambda a: True
) -> Iterator[tuple[Form, list[int]]]:
    """Yield a few lists of held coordinates that raise the carries of a kernel, such as "fp_mul".

    The first coordinate of each is an element that `admits` accepts.
    """
    form = Form(context.p, LIMB_BITS, Modulus(context.p, LIMB_BITS).limbs)
    if 1 < form.limbs <= _MOST_LIMBS:
        search = _Search(context, form, kernel)
        trials = _TRIALS * (2 if 4 * form.p > form.top else 1)  # no spare bits: more rare carries
        yield from ((form, search.held(run)) for run in _fewest(search.runs(trials, admits)))
