"""Run the program again and again, in forks of one process that has loaded Sage (3 s a run saved).

    warm_program.py serve SOCKET              until standard input ends
    warm_program.py isoproof SOCKET ARG…      stands in for `isoproof ARG…`
    warm_program.py sage SOCKET ARG…          stands in for `sage ARG…`

A client hands its three streams, its folder and its environment to the fork, and gets its status.
"""

import json
import os
import socket
import sys
from contextlib import suppress


def run(address, command, streams=(0, 1, 2), cwd=".", env=os.environ):
    """Return the exit status of a command, whose first word is "isoproof" or "sage"."""
    with socket.socket(socket.AF_UNIX) as server:
        server.connect(address)
        socket.send_fds(server, [b"."], streams)
        request = [command, os.path.realpath(cwd), dict(env)]
        server.sendall(json.dumps(request).encode() + b"\n")
        return int(server.makefile().readline())


def serve(address):
    import gc
    import importlib
    import pkgutil
    import select
    import signal

    listener = socket.socket(socket.AF_UNIX)
    listener.bind(address)
    listener.listen()
    print("listening", flush=True)
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # as the program does before it loads Sage
    importlib.import_module("isoproof.algebra.cas").load()
    for name in ("cli", "claims", "costs", "prover", "readers", "params", "gen.c", "gen.vectors"):
        package = importlib.import_module(f"isoproof.{name}")
        for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
            importlib.import_module(module.name)
    rehearse()
    gc.freeze()
    signal.signal(signal.SIGCHLD, reap)
    while sys.stdin not in select.select([listener, sys.stdin], [], [])[0]:
        with listener.accept()[0] as client:
            if os.fork() == 0:  # one fork waits for the other, so that a pipeline can run two
                signal.signal(signal.SIGCHLD, signal.SIG_DFL)
                if (child := os.fork()) == 0:
                    os._exit(become(client))
                client.sendall(b"%d\n" % os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]))
                os._exit(0)


def rehearse():
    """Do once what each run would do first: libraries' lazy imports, and building the parsers."""
    import typer

    from isoproof.cli.main import application
    from isoproof.params.generate import make_parameters
    from isoproof.prover.formulas import judge

    typer.main.get_command(application()).commands["params"].make_context("params", ["127"])
    make_parameters("2^7-1")
    judge("j = a", "j")


def reap(*_):
    """Collect the forks that have ended, so that `time` counts their work."""
    with suppress(ChildProcessError):
        while os.waitpid(-1, os.WNOHANG)[0]:
            pass


def become(client):
    """Run a client's command in this process, and return its status."""
    import runpy
    import traceback

    for number, stream in enumerate(socket.recv_fds(client, 1, 3)[1]):
        os.dup2(stream, number)
        os.close(stream)
    sys.argv, cwd, environment = json.loads(client.makefile().readline())
    os.chdir(cwd)
    os.environ.clear()
    os.environ.update(environment)
    try:
        if sys.argv[0] == "sage":
            runpy.run_module("sage.cli", run_name="__main__")
        else:
            sys.modules["isoproof.cli.main"].main()
    except SystemExit as stop:
        return stop.code or 0
    except BaseException:
        traceback.print_exc()
    finally:
        sys.stdout.flush()
        sys.stderr.flush()
    return 1


if __name__ == "__main__":
    _, program, address, *arguments = sys.argv
    sys.exit(serve(address) if program == "serve" else run(address, [program, *arguments]))
