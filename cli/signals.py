"""What signals do to the program, whether or not it loads Sage.

Sage loads cysignals, which takes over several signals even if they are ignored, and answers SIGHUP
with exit status 0. So the program loads cysignals first, and takes those signals back. Every signal
then ends the process in the system's usual way, and `support.children` tidies up after it. Only
Ctrl-C and the time limit unwind the stack, through the handler that can interrupt PARI.
"""

import functools
import signal
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from isoproof.algebra import cas
from isoproof.support.errors import TimeLimitError


@functools.cache
def reclaim_signals() -> Callable[[], object] | None:
    """Undo what cysignals does to signals. Return a function that gives it SIGALRM again."""
    # Python's record of a handler does not change when C code, such as cysignals, sets another.
    taken = (signal.SIGHUP, signal.SIGINT, signal.SIGQUIT, signal.SIGALRM)
    before = {number: signal.getsignal(number) for number in taken}
    try:
        from cysignals import pysignals
    except ImportError:  # there is no Sage
        return None
    alarm_handler = pysignals.getossignal(signal.SIGALRM)
    for number, handler in before.items():
        if number != signal.SIGINT:
            signal.signal(number, handler)
        elif handler is signal.SIG_IGN:
            # cysignals raises its alarm through Python's handler of SIGINT, which must remain.
            pysignals.setossignal(number, handler)
    return functools.partial(pysignals.setossignal, signal.SIGALRM, alarm_handler)


@contextmanager
def time_limit(seconds: float | None) -> Iterator[None]:
    """Raise `TimeLimitError` in the block after `seconds`, letting it clean up as for Ctrl-C.

    This interrupts Python and PARI, but not Singular: a proof needs `run_limited`.
    """
    if seconds is None:
        yield
        return
    cas.load()
    hand_over_alarm, before = reclaim_signals(), signal.getsignal(signal.SIGALRM)
    assert hand_over_alarm is not None
    hand_over_alarm()
    deadline = time.monotonic() + seconds
    try:
        try:
            # The alarm repeats, because Python drops an exception that it raises in a destructor.
            signal.setitimer(signal.ITIMER_REAL, min(seconds, 1e8), 1)
            yield
        finally:
            signal.setitimer(signal.ITIMER_REAL, 0)
            signal.signal(signal.SIGALRM, before)
    except cas.module("cysignals.signals").AlarmInterrupt:
        if time.monotonic() < deadline:  # the alarm was somebody else's
            signal.raise_signal(signal.SIGALRM)
        raise TimeLimitError(f"no answer within {seconds:g} s") from None
