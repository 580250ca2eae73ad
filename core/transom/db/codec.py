"""JSON for the frozen records that are stored or cross between processes."""

from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar

from pydantic import TypeAdapter, ValidationError

T = TypeVar("T")


_adapter: Callable[[Any], TypeAdapter[Any]] = cache(TypeAdapter)


def encode(record: object, kind: object = None) -> str:
    """Fields at their defaults are left out, so a default is part of the stored format and never changes."""
    return _adapter(kind or type(record)).dump_json(record, exclude_defaults=True).decode()


def decode(kind: type[T], json: str | bytes) -> T:
    record: T = _adapter(kind).validate_json(json)
    return record


def decode_or_none(kind: type[T], json: str | bytes) -> T | None:
    """For a row in a queue, where one that is damaged must not hold up those behind it."""
    try:
        return decode(kind, json)
    except ValidationError:
        return None
