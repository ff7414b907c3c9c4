"""Run the program again and again, in forks of one process that has loaded Sage (2 s a run saved).

Each line of standard input is a run: its arguments, its folder, its environment and the folder
that holds its three streams. Its exit status comes back as a line.
"""

import json
import os
import sys
from pathlib import Path

from isoproof.algebra import cas
from isoproof.cli.main import main

if __name__ == "__main__":
    cas.load()
    with os.fdopen(os.dup(0)) as requests:
        for line in requests:
            arguments, cwd, environment, streams = json.loads(line)
            child = os.fork()
            if child == 0:
                break
            print(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), flush=True)
        else:
            sys.exit()
    for number in range(3):
        os.dup2(os.open(Path(streams, str(number)), os.O_RDWR | os.O_CREAT), number)
    os.chdir(cwd)
    os.environ.clear()
    os.environ.update(environment)
    sys.argv = ["isoproof", *arguments]
    main()
