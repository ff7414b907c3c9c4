"""The one module that imports Sage. `cas.ZZ`, `cas.GF`, `cas.pari`… load it on first use.

It serves both SageMath, which has `sage.all`, and the passagemath wheels, which do not.
"""

import functools
import importlib
import os
import sys
from pathlib import Path
from types import ModuleType
from typing import Any

from isoproof.support.errors import InputError


@functools.cache
def load() -> ModuleType:
    """Return Sage's global namespace."""
    # Sage looks for Singular on PATH, which lacks it in a virtual environment over a conda Sage.
    programs, path = Path(sys.base_prefix, "bin"), os.get_exec_path()
    if (programs / "Singular").exists() and str(programs) not in path:
        os.environ["PATH"] = os.pathsep.join([*path, str(programs)])
    for name in ("sage.all", "sage.all__sagemath_schemes"):
        try:
            return importlib.import_module(name)
        except ModuleNotFoundError as error:
            if error.name not in (name, "sage"):
                raise
    raise InputError(
        "this needs SageMath: run `make setup` in isoproof's folder, "
        "or there `pip install '.[passagemath]'`"
    )


def module(name: str) -> Any:
    """Return one of Sage's modules, such as "sage.rings.function_field.constructor"."""
    load()
    return importlib.import_module(name)


def pari_field(p: int, modulus: Any) -> Any:
    """Return F_p[w] / modulus for a known prime, with the same back end for primes of any size."""
    sage = load()
    order = (sage.ZZ(p), modulus.degree())
    try:
        return sage.GF(order, "w", modulus=modulus, implementation="pari_ffelt", proof=False)
    except (TypeError, NotImplementedError):  # the argument's name before Sage 10.9
        return sage.GF(order, "w", modulus=modulus, impl="pari_ffelt", proof=False)


def __getattr__(name: str) -> Any:
    if name.startswith("__"):
        raise AttributeError(name)
    value = globals()[name] = getattr(load(), name)
    return value
