"""Compile and run a test's own C program with a built library, private headers included."""

import subprocess


def compile_program(library, source, folder, *flags, cc="cc"):
    program = folder / source.stem
    command = [cc, "-std=c11", "-O1", "-Wall", "-Wextra", "-Werror", *flags, "-o", program]
    command += ["-I", library / "include", "-I", library / "src", source, library / "libisoproof.a"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return program


def run_program(program, *arguments):
    done = subprocess.run([program, *arguments], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout
