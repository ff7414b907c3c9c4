"""Choose operations by name, by layer or by a pattern such as `fp2_*`."""

from collections.abc import Collection, Iterable, Sequence
from fnmatch import fnmatchcase

from isoproof.ctests.conformance.protocol import Signature, shorten
from isoproof.support.errors import InputError


def split(options: Iterable[str]) -> list[str]:
    """Return the words of repeated options, each of which may list several with commas."""
    return [word for option in options for word in option.replace(",", " ").split()]


def select(signatures: Sequence[Signature], patterns: Collection[str]) -> set[str]:
    """Return the names of the chosen operations; a pattern that chooses none is an error.

    A word that names an operation means that operation, even if a layer has the same name.
    """
    chosen: set[str] = set()
    for pattern in split(patterns):
        found = {s.name for s in signatures if fnmatchcase(s.name, pattern)}
        found = found or {s.name for s in signatures if s.layer == pattern}
        if not found:
            layers = ", ".join(dict.fromkeys(s.layer for s in signatures))
            raise InputError(
                f"no operation or layer here matches '{shorten(pattern)}'; the layers are {layers}"
            )
        chosen |= found
    return chosen
