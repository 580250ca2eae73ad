"""Importing a library without the optional parts that it would load just because they are installed."""

import sys
from importlib import import_module


def import_without(name: str, *optional: str) -> None:
    """The optional modules look missing meanwhile, to every thread. Anyone can import them afterwards."""
    hidden = [module for module in optional if module not in sys.modules]
    for module in hidden:
        sys.modules[module] = None  # type: ignore[assignment]  # Python's own way to make an import fail.
    try:
        import_module(name)
    finally:
        for module in hidden:
            del sys.modules[module]
