"""However the program ends, its status says how, and no process or scratch folder outlives it."""

import os
import resource
import select
import shlex
import signal
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import pytest

PROGRAM = Path(sys.executable).with_name("isoproof")

# The program, with one command in place of the real ones. That keeps the start short.
TEMPLATE = """
import os, signal, sys, time, typer
from isoproof.cli import main
from isoproof.support.children import run_limited

def command():
    {body}

app = typer.Typer(add_completion=False)
app.command()(command)
main.application, sys.argv = lambda: app, ["isoproof", "--"]
main.main()
"""


def run_as_command(body, **options):
    command = [sys.executable, "-c", TEMPLATE.format(body=body)]
    return subprocess.run(command, capture_output=True, text=True, timeout=120, **options)


def shell_status(process):
    return 128 - process.returncode if process.returncode < 0 else process.returncode


def dispositions(action):
    def prepare():
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        for name in ("HUP", "INT", "QUIT", "ALRM", "TERM"):
            signal.signal(getattr(signal, f"SIG{name}"), action)

    return {"preexec_fn": prepare}


@pytest.mark.parametrize("name", ["SIGHUP", "SIGINT", "SIGQUIT", "SIGALRM", "SIGTERM", "SIGABRT"])
def test_a_signal_gives_128_and_its_number(name):
    """cysignals is the part of Sage that takes over signals."""
    body = f"import cysignals; signal.raise_signal(signal.{name}); time.sleep(60)"
    environment = {k: v for k, v in os.environ.items() if not k.startswith("CYSIGNALS")}
    done = run_as_command(body, env=environment, **dispositions(signal.SIG_DFL))
    assert shell_status(done) == 128 + getattr(signal, name)
    assert done.stderr == ("isoproof: interrupted\n" if name == "SIGINT" else "")


def test_an_ignored_signal_stays_ignored_under_sage_and_in_children():
    body = """from isoproof.algebra import cas
    from isoproof.cli.signals import time_limit
    from isoproof.support.children import run_program
    cas.load()
    def endure():
        for name in ("SIGHUP", "SIGINT", "SIGQUIT", "SIGALRM", "SIGTERM"):
            signal.raise_signal(getattr(signal, name))
        return "alive"
    script = "for s in HUP INT QUIT ALRM TERM; do kill -s $s $$; done; echo alive"
    print(endure(), run_limited(endure, None), run_program(["sh", "-c", script]).stdout, end="")
    with time_limit(0.05):
        cas.pari(2**1277 - 1).factor()"""
    done = run_as_command(body, **dispositions(signal.SIG_IGN))
    assert (done.stdout, done.returncode) == ("alive alive alive\n", 3), done.stderr


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("1 // 0", "internal error in command (<string>, line 7): ZeroDivisionError"),
        ("sys.exit()", "SystemExit"),
        ("run_limited(lambda: 1 // 0, None)", "ZeroDivisionError"),
        ("run_limited(lambda: os.kill(os.getpid(), 9), None)", "killed by signal 9"),
        ("bytearray(1 << 60)", "out of memory"),
    ],
)
def test_an_error_of_ours_is_no_verdict(body, cause):
    done = run_as_command(body)
    assert done.returncode == 4
    assert cause in done.stderr and len(done.stderr.splitlines()) == 1


@pytest.mark.parametrize("body", ["print(1)", "print('long' * 99999)"])
def test_a_closed_pipe_gives_141(body):
    done = run_as_command(f"r, w = os.pipe(); os.close(r); os.dup2(w, 1); {body}; return 1")
    assert (done.returncode, done.stderr) == (141, "")


@pytest.mark.parametrize(
    ("line", "status", "message"),
    [
        ("--version >&-", 2, "isoproof: cannot write standard output: it is closed\n"),
        ("--help >/dev/full", 2, "isoproof: cannot write standard output: No space left"),
        ("--version <&- 2>&-", 0, ""),
        ("--frobnicate 2>/dev/full", 2, ""),
    ],
)
def test_streams_that_cannot_be_written(line, status, message):
    command = f"{shlex.quote(str(PROGRAM))} {line}"
    done = subprocess.run(command, shell=True, capture_output=True, text=True)
    assert done.returncode == status
    assert done.stderr.startswith(message) and len(done.stderr.splitlines()) <= 1


