import os
import signal
import time

import pytest

from isoproof.support.children import run_each, run_limited
from isoproof.support.errors import InputError, IsoproofError, TimeLimitError


def refuse():
    raise InputError("no")


def test_each_task_gets_its_result_or_its_error():
    tasks = [lambda: 7, refuse, lambda: 1 // 0, lambda: os.kill(os.getpid(), signal.SIGKILL)]
    results = dict(run_each(tasks, jobs=2))
    assert results[0] == 7
    assert isinstance(results[1], InputError)
    assert isinstance(results[2], IsoproofError) and "ZeroDivisionError" in str(results[2])
    assert "died" in str(results[3])


def test_a_child_that_ignores_signals_is_killed(tmp_path):
    def stubborn():
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        (tmp_path / "pid").write_text(str(os.getpid()))
        time.sleep(1000)

    with pytest.raises(TimeLimitError):
        run_limited(stubborn, 1)
    with pytest.raises(ProcessLookupError):
        os.kill(int((tmp_path / "pid").read_text()), 0)
