"""Read vector files, refusing with its place whatever would make a run mean less than it says."""

import math
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from isoproof.ctests.conformance.arithmetic import Field
from isoproof.ctests.conformance.judge import difference, signature_problem
from isoproof.ctests.conformance.protocol import (
    FORMAT,
    INT,
    NAME,
    RESULTS,
    TYPES,
    MalformedError,
    Signature,
    Type,
    shorten,
)
from isoproof.support.errors import InputError
from isoproof.support.reading import MAX_JSON_BYTES, read_json

T = TypeVar("T")

_MAX_PRIME_BITS = 16_384
_MAX_FOLDER_BYTES = 2 * MAX_JSON_BYTES  # a run keeps every test, and its answer, in memory
_KINDS = {dict: "an object", list: "an array", str: "a string", int: "an integer"}


class Vector(NamedTuple):
    """One test. `results` is None if it is invalid."""

    id: int
    comment: str
    flags: tuple[str, ...]
    result: str
    arguments: tuple[Any, ...]
    results: tuple[Any, ...] | None


@dataclass(frozen=True)
class VectorFile:
    """The tests of one operation."""

    name: str
    field: Field
    signature: Signature
    notes: dict[str, str]  # each flag's explanation
    tests: tuple[Vector, ...]


def load(path: Path) -> list[VectorFile]:
    """Return the vectors of a file or a folder, all for one field, from the lowest layer."""
    if not path.is_dir():
        return [parse(read_json(path), str(path))]
    paths = _json_files(path)
    if (size := sum(file.stat().st_size for file in paths)) > _MAX_FOLDER_BYTES:
        raise InputError(
            f"{path} holds {size:,} bytes of JSON, and the limit is {_MAX_FOLDER_BYTES:,}; "
            "check its files one at a time"
        )
    files = [file for file in map(_read_if_ours, paths) if file]
    if not files:
        inner = [d.name for d in sorted(path.iterdir()) if d.name != "schemas" and _json_files(d)]
        hint = f"; name one of its folders: {', '.join(inner)}" if inner else ""
        raise InputError(f"{path} holds no vector files{hint}")
    for file in files:
        if file.field != files[0].field:
            raise InputError(f"{files[0].name} and {file.name} are for different primes or fields")
    return sorted(files, key=lambda file: file.signature.rank)


def _read_if_ours(path: Path) -> VectorFile | None:
    document = read_json(path)
    return parse(document, str(path)) if _is_ours(document) else None


def _json_files(folder: Path) -> list[Path]:
    # Names with a leading dot are the side files that macOS puts in archives.
    return sorted(f for f in folder.glob("*.[jJ][sS][oO][nN]") if not f.name.startswith("."))


def _is_ours(document: Any) -> bool:
    """Tell a vector file, even a damaged one, from other JSON such as parameters or a report."""
    return isinstance(document, dict) and bool({"algorithm", "testGroups"} & document.keys())


def parse(document: Any, name: str) -> VectorFile:
    """Return the vectors of a JSON value."""
    if not _is_ours(document):
        raise InputError(f"{name} is not a vector file: it has no testGroups")
    try:
        if (version := _member(document, "format", int)) != FORMAT:
            raise MalformedError(f"it has format {version}, and this isoproof reads {FORMAT}")
        field = _field(_member(document, "parameters", dict))
        signature = _signature(document)
        described = _member(document, "notes", dict)
        notes = {flag: _member(note, "description", str) for flag, note in described.items()}
        tests = tuple(
            _test(test, signature, field, notes)
            for group in _member(document, "testGroups", list)
            for test in _member(group, "tests", list)
        )
        if (number := _member(document, "numberOfTests", int)) != len(tests):
            raise MalformedError(f"numberOfTests is {number}, but it holds {len(tests)} tests")
        if len({test.id for test in tests}) < len(tests):
            raise MalformedError("two tests have the same tcId")
    except MalformedError as error:
        raise InputError(f"{name}: {error}") from None
    return VectorFile(name, field, signature, notes, tests)


def _member(holder: Any, key: str, kind: type[T]) -> T:
    if not isinstance(holder, dict) or key not in holder:
        raise MalformedError(f"{key} is missing")
    value = holder[key]
    if type(value) is not kind:
        raise MalformedError(f"{key} must be {_KINDS[kind]}")
    return value


def _array(holder: Any, key: str, kind: type[T]) -> list[T]:
    items = _member(holder, key, list)
    if any(type(item) is not kind for item in items):
        raise MalformedError(f"each item of {key} must be {_KINDS[kind]}")
    return items


def _field(parameters: dict[str, Any]) -> Field:
    p = INT.from_json(_member(parameters, "p", str), 0)
    if p < 5 or p % 2 == 0 or p.bit_length() > _MAX_PRIME_BITS:
        raise MalformedError(f"p must be a prime above 3, of at most {_MAX_PRIME_BITS:,} bits")
    described = _member(parameters, "field", dict)
    modulus, basis = _array(described, "modulus", int), _member(described, "basis", str)
    if len(modulus) != 2 or basis not in ("polynomial", "normal"):
        raise MalformedError('a field has a modulus [c0, c1] and a "polynomial" or "normal" basis')
    if basis == "normal" and math.gcd(modulus[1], p) > 1:
        raise MalformedError("a modulus with c1 = 0 gives no normal basis")
    return Field(p, modulus[0] % p, modulus[1] % p, basis)


def _signature(document: dict[str, Any]) -> Signature:
    operation = _member(document, "operation", dict)

    def typed(key: str) -> dict[str, Type]:
        found = {}
        for item in _array(operation, key, str):
            name, _, kind = item.partition(":")
            if kind not in TYPES or name in found or not NAME.fullmatch(name):
                raise MalformedError(f"'{shorten(item)}' in {key} is not a new name:type")
            found[name] = TYPES[kind]
        return found

    signature = Signature(
        _member(document, "algorithm", str),
        _member(operation, "layer", str),
        typed("arguments"),
        typed("results"),
        _member(operation, "match", str),
    )
    if problem := signature_problem(signature):
        raise MalformedError(problem)
    return signature


def _test(test: Any, signature: Signature, field: Field, notes: dict[str, str]) -> Vector:
    number = _member(test, "tcId", int)

    def value(name: str, kind: Type) -> Any:
        if name not in test:
            raise MalformedError(f"{name} is missing")
        try:
            return kind.from_json(test[name], field.p)
        except MalformedError as error:
            raise MalformedError(f"{name}: {error}") from None

    try:
        result, flags = _member(test, "result", str), _array(test, "flags", str)
        if result not in RESULTS:
            raise MalformedError(f"result must be one of {', '.join(RESULTS)}")
        for flag in flags:
            if flag not in notes:
                raise MalformedError(f"the flag '{shorten(flag)}' is not explained in notes")
        arguments = tuple(value(*item) for item in signature.arguments.items())
        results = None
        if result != "invalid":
            results = tuple(value(*item) for item in signature.results.items())
            # (0 : 0) is proportional to every answer, and a singular curve isomorphic to none.
            if fault := difference(field, signature, results, results):
                raise MalformedError(f"its own results are no right answer: {fault}")
        comment = _member(test, "comment", str)
    except MalformedError as error:
        raise MalformedError(f"tcId {number}: {error}") from None
    return Vector(number, comment, tuple(flags), result, arguments, results)
