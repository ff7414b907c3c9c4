import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

ROOT = Path(__file__).resolve().parent.parent

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=30,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def root():
    """The checkout."""
    return ROOT


@pytest.fixture(scope="session")
def shared():
    """Third-party reference files (papers/, data/), which the project does not distribute."""
    folder = Path(os.environ.get("ISOPROOF_REFERENCE", ROOT.parent / "shared"))
    if not (folder / "data").is_dir():
        pytest.skip("third-party reference files are absent; set ISOPROOF_REFERENCE")
    return folder


@pytest.fixture(scope="session")
def isoproof():
    """Run the installed program: `isoproof("params", "p434", status=0)` gives the finished run."""

    def run(*arguments, status=0, **options):
        command = [str(Path(sys.executable).with_name("isoproof")), *map(str, arguments)]
        done = subprocess.run(command, capture_output=True, text=True, **options)
        assert "Traceback" not in done.stderr, done.stderr
        assert done.returncode == status, done.stdout[-2000:] + done.stderr[-2000:]
        if status == 2:
            assert len(done.stderr.splitlines()) == 1, done.stderr
        return done

    return run