def test_a_failed_write_names_its_file(tmp_path):
    body = """import pathlib, resource
    from isoproof.support import folders, writing
    resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))
    with folders.OutputFolder(pathlib.Path("out"), "build").staged() as stage:
        writing.put_files(stage / "src", {"small.c": "", "large.c": "x" * 2000})"""
    done = run_as_command(body, cwd=tmp_path)
    assert done.stderr == "isoproof: cannot write out/src/large.c: File too large\n"
    assert (done.returncode, list(tmp_path.iterdir())) == (2, [])


# A grandchild that holds the test's named pipe open for as long as it lives.
HOLDER = "(trap '' TERM HUP; echo up; exec sleep 100) >../alive & wait"
CHILDREN = {
    "worker": "run_limited(lambda: (os.write(os.open('../alive', os.O_WRONLY), b'up\\n'), "
    "sum(range(10**11))), None)",
    "search": """from isoproof.gen.search.workers import local_workers
    pipe = os.open("../alive", os.O_WRONLY)
    with local_workers(2):
        os.write(pipe, b"up\\n"); time.sleep(100)""",
    "benchmark": f"""import types
    from isoproof.ctests.toolchain import Toolchain
    from isoproof.gen.bench import measure
    measure._build = lambda folder, *_: folder.mkdir()
    Toolchain.check = lambda self: None
    runner = {shlex.join(["sh", "-c", 'cd "$TMPDIR"; ' + HOLDER])!r}
    subject = measure.Subject(types.SimpleNamespace(name="any"))
    measure.measure([subject], Toolchain(runner=runner), "portable")""",
    "library": """import tempfile
    tempfile.mkdtemp()  # as Sage does when it loads
    os.write(os.open("../alive", os.O_WRONLY), b"up\\n"); time.sleep(100)""",
    "adapter": f"""from isoproof.ctests.conformance.process import Adapter
    with Adapter(["sh", "-c", {HOLDER!r}], 100) as adapter:
        adapter.ask("params")""",
    "program just started": f"""import subprocess
    from isoproof.support.children import started
    class Slow(subprocess.Popen):
        def __enter__(self):
            return time.sleep(100) if self.args[0] == "sh" else self
    subprocess.Popen = Slow
    with started(["sh", "-c", {HOLDER!r}]):
        pass""",
    "make": f"""import pathlib
    from isoproof.ctests.toolchain import Toolchain
    from isoproof.support.folders import OutputFolder
    with OutputFolder(pathlib.Path("out"), "build").staged() as stage:
        (stage / "Makefile").write_text("all:\\n\\tcd ../..; " + {HOLDER!r})
        Toolchain().make(stage)""",
}


@contextmanager
def named_pipe(path):
    os.mkfifo(path)
    descriptor = os.open(path, os.O_RDONLY | os.O_NONBLOCK)
    yield lambda: select.select([descriptor], [], [], 60)[0] and os.read(descriptor, 10)
    os.close(descriptor)


@pytest.mark.parametrize("child", CHILDREN)
def test_nothing_outlives_a_killed_program(child, tmp_path):
    home = tmp_path / "home"
    home.mkdir()
    command = [sys.executable, "-c", TEMPLATE.format(body=CHILDREN[child])]
    with named_pipe(tmp_path / "alive") as read:
        with subprocess.Popen(command, cwd=home, env=os.environ | {"TMPDIR": str(home)}) as process:
            first = read()
            process.kill()
        assert (first, read()) == (b"up\n", b"")  # the end of a pipe: its last writer has gone
    deadline = time.monotonic() + 60
    while list(home.iterdir()):
        assert time.monotonic() < deadline
        time.sleep(0.01)
