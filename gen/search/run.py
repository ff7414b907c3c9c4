"""Run a search: hand out chunks, take their results in order, and keep the checkpoint."""

import itertools
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import CancelledError, Future, wait
from pathlib import Path
from typing import Any

from isoproof.gen.search import checkpoint
from isoproof.gen.search.scan import Hit, chunks, scan
from isoproof.gen.search.space import Space, spare_bits
from isoproof.gen.search.workers import Workers
from isoproof.params.expression import shorten
from isoproof.params.presets import presets_of
from isoproof.params.primality import certificate_json
from isoproof.support.errors import IsoproofError, TimeLimitError

_CHUNKS_PER_WORKER = 4
_TICK = 1.0  # seconds between checkpoints, and between reports while no chunk ends


class Search:
    """The state of a search: the first `done` candidates hold the primes `hits`.

    Results are taken in the order of the candidates, so they do not depend on the workers. A prime
    that several candidates give is kept at the first.
    """

    def __init__(self, space: Space, limit: int | None = None, file: Path | None = None) -> None:
        self.space, self.limit, self.file = space, limit, file
        self.done, hits = checkpoint.restore(file, space) if file else (0, [])
        self._hits = {hit.p: hit for hit in hits}
        self._save()  # an unwritable file shows now, before any work is at stake

    @property
    def hits(self) -> list[Hit]:
        """The primes found so far, up to the limit."""
        return list(self._hits.values())[: self.limit]

    @property
    def found(self) -> int:
        """The number of primes found so far."""
        return len(self._hits)

    @property
    def is_complete(self) -> bool:
        """Whether the candidates are exhausted, or the limit is reached."""
        return self.done == self.space.size or (self.limit or self.found + 1) <= self.found

    def run(
        self,
        workers: Workers,
        seconds: float | None = None,
        report: Callable[[], None] = lambda: None,
    ) -> None:
        """Search to the end; raise `TimeLimitError` after `seconds`. However it ends, save."""
        began = ticked = time.monotonic()
        waiting, capacity = chunks(self.space, self.done), workers.capacity()
        running: deque[tuple[int, Future[list[Hit]]]] = deque()
        try:
            while not self.is_complete:
                room = max(0, _CHUNKS_PER_WORKER * max(1, capacity) - len(running))
                for start, end in itertools.islice(waiting, room):
                    running.append((end, workers.executor.submit(scan, self.space, start, end)))
                end, future = running[0]
                if wait([future], min(_TICK, seconds or _TICK)).done or future.cancelled():
                    for hit in _result(running.popleft()[1]):
                        self._hits.setdefault(hit.p, hit)
                    self.done = end
                report()
                now = time.monotonic()
                if seconds and now - began > seconds and not self.is_complete:
                    raise TimeLimitError(f"the search did not end within {seconds:g} s")
                if now - ticked > _TICK:
                    self._save()
                    ticked, capacity = time.monotonic(), workers.capacity()
        finally:
            self._save()

    def describe(self, hit: Hit) -> dict[str, Any]:
        """Return a prime as JSON."""
        return {
            "p": hex(hit.p),
            "expression": self.space.spelled(hit.number),
            "values": self.space.values(hit.number),
            "bits": hit.p.bit_length(),
            "spare_bits": spare_bits(hit.p),
            "presets": presets_of(hit.p),
            "primality": certificate_json(hit.certificate),
        }

    def _save(self) -> None:
        if self.file:
            # Ctrl-C may fall between taking a chunk's primes and counting the chunk as done.
            settled = [hit for hit in self._hits.values() if hit.number < self.done]
            checkpoint.save(self.file, self.space, self.done, settled)


def _result(future: Future[list[Hit]]) -> list[Hit]:
    try:
        return future.result()
    except CancelledError:
        raise IsoproofError("the scheduler was lost") from None
    except Exception as error:  # a worker that died, or lacks isoproof
        cause = shorten(" ".join(str(error).split()), 200)
        raise IsoproofError(f"a worker failed: {type(error).__name__}: {cause}") from None
