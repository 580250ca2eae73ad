"""Tools' schemas, and checking what a model wrote against them."""

import json
import logging
from collections.abc import Mapping
from itertools import islice
from typing import Any, NoReturn

from transom.errors import Refused
from transom.text import excerpt
from transom_workers.models.records import ToolSpec

log = logging.getLogger(__name__)

STRING = {"type": "string"}


def spec(name: str, description: str, *required: str, **optional: Mapping[str, Any]) -> ToolSpec:
    """The spec of a tool whose required arguments are all strings."""
    schema: dict[str, Any] = {"type": "object", "properties": dict.fromkeys(required, STRING) | optional}
    return ToolSpec(name, description, schema | ({"required": list(required)} if required else {}))


def parse(tool: ToolSpec, written: str, *, closed: bool, schema: Mapping[str, Any] | None = None) -> dict[str, Any]:
    """With `closed`, an unknown argument is an error: `write` must not ignore an `append` and overwrite the file.

    `schema` is checked in place of the one that the model was shown.
    """
    try:
        # Small models put raw line ends inside strings, and send nothing at all for no arguments.
        arguments = json.loads(written.strip() or "{}", strict=False, parse_constant=_not_json)
    except (ValueError, RecursionError) as error:
        raise _bad(tool, f"they are not valid JSON ({error})") from None
    if not isinstance(arguments, dict):
        raise _bad(tool, "they must be one JSON object")
    schema = schema or tool.parameters
    if closed:
        schema = {"additionalProperties": False, **schema}
        arguments = {name: value for name, value in arguments.items() if value is not None}
    if faults := _faults(tool.name, schema, arguments):
        raise _bad(tool, "; ".join(faults))
    return arguments


def _faults(name: str, schema: Mapping[str, Any], arguments: Mapping[str, Any]) -> list[str]:
    from jsonschema import Draft202012Validator, validators
    from referencing import Registry

    try:
        # An empty registry, because the default one downloads whatever a schema's $ref names.
        validator = validators.validator_for(schema, Draft202012Validator)(schema, registry=Registry())
        errors = list(islice(validator.iter_errors(arguments), 3))
    except Exception as error:  # A third party's schema can be wrong in any way. Its server checks the call again.
        log.warning("The schema of %s cannot be used to check arguments (%s).", name, type(error).__name__)
        return []
    faults = []
    for fault in errors:
        where = ".".join(map(str, fault.absolute_path))
        said = excerpt(fault.message.replace(repr(fault.instance), excerpt(repr(fault.instance))), 300)
        faults.append(f"{where}: {said}" if where else said)
    return faults


def _not_json(constant: str) -> NoReturn:
    raise ValueError(f"{constant} is not a number")


def _bad(tool: ToolSpec, fault: str) -> Refused:
    required = tool.parameters.get("required", ())
    names = [name if name in required else f"{name} (optional)" for name in tool.parameters.get("properties", ())]
    return Refused(f"Bad arguments for {tool.name}: {fault}. It takes {', '.join(names) or 'no arguments'}.")


def spelled_out(text: str) -> str:
    """For approval: every character that could hide or reorder a part of the text is written as its code."""
    return "".join(c if c.isprintable() or c in "\n\t" else ascii(c)[1:-1] for c in text)
