from pathlib import Path

import pytest
from c_programs import compile_program, run_program

SOURCE = Path(__file__).with_name("interface.c")


@pytest.mark.parametrize(
    ("prime", "only"), [("p434", ()), ("2^4*3^3+1", ()), ("2^45*5^19*29-1", ("sidh",))]
)
def test_the_c_interface(library, tmp_path, prime, only):
    # The program defines no randombytes, though the library of p434 holds SIKE.
    program = compile_program(library(prime, only=only), SOURCE, tmp_path)
    assert run_program(program) == "passed\n"
