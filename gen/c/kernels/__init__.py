"""The kernel compiler: from a formula over F_p to C or assembly for one prime.

`compile` turns a program into a `routine`, whose `ranges` decide where to reduce. `portable`
prints a routine as C. `limbs` lowers it to instructions for a `machine`, and `allocate` gives
them registers. `catalogue` says which routines a field has, and `emit` prints a set of them.
"""
