"""Time `isoproof primes` against a Sage loop over `is_pseudoprime`, and compare their primes.

    .venv/bin/python examples/benchmarks/prime_search.py [BOUND]

The loop's time leaves out Sage's start. The command's includes its start, proofs and output.
"""

import json
import resource
import subprocess
import sys
import time
from pathlib import Path

from isoproof.algebra import cas
from isoproof.support.children import cores


def main(bound: int) -> None:
    program = Path(sys.executable).with_name("isoproof")
    command = [program, "primes", "2^216*3^137*f+1", "--range", f"f=1..{bound - 1}", "--json"]
    start = time.perf_counter()
    printed = subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout
    ours = time.perf_counter() - start
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)

    k = cas.ZZ(2**216 * 3**137)
    start, start_cpu = time.perf_counter(), time.process_time()
    expected = [f for f in range(1, bound) if (k * f + 1).is_pseudoprime()]
    loop, loop_cpu = time.perf_counter() - start, time.process_time() - start_cpu

    primes = json.loads(printed)["primes"]
    if [prime["values"]["f"] for prime in primes] != expected:
        sys.exit("the two searches found different primes")
    proved = sum(prime["primality"]["status"] == "proved" for prime in primes)
    print(f"{len(primes)} primes in both, {proved} proved by isoproof")
    print(f"Sage loop: {loop:.1f} s ({loop_cpu:.1f} s of CPU)")
    print(f"isoproof:  {ours:.1f} s ({usage.ru_utime + usage.ru_stime:.1f} s of CPU)")
    print(f"{loop / ours:.1f} times as fast on {cores()} cores")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 10**6)
