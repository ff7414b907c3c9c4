"""Check the shape of a user's JSON against a schema, and word the first mismatch."""

import json
from collections.abc import Iterable
from importlib import resources
from typing import Any

from isoproof.params.expression import shorten
from isoproof.support.errors import InputError


def require_shape(document: Any, package: str, schema: str, source: str) -> None:
    """Refuse a document that does not fit a packaged schema, in the words of its descriptions."""
    from jsonschema import Draft202012Validator

    rules = json.loads(resources.files(package).joinpath(schema).read_bytes())
    try:
        error = next(Draft202012Validator(rules).iter_errors(document), None)
    except RecursionError:
        raise InputError(f"{source}: the JSON is nested too deeply") from None
    if error is None:
        return
    path = list(error.absolute_path)
    if error.validator == "required":
        missing = next(key for key in error.validator_value if key not in error.instance)
        raise InputError(f"{source}: {place([*path, missing])} is missing")
    found = shorten(json.dumps(error.instance), 40)
    wanted = error.schema["description"]
    raise InputError(f"{source}: {place(path) or 'the file'} must be {wanted}, not {found}")


def require_known_format(document: Any, source: str) -> None:
    """Refuse a file of a later release by its format number, whatever its shape."""
    version = document.get("format") if isinstance(document, dict) else None
    if isinstance(version, int) and version > 1:
        raise InputError(f"{source} has format {shorten(str(version))}, and needs a newer isoproof")


def place(path: Iterable[str | int]) -> str:
    """Return a path into a document, such as "bases[0].P.x"."""
    return "".join(f"[{key}]" if isinstance(key, int) else f".{key}" for key in path).lstrip(".")
