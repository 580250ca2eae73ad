"""An MCP tool's schema, in a form that providers take. One that they refuse fails every request that offers it.

The mended schema may allow more than the server's own. Arguments are checked against the latter.
"""

from collections.abc import Iterator, Mapping
from typing import Any

from transom.errors import Refused
from transom.text import excerpt

Schema = Mapping[str, Any]

_CHOICES = ("oneOf", "anyOf")
_REFUSED_AT_THE_TOP = (*_CHOICES, "allOf", "$ref", "enum", "const", "not")
_HOLD_NAMED_SCHEMAS = ("properties", "patternProperties", "$defs", "definitions")
_HOLD_SCHEMAS = (*_CHOICES, "allOf", "items", "prefixItems", "additionalProperties", "not", "if", "then", "else")
_AS_WRITTEN = "x-as-written"


def wrapped(tool: Mapping[str, Any]) -> dict[str, Any]:
    """A listed tool that the SDK accepts. It would refuse a server's whole list over one schema that it dislikes."""
    written = tool.get("inputSchema")
    properties = written.get("properties") if isinstance(written, dict) else None
    # The SDK reads these to learn which arguments travel as headers.
    readable = properties if isinstance(properties, dict) else {}
    readable = {name: each for name, each in readable.items() if isinstance(each, dict)}
    rest = {key: value for key, value in tool.items() if key != "outputSchema"}  # Results are passed on as text.
    return rest | {"inputSchema": {"type": "object", "properties": readable, _AS_WRITTEN: written or {}}}


def unwrapped(schema: Schema) -> Schema:
    written: Schema = schema[_AS_WRITTEN]
    return written


def mend(written: Schema) -> dict[str, Any]:
    """`Refused`, with the cause, if it cannot be mended."""
    from jsonschema import Draft202012Validator, SchemaError

    try:
        mended = _modern(_flattened(written, written))
        Draft202012Validator.check_schema(mended, format_checker=None)
        for reference in _references(mended):
            _resolve(mended, reference)
    except SchemaError as error:
        raise Refused(f"its schema is not valid at {excerpt(error.json_path)}") from None
    except (TypeError, AttributeError, RecursionError):
        raise Refused("its schema is not valid") from None
    return dict(mended)


def _flattened(schema: Schema, root: Schema) -> dict[str, Any]:
    """One plain object, with the properties of all its branches. Their choice is put into words."""
    if schema.get("type", "object") != "object":
        raise Refused("its arguments are not an object")
    flat = {key: value for key, value in schema.items() if key not in _REFUSED_AT_THE_TOP} | {"type": "object"}
    parts = [_flattened(each, root) for each in schema.get("allOf", ())]
    parts += [_flattened(_resolve(root, schema["$ref"]), root)] if "$ref" in schema else []
    forms = [_flattened(each, root) for choice in _CHOICES for each in schema.get(choice, ())]
    flat["properties"] = _merged([flat, *parts, *forms])
    required = [name for each in (flat, *parts) for name in _required(each)]
    required += [name for each in forms[:1] for name in _required(each) if all(name in _required(f) for f in forms)]
    if required:
        flat["required"] = list(dict.fromkeys(required))
    if any(map(_required, forms)):
        choice = " or ".join(dict.fromkeys(f"({', '.join(_required(each))})" for each in forms))
        flat["description"] = f"{flat.get('description', '')} Give {choice}.".strip()
    return flat


def _required(schema: Schema) -> list[str]:
    return names if isinstance(names := schema.get("required"), list) else []


def _merged(objects: list[dict[str, Any]]) -> dict[str, Any]:
    """A property that the objects describe differently may be any of those."""
    variants: dict[str, list[Any]] = {}
    for each in objects:
        for name, schema in each.get("properties", {}).items():
            if schema not in variants.setdefault(name, []):
                variants[name].append(schema)
    return {name: found[0] if len(found) == 1 else {"anyOf": found} for name, found in variants.items()}


def _modern(schema: Any) -> Any:
    """Without the forms of old drafts, which Anthropic refuses, and with the `items` that OpenAI demands."""
    if isinstance(schema, list):
        return [_modern(each) for each in schema]
    if not isinstance(schema, dict):
        return schema
    mended: dict[str, Any] = {}
    for key, value in schema.items():
        if key in ("required", "exclusiveMinimum", "exclusiveMaximum") and isinstance(value, bool):
            continue
        if key in _HOLD_NAMED_SCHEMAS:
            mended[key] = {name: _modern(each) for name, each in value.items()}
        else:
            mended[key] = _modern(value) if key in _HOLD_SCHEMAS else value
    if isinstance(items := mended.get("items"), list):
        mended["items"] = {"anyOf": items} if items else {}
    types = mended.get("type")
    if types == "array" or (isinstance(types, list) and "array" in types):
        mended.setdefault("items", {})
    return mended


def _references(value: Any) -> Iterator[str]:
    if isinstance(value, dict) and isinstance(reference := value.get("$ref"), str):
        yield reference
    for each in value.values() if isinstance(value, dict) else value if isinstance(value, list) else ():
        yield from _references(each)


def _resolve(root: Schema, reference: str) -> Any:
    from referencing import Registry
    from referencing.exceptions import Unresolvable
    from referencing.jsonschema import DRAFT202012

    try:
        return Registry().resolver_with_root(DRAFT202012.create_resource(root)).lookup(reference).contents
    except Unresolvable:
        raise Refused(f"its schema refers to {excerpt(reference)}, which cannot be sent with it") from None
