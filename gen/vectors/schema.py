"""The JSON Schema of an operation's vector files."""

from typing import Any

from isoproof.ctests.conformance.protocol import BOOL, FORMAT, RESULTS, Bytes, Number, Tuple, Type
from isoproof.gen.vectors.family import Operation

_TEXT = {"type": "string"}


def schema_name(operation: Operation) -> str:
    """Return the name of the schema's file."""
    return f"{operation.signature.name}_schema.json"


def declaration(operation: Operation) -> dict[str, Any]:
    """Return the `operation` member of a vector file."""
    signature = operation.signature
    return {
        "layer": signature.layer,
        "arguments": [f"{name}:{kind.name}" for name, kind in signature.arguments.items()],
        "results": [f"{name}:{kind.name}" for name, kind in signature.results.items()],
        "match": signature.match,
    }


def schema(operation: Operation) -> dict[str, Any]:
    """Return the schema, which is the same for every prime."""
    signature = operation.signature
    definitions: dict[str, Any] = {}
    values = {**signature.arguments, **signature.results}
    test = _object(
        tcId={"type": "integer", "minimum": 1},
        comment=_TEXT,
        flags=_array(_TEXT),
        result={"enum": list(RESULTS)},
        **{name: _reference(kind, definitions) for name, kind in values.items()},
    )
    test["required"] = [name for name in test["required"] if name not in signature.results]
    test["if"] = {"properties": {"result": {"const": "invalid"}}}
    test["else"] = {"required": list(signature.results)}
    field = _object(
        name=_TEXT,
        modulus=_exactly(2, {"type": "integer"}),
        basis={"enum": ["polynomial", "normal"]},
    )
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": signature.name,
        "description": operation.description,
        **_object(
            algorithm={"const": signature.name},
            schema={"const": schema_name(operation)},
            format={"const": FORMAT},
            header=_array(_TEXT),
            parameters=_object(name=_TEXT, p=_string("0[xX][0-9a-fA-F]+"), field=field),
            operation={"const": declaration(operation)},
            numberOfTests={"type": "integer", "minimum": 1},
            notes={
                "type": "object",
                "additionalProperties": _object(bugType=_TEXT, description=_TEXT),
            },
            testGroups=_array(_object(type={"const": signature.name}, tests=_array(test))),
        ),
        "$defs": definitions,
    }


def _reference(kind: Type, definitions: dict[str, Any]) -> dict[str, str]:
    shape: dict[str, Any]
    match kind:
        case Number():
            shape = _string("0[xX][01]" if kind is BOOL else "0[xX][0-9a-fA-F]+")
        case Bytes():
            shape = _string("([0-9a-fA-F]{2})*")
        case Tuple():
            part = _reference(kind.part, definitions)
            if isinstance(kind.keys, tuple):
                shape = _object(**dict.fromkeys(kind.keys, part))
            else:
                shape = _exactly(kind.size, part)
            if kind.may_be_infinite:
                shape = {"oneOf": [shape, {"const": "O"}]}
    definitions[kind.name] = {"description": kind.meaning, **shape}
    return {"$ref": f"#/$defs/{kind.name}"}


def _object(**members: Any) -> dict[str, Any]:
    return {
        "type": "object",
        "properties": members,
        "required": list(members),
        "additionalProperties": False,
    }


def _array(item: Any) -> dict[str, Any]:
    return {"type": "array", "items": item}


def _exactly(size: int, item: Any) -> dict[str, Any]:
    return {**_array(item), "minItems": size, "maxItems": size}


def _string(pattern: str) -> dict[str, str]:
    return {"type": "string", "pattern": f"^{pattern}$"}
