"""Find the plug-ins of a package: claims, vector families, C components, cost tables."""

import importlib
import pkgutil
from typing import Any


def plugins(package: str, attribute: str) -> list[Any]:
    """Return `attribute` of each module of `package`, in the order of the modules' names.

    A module whose name starts with an underscore is a helper, and is passed over.
    """
    names = sorted(m.name for m in pkgutil.iter_modules(importlib.import_module(package).__path__))
    return [
        getattr(importlib.import_module(f"{package}.{name}"), attribute)
        for name in names
        if not name.startswith("_")
    ]
